"""What the checks examine: plain values, gathered from stored data before any check runs."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from bocajarro_assets.boc.addresses import Address
from bocajarro_assets.boc.records import ArticlePage, BulletinIndex, Heading
from bocajarro_assets.store.targets import Row

MEASURED_FIELDS = ("number", "title", "section", "subsection", "issuer", "pdf_url", "cve", "body")


class Measure(NamedTuple):
    """How much a parser got out of an article."""

    fields: int
    """A bit for each of `MEASURED_FIELDS` that has a value."""
    characters: int

    @classmethod
    def of(cls, row: Row) -> "Measure":
        fields = sum(1 << bit for bit, name in enumerate(MEASURED_FIELDS) if row[name])
        return cls(fields, len(row["title"]) + len(row["body"] or ""))


class PageRead(NamedTuple):
    """One version of an HTML page, and what the parser made of it."""

    address: Address
    content: bytes
    record: ArticlePage | BulletinIndex | None
    defect: str = ""


@dataclass
class BulletinEvidence:
    key: str
    articles: Sequence[Row] = ()
    listed: int = 0
    """How many rows the newest index gave, even those that a dataset leaves out."""
    pages: Sequence[PageRead] = ()
    """The newest version of each, readable or not."""
    index: PageRead | None = None
    """The newest that could be read."""
    sources: Mapping[str, PageRead] = field(default_factory=dict)
    """The page that gave each article its text, by the article's id."""
    from_its_pdf: int = 0
    """How many rows the bulletin's own PDF gave, counted like `listed`."""

    @property
    def heading(self) -> Heading | None:
        page = self.index or next(iter(self.sources.values()), None)
        return page.record.heading if page and page.record else None


@dataclass
class History:
    """Earlier states beside later ones: of a bulletin, or of a bulletin in two datasets."""

    served: list[tuple[str, str | None]] = field(default_factory=list)
    """Each page once served: its subject, and "gone" or "forbidden" if it no longer is."""
    texts: list[tuple[str, Sequence[str]]] = field(default_factory=list)
    """Each article's text in each version of its page, as today's parser reads them."""
    entries: list[tuple[str, bool | None]] = field(default_factory=list)
    """Each article once listed, and whether it still is. None with nothing to compare."""
    measures: list[tuple[str, Measure, Measure | None]] = field(default_factory=list)
    """Each article, as read before and now from the same bytes."""
    parser_changed: bool = False


class YearArticle(NamedTuple):
    id: str
    bulletin: int
    number: int | None
    section: str | None
    sha256: str | None
    """Of its HTML page."""


class Link(NamedTuple):
    subject: str
    state: str
    """One of "stored", "pending", "gone", "forbidden", "failed" or "lost"."""


class Profile(NamedTuple):
    """The size and mix of a year whose every known index is in hand."""

    year: int
    bulletins: int
    sections: Counter[str]
    closed: bool
    """Whether the year is over."""


@dataclass
class YearEvidence:
    year: int
    has_index: bool = False
    index_defect: str = ""
    dates: Mapping[int, date | None] = field(default_factory=dict)
    """Of every known bulletin, by number."""
    listed: Mapping[int, bool] | None = None
    """Whether the newest index still lists each bulletin. None with only one version."""
    whole: frozenset[int] = frozenset()
    """The bulletins whose every article is known."""
    articles: Sequence[YearArticle] = ()
    derived: Mapping[str, str | None] = field(default_factory=dict)
    """Each bulletin that has been derived, and why that failed, if it did."""
    links: Sequence[Link] = ()
    stored: Iterable[Address] = ()
    allows: Callable[[Address], bool] | None = None
    profile: Profile | None = None
    neighbours: Sequence[Profile] = ()


class Clock(NamedTuple):
    today: date
    follows: bool
    newest: tuple[str, date] | None
    """The last bulletin's key and date."""


def subject_of(address: Address) -> str:
    """How a finding names a page."""
    if not address.url.endswith((".html", "/")):
        return address.url
    return address.article_id if address.item else address.partition
