"""What the tools answer. Each reply says where it is from, and how much there was to look in."""

from dataclasses import dataclass
from datetime import date

from bocajarro_assets.acts.status import Fate
from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.search.answers import Coverage


@dataclass(frozen=True)
class Cited:
    id: str
    citation: str
    official_url: str | None
    """Its PDF where that is known. None in the demo, whose articles are invented."""
    issuer: str | None
    section: str | None


@dataclass(frozen=True, kw_only=True)
class ToolReply:
    source: str
    official_url: str | None
    coverage: Coverage
    page: int = 1
    pages: int = 1


@dataclass(frozen=True)
class SearchMatch:
    article: Cited
    status: str
    provision: str | None
    excerpt: str


@dataclass(frozen=True, kw_only=True)
class SearchReply(ToolReply):
    total: int
    results: list[SearchMatch]
    closest: list[SearchMatch]
    suggestion: str | None
    bulletins_not_indexed: int


@dataclass(frozen=True, kw_only=True)
class TextReply(ToolReply):
    article: Cited
    status: str
    provision: str | None
    provision_changed_by: list[str]
    text: str
    text_missing: bool
    machine_read: bool
    provisions: list[str]


@dataclass(frozen=True)
class LaterChange:
    relation: Relation
    certain: bool
    by: Cited | None
    """None if it is withheld."""
    provisions: tuple[str, ...]
    wording: str | None


@dataclass(frozen=True, kw_only=True)
class ActReply(ToolReply):
    name: str
    article: Cited | None
    """None if the act is known only from the articles that cite it."""
    state: Fate | None
    status: str
    changes: list[LaterChange]
    steps_of_the_call: list[Cited]


@dataclass(frozen=True)
class DayBulletin:
    id: str
    published_on: date | None
    archived: bool
    official_url: str | None


@dataclass(frozen=True, kw_only=True)
class BulletinReply(ToolReply):
    bulletins: list[DayBulletin]
    articles: list[Cited]


@dataclass(frozen=True, kw_only=True)
class CoverageReply(ToolReply):
    oldest_archived: date | None
    newest_archived: date | None
