"""A wholly scanned PDF. Its date, pages and articles are all found in what a machine read.

No bold or italics can be seen there, so a heading is known by its shape.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby, pairwise

from bocajarro_assets.boc.addresses import SEDE, Address, PageKind
from bocajarro_assets.boc.pdf.contents import page_references
from bocajarro_assets.boc.pdf.furniture import (
    CLOSING_BANNER,
    commonest_heading,
    printed_numbers,
    strip_furniture,
)
from bocajarro_assets.boc.pdf.hyphens import Vocabulary
from bocajarro_assets.boc.pdf.paragraphs import compose
from bocajarro_assets.boc.pdf.readings import Scan
from bocajarro_assets.boc.pdf.rubrics import HANGING_INDENT, PrintedArticle, split_articles
from bocajarro_assets.boc.pdf.scanned import in_order, read_sheet
from bocajarro_assets.boc.pdf.sheets import Line
from bocajarro_assets.boc.records import Entry, PdfArticle, PdfDocument
from bocajarro_assets.boc.sections import SECTIONS, is_subsection

_HEADING = re.compile(r"(\d{1,6}) [A-ZÁÉÍÓÚÑ][^\W\d]")
_SECTION = re.compile(r"([IVXLl1]{1,4})[. -]+(.+)")
_STROKE = re.compile("[Ll1]")
"""What a Roman one is misread as."""
_MOST_RUBRIC_LINES = 8


def parse_facsimile(address: Address, scans: Sequence[Scan]) -> PdfDocument:
    """There is one scan for each page. If its articles can't be told apart, it gives one."""
    return _Facsimile(address, scans).document()


class _Facsimile:
    def __init__(self, address: Address, scans: Sequence[Scan]) -> None:
        self._address = address
        sheets = [read_sheet(scan) for scan in scans]
        furniture = [strip_furniture(sheet) for sheet in sheets]
        self._heading, self._numbers = commonest_heading(furniture), printed_numbers(furniture)
        self._scans = tuple(
            scan._replace(printed_page=number)
            for scan, number in zip(scans, self._numbers, strict=True)
        )
        self._references = [len(page_references(sheet)) for sheet in sheets]
        self._lines = [line for sheet in sheets for line in in_order(sheet)]
        self._vocabulary = Vocabulary(["\n".join(line.text for line in self._lines)])

    def document(self) -> PdfDocument:
        found, last = self._split(), len(self._scans) - 1
        ends = [each.rubric_page - 1 for each in found[1:]] + [last]
        articles = [
            self._compose(each.entry, each.body, each.page, end)
            for each, end in zip(found, ends, strict=False)
        ]
        whole = articles or [self._compose(None, self._lines, 0, last)]
        return PdfDocument(self._heading, tuple(whole), self._scans)

    def _split(self) -> list[PrintedArticle]:
        lines, address = self._lines, self._address
        if address.kind is PageKind.ANNEX_PDF or not all(each.reading for each in self._scans):
            return []
        headings = [place for place in range(len(lines)) if _is_heading(lines, place)]
        if address.origin == SEDE:
            opening = f"{int(address.item)} "
            own = (place for place, line in enumerate(lines) if line.text.startswith(opening))
            headings = [place for place in own if lines[place].page == 0][:1]
        if not headings:
            return []
        listed = sum(self._references[: lines[headings[0]].page + 1])
        if address.kind is PageKind.BULLETIN_PDF and listed != len(headings):
            return []  # With a heading missed, each later article would get another's id.
        for place in headings:
            _mark_heading(lines, place)
        rest = range(headings[-1], len(lines))
        end = next((place for place in rest if lines[place].text == CLOSING_BANNER), len(lines))
        return list(split_articles(lines[:end], headings, self._vocabulary))

    def _compose(
        self, entry: Entry | None, body: Sequence[Line], first: int, last: int
    ) -> PdfArticle:
        """Each page stands as a picture, which holds this article's share of its lines."""
        shares = {page: list(own) for page, own in groupby(body, lambda line: line.page)}
        pictures = [
            Line(page, "", 0, 0, 0, 0, scan=self._scans[page], read=shares.get(page, ()))
            for page in range(first, max(first, last, *shares) + 1)
        ]
        if entry and self._address.origin == SEDE:
            entry = replace(entry, pdf=self._address)
        return compose(entry, pictures, first, self._numbers, self._vocabulary)


def _is_heading(lines: Sequence[Line], place: int) -> bool:
    """A number in the margin, after a blank line, with the title's next line hanging under it."""
    line, following = lines[place], lines[place + 1 : place + 2]
    if not (line.flush and _HEADING.match(line.text) and following) or line.table:
        return False
    hangs = following[0].sits_under(line) and following[0].left > line.left + HANGING_INDENT
    return hangs and not (place and line.sits_under(lines[place - 1]))


def _mark_heading(lines: Sequence[Line], place: int) -> None:
    """As print would have them: its title in italics, and the rubrics over it in bold."""
    lines[place].numbered = True
    for before, line in pairwise(lines[place : place + 40]):
        runs_on = line.turns_over(before) and not before.text.endswith(".")
        if line.flush or not (runs_on or line.sits_under(before)):
            break
        line.italic = True
    for line in reversed(lines[max(0, place - _MOST_RUBRIC_LINES) : place]):
        if line.table or line.text.endswith((".", ":", ";", "”")) or line.text[-1].isdigit():
            break
        line.italic = is_subsection(line.text)
        line.bold = not line.italic
        if label := _section_label(line.text):
            line.text = label
            break


def _section_label(text: str) -> str | None:
    """Mended, as a slip in it would file every article under it in a section of its own."""
    found = _SECTION.fullmatch(text)
    known = get_close_matches(found[2].capitalize(), SECTIONS, 1, 0.85) if found else None
    return f"{_STROKE.sub('I', found[1])}. {known[0].upper()}" if found and known else None
