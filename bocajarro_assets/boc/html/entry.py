"""An article's number, title and downloads, which an index and its own page print alike."""

import re
from dataclasses import dataclass, field

from bocajarro_assets.boc.addresses import SEDE, Address, PageKind, parse_address
from bocajarro_assets.boc.html.layouts import DETAIL_CLASSES
from bocajarro_assets.boc.html.page import UNSEEN_TAGS, Element, text_of, tidy
from bocajarro_assets.boc.records import Entry
from bocajarro_assets.boc.sections import section_name

_DOWNLOAD_LABEL = re.compile(
    r"\[?(?:pdf|(?:versi[oó]n )?html|firma electr[oó]nica|descargar(?: en formato pdf| pdf)?)\]?",
    re.IGNORECASE,
)
_CVE = re.compile(r"BOC-A-\d{4}-\d{3}-\d{1,6}")
_PDF_PAGES = re.compile(r"\b([0-9]{1,3}(?:\.?[0-9]{3})?) p[aá]ginas?\b")
_NUMBER = re.compile(r"([0-9]{1,6}|[0-9]\.[0-9]{3})(?:( ?\.?[-–—](?![0-9]) ?|\. )| |$)")
_INLINE_TAGS = frozenset(
    {"a", "abbr", "acronym", "b", "em", "font", "i", "span", "strong", "sub", "sup", "u"}
)
_CITABLE = (PageKind.BULLETIN_INDEX, PageKind.BULLETIN_ARTICLE)


@dataclass(slots=True)
class Placement:
    """Where in its bulletin an article stands."""

    section: str | None = None
    subsection: str | None = None
    issuer: str | None = None


@dataclass(slots=True)
class EntryMarkup:
    """Gathers the markup that announces one article, on the page at `page`."""

    page: Address
    words: list[str] = field(default_factory=list)
    links: list[tuple[str, Address | None]] = field(default_factory=list)
    """The text and target of each link among the words."""
    downloads: list[tuple[str, Address | None]] = field(default_factory=list)
    bold: str = ""
    printed_cve: str | None = None
    pdf_pages: int | None = None

    def add(self, element: Element) -> None:
        """Take in an element, without its tail."""
        pending: list[Element | str] = [element]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                self.words.append(node)
            elif self._enter(node):
                if node.tag not in _INLINE_TAGS:
                    self.words.append(" ")
                    pending.append(" ")
                self.words.append(node.text or "")
                for child in reversed(node):
                    pending += (child.tail or "", child)

    def _enter(self, element: Element) -> bool:
        """Note what the element tells, and say whether its text is part of the title."""
        tag = element.tag
        if not isinstance(tag, str) or tag in UNSEEN_TAGS:
            return False
        classes = element.get("class")
        if classes and not DETAIL_CLASSES.isdisjoint(classes.split()):
            details = text_of(element)
            if cve := _CVE.search(details):
                self.printed_cve = cve[0]
            if pages := _PDF_PAGES.search(details):
                self.pdf_pages = int(pages[1].replace(".", ""))
            self.downloads += map(self._link, element.iter("a"))
            return False
        if tag == "a" and element.get("href"):
            link = self._link(element)
            if _DOWNLOAD_LABEL.fullmatch(link[0]):
                self.downloads.append(link)
                return False
            self.links.append(link)
        elif tag in ("b", "strong") and not self.bold:
            self.bold = text_of(element)
            if self.bold.isdigit():
                self.words.append(f"{self.bold} ")
                return False
        return True

    def _link(self, link: Element) -> tuple[str, Address | None]:
        href = link.get("href", "")
        target = None if href.endswith(".xsign") else parse_address(href, self.page.url)
        return text_of(link), target

    def text(self) -> str:
        """The number and title, less the brackets and dashes that stood around download links."""
        text = tidy("".join(self.words))
        if not self.downloads:
            return text
        for _ in self.downloads:
            text = text.removesuffix("[]").removesuffix("[ ]").removesuffix(" -").rstrip()
        return text if text.strip("-[]() ") else ""

    def is_own(self, target: Address | None, kind: PageKind) -> bool:
        own = (kind, self.page.year, self.page.bulletin)
        return target is not None and (target.kind, target.year, target.bulletin) == own

    def pdf(self) -> Address | None:
        for _, target in self.downloads + self.links[:1]:
            if self.is_own(target, PageKind.ARTICLE_PDF):
                return target
        return None

    def entry(self, place: Placement, address: Address | None, number: int | None = None) -> Entry:
        """`number` is the article's number, if the page has given it elsewhere."""
        title = self.text()
        if found := _NUMBER.match(title):
            leading = int(found[1].replace(".", ""))
            # A title may itself start with a figure, so a number has to be set apart somehow.
            apart = found[1] in (self.bold, self.links[0][0] if self.links else "")
            if apart or found[2] or leading == number:
                number, title = leading, title[found.end() :]
        pdf = self.pdf()
        cve = self.printed_cve
        if not cve and pdf and pdf.origin == SEDE:
            cve = pdf.url.rpartition("/")[2].removesuffix(".pdf").upper()
        cited = (to for _, to in self.links if to and to.kind in _CITABLE and to != address)
        return Entry(
            number=number,
            title=title,
            section=section_name(place.section) if place.section else None,
            section_label=place.section,
            subsection=place.subsection,
            issuer=place.issuer,
            address=address,
            pdf=pdf,
            cve=cve,
            title_links=tuple(dict.fromkeys(cited)),
            pdf_pages=self.pdf_pages,
        )
