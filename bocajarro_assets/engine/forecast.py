"""What work would cost in requests: a whole sync, and the day's revisits."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from bocajarro_assets.boc.addresses import WWW, PageKind
from bocajarro_assets.engine.assets import Asset, DerivedAsset, RawAsset
from bocajarro_assets.engine.partitions import YEARS, Scope
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.engine.scheduler import due
from bocajarro_assets.engine.selection import bulletin_downloads, open_bulletins, polls
from bocajarro_assets.store import robots
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import CLOCK_SKEW, now
from bocajarro_assets.store.tables import failure, page

TYPICAL_BULLETINS = 195
SHORTEST_INTERVAL = timedelta(hours=20)
LONGEST_INTERVAL = timedelta(days=365)
_LONG_AGO = datetime.fromtimestamp(0, UTC)
# Rough costs on two cores.
_SECONDS_TO_START = 3
_SECONDS_PER_REQUEST = 0.002
_SECONDS_PER_DERIVED_PARTITION = 0.02


class Forecast(NamedTuple):
    requests: int
    derived_windows: int
    seconds: float
    bytes: int
    """That the archive would grow by."""


def expected_requests(planner: Planner, asset: RawAsset, key: str, *, refresh: bool = False) -> int:
    """For one partition. An estimate where the links to its pages are not in hand yet."""
    heads = planner.facts.heads
    last = heads[asset.name].get(key)
    links = [each.asset for each in asset.required if isinstance(each.asset, DerivedAsset)]
    if links:
        listed = heads[links[0].name].get(key)
        known = listed.known if listed and listed.output_fingerprint else asset.typical_pages
    elif last is None and asset.estimate:
        estimate = asset.estimate(planner.facts, key)
        known = asset.typical_pages if estimate is None else estimate
    else:
        known = last.known if last and last.known else asset.typical_pages
    if refresh or last is None or asset.max_age:
        return known
    return max(known - last.stored - last.forbidden, last.gone + last.failed)


def slow_steps(archive: Archive, planner: Planner, asset: Asset, scope: Scope) -> int:
    """Those that are known so far. Pages yet to be downloaded may bring more."""
    assert asset.slow
    expected = (key for key, verdict in planner.verdicts(asset).items() if verdict.expected)
    keys = [key for key in expected if scope.holds(asset.partitions, key, planner.facts.calendar)]
    with archive.read() as connection:
        return asset.slow.left(connection, keys)


def forecast(archive: Archive, planner: Planner, scope: Scope) -> Forecast:
    """Exact for the pages whose links are stored, and a typical figure for the others."""
    graph, calendar = planner.graph, planner.facts.calendar
    looks = *polls(archive, graph, thorough=True), open_bulletins(archive, graph)
    polled = {(poll.assets[0], key) for poll in looks for key in poll.keys}
    batches = due(planner, staged=False)
    work = {(asset, key) for batch in batches for key in batch for asset in batch[key]}
    for asset in graph:
        work |= {(asset, key) for key, found in planner.verdicts(asset).items() if found.expected}
    pages: Counter[RawAsset] = Counter()
    derived = 0
    for asset, key in work | polled:
        if not scope.holds(asset.partitions, key, calendar):
            continue
        if not isinstance(asset, RawAsset):
            derived += 1
            continue
        pages[asset] += 1 if (asset, key) in polled else expected_requests(planner, asset, key)
        if key in calendar.years and not calendar.bulletins_in(YEARS, key):
            for each in bulletin_downloads(graph, pdfs=True):
                if planner.facts.asks_for(each.name, f"{key}-001"):
                    pages[each] += TYPICAL_BULLETINS * each.typical_pages
    requests, space = pages.total(), sum(each.typical_bytes * pages[each] for each in pages)
    with archive.read() as connection:
        stored, rate = robots.in_force(connection, WWW), archive.settings.rate
    pace = max(
        1 / rate if rate else _SECONDS_PER_REQUEST, stored.rules.crawl_delay if stored else 0
    )
    seconds = requests * pace + derived * _SECONDS_PER_DERIVED_PARTITION
    for asset in graph:
        if asset.slow:
            steps = slow_steps(archive, planner, asset, scope)
            seconds += asset.slow.seconds(steps, archive.settings)
    return Forecast(requests, derived, round(_SECONDS_TO_START + seconds, 1), space)


def last_looks(connection: Connection) -> dict[str, datetime]:
    """When each bulletin's index was last asked for, whatever the answer.

    A time that has not come yet is from a clock that was ahead, and counts as long ago.
    """
    looks: dict[str, datetime] = {}
    for table in (page, failure):
        past = table.c.created_at <= now() + CLOCK_SKEW
        for key, moment in connection.execute(
            select(table.c.window_key, func.max(table.c.created_at).filter(past))
            .where(table.c.name == PageKind.BULLETIN_INDEX.value)
            .group_by(table.c.window_key)
        ):
            looks[key] = max(moment or _LONG_AGO, looks.get(key, _LONG_AGO))
    return looks


def interval(published_on: date | None, today: date) -> timedelta:
    """A third of its age: daily at first, and yearly once it is three years old."""
    age = today - published_on if published_on else timedelta.max
    return max(SHORTEST_INTERVAL, min(age / 3, LONGEST_INTERVAL))


def choose_revisits(planner: Planner, looks: dict[str, datetime], budget: int) -> list[str]:
    """The most overdue bulletins first, as many as the budget of requests covers."""
    facts, assets = planner.facts, bulletin_downloads(planner.graph)
    overdue = {
        key: (facts.now - looked_at) / interval(facts.calendar.dates.get(key), facts.now.date())
        for key, looked_at in looks.items()
        if facts.requests.cover(assets[0].name, key)
    }
    chosen = []
    for key in sorted(overdue, key=lambda key: (overdue[key], key), reverse=True):
        cost = sum(expected_requests(planner, asset, key, refresh=True) for asset in assets)
        if overdue[key] >= 1 and cost <= budget:
            chosen.append(key)
            budget -= cost
    return chosen
