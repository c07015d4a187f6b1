"""A reading as lines, so that a scan goes the same way as a printed page."""

from collections.abc import Iterator, Sequence
from statistics import median

from bocajarro_assets.boc.pdf.readings import PictureReading, ReadWord
from bocajarro_assets.boc.pdf.sheets import Line

_CAPITAL_HEIGHT = 0.68
"""As a share of the font's size."""


def read_lines(page: int, reading: PictureReading) -> list[Line]:
    """In the order they are read."""
    lines = [_line(page, phrase) for phrase in _phrases(reading.words)]
    return _marked(_rows(lines))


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
    return Line(page, text, first.left, words[-1].right, -first.bottom, size)


def _rows(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and rows[-1][0].baseline - line.baseline < 0.4 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    joined = []
    for row in rows:
        row.sort(key=lambda line: line.left)
        text, size = " ".join(line.text for line in row), median(line.size for line in row)
        joined.append(Line(row[0].page, text, row[0].left, row[-1].right, row[0].baseline, size))
    return joined


def _marked(lines: list[Line]) -> list[Line]:
    start, end = min((e.left for e in lines), default=0), max((e.right for e in lines), default=0)
    for line in lines:
        line.flush, line.full = line.left < start + 4, line.right > end - 8
    return lines
