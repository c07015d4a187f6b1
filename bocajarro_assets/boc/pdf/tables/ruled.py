"""Tables whose columns are parted by rules."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bocajarro_assets.boc.pdf.sheets import LEADING, Line, PrintedRule, PrintedTable, TableRow
from bocajarro_assets.boc.pdf.tables.aligned import MAX_COLUMNS
from bocajarro_assets.boc.pdf.tables.rows import (
    SplitLine,
    figure_columns,
    row_of,
    rows_of,
    texts_by_column,
)
from bocajarro_assets.boc.pdf.tables.strips import Strip, flows, folded, is_figure, strips_of

_SLACK = 4.0
"""In points: how far rules may miss each other and still meet, or be one."""
_LEAN = 8.0
"""How far the ends of one upright may lie apart in a scan. No column is so narrow."""
_AMOUNT = re.compile(r"-?\d[\d.]*(?:,\d+)?(?: ?[€%]| ?ptas?\.?)?", re.IGNORECASE)
_MAX_RULES = 400
"""Each way. A page with more is a drawing."""


class _Stroke(NamedTuple):
    """A whole rule. Those across are measured down from the top, so that both ways sort alike."""

    at: float
    start: float
    end: float

    def reaches(self, place: float, slack: float = _SLACK) -> bool:
        return self.start - slack <= place <= self.end + slack


def with_ruled_tables(lines: Sequence[Line], rules: Sequence[PrintedRule]) -> list[Line]:
    lying = [rule for rule in rules if rule.is_across]
    standing = [rule for rule in rules if not rule.is_across]
    across = _whole((_Stroke(-(r.bottom + r.top) / 2, r.left, r.right) for r in lying), _SLACK)
    down = _whole((_Stroke((r.left + r.right) / 2, -r.top, -r.bottom) for r in standing), _LEAN)
    result = list(lines)
    if max(len(across), len(down)) <= _MAX_RULES:
        for lattice in _lattices(across, down):
            result = folded(result, lattice.tables(result))
    return result


def _whole(parts: Iterable[_Stroke], spread: float) -> list[_Stroke]:
    """A rule is drawn cell by cell, and a scan breaks it. Those in line get the same place."""
    levels: list[list[_Stroke]] = []
    for part in sorted(parts):
        if not levels or part.at - levels[-1][0].at > spread:
            levels.append([])
        levels[-1].append(part)
    whole: list[_Stroke] = []
    for level in levels:
        at = (level[0].at + level[-1].at) / 2
        for _, start, end in sorted(level, key=lambda part: part.start):
            if whole and whole[-1].at == at and whole[-1].reaches(start):
                whole[-1] = whole[-1]._replace(end=max(end, whole[-1].end))
            else:
                whole.append(_Stroke(at, start, end))
    return [stroke for stroke in whole if stroke.end - stroke.start > 1.5 * _SLACK]


def _lattices(across: list[_Stroke], down: list[_Stroke]) -> Iterator["_Lattice"]:
    """Each set of rules that meet."""
    sets: list[tuple[set[_Stroke], list[_Stroke]]] = []
    for stroke in down:
        near = (each for each in across if each.reaches(stroke.at, _LEAN))
        met = {each for each in near if stroke.reaches(each.at)}
        joined = [each for each in sets if each[0] & met]
        sets = [each for each in sets if not each[0] & met]
        uprights = [stroke, *(each for _, others in joined for each in others)]
        sets.append((met.union(*(others for others, _ in joined)), uprights))
    return (_Lattice(sorted(met), sorted(uprights)) for met, uprights in sets if met)


class _Lattice:
    def __init__(self, across: list[_Stroke], down: list[_Stroke]) -> None:
        self._across, self._down = across, down
        # A table may be open at its sides, or where a page cuts it.
        self._xs = _borders(down, across)
        self._ys = _borders(across, down)

    def tables(self, lines: Sequence[Line]) -> Iterator[tuple[PrintedTable, list[Line]]]:
        """A frame may hold titles and prose too, which stay as they are."""
        if not 2 < len(self._xs) <= MAX_COLUMNS:
            return
        bands: dict[int, list[Line]] = defaultdict(list)
        for line in filter(self._holds, lines):
            bands[bisect_right(self._ys, _middle(line)) - 1].append(line)
        for run in self._runs(bands):
            own = [line for band in run for line in bands[band]]
            if table := self._table({band: strips_of(bands[band]) for band in run}):
                yield table, own

    def _holds(self, line: Line) -> bool:
        inside = self._xs[0] < (line.left + line.right) / 2 < self._xs[-1]
        return inside and self._ys[0] < _middle(line) < self._ys[-1] and not line.is_block

    def _runs(self, bands: dict[int, list[Line]]) -> Iterator[list[int]]:
        """A band that no rule divides is a row only between others, and if it is no paragraph."""

        def is_divided(band: int) -> bool:
            return len(self._walls(sum(self._ys[band : band + 2]) / 2)) > 1

        for is_row, group in groupby(
            sorted(bands), lambda band: is_divided(band) or len(strips_of(bands[band])) < 3
        ):
            run = list(group) if is_row else []
            divided = [place for place, band in enumerate(run) if is_divided(band)]
            # A form's title often has a box beside it, and more titles under it.
            if len(divided) > 1 and divided[1] - divided[0] > 2:
                del divided[0]
            if divided and (len(divided) > 1 or len(bands) == 1 or divided[0] or not run[1:]):
                yield run[divided[0] : divided[-1] + 1]

    def _walls(self, y: float) -> list[int]:
        """The columns at whose left edge a cell starts, at this height."""
        standing = {each.at for each in self._down if each.reaches(y, 1)}
        return [place for place, x in enumerate(self._xs[:-1]) if not place or x in standing]

    def _table(self, bands: dict[int, list[Strip]]) -> PrintedTable | None:
        split = {band: list(map(self._split, strips)) for band, strips in bands.items()}
        self._lift_spanning_cells(split)
        rows = [
            row
            for band, lines in split.items()
            if (filled := [line for line in lines if line.filled])
            for row in (
                rows_of(filled) if self._is_open(band) else _rows_of_band(filled, len(bands))
            )
        ]
        is_prose = len(rows) < 3 and all(map(flows, texts_by_column(rows)))
        if is_prose or all(sum(map(bool, row)) < 2 for row in rows):
            return None
        return PrintedTable(list(pairwise(self._xs)), rows)

    def _is_open(self, band: int) -> bool:
        """Whether the rules over and under it box the amounts alone, and not their names."""
        middle = (self._xs[0] + self._xs[1]) / 2
        ends = self._ys[band : band + 2]
        crossing = [each for each in self._across if each.at in ends]
        return (
            len(self._xs) == 3
            and bool(crossing)
            and not any(each.reaches(middle) for each in crossing)
        )

    def _split(self, strip: Strip) -> SplitLine:
        walls = self._walls(_middle(strip))
        edges = [self._xs[column] for column in walls[1:]]
        texts = [""] * (len(self._xs) - 1)
        for word in strip.words:
            column = walls[bisect_right(edges, (word.left + word.right) / 2)]
            texts[column] = f"{texts[column]} {word.text}".lstrip()
        return SplitLine(texts, strip.baseline, strip.size)

    def _lift_spanning_cells(self, bands: dict[int, list[SplitLine]]) -> None:
        """A cell over several rows goes in the first, unless each row has text of its own there."""
        for column, (left, right) in enumerate(pairwise(self._xs)):
            closed = {each.at for each in self._across if each.reaches((left + right) / 2, 0)}
            cells: list[list[int]] = []
            for band in bands:
                if not cells or self._ys[band] in closed or band - 1 not in bands:
                    cells.append([])
                cells[-1].append(band)
            for first, *others in (cell for cell in cells if cell[1:]):
                own = [
                    line for band in (first, *others) for line in bands[band] if line.texts[column]
                ]
                drops = ((a.baseline - b.baseline) / b.size for a, b in pairwise(own))
                if len(own) <= max(len(others), 3) and all(drop < LEADING for drop in drops):
                    for line in own:
                        moved = [""] * len(line.texts)
                        moved[column], line.texts[column] = line.texts[column], ""
                        bands[first].append(line._replace(texts=moved))


def _middle(line: Line | Strip) -> float:
    return -line.baseline - 0.3 * line.size


def _borders(along: list[_Stroke], crossing: list[_Stroke]) -> list[float]:
    places = sorted({stroke.at for stroke in along})
    start, end = min(each.start for each in crossing), max(each.end for each in crossing)
    before = [start] if start < places[0] - _LEAN else []
    return [*before, *places, *([end] if end > places[-1] + _LEAN else [])]


def _rows_of_band(lines: list[SplitLine], bands: int) -> list[TableRow]:
    """One, unless the table rules off its head and total but not each row, as a balance does."""
    cells = row_of(lines)
    # A cell may hold a few codes, one under another, but hardly several amounts.
    counts = (sum(map(is_figure, cells[each])) for each in figure_columns(lines) if bands <= 5)
    figures = max(counts, default=0)
    amounts = max(sum(bool(_AMOUNT.fullmatch(text)) for text in cell) for cell in cells)
    fewest = 2 if bands <= 3 else 3
    count = amounts if amounts >= fewest else figures if figures >= 4 else 0
    if count and sum(len(cell) >= count for cell in cells) > 1:
        return rows_of(lines)
    return [cells]
