"""Reading what the planner needs, for the whole archive or for one partition."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, TypeVar

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.addresses import WHOLE, bulletin_key, known_address, split_bulletin_key
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.assets import Asset, DerivedAsset, Graph, Source
from bocajarro_assets.engine.partitions import (
    BULLETINS,
    UNPARTITIONED,
    Calendar,
)
from bocajarro_assets.engine.requests import Requests
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY, Heads, fingerprint
from bocajarro_assets.store.tables import bulletin, link

T = TypeVar("T")

_DATES = select(bulletin.c.year, bulletin.c.number, bulletin.c.published_on).where(
    bulletin.c.year.between(bindparam("first_year"), bindparam("last_year")),
    bulletin.c.number.between(bindparam("first_number"), bindparam("last_number")),
)
_LISTED_YEARS = select(link.c.url).where(link.c.window_key == WHOLE)
_EVERY_KEY = "", LAST_KEY
_EVERY_YEAR = range(10_000)


@dataclass
class Facts:
    """All that the planner reads."""

    heads: Heads
    calendar: Calendar
    requests: Requests
    now: datetime
    sources: dict[Source[Any], Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """A fingerprint of what each asset has in the home."""
    is_main_home: bool = True
    resting: dict[str, str] = field(default_factory=dict)
    """Why each asset that is turned off is so, whatever was asked of it before."""

    def asks_for(self, asset: str, key: str) -> bool:
        return asset not in self.resting and self.requests.cover(asset, key)

    def source(self, source: Source[T]) -> T:
        value: T = self.sources[source]
        return value


def listed_years(connection: Connection) -> list[int]:
    return sorted(known_address(url).year for url in connection.scalars(_LISTED_YEARS))


def bulletin_dates(connection: Connection) -> dict[str, date | None]:
    return _dates(connection, _EVERY_YEAR)


def known_bulletins(connection: Connection) -> list[str]:
    return sorted(bulletin_dates(connection))


def ledger_facts(connection: Connection, names: Collection[str] | None = None) -> Facts:
    """Of these assets or of all. Enough to tell what is in hand, though not to plan."""
    heads = ledger.heads(connection, assets=names)
    years = map(str, listed_years(connection))
    calendar = _calendar(years, bulletin_dates(connection), heads)
    return Facts(heads, calendar, requests.load(connection), now())


def year_facts(connection: Connection, year: int) -> Facts:
    """The same, of one year's own partitions."""
    dates = _dates(connection, range(year, year + 1))
    return _between(connection, str(year), f"{year}{LAST_KEY}", dates)


def load_facts(archive: Archive, connection: Connection, graph: Graph) -> Facts:
    facts = ledger_facts(connection, [asset.name for asset in graph])
    return _with_sources(facts, archive, connection, graph)


def load_facts_for(
    archive: Archive, connection: Connection, assets: tuple[Asset, ...], key: str
) -> Facts:
    """Enough to judge one partition of a job, at a cost that grows only with its inputs."""
    needed = {each for asset in assets for each in asset.with_inputs}
    reach = [asset.reach for asset in assets]
    sizes, span = {asset.partitions for asset in needed}, (key, key)
    if sizes == {UNPARTITIONED}:
        facts = _between(connection, key, key, {})
    elif sizes == {BULLETINS}:
        year, number = split_bulletin_key(key)
        dates = {key: None} | _dates(connection, range(year, year + 1), range(number, number + 1))
        facts = _between(connection, key, key, dates)
    elif None in reach:
        facts, span = ledger_facts(connection, [asset.name for asset in needed]), _EVERY_KEY
    else:
        before, later = map(max, zip(*filter(None, reach), strict=True))
        years = range(int(key[:4]) - before, int(key[:4]) + later + 1)
        span = str(years[0]), f"{years[-1]}{LAST_KEY}"
        facts = _between(connection, *span, _dates(connection, years))
        for name, heads in ledger.heads(connection, WHOLE, WHOLE).items():
            facts.heads[name] |= heads
    return _with_sources(facts, archive, connection, needed, span)


def _with_sources(
    facts: Facts,
    archive: Archive,
    connection: Connection,
    assets: Iterable[Asset],
    span: tuple[str, str] = _EVERY_KEY,
) -> Facts:
    for asset in assets:
        for source in asset.sources:
            if source not in facts.sources:
                part = source.load_between
                facts.sources[source] = part(connection, *span) if part else source.load(connection)
        if asset.main_home_only:
            facts.is_main_home = archive.settings.is_main_home
    facts.files = stored_files(archive, assets)
    return facts


def stored_files(archive: Archive, assets: Iterable[Asset]) -> dict[str, str]:
    return {
        asset.name: fingerprint(asset.files(archive.settings))
        for asset in assets
        if isinstance(asset, DerivedAsset) and asset.files
    }


def _dates(
    connection: Connection, years: range, numbers: range = range(1000)
) -> dict[str, date | None]:
    bounds = {"first_year": years[0], "last_year": years[-1]}
    bounds |= {"first_number": numbers[0], "last_number": numbers[-1]}
    return {
        bulletin_key(year, number): day for year, number, day in connection.execute(_DATES, bounds)
    }


def _between(connection: Connection, first: str, last: str, dates: dict[str, date | None]) -> Facts:
    heads = ledger.heads(connection, first, last)
    return Facts(heads, _calendar((), dates, heads), requests.load(connection, first, last), now())


def _calendar(years: Iterable[str], dates: dict[str, date | None], heads: Heads) -> Calendar:
    """A bulletin that was imported has partitions before any index lists it."""
    unlisted = set().union(*heads.values()).difference(dates)
    bulletins = (key for key in unlisted if len(key) == len("2024-077"))
    return Calendar(years, dates | dict.fromkeys(bulletins))
