"""Reading any page by the kind that its address says."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.html.bulletin import parse_bulletin
from bocajarro_assets.boc.html.indexes import parse_archive, parse_year
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import parse_robots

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


def parse_page(address: Address, content: bytes) -> Any:
    """The record that the kind's parser returns. Raises `ParseError`."""
    return (_parse if len(content) > _LARGEST_REMEMBERED else _parse_remembering)(address, content)


def defect_of(address: Address, content: bytes) -> str | None:
    """Why these bytes are not the page that the address names, if they are not."""
    try:
        if address.kind in PDF_KINDS:
            from bocajarro_assets.boc.pdf.document import check_pdf

            check_pdf(address, content)
        else:
            parse_page(address, content)
    except ParseError as error:
        return error.cause
    return None
