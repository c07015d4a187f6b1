"""What gets downloaded: a user's choice as requests, and the indexes to look at again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from bocajarro_assets.boc.addresses import WHOLE, PageKind, known_address, year_address
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.assets import Asset, Graph, RawAsset
from bocajarro_assets.engine.facts import bulletin_dates, known_bulletins, listed_years
from bocajarro_assets.engine.partitions import (
    BULLETINS,
    EVERYWHERE,
    UNPARTITIONED,
    YEARS,
    Partitioning,
    Scope,
)
from bocajarro_assets.engine.requests import Request
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import CLOCK_SKEW, now
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.tables import link, page, request

_INDEX_GROWS_FOR = timedelta(days=7)
_YEAR_LINKS = select(link.c.url, link.c.created_at).where(link.c.window_key == WHOLE)
_LAST_SEEN = select(func.max(page.c.created_at)).where(
    page.c.window_key == bindparam("year"),
    page.c.url == bindparam("url"),
    page.c.created_at <= bindparam("now"),  # A later one is from a clock that was ahead.
)


@dataclass(frozen=True)
class Selection:
    """What a sync is asked to do. With nothing chosen, whatever was asked before."""

    scope: Scope = EVERYWHERE
    latest: int | None = None
    everything: bool = False
    pdfs: bool | None = None
    """None leaves it to the setting."""
    refresh: bool = False
    offline: bool = False

    @property
    def asks(self) -> bool:
        return bool(self.scope or self.latest or self.everything)

    @property
    def identity(self) -> str:
        """The same for the same command, so that an interrupted refresh can resume."""
        chosen = sorted(self.scope.years | self.scope.bulletins)
        return f"{chosen} latest={self.latest} all={self.everything} pdfs={bool(self.pdfs)}"


def bulletin_downloads(graph: Graph, *, pdfs: bool = False) -> list[RawAsset]:
    """What asking for a bulletin asks for."""
    own = (each for each in graph.raw if each.partitions is BULLETINS)
    return [each for each in own if each.by_default or pdfs]


def ask(archive: Archive, assets: Sequence[Asset], wanted: Iterable[Request] = ()) -> None:
    """Whatever is asked for needs the unpartitioned pages above it."""
    root = [Request(each.name, WHOLE, WHOLE) for each in _raw_above(assets, UNPARTITIONED)]
    with archive.write() as connection:
        requests.add(connection, [*root, *wanted])


def ask_partitions(archive: Archive, assets: Sequence[Asset], keys: Sequence[str]) -> None:
    """With the downloads of the same partitions that lead to these."""
    own = _raw_above(assets, assets[0].partitions)
    ask(archive, assets, (Request(each.name, key, key) for each in own for key in keys))


def ask_from(archive: Archive, first_key: str, assets: Sequence[Asset]) -> None:
    """A year or a bulletin, and everything after it, as it is published."""
    ask(archive, assets, _from(first_key, assets))


def _from(first_key: str, assets: Sequence[Asset]) -> list[Request]:
    years = [Request(each.name, first_key[:4], LAST_KEY) for each in _raw_above(assets, YEARS)]
    return [*years, *(Request(each.name, first_key, LAST_KEY) for each in assets)]


def ask_from_day(archive: Archive, graph: Graph, day: date) -> None:
    """The bulletins of a day and after it. Only their year's index can say which those are, so
    the request names the day until `polls` has read it."""
    index = graph.downloader_of(PageKind.YEAR_INDEX)
    ask(archive, [index], [Request(index.name, str(each), LAST_KEY) for each in (day.year, day)])


def _settle_days(archive: Archive, graph: Graph) -> None:
    index = graph.downloader_of(PageKind.YEAR_INDEX).name
    with archive.read() as connection:
        waiting = [each for each in requests.of_asset(connection, index) if "-" in each.first_key]
    for asked in waiting:
        day = date.fromisoformat(asked.first_key)
        with archive.read() as connection:
            dates = bulletin_dates(connection)
            seen = _last_seen(connection, day.year)
        listed = {key: on for key, on in dates.items() if int(key[:4]) == day.year}
        if listed and seen and canary_date(seen) >= day:
            since = (key for key, on in listed.items() if on and on >= day)
            downloads = bulletin_downloads(graph, pdfs=archive.settings.pdfs)
            ask_from(archive, min(since, default=max(listed) + LAST_KEY), downloads)
            with archive.write() as connection:
                connection.execute(request.delete().filter_by(**asked._asdict()))


def _last_seen(connection: Connection, year: int) -> datetime | None:
    index = {"year": str(year), "url": year_address(year).url, "now": now() + CLOCK_SKEW}
    seen: datetime | None = connection.scalar(_LAST_SEEN, index)
    return seen


def ask_years(archive: Archive, years: Sequence[str], assets: Sequence[Asset]) -> None:
    """Asking for the newest year is asking to keep up with the gazette."""
    ask_partitions(archive, _raw_above(assets, YEARS), years)
    whole = (Request(each.name, year, year + LAST_KEY) for each in assets for year in years)
    newest = newest_year(archive)
    current = sorted(year for year in years if int(year) >= newest)
    ask(archive, assets, [*whole, *(_from(current[0], assets) if current else ())])


def ask_bulletins(archive: Archive, keys: Sequence[str], assets: Sequence[Asset]) -> None:
    """One of the newest year also asks for those that are not listed yet."""
    ask_partitions(archive, assets, keys)
    if keys and int(max(keys)[:4]) >= newest_year(archive):
        with archive.read() as connection:
            newest = max([*keys, *known_bulletins(connection)])
        ask_from(archive, newest + LAST_KEY, assets)


def ask_extras(archive: Archive, graph: Graph) -> None:
    """Extend every earlier request for bulletins to what is not downloaded by default."""
    with archive.write() as connection:
        for extra in (each for each in graph.raw if not each.by_default):
            earlier = requests.of_asset(connection, extra.required[0].asset.name)
            requests.add(connection, (each._replace(step=extra.name) for each in earlier))


def _raw_above(assets: Iterable[Asset], size: Partitioning) -> list[RawAsset]:
    found = dict.fromkeys(each for asset in assets for each in (*asset.ancestors, asset))
    return [each for each in found if isinstance(each, RawAsset) and each.partitions is size]


class Poll(NamedTuple):
    assets: tuple[Asset, ...]
    keys: list[str]


def poll_of(graph: Graph, kind: PageKind, keys: Iterable[str]) -> Poll:
    """Downloading an index, and deriving its links."""
    first = graph.downloader_of(kind)
    job = graph.jobs[first.job]
    return Poll(job[job.index(first) :], sorted(keys))


def polls(archive: Archive, graph: Graph, *, thorough: bool = False) -> Iterator[Poll]:
    """The indexes where a new bulletin may appear. Run each before asking for the next.

    Without `thorough`, the archive page is left to the daily schedule unless a new year is due.
    """
    with archive.read() as connection:
        asked = requests.load(connection)
    year_page = graph.downloader_of(PageKind.YEAR_INDEX).name
    if not asked.follow(year_page):
        return
    if thorough or canary_date(now()).year > newest_year(archive):
        yield poll_of(graph, PageKind.ARCHIVE, [WHOLE])
    years = (year for year in open_years(archive) if asked.cover(year_page, year))
    yield poll_of(graph, PageKind.YEAR_INDEX, years)
    _settle_days(archive, graph)


def open_bulletins(archive: Archive, graph: Graph) -> Poll:
    """Those whose index may still gain an entry: it was last seen within a week of its date."""
    index = graph.downloader_of(PageKind.BULLETIN_INDEX)
    looks = (
        select(page.c.window_key, func.max(page.c.created_at))
        .where(page.c.window_key >= str(newest_year(archive) - 1))
        .where(page.c.name == PageKind.BULLETIN_INDEX.value)
        .group_by(page.c.window_key)
    )
    with archive.read() as connection:
        asked, dates = requests.load(connection), bulletin_dates(connection)
        seen = {key: min(moment, now()) for key, moment in connection.execute(looks)}
    keys = (
        key
        for key, moment in seen.items()
        if (day := dates.get(key)) and canary_date(moment) - day <= _INDEX_GROWS_FOR
    )
    return Poll((index,), sorted(key for key in keys if asked.cover(index.name, key)))


def newest_year(archive: Archive) -> int:
    with archive.read() as connection:
        return max(listed_years(connection), default=canary_date(now()).year)


def open_years(archive: Archive) -> list[str]:
    """Those whose index may have grown: the current one, and any last seen before it was over."""
    years = {newest_year(archive), canary_date(now()).year}
    with archive.read() as connection:
        listed_at = {
            known_address(url).year: moment for url, moment in connection.execute(_YEAR_LINKS)
        }
        for year in listed_at:
            seen = _last_seen(connection, year)
            # A bulletin of New Year's Eve may be listed some days into January.
            settled = datetime(year + 1, 1, 8, tzinfo=UTC)
            if seen and seen < max(settled, listed_at.get(year + 1, settled)):
                years.add(year)
    return [str(year) for year in sorted(years)]
