"""The pages that hold links. Nothing here imports the parser of an article's text."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from lxml import etree

from bocajarro_assets.boc.addresses import ARCHIVE, Address, PageKind, parse_address
from bocajarro_assets.boc.html.bulletin import parse_bulletin
from bocajarro_assets.boc.html.page import (
    UNSEEN_TAGS,
    Element,
    decode,
    detach,
    heading_pattern,
    read_content,
    remembering,
    text_of,
    tidy,
)
from bocajarro_assets.boc.records import Listing, ParseError
from bocajarro_assets.boc.spanish import MONTH_NUMBERS, find_date, fold

_ARCHIVE_HEADING = heading_pattern(r"Archivo\b")
_YEAR_HEADING = heading_pattern(
    r"(?:A(?:ñ|&\#?\w+;)o|(?:Archivo|Boletines)\b[^<>\d]{0,40}+)(?:\s|&nbsp;)*+\d{4}\b"
)
_YEAR = re.compile(r"\d{4}")
_CALENDAR_WORDS = {"de", *MONTH_NUMBERS}
_NO_BULLETINS_YET = re.compile(r"\b(?:no|sin|ningun)\b.{0,40}\bboletin")
_FAILURE = re.compile(r"error|disponible temporalmente|no se (?:ha podido|pudo|puede)")


@remembering
def parse_index(address: Address, content: bytes) -> Any:
    """The record of the archive's, a year's or a bulletin's index. Raises `ParseError`."""
    if address.kind is PageKind.ARCHIVE:
        return parse_archive(content)
    return (parse_bulletin if address.bulletin else parse_year)(address, content)


def parse_archive(content: bytes) -> tuple[Address, ...]:
    """Each year's index, in page order."""
    page = read_content(ARCHIVE, content, _ARCHIVE_HEADING, "the archive")
    if _YEAR_HEADING.search(decode(content)):
        raise ParseError(ARCHIVE.url, "not the archive: it is a year's index")
    years = [to for _, to in _links(ARCHIVE, page) if to and to.kind is PageKind.YEAR_INDEX]
    if not years:
        raise ParseError(ARCHIVE.url, "not the archive: it links to no year")
    return tuple(dict.fromkeys(years))


def parse_year(address: Address, content: bytes) -> tuple[Listing, ...]:
    """The year's bulletins, in page order. A year that has just begun may have none."""
    page = read_content(address, content, _YEAR_HEADING, "a year's index")
    title = text_of(page[0])
    if str(address.year) not in _YEAR.findall(title):
        raise ParseError(address.url, f"the page is the index of another year: {title[:80]!r}")
    dates: dict[Address, date | None] = {}
    pdfs: dict[int, Address] = {}
    for link, target in _links(address, page):
        if target is None:
            if (label := text_of(link)).startswith("BOC N"):
                raise ParseError(address.url, f"the link of {label[:80]!r} is not understood")
        elif target.year != address.year:
            continue
        elif target.kind is PageKind.BULLETIN_INDEX:
            dates[target] = dates.get(target) or find_date(f"{text_of(link)} {link.tail or ''}")
        elif target.kind in (PageKind.BULLETIN_PDF, PageKind.SUMMARY_PDF):
            pdfs.setdefault(target.bulletin, target)
    if not dates:
        _require_blank_year(address, page)
    return tuple(Listing(to, day, pdfs.get(to.bulletin)) for to, day in dates.items())


def _links(address: Address, page: Element) -> Iterator[tuple[Element, Address | None]]:
    for link in page.iter("a"):
        if href := link.get("href"):
            yield link, parse_address(href, address.url)


def _require_blank_year(address: Address, page: Element) -> None:
    """An index with no bulletins shows a bare calendar or says so. Other text is a failure."""
    etree.strip_elements(page, *UNSEEN_TAGS, with_tail=False)
    detach(page[0])
    text = tidy(" ".join(map(str, page.itertext())))
    folded = fold(text)
    if set(re.findall(r"\w+", folded)) <= _CALENDAR_WORDS | {str(address.year)}:
        return
    if not _NO_BULLETINS_YET.search(folded) or _FAILURE.search(folded):
        raise ParseError(address.url, f"it lists no bulletin of the year, and says {text[:80]!r}")
