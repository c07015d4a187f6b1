"""A reading as lines, so that a scan goes the same way as a printed page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bocajarro_assets.boc.pdf.layout import columns_of
from bocajarro_assets.boc.pdf.readings import ReadWord, Scan
from bocajarro_assets.boc.pdf.sheets import LEADING, Line, PrintedRule, PrintedWord, Sheet
from bocajarro_assets.boc.pdf.tables.aligned import with_aligned_tables
from bocajarro_assets.boc.pdf.tables.ruled import with_ruled_tables
from bocajarro_assets.boc.pdf.tables.strips import strips_of

_CAPITAL_HEIGHT = 0.68
"""As a share of the font's size."""
_LINES_IN_A_COLUMN = 4
_MID_SENTENCE = re.compile(r"(?:[a-zá-ú]|,)$")


def read_sheet(scan: Scan) -> Sheet:
    """The picture as an upright page, with a line for each phrase."""
    (left, bottom, right, top), reading = scan.picture.box, scan.reading
    across, down = right - left, top - bottom
    if reading and reading.turns % 2:
        across, down = down, across
    sheet = Sheet(scan.picture.page, across, down)
    if reading:
        sheet.lines = [_line(sheet, phrase) for phrase in _phrases(reading.words)]
        sheet.rules = [
            PrintedRule(each.left, down - each.bottom, each.right, down - each.top)
            for each in reading.rules
        ]
    return sheet


def in_order(sheet: Sheet) -> list[Line]:
    """Its lines and tables as they are read, be it in one column or in two."""
    lines = with_ruled_tables(sheet.lines, sheet.rules)
    gutter = _gutter([line for line in lines if not line.table])
    columns = [lines] if gutter is None else columns_of(lines, gutter)
    read = (_marked(_rows(with_aligned_tables(each, sheet.rules))) for each in columns)
    return [line for column in read for line in column]


def _gutter(lines: list[Line]) -> float | None:
    """The middle of the page, if lines of prose fill the space on each side of it."""
    prose = [line for line in lines if len(line.words) >= 5]
    if not prose:
        return None
    start, end = min(line.left for line in prose), max(line.right for line in prose)
    middle, wide = (start + end) / 2, 0.42 * (end - start)
    full = [line for line in prose if line.right - line.left > wide]
    left, right = (line.right < middle for line in full), (line.left > middle for line in full)
    return middle if min(sum(left), sum(right)) >= _LINES_IN_A_COLUMN else None


def _phrases(words: Sequence[ReadWord]) -> Iterator[list[ReadWord]]:
    phrase: list[ReadWord] = []
    for word in words:
        last = phrase[-1] if phrase else word
        apart = not 0 <= word.left - last.right <= 2 * (word.bottom - word.top)
        if phrase and (apart or (word.top, word.bottom) != (last.top, last.bottom)):
            yield phrase
            phrase = []
        phrase.append(word)
    if phrase:
        yield phrase


def _line(sheet: Sheet, words: Sequence[ReadWord]) -> Line:
    first, text = words[0], " ".join(word.text for word in words)
    size = (first.bottom - first.top) / _CAPITAL_HEIGHT
    placed = tuple(PrintedWord(word.text, word.left, word.right) for word in words)
    return Line(
        sheet.index,
        text,
        first.left,
        words[-1].right,
        sheet.height - first.bottom,
        size,
        words=placed,
    )


def _rows(lines: list[Line]) -> list[Line]:
    """The phrases at one height as one line, and the tables between them."""
    rows = [line for line in lines if line.table]
    for strip in strips_of(line for line in lines if not line.table):
        words = tuple(strip.words)
        text, left, right = " ".join(word.text for word in words), words[0].left, words[-1].right
        row = replace(strip.lines[0], text=text, left=left, right=right, size=strip.size)
        rows.append(replace(row, words=words))
    return sorted(rows, key=lambda line: -line.top)


def _marked(lines: list[Line]) -> list[Line]:
    start, end = min((e.left for e in lines), default=0), max((e.right for e in lines), default=0)
    for line in lines:
        line.flush, line.full = line.left < start + 4, line.right > end - 8
    for place, (line, below) in enumerate(pairwise(lines)):
        if _runs_on(line, below, lines[max(0, place - 2) : place + 3]):
            # Annexes are typed with their own margins and spacing, which say less than the words.
            line.full = True
            line.size = max(line.size, (line.baseline - below.baseline) / LEADING + 0.01)
    return lines


def _runs_on(line: Line, below: Line, near: list[Line]) -> bool:
    """A line of prose that stops in mid-sentence, where the next word would not have fitted."""
    if line.table or below.table or len(line.words) < 7 or not _MID_SENTENCE.search(line.text):
        return False
    room = max(each.right for each in near if not each.table) - line.right
    word, drop = below.words[0], line.baseline - below.baseline
    is_next = drop < 2.6 * line.size and below.left < line.left + 3 * line.size
    return is_next and word.text[0].isalnum() and room < word.right - word.left + line.size
