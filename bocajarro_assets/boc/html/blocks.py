"""Markdown's blocks: tables, and the lists and quotations that other blocks lie in."""

from dataclasses import dataclass, field

from lxml import etree

from bocajarro_assets.boc.html.page import Element
from bocajarro_assets.boc.markdown import table_lines

MAX_NESTING = 8
"""Deeper lists go on at this level: Markdown renderers drop what is nested much further."""
MAX_COLUMNS = 100
"""Spans end at this column, and a table with longer rows is written as lines of text."""

_ROWS = "(tr | *[not(self::table)]/tr)"
_HAS_COLUMNS = etree.XPath(f"boolean({_ROWS}[(td | th)[2]])")
_IS_FRAME = etree.XPath(f"not({_ROWS}[2]) and boolean({_ROWS}/td//table[1])")


@dataclass(slots=True, eq=False)
class Container:
    """A list's item, or a quotation."""

    mark: str
    """"-", ">", or the "." or ")" after a number."""
    number: int | None = None

    @property
    def opening(self) -> str:
        return f"{'' if self.number is None else self.number}{self.mark} "

    @property
    def indent(self) -> str:
        return "> " if self.mark == ">" else " " * len(self.opening)


class Blocks:
    def __init__(self) -> None:
        self.open: list[Container] = []
        self._last: list[Container] = []
        self._pieces: list[str] = []

    def add(self, block: str) -> None:
        if not self.open:
            self._pieces += ("\n\n", block)
            self._last = []
            return
        containers = self.open[: MAX_NESTING - 1] + self.open[MAX_NESTING - 1 :][-1:]
        shared = 0
        while containers[shared : shared + 1] == self._last[shared : shared + 1] != []:
            shared += 1
        kept, new = containers[:shared], containers[shared:]
        margin = "".join(container.indent for container in kept)
        tight = bool(new) and self._continues_list(new[0], shared)
        self._pieces.append("\n" if tight else f"\n{margin.rstrip()}\n")
        indent = margin + "".join(container.indent for container in new)
        opening = margin + "".join(container.opening for container in new)
        self._pieces.append(opening + block.replace("\n", "\n" + indent))
        self._last = containers

    def _continues_list(self, item: Container, depth: int) -> bool:
        """Whether the item can follow with no blank line. Keeps its number from being changed."""
        if depth == len(self._last):
            return depth > 0 and item.mark != ">" and item.number in (None, 1)
        above = self._last[depth]
        if item.number is None or above.number is None:
            return item.mark == above.mark == "-"
        in_sequence = item.number == above.number + 1
        # A renderer counts on from the first number, until a change of mark starts another list.
        item.mark = above.mark if in_sequence else {".": ")", ")": "."}[above.mark]
        return in_sequence

    def markdown(self) -> str:
        return "".join(self._pieces[1:])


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

    def start_cell(self, element: Element) -> None:
        if not self.rows:
            self.rows.append([])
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
        return table_lines(rows) if rows else []


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return int(value[:5]) if value.isdecimal() else 1
