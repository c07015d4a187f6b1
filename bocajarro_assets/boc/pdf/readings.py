"""A picture in a PDF, and what a machine read in it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

ENGINE_VERSION = 1
"""Raise it only when reading gets enough better to repay reading every scan again."""


class Legibility(StrEnum):
    READ = "read"
    PARTLY_READ = "partly_read"
    """What is given can be trusted, but more is left out than a logo or a signature."""
    ILLEGIBLE = "illegible"
    """A map, a photograph or a bad copy, or a picture over the limits. It gives no text."""
    BLANK = "blank"


class ReadWord(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


class ReadRule(NamedTuple):
    """A ruled line, across or down."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class PictureReading:
    """Measured in points from the picture's upper left corner, once it is upright."""

    legibility: Legibility
    words: tuple[ReadWord, ...] = ()
    rules: tuple[ReadRule, ...] = ()
    turns: int = 0
    """The quarter turns clockwise that set the picture upright."""
    cause: str | None = None
    """The limit that stopped the reading, if one did."""
    engine_version: int = ENGINE_VERSION


Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points from the page's lower left corner."""


class Picture(NamedTuple):
    page: int
    """The index of its page in the PDF."""
    box: Box
    digest: str
    """The same wherever the same picture is printed, in this PDF or another."""


class Scan(NamedTuple):
    """A picture in an article's text, and its reading if it has one yet."""

    picture: Picture
    printed_page: int | None
    reading: PictureReading | None

    @property
    def is_missing(self) -> bool:
        whole = Legibility.READ, Legibility.BLANK
        return not (self.reading and self.reading.legibility in whole)

    @property
    def gave_text(self) -> bool:
        return bool(self.reading and self.reading.words)


Readings = Callable[[str], PictureReading | None]
"""By the picture's digest."""


def no_readings(digest: str) -> None:
    return None
