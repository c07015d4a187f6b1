"""How an asset is declared, what its function takes and gives, and the graph that assets make."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from functools import cached_property
from math import ceil
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from sqlalchemy import Connection, Table

from bocajarro_assets.boc.addresses import PageKind
from bocajarro_assets.engine import code_versions
from bocajarro_assets.engine.partitions import (
    BULLETINS,
    DAYS,
    IN_A_YEAR,
    MONTHS,
    UNPARTITIONED,
    Calendar,
    Partitioning,
)
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, fingerprint, rows_fingerprint
from bocajarro_assets.store.targets import PartitionRows, Row, Target

if TYPE_CHECKING:
    from bocajarro_assets.engine.facts import Facts

T = TypeVar("T")

Reads = Callable[[Attempt], str | None]
"""From an upstream partition's last attempt to a digest of what matters in it, if anything."""
OUTPUT: Reads = attrgetter("output_fingerprint")
FACET: Reads = attrgetter("facet_fingerprint")


class Need(StrEnum):
    REQUIRED = "required"
    OPTIONAL = "optional"
    ORDER = "order"


class Dependency(NamedTuple):
    """On the partitions of another asset that overlap one of ours, whatever their size."""

    asset: Asset
    need: Need
    reads: Reads = OUTPUT
    shifts: Sequence[int] = ()
    """Start from other partitions of our own size: -1 is the one before, and 1 the one after."""


def required(asset: Asset, reads: Reads = OUTPUT) -> Dependency:
    """A partition waits until this has arrived, and loses its rows if it goes away."""
    return Dependency(asset, Need.REQUIRED, reads)


def optional(asset: Asset, reads: Reads = OUTPUT, shifts: Sequence[int] = ()) -> Dependency:
    """A partition runs without this, and goes stale when it arrives."""
    return Dependency(asset, Need.OPTIONAL, reads, shifts)


def after(asset: Asset) -> Dependency:
    """This leads to our partitions, without deciding what they hold."""
    return Dependency(asset, Need.ORDER)


@dataclass(frozen=True, eq=False)
class Source(Generic[T]):
    """Something outside the graph that assets read, such as `issuers.toml`."""

    name: str
    load: Callable[[Connection], T]
    digest: Callable[[T, str, Calendar, Attempt | None], str] = lambda value, *_: fingerprint(value)
    """Of the part that bears on one partition, given its key and its last attempt."""
    load_between: Callable[[Connection, str, str], T] | None = None
    """Only what bears on a range of keys, where the whole grows with the archive."""


class Slow(NamedTuple):
    """Work that takes minutes for a partition. It comes last, and is counted in smaller steps."""

    unit: str
    left: Callable[[Connection, Collection[str]], int]
    """The steps left in these partitions."""
    seconds: Callable[[int, Settings], float]
    """That so many steps take."""


class Partition(NamedTuple):
    """All that an asset's function may read."""

    key: str
    archive: Archive
    connection: Connection
    facts: Facts
    advance: Callable[[], None] = lambda: None
    """A slow asset calls it after each step. It raises if the run has been asked to stop."""


class PageCounts(NamedTuple):
    known: int = 0
    stored: int = 0
    forbidden: int = 0
    gone: int = 0
    failed: int = 0
    incomplete: int = 0


class CheckResult(NamedTuple):
    """What an asset check shows in Dagster."""

    passed: bool
    is_error: bool
    summary: str


@dataclass
class Rows:
    """What a derived asset's function gives for one partition."""

    tables: Mapping[Table, Sequence[Row]] = field(default_factory=dict)
    problems: Sequence[str] = ()
    """Pages that could not be used. The partition fails, and still holds what the others give."""
    facet: object = None
    """A summary of the rows, for the assets that need no more than that."""
    counts: PageCounts = field(default_factory=PageCounts)
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """For the ledger and for Dagster."""
    check: CheckResult | None = None
    files: object = None
    """For an asset that writes files: what its `files` now gives."""

    @property
    def fingerprint(self) -> str:
        return rows_fingerprint(self.tables.values()) if self.tables else fingerprint(self.files)


@dataclass(kw_only=True, eq=False, repr=False)
class Asset:
    """It decorates a function, and takes its name and its docstring's first paragraph."""

    partitions: Partitioning = UNPARTITIONED
    deps: Sequence[Dependency] = ()
    sources: Sequence[Source[Any]] = ()
    group: str = ""
    job: str = ""
    """Assets of one job have the same partitions, and run together. By default it has its own."""
    keys: Callable[[Facts], Iterable[str]] | None = None
    """Its partitions, where they are not all those of their size."""
    main_home_only: bool = False
    """It belongs with files that only the machine of `bocajarro ui` has."""
    slow: Slow | None = None
    obstacle: Callable[[Settings], str | None] = lambda settings: None
    """Why it is not to be scheduled at all, if it is not."""

    def __call__(self, function: Callable[[Partition], Any]) -> Self:
        self.function, self.name = function, function.__name__
        self.description = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        self.group, self.job = self.group or self.job or "reports", self.job or self.name
        self.inputs = [each for each in self.deps if each.need is not Need.ORDER]
        self.required = [each for each in self.deps if each.need is Need.REQUIRED]
        self.__module__ = function.__module__
        return self

    def __reduce__(self) -> str:
        """It reaches another process by name, as a function would."""
        return self.name

    def __repr__(self) -> str:
        return self.name

    @property
    def code_version(self) -> str:
        return "1"

    @cached_property
    def ancestors(self) -> list[Asset]:
        above = (found for each in self.deps for found in (*each.asset.ancestors, each.asset))
        return list(dict.fromkeys(above))

    @cached_property
    def with_inputs(self) -> frozenset[Asset]:
        """Itself, and every asset on whose attempts its state depends."""
        return frozenset([self]).union(*(each.asset.with_inputs for each in self.inputs))

    @cached_property
    def reach(self) -> tuple[int, int] | None:
        """How many years before and after its own a partition's state depends on. None for all."""
        before = later = 0
        for each in self.inputs:
            ours, theirs, inner = self.partitions, each.asset.partitions, each.asset.reach
            if inner is None or ours is UNPARTITIONED is not theirs:
                return None
            # A bulletin may be dated a day or two outside the year that numbers it.
            margin = int((ours in (MONTHS, DAYS)) != (theirs in (MONTHS, DAYS)))
            years = [0, *(shift / IN_A_YEAR[ours] for shift in each.shifts)]
            before = max(before, inner[0] + margin + ceil(-min(years)))
            later = max(later, inner[1] + margin + ceil(max(years)))
        return before, later


@dataclass(kw_only=True, eq=False, repr=False)
class RawAsset(Asset):
    """Downloads the addresses that its function gives, and only ever appends."""

    kinds: tuple[PageKind, ...]
    typical_pages: int = 1
    """In a partition, for estimates."""
    typical_bytes: int = 30_000
    """On disk for each page, with what is derived from it."""
    estimate: Callable[[Facts, str], int | None] | None = None
    """How many pages a partition will have, where the ledger can tell before it runs."""
    by_default: bool = True
    """False for the PDFs, which users can turn off, and which revisits leave alone."""
    waits: bool = False
    """In a backlog, the job's earlier downloads go first for every partition."""
    gaps_allowed: bool = False
    """Whether a page that was never served is a gap, rather than the partition's failure."""
    max_age: timedelta | None = None
    """How long an answer holds. With it, "no such page" is an answer too."""
    afterwards: Callable[[Archive], object] | None = None
    """What can't wait for the derived assets' turn, which may be a whole backfill away."""


@dataclass(kw_only=True, eq=False, repr=False)
class DerivedAsset(Asset):
    """A pure function from stored data to `Rows`."""

    tables: Sequence[Table | Target] = ()
    files: Callable[[Settings], object] | None = None
    """Describes what it keeps in the home, so that it goes stale if that is touched."""
    discard: Callable[[Archive], object] | None = None
    """Empties what it keeps in the home. Called once a partition has been cleared."""
    checks: DerivedAsset | None = None
    """Dagster shows it as a check of this asset, and not as an asset."""
    live: bool = False
    """It is brought up to date every few seconds while a long job makes its inputs."""
    checks_itself: bool = False
    """Dagster shows it as an asset, with its result as a check."""

    @cached_property
    def targets(self) -> list[Target]:
        return [PartitionRows(each) if isinstance(each, Table) else each for each in self.tables]

    @cached_property
    def code_version(self) -> str:
        return code_versions.of_function(self.function)


raw_asset, derived_asset = RawAsset, DerivedAsset


class Graph:
    """Assets in the order they run: each after those it depends on."""

    def __init__(self, *assets: Asset) -> None:
        self._assets: dict[str, Asset] = {}
        self.jobs: dict[str, tuple[Asset, ...]] = {}
        for asset in assets:
            if later := [each.asset for each in asset.deps if each.asset.name not in self._assets]:
                raise ValueError(f"List {later[0]} before {asset}, which depends on it.")
            self._assets[asset.name] = asset
            self.jobs[asset.job] = (*self.jobs.get(asset.job, ()), asset)
        self.raw = [each for each in assets if isinstance(each, RawAsset)]
        self.derived = [each for each in assets if isinstance(each, DerivedAsset)]
        self.checks = [each for each in self.derived if each.checks or each.checks_itself]

    def __iter__(self) -> Iterator[Asset]:
        return iter(self._assets.values())

    def __getitem__(self, name: str) -> Asset:
        return self._assets[name]

    def downloader_of(self, kind: PageKind) -> RawAsset:
        return next(each for each in self.raw if kind in each.kinds)

    def downloads(self, job: str) -> bool:
        return any(each.job == job for each in self.raw)

    @cached_property
    def indexes(self) -> Graph:
        """The jobs that lead to the bulletins. They have few partitions, so plan at no cost."""
        above = (each for each in self if each.partitions is not BULLETINS)
        return Graph(*(each for each in above if self.downloads(each.job)))
