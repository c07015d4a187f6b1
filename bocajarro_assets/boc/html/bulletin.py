"""A bulletin's index: its heading, its PDF and an entry for each article."""

from collections.abc import Iterator

from lxml import etree

from bocajarro_assets.boc.addresses import Address, PageKind, parse_address
from bocajarro_assets.boc.html.entry import EntryMarkup, Placement
from bocajarro_assets.boc.html.page import (
    BULLETIN_HEADING,
    UNSEEN_TAGS,
    Element,
    detach,
    read_content,
    read_heading,
    text_of,
)
from bocajarro_assets.boc.records import BulletinIndex, Entry, ParseError
from bocajarro_assets.boc.sections import is_section

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_WHOLE_PDFS = (PageKind.BULLETIN_PDF, PageKind.SUMMARY_PDF)
_ARTICLE_KINDS = (PageKind.BULLETIN_ARTICLE, PageKind.ARTICLE_PDF)


def parse_bulletin(address: Address, content: bytes) -> BulletinIndex:
    page = read_content(address, content, BULLETIN_HEADING, "a bulletin's index")
    heading, article_number = read_heading(address, page)
    if article_number is not None:
        raise ParseError(address.url, f"not a bulletin's index: it is article {article_number}")
    detach(page[0])
    etree.strip_elements(page, *UNSEEN_TAGS, with_tail=False)
    pdf = next((link for link in _own_links(address, page) if link.kind in _WHOLE_PDFS), None)
    entries = _read_entries(address, page)

    read = {link for entry in entries for link in (entry.address, entry.pdf)}
    for link in _own_links(address, page):  # The entries have been taken out of the tree.
        if link.kind in _ARTICLE_KINDS and link not in read:
            raise ParseError(address.url, f"the link to {link.url} is in no entry")
    if not entries and pdf is None:
        raise ParseError(address.url, "not a bulletin's index: it has no article and no PDF")
    return BulletinIndex(heading, pdf, entries)


def _own_links(address: Address, element: Element) -> Iterator[Address]:
    for link in element.iter("a"):
        target = parse_address(link.get("href", ""), address.url)
        if target and target.partition == address.partition:
            yield target


def _read_entries(address: Address, page: Element) -> tuple[Entry, ...]:
    parts = [part for part in page.iter(*_HEADINGS, "li", "p", "tr") if _is_part(address, part)]
    # Taken out last to first, each part holds only its own text, however unclosed tags nest them.
    for part in reversed(parts):
        detach(part)
    place = Placement()
    entries: dict[Address | int, Entry] = {}
    for part in parts:
        if part.tag in _HEADINGS:
            _follow_heading(place, part)
        elif entry := _read_entry(address, part, place):
            entries.setdefault(entry.address or entry.pdf or len(entries), entry)
    if not entries and place != Placement():
        raise ParseError(address.url, "not a bulletin's index: it has headings but no article")
    return tuple(entries.values())


def _is_part(address: Address, element: Element) -> bool:
    """Headings and list items, and a paragraph or a row that does a list item's job."""
    if element.tag not in ("p", "tr"):
        return True
    if next(element.iterancestors("li", "tr"), None) is not None:
        return False
    if next(element.iter("li"), None) is not None:
        return False
    return any(link.kind in _ARTICLE_KINDS for link in _own_links(address, element))


def _follow_heading(place: Placement, heading: Element) -> None:
    text, classes = text_of(heading), heading.get("class", "")
    if not text:
        return
    if "administrations_title" in classes:
        place.subsection, place.issuer = text, None  # Another administration has other issuers.
    elif heading.tag in ("h5", "h6"):
        place.issuer = text
    elif "titboc" not in classes and (heading.tag == "h4" or is_section(text)):
        place.section, place.subsection, place.issuer = text, None, None
    else:
        place.subsection = text


def _read_entry(address: Address, item: Element, place: Placement) -> Entry | None:
    markup = EntryMarkup(address)
    markup.add(item)
    text = markup.text()
    if not text and not markup.downloads and not markup.links:
        return None
    page = _article_page(markup, text)
    entry = markup.entry(place, page)
    linked = entry.address is not None or entry.pdf is not None
    if linked + bool(entry.title) + (entry.number is not None) < 2:
        raise ParseError(address.url, f"the entry {text[:80]!r} is not understood")
    return entry


def _article_page(markup: EntryMarkup, text: str) -> Address | None:
    """Where "Versión HTML", the number or the title leads. Links within a title are citations."""
    targets = [target for label, target in markup.downloads if "html" in label.lower()]
    if not targets:
        title = text.lstrip("0123456789.-–— ")
        targets = [
            target
            for label, target in markup.links[:2]
            if text.startswith(label)
            or (title.startswith(label) and markup.is_own(target, PageKind.BULLETIN_ARTICLE))
        ]
    for target in targets:
        if markup.is_own(target, PageKind.BULLETIN_ARTICLE):
            return target
        if not markup.is_own(target, PageKind.ARTICLE_PDF):
            cause = f"the entry {text[:80]!r} links to no article of this bulletin"
            raise ParseError(markup.page.url, cause)
    return None
