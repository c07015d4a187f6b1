"""Tallies of what is in hand, and what the ledger says of failures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import groupby
from operator import add, attrgetter

from sqlalchemy import Connection, exists, select

from bocajarro_assets.boc.addresses import PDF_KINDS
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.store import failures, pages
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt, Outcome
from bocajarro_assets.store.tables import failure, page


@dataclass(slots=True)
class Tally:
    """A page that was stored, and later went or failed, counts in both columns."""

    known: int = 0
    stored: int = 0
    pending: int = 0
    forbidden: int = 0
    gone: int = 0
    failed: int = 0

    def add(self, known: int, stored: int, refusals: Iterable[tuple[str, bool]]) -> None:
        """Each refusal names its column, and says whether that page is stored as well."""
        self.known += known
        self.stored += stored
        for column, held in refusals:
            setattr(self, column, getattr(self, column) + 1)
            known -= not held
        self.pending += max(0, known - stored)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, _COLUMNS(self), _COLUMNS(other)))


_COLUMNS = attrgetter(*(each.name for each in fields(Tally)))


@dataclass
class YearProgress:
    bulletins: Tally = field(default_factory=Tally)
    articles: Tally = field(default_factory=Tally)


def total_of(years: Iterable[YearProgress]) -> YearProgress:
    total = YearProgress()
    for year in years:
        total.bulletins += year.bulletins
        total.articles += year.articles
    return total


def failed_partitions(facts: Facts) -> list[Attempt]:
    return [
        last
        for heads in facts.heads.values()
        for last in heads.values()
        if last.outcome == Outcome.FAILED
    ]


def standing_failures(connection: Connection, asset: RawAsset, key: str) -> list[Failure]:
    """Why each of a partition's pages is not in hand, or was not the last time it was asked for."""
    kinds = asset.kinds
    return failures.standing(connection, key, kinds, pages.versions(connection, key, kinds))


def pdfs_to_save(connection: Connection, facts: Facts) -> list[str]:
    """PDFs that were asked for, that robots.txt forbids, and that nobody has imported yet."""
    keys = {key for key, last in facts.heads["pdfs"].items() if last.forbidden}
    is_stored = exists().where(
        page.c.window_key == failure.c.window_key, page.c.url == failure.c.url
    )
    query = select(failure.c.window_key, failure.c.url).where(
        failure.c.name.in_(PDF_KINDS), failure.c.kind == FailureKind.FORBIDDEN, ~is_stored
    )
    return sorted({url for key, url in connection.execute(query) if key in keys}) if keys else []


def year_spans(years: Sequence[int], dash: str = "-") -> str:
    """Years in order, as "1980-2018, 2020"."""
    runs = ([y for _, y in run] for _, run in groupby(enumerate(years), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}{dash}{run[-1]}" if run[1:] else str(run[0]) for run in runs)
