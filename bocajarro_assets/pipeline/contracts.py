"""What a step declares, and what running it gives."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.pipeline.windows import Calendar, Grain
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, Heads, fingerprint, rows_fingerprint
from bocajarro_assets.store.requests import Requests
from bocajarro_assets.store.targets import Row, Target

if TYPE_CHECKING:
    from bocajarro_assets.store.shelf import Shelf

PACKAGE = Path(__file__).resolve().parents[1]


class Need(StrEnum):
    REQUIRED = "required"
    """The window waits until the input has arrived."""
    OPTIONAL = "optional"
    """The window runs without it, and goes stale when it arrives."""


@dataclass(frozen=True)
class Input:
    """Another step's output: for the same window, the year it is in, or the bulletins in it."""

    step: str
    need: Need
    shifts: Sequence[int] = ()
    """Read other windows of our own size instead: -1 is the one before, and 1 the one after."""
    facet: bool = False
    """Depend only on the part of the output that counting needs, if it has one."""


@dataclass(frozen=True)
class Reference:
    """A snapshot that holds for a period, across windows."""

    name: str
    load: Callable[[Archive, Connection], Any]
    snapshot: Callable[[Facts, str, Attempt | None], str]
    """A digest of the part that bears on one window, given its last attempt. Empty for none."""


@dataclass
class Facts:
    """All that the planner reads."""

    heads: Heads
    calendar: Calendar
    requests: Requests
    references: dict[str, Any]
    now: datetime


@dataclass
class Source:
    """All that a step may read for one window."""

    archive: Archive
    connection: Connection
    window: str
    facts: Facts
    as_of: datetime | None = None

    @cached_property
    def shelf(self) -> Shelf:
        from bocajarro_assets.store.shelf import Shelf

        return Shelf(self.connection, self.window, self.as_of)


class Counts(NamedTuple):
    known: int = 0
    stored: int = 0
    forbidden: int = 0
    gone: int = 0
    failed: int = 0
    incomplete: int = 0


class CheckResult(NamedTuple):
    """What a step that checks data shows in Dagster."""

    passed: bool
    is_error: bool
    summary: str


@dataclass
class Derivation:
    rows: Sequence[Sequence[Row]] = ()
    """For each of the step's targets, in order."""
    problems: Sequence[str] = ()
    """Pages that could not be used. The window fails, and still holds what the others give."""
    facet: object = None
    counts: Counts = field(default_factory=Counts)
    details: Mapping[str, Any] = field(default_factory=dict)
    """For the ledger and Dagster's metadata."""
    check: CheckResult | None = None
    output: object = None
    """What to fingerprint in place of the rows, for a step that keeps its output elsewhere."""

    @property
    def fingerprint(self) -> str:
        return rows_fingerprint(self.rows) if self.output is None else fingerprint(self.output)


class Lazy:
    """A function named as "module:name" and imported when first called.

    Planning needs every declaration, but must not pay for the parsers and libraries behind them.
    """

    def __init__(self, name: str) -> None:
        self.module, _, self._name = name.partition(":")

    def __call__(self, *arguments: Any) -> Any:
        return getattr(import_module(f"{PACKAGE.name}.{self.module}"), self._name)(*arguments)


@dataclass(frozen=True, kw_only=True, eq=False)
class Step:
    name: str
    description: str
    grain: Grain
    group: str
    inputs: tuple[Input, ...] = ()
    references: tuple[Reference, ...] = ()
    after: tuple[str, ...] = ()
    """Steps that lead to this one's windows without deciding what they hold."""
    chain: str | None = None
    """Steps of one chain share their grain, and Dagster runs them as one operation."""
    windows: Callable[[Facts], Iterable[str]] | None = None
    """Its windows, where they are not all those of its grain."""
    main_home_only: bool = False
    """It belongs with files that only the machine of `bocajarro ui` has."""

    @property
    def chain_name(self) -> str:
        return self.chain or self.name

    @property
    def code_version(self) -> str:
        return "1"

    @cached_property
    def required(self) -> tuple[Input, ...]:
        return tuple(needed for needed in self.inputs if needed.need is Need.REQUIRED)

    @property
    def upstream(self) -> list[str]:
        return list(dict.fromkeys([*self.after, *(needed.step for needed in self.inputs)]))


@dataclass(frozen=True, kw_only=True, eq=False)
class RawStep(Step):
    """Downloads, and only ever appends."""

    kinds: tuple[PageKind, ...]
    addresses: Callable[[Source], Sequence[Address]]
    gaps_allowed: bool = False
    """Whether a page that was never served is a gap, rather than the window's failure."""
    max_age: timedelta | None = None
    """How long an answer holds. With it, "no such page" is an answer too."""
    afterwards: Callable[[Archive], object] | None = None
    """What can't wait for the derived steps' turn, which may be a whole backfill away."""


@dataclass(frozen=True, kw_only=True, eq=False)
class DerivedStep(Step):
    """A pure function of stored data."""

    derive: Callable[[Source], Derivation]
    sources: tuple[str, ...]
    """The files and folders of the package that decide its result."""
    targets: tuple[Target, ...] = ()
    discard: Callable[[Archive], object] | None = None
    """Empties what it keeps outside the database. Called once a window has been cleared."""
    check_on: str | None = None
    """Show its result as a check of this asset. If that is another step's, it has no asset."""

    @cached_property
    def code_version(self) -> str:
        """A digest of its code, so that no change can be released without making it stale."""
        return hashlib.sha256("".join(map(_digest, self.sources)).encode()).hexdigest()[:12]


@cache
def _digest(source: str) -> str:
    path = PACKAGE / source
    files = sorted(path.rglob("*.py"), key=Path.as_posix) if path.is_dir() else [path]
    code = b"\0".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(code).hexdigest()
