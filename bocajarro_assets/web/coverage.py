"""How much of the gazette is in hand, and what is missing, by cause."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from bocajarro_assets.coverage.account import Cause, GapKind
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.progress import Tally
from bocajarro_assets.coverage.sentences import for_anyone
from bocajarro_assets.coverage.standing import Presence, Standing
from bocajarro_assets.web.reports import CurrentReport
from bocajarro_assets.web.visit import PageNumber, Reading, Visit

_GLIMPSE, _PER_PAGE = 3, 50


@dataclass(frozen=True)
class BulletinCoverage:
    key: str
    state: str
    known: int
    stored: int


@dataclass(frozen=True)
class MissingItem:
    """The articles of a bulletin that were never tried are one item, named after the bulletin."""

    subject: str
    count: int
    standing: Standing


@dataclass(frozen=True)
class MissingGroup:
    """`held` ones have an earlier copy. `withheld` ones are counted and never named."""

    kind: GapKind
    status: Presence
    held: bool
    count: int
    withheld: int
    total_items: int
    items: list[MissingItem]


@dataclass(frozen=True)
class Missing:
    """The figures of `bocajarro status`. `other_causes` counts those that were not chosen."""

    bulletins: Tally
    articles: Tally
    articles_incomplete: int
    years_unread: list[int]
    page: int
    limit: int
    causes: list[MissingGroup]
    other_causes: int


def coverage(report: CurrentReport) -> list[BulletinCoverage]:
    """Each known bulletin's state on the map, and how many of its articles are in hand."""
    return [BulletinCoverage(*cell) for cell in report.coverage]


def missing(
    visit: Visit,
    kind: GapKind | None = None,
    status: Presence | None = None,
    held: Annotated[bool | None, Query(description="Whether a copy is kept.")] = None,
    page: PageNumber = 1,
) -> Missing:
    """What is missing or no longer served, by cause. Choose a cause to page through all of it."""
    account, wanted = holdings(visit.connection), (kind, status, held)
    limit = _GLIMPSE if wanted == (None, None, None) else _PER_PAGE
    causes = [
        _group(visit, each, slice((page - 1) * limit, page * limit))
        for each in account.causes
        if all(one in (None, own) for one, own in zip(wanted, each[:3], strict=True))
    ]
    total, unread = account.total, account.years_unread
    figures = total.bulletins, total.articles, account.incomplete, unread
    return Missing(*figures, page, limit, causes, len(account.causes) - len(causes))


def _group(visit: Reading, cause: Cause, part: slice) -> MissingGroup:
    named = [each for each in reversed(cause.gaps) if each.subject not in visit.withheld]
    if cause.kind is GapKind.ARTICLE and cause.status is Presence.FORBIDDEN:
        named = []  # Even those that have no row to withhold.
    items = [MissingItem(e.subject, e.size, for_anyone(e.standing)) for e in named[part]]
    return MissingGroup(*cause[:3], cause.size, len(cause.gaps) - len(named), len(named), items)
