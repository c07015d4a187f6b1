"""Reading any page by the kind that its address says."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.html.bulletin import parse_bulletin
from bocajarro_assets.boc.html.indexes import parse_archive, parse_year
from bocajarro_assets.boc.records import Entry, ParseError
from bocajarro_assets.boc.robots import parse_robots
from bocajarro_assets.boc.spanish import only_letters

Listed = Mapping[Address, Entry]
"""What a bulletin's index says is at each address."""

_PARSERS: dict[PageKind, Callable[[Address, bytes], Any]] = {
    PageKind.ROOT: lambda address, content: None,
    PageKind.ROBOTS: parse_robots,
    PageKind.ARCHIVE: lambda address, content: parse_archive(content),
    PageKind.YEAR_INDEX: parse_year,
    PageKind.BULLETIN_INDEX: parse_bulletin,
    PageKind.BULLETIN_ARTICLE: parse_article,
}
_LARGEST_REMEMBERED = 256 * 1024


def _parse(address: Address, content: bytes) -> Any:
    if address.kind in PDF_KINDS:
        from bocajarro_assets.boc.pdf.document import parse_pdf

        return parse_pdf(address, content)
    return _PARSERS[address.kind](address, content)


# A page is judged when it is downloaded, then derived and checked moments later.
_parse_remembering = lru_cache(maxsize=256)(_parse)


def parse_page(address: Address, content: bytes, listed: Listed | None = None) -> Any:
    """The record that the kind's parser returns. Raises `ParseError`."""
    parse = _parse if len(content) > _LARGEST_REMEMBERED else _parse_remembering
    record = parse(address, content)
    if listed and address.kind is PageKind.BULLETIN_ARTICLE:
        _refuse_sibling(address, record.entry, listed)
    return record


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
    """Why these bytes are not the page that the address names, if they are not."""
    try:
        if address.kind in PDF_KINDS:
            from bocajarro_assets.boc.pdf.document import check_pdf

            check_pdf(address.url, content)
        else:
            parse_page(address, content, listed)
    except ParseError as error:
        return error.cause
    return None
