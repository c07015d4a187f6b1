"""Telling what is asked for, and withdrawing it. New bulletins go on arriving."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.tables import request


class Span(NamedTuple):
    """Keys of years and of bulletins, which sort together."""

    first: str
    last: str

    @classmethod
    def of(cls, key: str) -> "Span":
        """A bulletin, or a year with all of its bulletins."""
        return cls(key, key + LAST_KEY if is_year(key) else key)

    def holds(self, key: str) -> bool:
        return self.first <= key <= self.last

    def overlap(self, other: "Span") -> "Span | None":
        both = Span(max(self.first, other.first), min(self.last, other.last))
        return both if both.first <= both.last else None


EVERYTHING = Span("", LAST_KEY)
Place = tuple[Asset, str]


def is_year(key: str) -> bool:
    return "-" not in key


def unfinished(planner: Planner) -> list[Place]:
    """What is asked for and not yet downloaded. A year is so until its bulletins are known."""
    calendar, cover = planner.facts.calendar, planner.facts.requests.cover
    return [
        (asset, key)
        for asset in planner.graph.raw
        if asset.partitions is not UNPARTITIONED
        for key, verdict in planner.verdicts(asset).items()
        if cover(asset.name, key)
        and (
            not calendar.bulletins_in(YEARS, key)
            if asset.partitions is YEARS
            else verdict.expected or verdict.state is State.FAILED
        )
    ]


def asked_with(archive: Archive, served: Iterable[Place]) -> Callable[[Place], bool]:
    """Whether a partition was asked for in one go with any of these. Such rows share a time."""
    keys: dict[str, list[str]] = defaultdict(list)
    for asset, key in sorted(served, key=lambda place: place[1]):
        keys[asset.name].append(key)
    with archive.read() as connection:
        rows = connection.execute(select(request)).all()
    times = {
        row.created_at
        for row in rows
        if bisect_left(keys[row.step], row.first_key) < bisect_right(keys[row.step], row.last_key)
    }
    whole = requests.Requests(Request(*row[:3]) for row in rows if row.created_at in times)
    return lambda place: whole.cover(place[0].name, place[1])


def withdraw_unfinished(
    archive: Archive, planner: Planner, chosen: Callable[[Place], bool] = lambda place: True
) -> None:
    """What is finished stays asked for, so that it is still looked at again for edits."""
    graph, places = planner.graph, set(filter(chosen, unfinished(planner)))
    spans: dict[str, list[Span]] = defaultdict(list)
    for asset in graph.raw:
        own = [each for each in (*asset.ancestors, asset) if each in graph.raw]
        spans[asset.name] += (Span.of(key) for each, key in places if each in own and is_year(key))
        if asset.partitions is BULLETINS:
            keys = {key for each, key in places if each in own}
            for is_chosen, group in groupby(planner.facts.calendar.bulletins, keys.__contains__):
                if is_chosen:
                    neighbours = list(group)
                    spans[asset.name].append(Span(neighbours[0], neighbours[-1]))
    _cut(archive, graph, spans, keep_following=True)


def withdraw(archive: Archive, graph: Graph, spans: Sequence[Span], *, new: bool = False) -> None:
    """Take these keys out of every request. With `new`, stop following the gazette too."""
    by_asset = {
        asset.name: [each for each in spans if asset.partitions is BULLETINS or is_year(each.first)]
        for asset in graph.raw
    }
    _cut(archive, graph, by_asset, keep_following=not new)


def _cut(
    archive: Archive, graph: Graph, spans: Mapping[str, Sequence[Span]], *, keep_following: bool
) -> None:
    year, index = str(newest_year(archive)), graph.downloader_of(PageKind.YEAR_INDEX).name
    with archive.write(lasting=True) as connection:
        rows = [row for row in connection.execute(select(request)) if row.first_key != WHOLE]
        asked = {Request(*row[:3]): row.created_at for row in rows}
        left: dict[Request, datetime] = {}
        for each, moment in asked.items():
            parts = [each]
            if each.step == index and not is_year(each.first_key):  # An alert's, from a day on.
                parts *= keep_following
            else:
                for span in spans.get(each.step, ()):
                    parts = [rest for part in parts for rest in without(part, span)]
            left |= dict.fromkeys(parts, moment)
        if keep_following:
            still = requests.Requests(left)
            for each in _following(connection, graph, requests.Requests(asked), year):
                if not (still.cover(each.step, each.first_key) and still.follow(each.step)):
                    left[each] = now()
        else:
            left = dict(_ended(left, max([year, *known_bulletins(connection)])))
        connection.execute(request.delete().where(request.c.first_key != WHOLE))
        if left:
            kept = [each._asdict() | {"created_at": moment} for each, moment in left.items()]
            connection.execute(request.insert(), kept)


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
    if is_year(key):
        return f"{int(key) - 1}{LAST_KEY}"
    year, number = split_bulletin_key(key)
    return bulletin_key(year, number - 1)


def _after(key: str) -> str:
    if is_year(key):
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
    index = graph.downloader_of(PageKind.BULLETIN_ARTICLE).name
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
    awaits_index = facts.requests.follow(years) and facts.requests.cover(years, newest)
    awaits_index = awaits_index and not facts.requests.follow(index)
    follows = cover(f"{newest}-999") and facts.requests.follow(index)
    return Asked(ranges, follows or awaits_index)
