"""What a search gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum


class Order(StrEnum):
    RELEVANCE = "relevance"
    NEWEST = "newest"
    OLDEST = "oldest"


@dataclass(frozen=True)
class Excerpt:
    """Plain text. Whoever shows it escapes it."""

    text: str = ""
    marks: tuple[tuple[int, int], ...] = ()
    """Where each match starts and ends, in characters: in order, and never overlapping."""

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The whole text, as runs that are marked or not."""
        done = 0
        for start, end in self.marks:
            yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        yield self.text[done:], False


@dataclass(frozen=True)
class Hit:
    id: str
    published_on: date
    section: str | None
    issuer: str | None
    kind: str
    title: str
    url: str | None
    pdf_url: str | None
    title_marks: tuple[tuple[int, int], ...] = ()
    excerpt: Excerpt = Excerpt()

    @property
    def marked_title(self) -> Excerpt:
        return Excerpt(self.title, self.title_marks)


@dataclass(frozen=True)
class Counts:
    """Of all that matches. Years are in order, and the others have the largest first."""

    year: dict[int, int] = field(default_factory=dict)
    section: dict[str, int] = field(default_factory=dict)
    issuer: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    total: int = 0
    results: list[Hit] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    named: bool = False
    """The query was the name of these articles, or of their bulletin."""
    bulletins_behind: int = 0
    """Bulletins that have changed since the index took them in."""


def window_of_id(identifier: str) -> str:
    return identifier.rpartition("/")[0].replace("/", "-")
