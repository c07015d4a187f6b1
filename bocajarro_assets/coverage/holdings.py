"""The whole archive's account: each year's and bulletin's standing, the tallies and the gaps."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property, reduce
from itertools import groupby
from operator import ior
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
from bocajarro_assets.coverage.standing import Presence, Standing, Standings
from bocajarro_assets.engine.facts import Facts, ledger_facts, listed_years, year_facts
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.store import lookup
from bocajarro_assets.store.ledger import Tail, ledger_mark
from bocajarro_assets.store.tables import request

_ASSETS = (
    *("year_page", "bulletin_links"),
    *("bulletin_page", "article_links", "article_pages", "pdfs", "articles"),
)
_OF_EVERY_YEAR = ("robots", "year_links")
_MOST_URGENT_FIRST = (
    *(Presence.FAILED, Presence.GONE, Presence.FORBIDDEN),
    *(Presence.PENDING, Presence.NOT_ASKED),
)
_MOST_READ_SINGLY = 20
"""Past this many bulletins, reading their whole year is quicker."""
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


class PeriodHolding(NamedTuple):
    """Of the bulletins that may have been published in some period."""

    bulletins_known: int
    bulletins_archived: int
    bulletins_in_part: int
    """Of the others, those of which some article is archived."""
    articles_known: int
    articles_archived: int
    articles_incomplete: int
    up_to: date | None
    """The day of the newest archived bulletin."""

    @classmethod
    def of(cls, bulletins: Collection[BulletinHolding]) -> "PeriodHolding":
        return cls(
            len(bulletins),
            sum(each.archived for each in bulletins),
            sum(bool(each.articles.stored) for each in bulletins if not each.archived),
            sum(each.articles.known for each in bulletins),
            sum(each.articles.stored for each in bulletins),
            sum(each.incomplete for each in bulletins),
            max((each.day for each in bulletins if each.archived and each.day), default=None),
        )


class _Year:
    """One year's part of the account, added up, so that a sync costs only the years it reaches."""

    def __init__(self, year: int, standing: Standing, bulletins: Iterable[BulletinHolding]) -> None:
        self.standing, self.by_key = standing, {each.key: each for each in bulletins}
        own = self.by_key.values()
        self.whole, self.progress = PeriodHolding.of(own), YearProgress()
        self.first_day = min((each.first_day for each in own), default=date.max)
        self.last_day = max((each.last_day for each in own), default=date.min)
        self.gaps: dict[tuple[GapKind, Presence, bool], list[Gap]] = defaultdict(list)
        self._note(GapKind.YEAR, Gap(str(year), standing))
        for each in own:
            self.progress.bulletins.add(1, each.archived, _refusals([each.standing]))
            self.progress.articles += each.articles
            self._note(GapKind.BULLETIN, Gap(each.key.replace("-", "/"), each.standing))
            for gap in each.gaps:
                self._note(GapKind.ARTICLE, gap)

    def _note(self, kind: GapKind, gap: Gap) -> None:
        self.gaps[kind, gap.standing.status, gap.standing.held].append(gap)

    def between(self, first: date, last: date) -> PeriodHolding:
        if first <= self.first_day and self.last_day <= last:
            return self.whole
        own = self.by_key.values()
        return PeriodHolding.of([e for e in own if e.first_day <= last and first <= e.last_day])


@dataclass(frozen=True, eq=False)
class Holdings:
    parts: Mapping[int, _Year]

    @cached_property
    def years(self) -> dict[int, Standing]:
        return {year: part.standing for year, part in self.parts.items()}

    @cached_property
    def by_key(self) -> dict[str, BulletinHolding]:
        return reduce(ior, (part.by_key for part in self.parts.values()), {})

    @cached_property
    def bulletins(self) -> Sequence[BulletinHolding]:
        return list(self.by_key.values())

    @cached_property
    def years_unread(self) -> list[int]:
        """Whatever the cause, their indexes have given no bulletins."""
        return [year for year, standing in self.years.items() if not standing.held]

    @property
    def by_year(self) -> dict[int, YearProgress]:
        return {year: part.progress for year, part in self.parts.items() if part.by_key}

    @property
    def total(self) -> YearProgress:
        return total_of(self.by_year.values())

    @property
    def incomplete(self) -> int:
        return self.between().articles_incomplete

    def between(self, first: date = date.min, last: date = date.max) -> PeriodHolding:
        reached = (e for e in self.parts.values() if e.first_day <= last and first <= e.last_day)
        periods = [PeriodHolding.of([]), *(each.between(first, last) for each in reached)]
        *counts, days = zip(*periods, strict=True)
        return PeriodHolding._make([*map(sum, counts), max(filter(None, days), default=None)])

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
        found: dict[tuple[GapKind, Presence, bool], list[Gap]] = defaultdict(list)
        for part in self.parts.values():
            for cause, own in part.gaps.items():
                found[cause] += own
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
            found = found or Holdings(_read(connection, ledger_facts(connection, _ASSETS)))
            known = _known[connection.engine] = _Known(mark, tail, asked, found)
        return known.holdings


def _updated(connection: Connection, known: _Known) -> Holdings | None:
    """Almost every page asks for the account, so only what a sync has reached is read again."""
    changes = known.tail.changes(connection)
    if changes is None:
        return None
    keys = {key for asset, key in changes if asset in (*_ASSETS, *_OF_EVERY_YEAR)}
    if WHOLE in keys:
        return None
    parts = dict(known.holdings.parts)
    for year, group in groupby(sorted(keys), lambda key: int(key[:4])):
        part, changed = parts.pop(year, None), set(group)
        if part and len(changed) <= _MOST_READ_SINGLY and changed <= part.by_key.keys():
            standings = Standings(connection)
            again = {key: _bulletin(standings, key, _day(connection, key)) for key in changed}
            parts[year] = _Year(year, part.standing, (part.by_key | again).values())
        else:
            parts |= _read(connection, year_facts(connection, year), only=year)
    return Holdings(dict(sorted(parts.items())))


def _day(connection: Connection, key: str) -> date | None:
    row = lookup.bulletin_row(connection, *split_bulletin_key(key))
    return row["published_on"] if row else None


def _read(connection: Connection, facts: Facts, only: int | None = None) -> dict[int, _Year]:
    standings, calendar = Standings(connection, facts), facts.calendar
    listed = listed_years(connection) or range(FIRST_YEAR, canary_date(facts.now).year + 1)
    parts = {}
    for year in sorted({*listed, *map(int, calendar.years)}):
        if only in (None, year):
            keys = calendar.bulletins_in(YEARS, str(year))
            bulletins = (_bulletin(standings, key, calendar.dates[key]) for key in keys)
            parts[year] = _Year(year, standings.of_year(year), bulletins)
    return parts


def _bulletin(standings: Standings, key: str, day: date | None) -> BulletinHolding:
    links, texts, rows = (
        standings.last(name, key) for name in ("article_links", "article_pages", "articles")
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
    standing = standings.of_bulletin(key)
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
