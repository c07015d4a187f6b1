"""A reading as lines, so that a scan goes the same way as a printed page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bocajarro_assets.boc.pdf.readings import PictureReading, ReadWord
from bocajarro_assets.boc.pdf.sheets import Line, PrintedRule, PrintedWord
from bocajarro_assets.boc.pdf.tables import with_tables
from bocajarro_assets.boc.pdf.tables.strips import strips_of

_CAPITAL_HEIGHT = 0.68
"""As a share of the font's size."""


def read_lines(page: int, reading: PictureReading) -> list[Line]:
    """In the order they are read."""
    lines = [_line(page, phrase) for phrase in _phrases(reading.words)]
    rules = [PrintedRule(left, -bottom, right, -top) for left, top, right, bottom in reading.rules]
    return _marked(_rows(with_tables(lines, rules)))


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


def _line(page: int, words: Sequence[ReadWord]) -> Line:
    first, text = words[0], " ".join(word.text for word in words)
    size = (first.bottom - first.top) / _CAPITAL_HEIGHT
    placed = tuple(PrintedWord(word.text, word.left, word.right) for word in words)
    return Line(page, text, first.left, words[-1].right, -first.bottom, size, words=placed)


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
    return lines
