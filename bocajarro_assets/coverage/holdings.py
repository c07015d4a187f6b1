"""The whole archive's account: each year's and bulletin's standing, the tallies and the gaps."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, func, select

from bocajarro_assets.boc.addresses import (
    FIRST_YEAR,
    WHOLE,
    PageKind,
    bulletin_address,
    split_bulletin_key,
)
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.coverage.progress import Tally, YearProgress, total_of
from bocajarro_assets.coverage.standing import NEVER_RUN, Presence, Standing, Standings
from bocajarro_assets.engine.facts import Facts, ledger_facts, listed_years, year_facts
from bocajarro_assets.store.ledger import Tail, ledger_mark
from bocajarro_assets.store.tables import failure, request

_ASSETS = (
    *("year_page", "bulletin_links"),
    *("bulletin_page", "article_links", "article_pages", "pdfs", "articles"),
)
_OF_EVERY_YEAR = ("robots", "year_links")
_MOST_URGENT_FIRST = (
    *(Presence.FAILED, Presence.GONE, Presence.FORBIDDEN),
    *(Presence.PENDING, Presence.NOT_ASKED),
)
_RANGES = select(request).where(request.c.first_key != request.c.last_key)
_REQUESTS = select(func.count()).select_from(request)


class GapKind(StrEnum):
    YEAR = "year"
    BULLETIN = "bulletin"
    ARTICLE = "article"


class Gap(NamedTuple):
    subject: str
    """A year, or the id of a bulletin or an article."""
    standing: Standing
    size: int = 1
    """The articles of a bulletin that have not been tried yet make one gap, named after it."""


class Cause(NamedTuple):
    kind: GapKind
    status: Presence
    held: bool
    """The archive has an earlier copy of these."""
    gaps: list[Gap]

    @property
    def size(self) -> int:
        return sum(each.size for each in self.gaps)


class BulletinHolding(NamedTuple):
    key: str
    day: date | None
    first_day: date
    last_day: date
    """An undated bulletin may be of any day in its year."""
    archived: bool
    standing: Standing
    articles: Tally
    incomplete: int
    """Of the articles stored, those that lack part of their text."""
    gaps: Sequence[Gap]
    """Of its articles."""


@dataclass(frozen=True, eq=False)
class Holdings:
    years: Mapping[int, Standing]
    by_key: Mapping[str, BulletinHolding]

    @cached_property
    def bulletins(self) -> Sequence[BulletinHolding]:
        return list(self.by_key.values())

    @cached_property
    def years_unread(self) -> list[int]:
        """Whatever the cause, their indexes have given no bulletins."""
        return [year for year, standing in self.years.items() if not standing.held]

    @cached_property
    def by_year(self) -> dict[int, YearProgress]:
        years: dict[int, YearProgress] = defaultdict(YearProgress)
        for each in self.bulletins:
            year = years[int(each.key[:4])]
            year.bulletins.add(1, each.archived, _refusals([each.standing]))
            year.articles += each.articles
        return dict(years)

    @property
    def total(self) -> YearProgress:
        return total_of(self.by_year.values())

    @property
    def incomplete(self) -> int:
        return sum(each.incomplete for each in self.bulletins)

    @property
    def only_in_pdfs(self) -> list[str]:
        """Bulletins that list no articles, and whose PDF nobody has asked for."""
        return [
            each.key
            for each in self.bulletins
            if each.standing.status is Presence.NOT_ASKED and each.standing.is_of_a_pdf
        ]

    @cached_property
    def causes(self) -> list[Cause]:
        """All that is missing or no longer served, with what was lost before what is awaited."""
        everything = {
            GapKind.YEAR: [Gap(str(year), each) for year, each in self.years.items()],
            GapKind.BULLETIN: [Gap(e.key.replace("-", "/"), e.standing) for e in self.bulletins],
            GapKind.ARTICLE: [gap for each in self.bulletins for gap in each.gaps],
        }
        found = defaultdict(list)
        for kind, gaps in everything.items():
            for gap in gaps:
                found[kind, gap.standing.status, gap.standing.held].append(gap)
        return [
            Cause(kind, status, held, gaps)
            for held in (False, True)
            for status in _MOST_URGENT_FIRST
            for kind in GapKind
            if (gaps := found[kind, status, held])
        ]


class _Known(NamedTuple):
    mark: int
    tail: Tail
    asked: object
    holdings: Holdings


_lock = threading.Lock()
_known: WeakKeyDictionary[Engine, _Known] = WeakKeyDictionary()


def holdings(connection: Connection) -> Holdings:
    """The same object for as long as the ledger and the requests stay as they are."""
    asked = connection.scalar(_REQUESTS), set(connection.execute(_RANGES))
    mark = ledger_mark(connection)
    with _lock:
        known = _known.get(connection.engine)
        if known is None or (known.mark, known.asked) != (mark, asked):
            tail = Tail.read(connection)  # First, so that what is recorded meanwhile is news later.
            found = _updated(connection, known) if known and known.asked == asked else None
            found = found or _read(connection, ledger_facts(connection, _ASSETS))
            known = _known[connection.engine] = _Known(mark, tail, asked, found)
        return known.holdings


def standings_for(connection: Connection, facts: Facts) -> Standings:
    """For many questions about a whole archive."""
    troubled = set(connection.scalars(select(failure.c.window_key).distinct()))
    return Standings(connection, lambda _: facts, troubled)


def _updated(connection: Connection, known: _Known) -> Holdings | None:
    """Almost every page asks for the account, so a sync costs it only the years that it reaches."""
    changes = known.tail.changes(connection)
    if changes is None:
        return None
    keys = {key for asset, key in changes if asset in (*_ASSETS, *_OF_EVERY_YEAR)}
    if WHOLE in keys:
        return None
    years, by_key = dict(known.holdings.years), dict(known.holdings.by_key)
    for year in {key[:4] for key in keys}:
        part = _read(connection, year_facts(connection, int(year)), only=int(year))
        years.pop(int(year), None)
        years |= part.years
        by_key = {key: each for key, each in by_key.items() if key[:4] != year} | dict(part.by_key)
    return Holdings(dict(sorted(years.items())), {key: by_key[key] for key in sorted(by_key)})


def _read(connection: Connection, facts: Facts, only: int | None = None) -> Holdings:
    standings = standings_for(connection, facts)
    listed = listed_years(connection) or range(FIRST_YEAR, canary_date(facts.now).year + 1)
    years = sorted({*listed, *map(int, facts.calendar.years)})
    return Holdings(
        {year: standings.of_year(year) for year in years if only in (None, year)},
        {key: _bulletin(standings, facts, key) for key in facts.calendar.bulletins},
    )


def _bulletin(standings: Standings, facts: Facts, key: str) -> BulletinHolding:
    links, texts, rows = (
        facts.heads[name].get(key, NEVER_RUN)
        for name in ("article_links", "article_pages", "articles")
    )
    known = rows.known or links.known
    has_refusals = texts.forbidden or texts.gone or texts.failed
    gaps = list(_refused_articles(standings, key)) if has_refusals else []
    articles = Tally()
    articles.add(known, rows.stored, _refusals([each.standing for each in gaps]))
    if articles.pending:
        index = bulletin_address(*split_bulletin_key(key))
        awaited = standings.of_articles_awaited(index)
        gaps.append(Gap(key.replace("-", "/"), awaited, articles.pending))
    day, standing = facts.calendar.dates[key], standings.of_bulletin(key)
    days = (day, day) if day else (date(int(key[:4]), 1, 1), date(int(key[:4]), 12, 31))
    return BulletinHolding(
        key, day, *days, standing.held, standing, articles, rows.incomplete, gaps
    )


def _refused_articles(standings: Standings, key: str) -> Iterator[Gap]:
    for _, last in sorted(standings.failures(key).items()):
        if last.address.kind is PageKind.BULLETIN_ARTICLE:
            standing = standings.of_article(last.address)
            if standing.tried_at:
                yield Gap(last.address.article_id, standing)


def _refusals(standings: Sequence[Standing]) -> list[tuple[str, bool]]:
    return [(each.status.value, each.held) for each in standings if each.is_refusal]
