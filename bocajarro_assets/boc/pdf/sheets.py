"""A PDF page as lines and pictures, measured in points from its lower left corner."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bocajarro_assets.boc.pdf.readings import Scan


@dataclass(slots=True)
class Cell:
    left: float
    text: str


@dataclass(slots=True)
class Line:
    """One printed line, or a picture, which has no text and stands on its `baseline`."""

    page: int
    """The index of its page in the PDF."""
    text: str
    left: float
    right: float
    baseline: float
    size: float
    """The font's size, or the picture's height."""
    bold: bool = False
    italic: bool = False
    numbered: bool = False
    """It opens with a bold number that italics follow, as an article's heading does."""
    cells: tuple[Cell, ...] = ()
    """Its parts, if they stand apart as in a table's row."""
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
    def top(self) -> float:
        return self.baseline + (self.size if self.is_picture else 0.7 * self.size)

    def sits_under(self, above: "Line", leading: float = 1.55) -> bool:
        """Whether this line comes right below another, with no blank line between."""
        drop = above.baseline - self.baseline
        return (
            self.page == above.page
            and self.turns == above.turns
            and self.left < above.right
            and 0 < drop <= leading * max(self.size, above.size)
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

    def altitude(self, line: Line) -> float:
        """0 at the foot of the page and 1 at its top."""
        return line.baseline / (self.width if line.turns % 2 else self.height)
