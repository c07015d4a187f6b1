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
    subsection: str | None
    issuer: str | None
    kind: str
    title: str
    url: str | None
    pdf_url: str | None
    title_marks: tuple[tuple[int, int], ...] = ()
    excerpt: Excerpt = Excerpt()
    provision: str | None = None
    """The one that the excerpt is from, such as "Artículo 5"."""
    anchor: str | None = None
    """That provision's, in the reader's page."""

    @property
    def marked_title(self) -> Excerpt:
        return Excerpt(self.title, self.title_marks)


@dataclass(frozen=True)
class Counts:
    """Of all that matches. Years are in order, and the others have the largest first."""

    year: dict[int, int] = field(default_factory=dict)
    section: dict[str, int] = field(default_factory=dict)
    subsection: dict[str, int] = field(default_factory=dict)
    issuer: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Published:
    first_day: date
    last_day: date


@dataclass(frozen=True)
class Found:
    total: int = 0
    results: list[Hit] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    named: bool = False
    """The query was the name of these articles, or of their bulletin."""
    filters_ignored: bool = False
    """The query named an article that the filters leave out, and it is given all the same."""
    published: Published | None = None
    """The query was this day or month, so these are its articles."""
    closest: list[Hit] = field(default_factory=list)
    """They fill a first page that `results` do not. They lack some word, and are in no count."""
    suggestion: str | None = None
    """The query, with the archive's spelling of the words that seem misspelt."""
    bulletins_behind: int = 0
    """Bulletins that have changed since the index took them in."""
