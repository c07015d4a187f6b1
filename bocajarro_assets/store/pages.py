"""Stored downloads: appending them, and reading each page's versions back."""

import hashlib
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import zstandard
from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.addresses import Address, PageKind, known_address
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.tables import page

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


class Provenance(StrEnum):
    SITE = "site"
    MIRROR = "mirror"
    IMPORT = "import"


@dataclass(frozen=True)
class Download:
    address: Address
    content: bytes
    created_at: datetime
    source: Provenance
    headers: Sequence[tuple[str, str]] = ()
    status: int = 200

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

    @property
    def holder_id(self) -> int:
        return self.shared_content_with_page_id or self.id


@dataclass
class Version:
    """Consecutive downloads of one page with the same bytes. The first stands for them all."""

    address: Address
    captures: list[Capture] = field(default_factory=list)

    @property
    def first(self) -> Capture:
        return self.captures[0]

    @property
    def id(self) -> int:
        return self.first.id

    @property
    def last_seen(self) -> datetime:
        return self.captures[-1].created_at

    def served_since(self, moment: datetime) -> bool:
        """A saved file's time says nothing of what the site serves."""
        served = (each for each in self.captures if each.source != Provenance.IMPORT)
        return any(each.created_at >= moment for each in served)


Versions = dict[str, list[Version]]
"""By URL, oldest first."""

_CAPTURES = select(*(page.c[name] for name in Capture._fields)).where(
    page.c.window_key == bindparam("partition")
)
_CONTENTS = select(page.c.id, page.c.content).where(page.c.id.in_(bindparam("ids", expanding=True)))
_INSERT = page.insert().returning(page.c.id, page.c.url)


def captures(connection: Connection, partition: str) -> dict[str, list[Capture]]:
    """By URL, in the order they were made, which need not be the order they were stored."""
    found = defaultdict(list)
    for capture in sorted(
        map(Capture._make, connection.execute(_CAPTURES, {"partition": partition}))
    ):
        found[capture.url].append(capture)
    return found


def versions(
    connection: Connection,
    partition: str,
    kinds: Collection[PageKind] = tuple(PageKind),
    as_of: datetime | None = None,
) -> Versions:
    found: Versions = {}
    for url, history in sorted(captures(connection, partition).items()):
        if history[0].name not in kinds:
            continue
        for capture in history:
            if as_of and capture.created_at > as_of:
                break
            known = found.setdefault(url, [])
            if not known or known[-1].first.sha256 != capture.sha256:
                known.append(Version(known_address(url)))
            known[-1].captures.append(capture)
    return found


def digests(found: Versions) -> dict[str, list[str]]:
    """Names the same versions in any archive, which page ids don't."""
    return {url: [each.first.sha256 for each in history] for url, history in found.items()}


def versions_of(
    connection: Connection, address: Address, as_of: datetime | None = None
) -> list[Version]:
    return versions(connection, address.window, [address.kind], as_of).get(address.url, [])


def content(connection: Connection, version: Version) -> bytes:
    """The bytes as they were served."""
    return next(iter(contents(connection, [version])))[1]


def contents(connection: Connection, wanted: Iterable[Version]) -> Iterable[tuple[Version, bytes]]:
    """Many versions' bytes, in order, with few queries and a bound on memory."""
    for batch in in_batches(wanted, lambda version: version.first.size):
        yield from _read(connection, batch)


def _read(connection: Connection, batch: list[Version]) -> Iterable[tuple[Version, bytes]]:
    ids = [version.first.holder_id for version in batch]
    frames = {row.id: row.content for row in connection.execute(_CONTENTS, {"ids": ids})}
    for version in batch:
        try:
            yield version, zstandard.decompress(frames.get(version.first.holder_id) or b"")
        except zstandard.ZstdError as error:
            raise BocajarroError(
                f"Page {version.id} ({version.address.url}) is damaged in the database: {error}"
            ) from error


def headers(connection: Connection, page_id: int) -> list[tuple[str, str]]:
    stored = connection.execute(select(page.c.headers).where(page.c.id == page_id)).scalar_one()
    return [(name, value) for name, value in stored]


class Appended(NamedTuple):
    page_id: int
    is_new: bool
    """False when it equals the download just before it."""


def append(connection: Connection, partition: str, downloads: Sequence[Download]) -> list[Appended]:
    """Store downloads of one partition. The caller holds that partition's lock."""
    known = captures(connection, partition)
    appended: list[Appended] = []
    batch: dict[str, dict[str, Any]] = {}

    def insert_batch() -> None:
        ids = {row.url: row.id for row in connection.execute(_INSERT, list(batch.values()))}
        for url, row in batch.items():
            insort(known[url], Capture(id=ids[url], **_capture_fields(row)))
            appended.append(Appended(ids[url], row["content"] is not None))
        batch.clear()

    for download in downloads:
        url = download.address.url
        if url in batch:
            insert_batch()  # This row may have to name that one.
        earlier = bisect_right(known[url], download.created_at, key=lambda seen: seen.created_at)
        batch[url] = _row(download, known[url][earlier - 1] if earlier else None)
    if batch:
        insert_batch()
    return appended


def _capture_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: row[name] for name in Capture._fields if name != "id"}


def _row(download: Download, previous: Capture | None) -> dict[str, Any]:
    holder = previous.holder_id if previous and previous.sha256 == download.sha256 else None
    return {
        "name": download.address.kind.value,
        "url": download.address.url,
        "window_key": download.address.window,
        "created_at": download.created_at,
        "shared_content_with_page_id": holder,
        "sha256": download.sha256,
        "size": len(download.content),
        "status": download.status,
        "source": download.source.value,
        "headers": list(download.headers),
        "content": None if holder else download.frame,
    }
