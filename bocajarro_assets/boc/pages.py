"""Reading any page by the kind that its address says."""

from collections.abc import Callable, Mapping
from typing import Any

from bocajarro_assets.boc.addresses import PDF_KINDS, WWW, Address, PageKind, robots_address
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.html.indexes import parse_index
from bocajarro_assets.boc.html.page import remembering
from bocajarro_assets.boc.pdf.readings import Readings, no_readings
from bocajarro_assets.boc.records import Entry, ParseError, PdfDocument
from bocajarro_assets.boc.robots import CLOSED, parse_robots
from bocajarro_assets.boc.spanish import only_letters

Listed = Mapping[Address, Entry]
"""What a bulletin's index says is at each address."""


def parse_pdf(address: Address, content: bytes, readings: Readings = no_readings) -> PdfDocument:
    """The articles in a bulletin's, an article's or an annex's PDF. Raises `ParseError`."""
    from bocajarro_assets.boc.pdf import document  # Slow to import, and most commands need none.

    return document.parse_pdf(address, content, readings)


@remembering
def _parse(address: Address, content: bytes) -> Any:
    if address.kind in PDF_KINDS:
        return parse_pdf(address, content)
    if address.kind is PageKind.BULLETIN_ARTICLE:
        return parse_article(address, content)
    if address.kind is PageKind.ROBOTS:
        return parse_robots(address, content)
    return None if address.kind is PageKind.ROOT else parse_index(address, content)


def parse_page(address: Address, content: bytes, listed: Listed | None = None) -> Any:
    """The record that the kind's parser returns. Raises `ParseError`."""
    record = _parse(address, content)
    if listed and address.kind is PageKind.BULLETIN_ARTICLE:
        _refuse_sibling(address, record.entry, listed)
    return record


def with_readings(readings: Readings) -> Callable[[Address, bytes, Listed | None], Any]:
    """As `parse_page`, with the text of the scans that have been read."""

    def parse(address: Address, content: bytes, listed: Listed | None) -> Any:
        if address.kind in PDF_KINDS:
            return parse_pdf(address, content, readings)
        return parse_page(address, content, listed)

    return parse


def _refuse_sibling(address: Address, printed: Entry, listed: Listed) -> None:
    """A misprint may change a number or a title, but not both to those of another entry."""
    own = listed.get(address)
    if own is None or own.number == printed.number or printed.number is None:
        return
    title = only_letters(printed.title)
    for other, entry in listed.items():
        if entry.number == printed.number and only_letters(entry.title) == title:
            raise ParseError(address.url, f"the page belongs to article {other.article_id}")


def defect_of(address: Address, content: bytes, listed: Listed | None = None) -> str | None:
    """Why these bytes can't serve as the page that the address names, if they can't."""
    try:
        if address.kind in PDF_KINDS:
            from bocajarro_assets.boc.pdf.document import check_pdf

            check_pdf(address.url, content)
        elif address == robots_address(WWW):
            return CLOSED if parse_robots(address, content).close(WWW) else None
        else:
            parse_page(address, content, listed)
    except ParseError as error:
        return error.cause
    return None
