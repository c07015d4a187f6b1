"""Reading the archive's account from the ledger, and keeping it up to date."""

import threading
from collections.abc import Iterator
from datetime import date
from itertools import groupby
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
from bocajarro_assets.coverage.account import (
    BulletinHolding,
    Gap,
    Holdings,
    YearHolding,
    refusals_of,
)
from bocajarro_assets.coverage.progress import Tally
from bocajarro_assets.coverage.standing import Standings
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
_MOST_READ_SINGLY = 20
"""Past this many bulletins, reading their whole year is quicker."""
_RANGES = select(request).where(request.c.first_key != request.c.last_key)
_REQUESTS = select(func.count()).select_from(request)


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
            parts[year] = YearHolding(year, part.standing, (part.by_key | again).values())
        else:
            parts |= _read(connection, year_facts(connection, year), only=year)
    return Holdings(dict(sorted(parts.items())))


def _day(connection: Connection, key: str) -> date | None:
    row = lookup.bulletin_row(connection, *split_bulletin_key(key))
    return row["published_on"] if row else None


def _read(connection: Connection, facts: Facts, only: int | None = None) -> dict[int, YearHolding]:
    standings, calendar = Standings(connection, facts), facts.calendar
    listed = listed_years(connection) or range(FIRST_YEAR, canary_date(facts.now).year + 1)
    parts = {}
    for year in sorted({*listed, *map(int, calendar.years)}):
        if only in (None, year):
            keys = calendar.bulletins_in(YEARS, str(year))
            bulletins = (_bulletin(standings, key, calendar.dates[key]) for key in keys)
            parts[year] = YearHolding(year, standings.of_year(year), bulletins)
    return parts


def _bulletin(standings: Standings, key: str, day: date | None) -> BulletinHolding:
    links, texts, rows = (
        standings.last(name, key) for name in ("article_links", "article_pages", "articles")
    )
    known = rows.known or links.known
    has_refusals = texts.forbidden or texts.gone or texts.failed
    gaps = list(_refused_articles(standings, key)) if has_refusals else []
    articles = Tally()
    articles.add(known, rows.stored, refusals_of([each.standing for each in gaps]))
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
