"""A table's parts, on one page after another, as one table in Markdown."""

from collections.abc import Sequence
from itertools import takewhile

from bocajarro_assets.boc.markdown import escape_inline, table_lines
from bocajarro_assets.boc.pdf.hyphens import Vocabulary, ends_mid_word
from bocajarro_assets.boc.pdf.sheets import Line, PrintedTable, TableRow
from bocajarro_assets.boc.pdf.tables.aligned import end_of_run, table_of
from bocajarro_assets.boc.pdf.tables.strips import Span, Strip, folded, is_figure, overlap
from bocajarro_assets.boc.spanish import only_letters

_STRAY_LINES = 8


def with_stray_rows(lines: Sequence[Line]) -> list[Line]:
    """One row alone is no table, unless it is all that a page got of the table before."""
    found = []
    for place, before in enumerate(lines[:-1]):
        following = lines[place + 1 : place + 1 + _STRAY_LINES]
        if not before.table or following[0].is_block or not following[0].turns_over(before):
            continue
        strips = [Strip([line]) for line in following if line.page == following[0].page]
        run = strips[: end_of_run(strips, 0)] if strips[0].gaps else []
        if run and (table := table_of(run)) and _places(before.table, table):
            found.append((table, following[: len(run)]))
    return folded(lines, found)


def goes_on(first: Line, last: Line, line: Line) -> bool:
    """Whether a table that starts a page or column is more of the one from `first` to `last`."""
    return bool(
        first.table and line.table and line.turns_over(last) and _places(first.table, line.table)
    )


def _places(table: PrintedTable, part: PrintedTable) -> list[int] | None:
    """For each of a later part's columns, which of the table's it is."""
    head, first = table.rows[0], part.rows[0]
    named = [column for column, cell in enumerate(head) if cell]
    if _wording(head) == _wording(first) and len(named) == len(first):
        return named
    if _wording(head) != _wording(first) and _is_head(first, part):
        return None
    # Facing pages and columns have other margins.
    for shift in (0, table.columns[0][0] - part.columns[0][0]):
        places = [_nearest((left + shift, right + shift), table) for left, right in part.columns]
        if -1 not in places and len(set(places)) == len(places) > len(table.columns) / 2:
            return places
    return None


def _nearest(span: Span, table: PrintedTable) -> int:
    shares = [overlap(span, column) for column in table.columns]
    return shares.index(max(shares)) if max(shares) > 0 else -1


def _wording(row: TableRow) -> str:
    return only_letters("".join(text for cell in row for text in cell))


def _has_figures(row: TableRow) -> bool:
    return any(is_figure(cell[0]) for cell in row if cell)


def _is_head(row: TableRow, table: PrintedTable) -> bool:
    full = sum(map(bool, row)) > len(row) / 2 and not _is_rest_of_row(row)
    return full and not _has_figures(row) and any(map(_has_figures, table.rows))


def _head_rows(table: PrintedTable) -> list[TableRow]:
    """A row of figures is data, even if the next page happens to start with the same."""
    first, *others = table.rows[:3]
    if not any(map(_has_figures, table.rows)):
        return [first]
    return [first, *takewhile(lambda row: not _has_figures(row), others)]


def _is_rest_of_row(row: TableRow) -> bool:
    starts = [cell[0] for cell in row if cell]
    return not _has_figures(row) and (not row[0] or starts[0][0].islower())


def write_table(parts: Sequence[Line], vocabulary: Vocabulary) -> tuple[str, dict[int, str]]:
    """The whole table, and each page's share of it. Every share starts with the head."""
    tables = [(part.page, part.table) for part in parts if part.table]
    first = tables[0][1]
    rows = [(tables[0][0], row) for row in first.rows]
    for page, table in tables[1:]:
        places = _places(first, table) or ()
        more = [_moved(row, places, len(first.columns)) for row in table.rows]
        for repeated in _head_rows(first):
            if not more or _wording(more[0]) != _wording(repeated):
                break
            del more[0]
        if more and (_is_rest_of_row(more[0]) or _is_cut(rows[-1][1], more[0])):
            on, cut = rows.pop()
            rows.append((on, [one + other for one, other in zip(cut, more.pop(0), strict=True)]))
        rows += [(page, row) for row in more]
    used = [any(column) for column in zip(*(row for _, row in rows), strict=True)]
    head, rule, *body = table_lines(
        [
            [
                escape_inline(vocabulary.join(cell))
                for cell, kept in zip(row, used, strict=True)
                if kept
            ]
            for _, row in rows
        ]
    )
    shares = {rows[0][0]: [head, rule]}
    for (page, _), text in zip(rows[1:], body, strict=True):
        shares.setdefault(page, [head, rule]).append(text)
    return "\n".join([head, rule, *body]), {page: "\n".join(own) for page, own in shares.items()}


def _is_cut(row: TableRow, following: TableRow) -> bool:
    return not _has_figures(following) and any(ends_mid_word(cell[-1]) for cell in row if cell)


def _moved(row: TableRow, places: Sequence[int], width: int) -> TableRow:
    cells = dict(zip(places, row, strict=True))
    return [cells.get(column, []) for column in range(width)]
