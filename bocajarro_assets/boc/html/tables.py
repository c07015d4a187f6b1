"""An HTML table's cells as a Markdown table."""

from dataclasses import dataclass, field

from lxml import etree

from bocajarro_assets.boc.html.page import Element

MAX_COLUMNS = 100
"""Spans end at this column, and a table with longer rows is written as lines of text."""

_ROWS = "(tr | *[not(self::table)]/tr)"
_HAS_COLUMNS = etree.XPath(f"boolean({_ROWS}[(td | th)[2]])")
_IS_FRAME = etree.XPath(f"not({_ROWS}[2]) and boolean({_ROWS}/td//table[1])")


def holds_data(table: Element) -> bool:
    """A table with one column, or with one row around other tables, only lays the page out."""
    return bool(_HAS_COLUMNS(table)) and not _IS_FRAME(table)


@dataclass(slots=True)
class Grid:
    """A spanning cell's text goes in its first place, and the others it covers stay empty."""

    table: Element
    rows: list[list[list[str]]] = field(default_factory=list)
    cell: list[str] | None = None
    """The lines of the cell that is open."""
    covered_until: dict[int, int] = field(default_factory=dict)
    """For a column, the last row that a cell from above reaches."""
    inner_tables: int = 0

    def start_row(self) -> None:
        self.rows.append([])

    def start_cell(self, element: Element) -> None:
        if not self.rows:
            self.start_row()
        row = self.rows[-1]
        while self.covered_until.get(len(row), 0) >= len(self.rows):
            row.append([])
        self.cell = []
        first = len(row)
        row.append(self.cell)
        row += [[] for _ in range(first + 1, min(first + _span(element, "colspan"), MAX_COLUMNS))]
        if (height := _span(element, "rowspan")) > 1:
            for column in range(first, min(len(row), MAX_COLUMNS)):
                self.covered_until[column] = len(self.rows) + height - 1

    def lines(self) -> list[str]:
        """The table's lines, with its first row as the head."""
        rows = [["<br>".join(cell) for cell in row] for row in self.rows if any(row)]
        if not rows:
            return []
        width = max(map(len, rows))
        lines = [_row(row + [""] * (width - len(row))) for row in rows]
        return [lines[0], "| --- " * width + "|", *lines[1:]]

    def too_wide(self) -> bool:
        return any(len(row) > MAX_COLUMNS for row in self.rows)


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return int(value[:5]) if value.isdecimal() else 1


def _row(cells: list[str]) -> str:
    # A row of dashes must not pass for the rule under the head.
    cells = ["\\" + cell if cell.startswith(("---", ":---")) else cell for cell in cells]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
