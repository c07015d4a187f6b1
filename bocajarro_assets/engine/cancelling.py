"""Telling what is asked for, and withdrawing it. New bulletins go on arriving."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import (
    FIRST_YEAR,
    WHOLE,
    PageKind,
    bulletin_key,
    split_bulletin_key,
)
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.assets import Asset, Graph
from bocajarro_assets.engine.facts import Facts, known_bulletins
from bocajarro_assets.engine.partitions import BULLETINS, UNPARTITIONED, YEARS
from bocajarro_assets.engine.planner import Planner, State
from bocajarro_assets.engine.requests import Request
from bocajarro_assets.engine.selection import newest_year
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive, upsert
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.tables import request


class Span(NamedTuple):
    """Keys of years and of bulletins, which sort together."""

    first: str
    last: str

    @classmethod
    def of(cls, key: str) -> "Span":
        """A bulletin, or a year with all of its bulletins."""
        return cls(key, key if "-" in key else key + LAST_KEY)

    def holds(self, key: str) -> bool:
        return self.first <= key <= self.last


EVERYTHING = Span("", LAST_KEY)


def unfinished(planner: Planner) -> list[tuple[Asset, str]]:
    """The partitions that are asked for and not yet downloaded, or whose links are not yet read."""
    graph, cover = planner.graph, planner.facts.requests.cover
    return [
        (asset, key)
        for asset in dict.fromkeys([*graph.indexes, *graph.raw])
        if asset.partitions is not UNPARTITIONED
        for key, verdict in planner.verdicts(asset).items()
        if (verdict.expected or verdict.state is State.FAILED)
        and (asset not in graph.raw or cover(asset.name, key))
    ]


def withdraw(archive: Archive, graph: Graph, spans: Sequence[Span], *, new: bool = False) -> None:
    """Take these keys out of every request. With `new`, stop following the gazette too."""
    by_year = {each.name for each in graph.raw if each.partitions is not BULLETINS}

    def rest(asked: Request) -> list[Request]:
        left = [asked]
        for span in spans:
            if not (asked.step in by_year and "-" in span.first):
                left = [part for each in left for part in without(each, span)]
        return left

    _rewrite(archive, graph, rest, keep_following=not new)


def withdraw_served(archive: Archive, graph: Graph, served: Iterable[tuple[Asset, str]]) -> None:
    """Withdraw, whole, every request that holds one of these partitions."""
    keys: dict[str, list[str]] = defaultdict(list)
    for asset, key in sorted(served, key=lambda place: place[1]):
        keys[asset.name].append(key)
    with archive.read() as connection:
        rows = connection.execute(select(request)).all()
    # What was asked for in one go has one time.
    times = {
        row.created_at
        for row in rows
        if bisect_left(keys[row.step], row.first_key) < bisect_right(keys[row.step], row.last_key)
    }
    gone = {Request(*row[:3]) for row in rows if row.created_at in times}
    _rewrite(archive, graph, lambda asked: [] if asked in gone else [asked], keep_following=True)


def _rewrite(
    archive: Archive,
    graph: Graph,
    rest: Callable[[Request], Iterable[Request]],
    *,
    keep_following: bool,
) -> None:
    year = str(newest_year(archive))
    with archive.write() as connection:
        rows = [row for row in connection.execute(select(request)) if row.first_key != WHOLE]
        asked = {Request(*row[:3]): row.created_at for row in rows}
        left = {part: moment for each, moment in asked.items() for part in rest(each)}
        if keep_following:
            still = requests.Requests(left)
            for each in _following(connection, graph, requests.Requests(asked), year):
                if not (still.cover(each.step, each.first_key) and still.follow(each.step)):
                    left[each] = min(asked.values())
        else:
            left = dict(_ended(left, max([year, *known_bulletins(connection)])))
        connection.execute(request.delete().where(request.c.first_key != WHOLE))
        if left:
            kept = [each._asdict() | {"created_at": moment} for each, moment in left.items()]
            connection.execute(upsert(connection, request).on_conflict_do_nothing(), kept)


def _following(
    connection: Connection, graph: Graph, asked: requests.Requests, year: str
) -> Iterator[Request]:
    """The least that takes the bulletins which are not listed yet, if those were asked for."""
    index = graph.downloader_of(PageKind.YEAR_INDEX)
    last = ledger.head(connection, graph.jobs[index.job][-1].name, year)
    if not (asked.follow(index.name) and last and last.output_fingerprint):
        return  # With the year's index unread, no bulletin of it can be told to be new.
    yield Request(index.name, year, LAST_KEY)
    after_newest = max([f"{year}-000", *known_bulletins(connection)]) + LAST_KEY
    for asset in graph.raw:
        if asset.partitions is BULLETINS and asked.follow(asset.name):
            yield Request(asset.name, after_newest, LAST_KEY)


def _ended(asked: dict[Request, datetime], newest: str) -> Iterator[tuple[Request, datetime]]:
    for each, moment in asked.items():
        if each.first_key <= newest:
            yield each._replace(last_key=min(each.last_key, newest)), moment


def without(asked: Request, span: Span) -> Iterator[Request]:
    if asked.last_key < span.first or asked.first_key > span.last:
        yield asked
        return
    if span.first and asked.first_key <= (end := _before(span.first)):
        yield asked._replace(last_key=end)
    if span.last != LAST_KEY and asked.last_key >= (start := _after(span.last)):
        yield asked._replace(first_key=start)


def _before(key: str) -> str:
    if "-" not in key:
        return f"{int(key) - 1}{LAST_KEY}"
    year, number = split_bulletin_key(key)
    return bulletin_key(year, number - 1)


def _after(key: str) -> str:
    if "-" not in key:
        return str(int(key[:4]) + 1)
    year, number = split_bulletin_key(key)
    return bulletin_key(year, number + 1)


class Asked(NamedTuple):
    """The standing requests, as `status` tells them."""

    ranges: list[str]
    """Of years and bulletins, merged."""
    follows: bool
    """Whether new bulletins are taken as they are published."""

    def __str__(self) -> str:
        asked = ", ".join(self.ranges) or "nothing" + " else" * self.follows
        return f"Asked for: {asked}. New bulletins are {'' if self.follows else 'not '}followed."


def asked(facts: Facts, graph: Graph) -> Asked:
    """A year whose index is unread counts as one, though its bulletins are unknown."""
    index = graph.downloader_of(PageKind.BULLETIN_INDEX).name
    calendar, cover = facts.calendar, partial(facts.requests.cover, index)
    newest = max(calendar.years, default=str(canary_date(facts.now).year))
    names: list[str | None] = []
    for year in calendar.years or map(str, range(FIRST_YEAR, int(newest) + 1)):
        own = calendar.bulletins_in(YEARS, year)
        if all(map(cover, own or [f"{year}-001"])):
            names.append(year)
        else:
            names += [key.replace("-", "/") if cover(key) else None for key in own] or [None]
    groups = (list(group) for is_asked, group in groupby(names, bool) if is_asked)
    ranges = [" to ".join(dict.fromkeys(filter(None, [each[0], each[-1]]))) for each in groups]
    # An alert asks from a day on, until the year's index says which bulletins those are.
    years = graph.downloader_of(PageKind.YEAR_INDEX).name
    awaits_index = facts.requests.follow(years) and not facts.requests.follow(index)
    follows = cover(f"{newest}-999") and facts.requests.follow(index)
    return Asked(ranges, follows or awaits_index)
