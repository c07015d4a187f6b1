"""An article's page, in any of its layouts."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind, parse_address
from bocajarro_assets.boc.html.body import to_markdown
from bocajarro_assets.boc.html.entry import EntryMarkup, Placement
from bocajarro_assets.boc.html.page import (
    BULLETIN_HEADING,
    Element,
    read_content,
    read_heading,
    text_of,
)
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.records import AnnexGap, ArticlePage, ParseError
from bocajarro_assets.boc.sections import is_section, is_subsection

_BLANK = " \t\r\n\xa0"
# A paragraph that starts with "Ver anexo" or is nothing but a link.
_MARKER = re.compile(
    r"\n\n((?=[\[(*]*+[Vv](?i:(?:er|[eé]an?se) (?:el |los )?anexo)|\[[^\]\n]*+\]\(\S++$)"
    r".++(?:\n.++)*+)",
    re.MULTILINE,
)
_LONGEST_MARKER = 200
_MARKER_PAGES = re.compile(
    r"p[aá]g(?:inas?|s?\.) ?([0-9]{1,6})(?:(?: ?[-–,] ?| (?:a la|al?|y|hasta la) )([0-9]{1,6}))*",
    re.IGNORECASE,
)
_LINK_TARGET = re.compile(r"\]\(([^\s()]+)\)")


def parse_article(address: Address, content: bytes) -> ArticlePage:
    page = read_content(address, content, BULLETIN_HEADING, "an article")
    heading, number = read_heading(address, page)
    title, place = _find_title(address, page)
    markup = EntryMarkup(address)
    flow = _read_title(title, markup)
    first = _skip_downloads(flow, markup)
    entry = markup.entry(place, address, number)
    if entry.number is None and entry.pdf is None:
        raise ParseError(address.url, "not an article: it has no number and no PDF")
    if place == Placement() and entry.pdf is None and not markup.text()[:1].isdigit():
        raise ParseError(address.url, f"not an article: it only says {entry.title[:80]!r}")
    body = to_markdown(chain([first], flow), address)
    if not body and entry.pdf is None:
        raise ParseError(address.url, "the article has no text and no PDF")
    return ArticlePage(heading, entry, body, _annex_gaps(body))


def _find_title(address: Address, page: Element) -> tuple[Element, Placement]:
    """The title's heading, and what the headings above it say."""
    place = Placement()
    headings = page.iter("h3", "h4", "h5", "h6", "li")
    for element in headings:
        if element is page[0]:
            continue
        if element.tag == "li":
            if place != Placement():
                raise ParseError(address.url, "not an article: it is a bulletin's index")
        elif element.tag != "h3":
            _follow_heading(place, text_of(element))
        elif "titboc" in element.get("class", ""):
            place.subsection = text_of(element) or None
        else:
            return element, place
    raise ParseError(address.url, "not an article: it has no title")


def _follow_heading(place: Placement, text: str) -> None:
    """Section, subsection and issuer have a heading each, or share one, parted by dashes."""
    parts = f" {text} ".split(" - ")
    if len(parts) > 1 and not parts[0].strip(" IVX."):  # A dash after the numeral, or no section.
        parts[:2] = [f"{parts[0]} - {parts[1]}" if parts[0].strip() else parts[1]]
    if place.section is None and is_section(parts[0].strip()):
        place.section = parts.pop(0).strip()
    while parts and is_subsection(parts[0].strip()):
        place.subsection = parts.pop(0).strip()
    if issuer := " - ".join(parts).strip(" -"):
        place.subsection = place.subsection or place.issuer
        place.issuer = issuer


def _read_title(title: Element, markup: EntryMarkup) -> Iterator[Element | str]:
    """Gather the title, and return all that follows it. A paragraph inside it ends it."""
    markup.words.append(title.text or "")
    for child in title:
        if child.tag in ("p", "div", "table", "center"):
            return chain([child], child.itersiblings(), _following(title))
        markup.add(child)
        markup.words.append(child.tail or "")
    return _following(title)


def _following(element: Element) -> Iterator[Element | str]:
    """All that comes after an element. A rule stands for the end of each block around it."""
    levels: list[Iterable[Element | str]] = []
    for level in (element, *element.iterancestors()):
        if level.tag in ("body", "html"):
            break
        if levels:
            levels.append([level.makeelement("hr")])
        levels += ([level.tail or ""], level.itersiblings())
    return chain.from_iterable(levels)


def _skip_downloads(flow: Iterator[Element | str], markup: EntryMarkup) -> Element | str:
    """Move the size, CVE and download lines into the entry. Return the body's first node."""
    for node in flow:
        if isinstance(node, str):
            if node.strip(_BLANK):
                return node
            continue
        plain = node.tag == "p" and not len(node) and node.get("class") in (None, "justificado")
        if plain and (node.text or "").strip():
            return node
        line = EntryMarkup(markup.page)
        line.add(node)
        pictures = (image.get("class") != "icon_pdf" for image in node.iter("img"))
        if line.text() or (not line.downloads and any(pictures)):
            return node
        markup.downloads += line.downloads
        markup.printed_cve = markup.printed_cve or line.printed_cve
        markup.pdf_pages = markup.pdf_pages or line.pdf_pages
        if (node.tail or "").strip(_BLANK):
            return node.tail or ""
    return ""


def _annex_gaps(body: str) -> tuple[AnnexGap, ...]:
    gaps = []
    for paragraph in _MARKER.findall("\n\n" + body):
        text = plain_text(paragraph)
        targets = map(parse_address, _LINK_TARGET.findall(paragraph))
        pdf = next((to for to in targets if to and to.kind in PDF_KINDS), None)
        found = _MARKER_PAGES.search(text)
        pages = (int(found[1]), int(found[2] or found[1])) if found else None
        to_annex = pdf is not None and pdf.kind is PageKind.ANNEX_PDF
        says_annex = "anexo" in text.lower() and (pdf or pages)
        if len(text) <= _LONGEST_MARKER and (to_annex or says_annex):
            gaps.append(AnnexGap(paragraph, pdf, pages))
    return tuple(gaps)
