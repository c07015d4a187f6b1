"""A PDF page as lines and pictures, measured in points from its lower left corner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bocajarro_assets.boc.pdf.readings import Scan

LEADING = 1.55
"""In ems: the most that a line drops below the one before, if no blank line parts them."""

LEADER = re.compile(r"\.\.\.\.|\. \. \. |……")
"""The dots that lead the eye across a row."""

TableRow = list[list[str]]
"""For each column, the lines of its cell."""


class PrintedWord(NamedTuple):
    text: str
    left: float
    right: float

    @property
    def width(self) -> float:
        return self.right - self.left


class PrintedRule(NamedTuple):
    """A ruled line, across or down, or any piece of one."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def is_across(self) -> bool:
        return self.right - self.left > self.top - self.bottom


class PrintedTable(NamedTuple):
    """As much of a table as one page holds."""

    columns: list[tuple[float, float]]
    """The left and right edges of each."""
    rows: list[TableRow]


@dataclass(slots=True)
class Line:
    """One printed line, or a block that stands on its `baseline`: a picture or a table."""

    page: int
    """The index of its page in the PDF."""
    text: str
    left: float
    right: float
    baseline: float
    size: float
    """The font's size, or the block's height."""
    bold: bool = False
    italic: bool = False
    numbered: bool = False
    """It opens with a bold number that italics follow, as an article's heading does."""
    words: tuple[PrintedWord, ...] = ()
    """Left out where plain spaces part them all."""
    table: PrintedTable | None = None
    turns: int = 0
    """Quarter turns from upright. Its measures are those of the page turned to read it."""
    flush: bool = False
    """It starts at its column's left edge."""
    full: bool = False
    """It reaches its column's right edge."""
    scan: Scan | None = None
    read: Sequence["Line"] = ()
    """For a picture: which one it is, and the lines that a machine read in it."""

    @property
    def lacks_text(self) -> bool:
        return self.is_picture and (self.scan is None or self.scan.is_missing)

    @property
    def is_picture(self) -> bool:
        return not self.text

    @property
    def is_block(self) -> bool:
        return not self.text or self.table is not None

    @property
    def placed_words(self) -> tuple[PrintedWord, ...]:
        return self.words or (PrintedWord(self.text, self.left, self.right),)

    @property
    def top(self) -> float:
        return self.baseline + (self.size if self.is_block else 0.7 * self.size)

    def sits_under(self, above: "Line") -> bool:
        """Whether this line comes right below another, with no blank line between."""
        drop = above.baseline - self.baseline
        return (
            self.page == above.page
            and self.turns == above.turns
            and self.left < above.right
            and 0 < drop <= LEADING * max(self.size, above.size)
        )

    def turns_over(self, before: "Line") -> bool:
        """Whether this line opens another column or page than the one read before it."""
        return self.page != before.page or self.baseline > before.baseline + self.size / 2


@dataclass(slots=True)
class Sheet:
    index: int
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    """In the order that the file draws them. One in an unreadable font counts as a picture."""
    pictures: list[Line] = field(default_factory=list)
    strokes: int = 0
    """How many paths it draws: rules, or letters turned into outlines."""
    rules: list[PrintedRule] = field(default_factory=list)

    def turned(self, x: float, y: float, turns: int) -> tuple[float, float]:
        """Where a point lies once the page is turned to read a line with so many `turns`."""
        back_x, back_y = self.width - x, self.height - y
        return ((x, y), (y, back_x), (back_x, back_y), (back_y, x))[turns]

    def altitude(self, line: Line) -> float:
        """0 at the foot of the page and 1 at its top."""
        return line.baseline / (self.width if line.turns % 2 else self.height)
