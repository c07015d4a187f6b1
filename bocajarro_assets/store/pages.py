"""Stored downloads, and reading each page's versions back.

A page's downloads are in the order in which they were made, with two exceptions. Saved files come
before all the rest, because copying a file renews its time. And a download made while the archive
held a later date for that page, after a clock had been ahead, follows it by its `ordered_at`.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

import zstandard
from sqlalchemy import Connection, Text, bindparam, case, cast, false, select, union_all

from bocajarro_assets.boc.addresses import Address, PageKind, known_address
from bocajarro_assets.store.columns import is_since
from bocajarro_assets.store.damage import DamagedPageError, unpack
from bocajarro_assets.store.tables import IS_LANDMARK, page

BATCH_BYTES = 8 * 2**20
BATCH_PAGES = 500

T = TypeVar("T")


def in_batches(
    items: Iterable[T],
    size_of: Callable[[T], int],
    most_bytes: int = BATCH_BYTES,
    most_items: int = BATCH_PAGES,
) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for each in items:
        batch.append(each)
        size += size_of(each)
        if size >= most_bytes or len(batch) >= most_items:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


MAX_PAGE_BYTES = 64 * 2**20
NOT_MODIFIED = 304


Rank = tuple[bool, datetime]


class Provenance(StrEnum):
    SITE = "site"
    MIRROR = "mirror"
    IMPORT = "import"
    SNAPSHOT = "shared snapshot"
    SNAPSHOT_OF_MIRROR = "shared snapshot of a mirror"


@dataclass(frozen=True)
class Download:
    address: Address
    content: bytes
    created_at: datetime
    source: Provenance
    headers: Sequence[tuple[str, str]] = ()
    status: int = 200
    ordered_at: datetime | None = None

    @property
    def rank(self) -> Rank:
        is_file = self.source is Provenance.IMPORT and not self.headers
        return not is_file, self.ordered_at or self.created_at

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @cached_property
    def frame(self) -> bytes:
        return zstandard.compress(self.content)


class Capture(NamedTuple):
    """One `page` row, without its bytes."""

    created_at: datetime
    id: int
    url: str
    name: str
    sha256: str
    size: int
    status: int
    source: str
    shared_content_with_page_id: int | None
    ordered_at: datetime | None
    is_file: bool
    """Imported with no headers, so that its time is only that of a file."""

    @property
    def rank(self) -> Rank:
        return not self.is_file, self.ordered_at or self.created_at

    @property
    def holder_id(self) -> int:
        return self.shared_content_with_page_id or self.id


@dataclass
class Version:
    """Consecutive downloads of one page with the same bytes. The first stands for them all."""

    address: Address
    captures: list[Capture] = field(default_factory=list)
    """The first, the last and the last that was sent whole. The others only if asked for."""

    @property
    def first(self) -> Capture:
        return self.captures[0]

    @property
    def id(self) -> int:
        return self.first.id

    @property
    def last_seen(self) -> datetime:
        return self.captures[-1].created_at

    @property
    def mended_by(self) -> list[int]:
        """The downloads that stored these bytes again, having found them damaged."""
        return [each.id for each in self.captures if each.holder_id == each.id > self.id]

    def served_since(self, moment: datetime) -> bool:
        """An imported page says nothing of what the site serves."""
        served = [each for each in self.captures if each.source != Provenance.IMPORT]
        return bool(served) and is_since(served[-1].created_at, moment)


Versions = dict[str, list[Version]]
"""By URL, oldest first."""

_HAS_NO_HEADERS = cast(page.c.headers, Text) == "[]"
CAPTURES = select(
    *page.c[Capture._fields[:-1]],
    case((page.c.source == Provenance.IMPORT.value, _HAS_NO_HEADERS), else_=false()),
)
"""Rows for `Capture._make`."""
_OF_PARTITION = page.c.window_key == bindparam("partition")
_EVERY = CAPTURES.where(_OF_PARTITION)
_LANDMARKS = select(page.c.id).where(_OF_PARTITION, IS_LANDMARK).cte("landmark")
_repeat = page.alias("later")
_LAST_REPEATS = (
    select(
        select(_repeat.c.id)
        .where(_repeat.c.shared_content_with_page_id == _LANDMARKS.c.id, _repeat.c.status == status)
        .order_by(_repeat.c.created_at.desc())
        .limit(1)
        .scalar_subquery()
    ).select_from(_LANDMARKS)
    for status in (200, NOT_MODIFIED)
)
_OUTLINE = CAPTURES.where(page.c.id.in_(union_all(select(_LANDMARKS), *_LAST_REPEATS)))
_CONTENTS = select(page.c.id, page.c.content).where(page.c.id.in_(bindparam("ids", expanding=True)))


def captures(
    connection: Connection, partition: str, *, every: bool = True
) -> dict[str, list[Capture]]:
    """By URL, in order. Without `every`, only the last of a run of repeats is read."""
    rows = connection.execute(_EVERY if every else _OUTLINE, {"partition": partition})
    found = defaultdict(list)
    for capture in sorted(map(Capture._make, rows.all()), key=attrgetter("rank", "id")):
        found[capture.url].append(capture)
    if not every and any(map(_is_interleaved, found.values())):
        return captures(connection, partition)
    return found


def _is_interleaved(history: list[Capture]) -> bool:
    """Whether an import fell among the repeats of other bytes, which then all count."""
    runs = groupby(history, attrgetter("sha256"))
    holders = [holder for _, same in runs for holder in {each.holder_id for each in same}]
    return len(holders) != len(set(holders))


def versions(
    connection: Connection,
    partition: str,
    kinds: Collection[PageKind] = tuple(PageKind),
    as_of: datetime | None = None,
    *,
    every: bool = False,
) -> Versions:
    """Its cost does not grow with the number of repeats, unless `every` or `as_of` needs them."""
    found: Versions = {}
    for url, history in sorted(captures(connection, partition, every=every or bool(as_of)).items()):
        if history[0].name not in kinds:
            continue
        address = known_address(url)
        made = (each for each in history if not as_of or each.created_at <= as_of)
        if own := [Version(address, list(same)) for _, same in groupby(made, attrgetter("sha256"))]:
            found[url] = own
    return found


def of_kinds(found: Versions, kinds: Collection[PageKind]) -> Versions:
    return {url: own for url, own in found.items() if own[0].address.kind in kinds}


def digests(found: Versions) -> dict[str, list[str]]:
    """Names the same versions in any archive, which page ids don't."""
    return {url: [each.first.sha256 for each in history] for url, history in found.items()}


def versions_of(
    connection: Connection, address: Address, as_of: datetime | None = None
) -> list[Version]:
    return versions(connection, address.partition, [address.kind], as_of).get(address.url, [])


def content(connection: Connection, version: Version) -> bytes:
    """The bytes as they were served, or a `DamagedPageError`."""
    return next(contents(connection, [version]))[1]


def contents(connection: Connection, wanted: Iterable[Version]) -> Iterator[tuple[Version, bytes]]:
    for version, found in readings(connection, wanted):
        if isinstance(found, DamagedPageError):
            raise found
        yield version, found


def readings(
    connection: Connection, wanted: Iterable[Version]
) -> Iterator[tuple[Version, bytes | DamagedPageError]]:
    """Many versions' bytes or damage, in order, with few queries and a bound on memory."""
    for batch in in_batches(wanted, lambda version: version.first.size):
        ids = [version.first.holder_id for version in batch]
        frames = {row.id: row.content for row in connection.execute(_CONTENTS, {"ids": ids})}
        for version in batch:
            first = version.first
            try:
                yield version, unpack(connection, first, frames.get(first.holder_id))
            except DamagedPageError as damage:
                yield version, damage


def damaged(connection: Connection, wanted: Iterable[Version]) -> list[Version]:
    return [each for each, found in readings(connection, wanted) if not isinstance(found, bytes)]


def headers(connection: Connection, page_id: int) -> list[tuple[str, str]]:
    stored = connection.execute(select(page.c.headers).where(page.c.id == page_id)).scalar_one()
    return [(name, value) for name, value in stored]
