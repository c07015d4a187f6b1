"""The order in which a page is read, and the edges of its columns."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby

from bocajarro_assets.boc.pdf.sheets import Line, PrintedRule, Sheet
from bocajarro_assets.boc.pdf.tables import with_tables
from bocajarro_assets.boc.pdf.tables.aligned import with_aligned_tables
from bocajarro_assets.boc.pdf.tables.ruled import with_ruled_tables

_HALF_GUTTER = 15.0
_OLD_MARGIN, _NEW_MARGIN = 58.0, 100.0
_EDGE_TOLERANCE = 4.0
_OUTLINED_TEXT = 40
"""A page with no text and more paths than this draws its content, where a blank one has rules."""


class _Side(IntEnum):
    LEFT = 0
    RIGHT = 1
    ACROSS = 2


def reading_order(sheet: Sheet, two_columns: bool) -> list[Line]:
    """The sheet's lines, its tables and the pictures that may hold text, as they are read."""
    upright = [line for line in sheet.lines if not line.turns]
    turned = [line for turns in (1, 2, 3) for line in _turned(sheet, turns)]
    # From 2010 annexes come as their authors made them, with logos and stamps.
    pictures = _unreadable_pictures(sheet, smallest=0.01 if two_columns else 0.04)
    if two_columns:
        _mark_two_columns(upright, sheet.width)
        zones = _zones(with_ruled_tables(upright, sheet.rules) + pictures, sheet.width / 2)
        read = [line for zone in zones for line in _read_zone(zone, sheet.width / 2)]
        columns = (with_aligned_tables(each, sheet.rules) for each in _descents(read))
        return [line for column in columns for line in column] + turned
    _mark_single_column(upright, sheet.width)
    upright = with_tables(upright, sheet.rules)
    for picture in pictures:
        below = (place for place, line in enumerate(upright) if line.top < picture.top)
        upright.insert(next(below, len(upright)), picture)
    return upright + turned


def columns_of(lines: list[Line], centre: float) -> Iterator[list[Line]]:
    """Of a page in two columns whose lines come in no order, as a scan's do."""
    for _, same_side in groupby(_read_zone(lines, centre), lambda line: _side(line, centre)):
        yield list(same_side)


def _turned(sheet: Sheet, turns: int) -> list[Line]:
    lines = [line for line in sheet.lines if line.turns == turns]
    _mark_single_column(lines, sheet.height)
    rules = []
    for left, bottom, right, top in sheet.rules if lines else ():
        xs, ys = zip(
            sheet.turned(left, bottom, turns), sheet.turned(right, top, turns), strict=True
        )
        rules.append(PrintedRule(min(xs), min(ys), max(xs), max(ys)))
    return with_tables(lines, rules)


def _descents(lines: list[Line]) -> Iterator[list[Line]]:
    """The runs of lines that are read without going back up the page."""
    start = 0
    for place in range(1, len(lines)):
        if lines[place].turns_over(lines[place - 1]):
            yield lines[start:place]
            start = place
    yield lines[start:]


def whole_page_picture(sheet: Sheet) -> Line:
    return Line(sheet.index, "", 0, sheet.width, 0, sheet.height)


def _unreadable_pictures(sheet: Sheet, smallest: float) -> list[Line]:
    """Those over a share of the page, unless text lies on them, as on a watermark."""
    large = [
        picture
        for picture in _joined_strips(sheet.pictures)
        if (picture.right - picture.left) * picture.size > smallest * sheet.width * sheet.height
    ]
    if not sheet.lines and not large and (sheet.pictures or sheet.strokes > _OUTLINED_TEXT):
        return [whole_page_picture(sheet)]
    return [picture for picture in large if not _lies_under_text(picture, sheet.lines)]


def _joined_strips(pictures: list[Line]) -> list[Line]:
    """A scan may be stored as many thin strips."""
    joined: list[Line] = []
    for strip in sorted(pictures, key=lambda picture: -picture.top):
        last = joined[-1] if joined else None
        if last and strip.top > last.baseline - 8 and abs(strip.left - last.left) < 20:
            bottom = min(last.baseline, strip.baseline)
            last.size, last.baseline = last.top - bottom, bottom
            last.right = max(last.right, strip.right)
        else:
            joined.append(strip)
    return joined


def _lies_under_text(picture: Line, lines: list[Line]) -> bool:
    """A stamp's few lines on a scan don't make it readable."""
    covered = sum(
        line.size
        for line in lines
        if picture.baseline < line.baseline < picture.top
        and line.left < picture.right
        and picture.left < line.right
    )
    return covered > picture.size / 4


def _side(line: Line, centre: float) -> _Side:
    if line.right < centre - 4:
        return _Side.LEFT
    return _Side.RIGHT if line.left > centre + 4 else _Side.ACROSS


def _zones(lines: list[Line], centre: float) -> Iterator[list[Line]]:
    """The page's horizontal bands, top first, such that no column is cut.

    The file draws each column in one go, but the columns and tables of a page in any order.
    Runs of lines that stand side by side make a zone.
    """
    runs: list[list[Line]] = []
    for _, same_side in groupby(lines, key=lambda line: _side(line, centre)):
        runs.append([])
        for line in same_side:
            if runs[-1] and (line.is_block or line.baseline > runs[-1][-1].baseline):
                runs.append([])
            runs[-1].append(line)
    zone: list[Line] = []
    floor = 0.0
    for run in sorted(runs, key=lambda run: -run[0].top):
        if zone and run[0].top < floor:
            yield zone
            zone = []
        floor = min(floor, run[-1].baseline) if zone else run[-1].baseline
        zone += run
    yield zone


def _read_zone(zone: list[Line], centre: float) -> Iterator[Line]:
    """Left column, then right, starting again under whatever crosses the gutter."""
    downwards = sorted(zone, key=lambda line: (-round(line.baseline + line.size / 2), line.left))
    for _, band in groupby(downwards, key=lambda line: _side(line, centre) is _Side.ACROSS):
        yield from sorted(band, key=lambda line: _side(line, centre))


def _mark_two_columns(lines: list[Line], width: float) -> None:
    centre = width / 2
    for line in lines:
        side = _side(line, centre)
        start = centre + _HALF_GUTTER if side is _Side.RIGHT else _OLD_MARGIN
        end = centre - _HALF_GUTTER if side is _Side.LEFT else width - _OLD_MARGIN
        _mark(line, start, end)


def _mark_single_column(lines: list[Line], width: float) -> None:
    if lines:
        start = min(_NEW_MARGIN, *(line.left for line in lines))
        end = max(0.7 * width, *(line.right for line in lines))
        for line in lines:
            _mark(line, start, end)


def _mark(line: Line, start: float, end: float) -> None:
    line.flush = line.left < start + _EDGE_TOLERANCE
    line.full = line.right > end - _EDGE_TOLERANCE
