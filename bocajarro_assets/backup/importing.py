"""Storing what was captured elsewhere: pages, and the rows of the tables marked `KEPT`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib import import_module
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.engine.attempts import lock_name
from bocajarro_assets.engine.code_versions import PACKAGE
from bocajarro_assets.engine.holdings import append_unfinished, unfinished
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.appending import damaged_among
from bocajarro_assets.store.archive import Archive, upsert
from bocajarro_assets.store.pages import (
    BATCH_BYTES,
    BATCH_PAGES,
    Capture,
    Download,
    Version,
    in_batches,
)
from bocajarro_assets.store.tables import IS_LANDMARK, KEPT, failure, metadata, page
from bocajarro_assets.store.targets import Row

_ROWS_PER_BATCH = 1000


def kept_tables() -> dict[str, Table]:
    """By name, each after those it refers to."""
    # A table joins the metadata when its feature's `tables.py` is imported.
    for path in PACKAGE.glob("*/tables.py"):
        import_module(f"{PACKAGE.name}.{path.parent.name}.tables")
    return {
        table.name: table for table in metadata.sorted_tables if KEPT.items() <= table.info.items()
    }


def batches(
    connection: Connection, table: Table, *conditions: ColumnElement[bool]
) -> Iterator[list[Row]]:
    query = select(table).where(*conditions).order_by(*table.primary_key)
    with connection.execute(query.execution_options(yield_per=_ROWS_PER_BATCH)) as result:
        for rows in result.partitions():
            yield [row._asdict() for row in rows]


def merge_rows(archive: Archive, table: Table, rows: Sequence[Row]) -> None:
    """Where both have a row with one key, the archive's own stays."""
    if rows:
        with archive.write() as connection:
            connection.execute(upsert(connection, table).on_conflict_do_nothing(), rows)


def count_failures(archive: Archive) -> None:
    """Tell the ledger of restored failures, which may be all that a partition has."""
    with archive.read() as connection:
        places = connection.execute(select(failure.c.name, failure.c.window_key).distinct()).all()
    for name, key in places:
        asset = GRAPH.downloader_of(PageKind(name))
        with archive.lock(lock_name(asset, key)), archive.write() as connection:
            if ledger.head(connection, asset.name, key) is None:
                ledger.record(connection, unfinished(connection, asset, key))


class Skipped(NamedTuple):
    name: str
    reason: str


@dataclass
class ImportReport:
    added: int = 0
    already_stored: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    partitions: set[str] = field(default_factory=set)

    def include(self, other: "ImportReport") -> None:
        self.added += other.added
        self.already_stored += other.already_stored
        self.skipped += other.skipped
        self.partitions |= other.partitions


def import_downloads(
    archive: Archive, found: Iterable[Download | Skipped], *, keep_repeats: bool
) -> ImportReport:
    """Store what is not stored yet, each capture in its place in time.

    With `keep_repeats`, the same bytes at another time are another download, as in a WARC. Without
    it, as for files whose time changes when they are copied, they are the same one, unless other
    bytes came in between and they were never downloaded.
    """
    report = ImportReport()
    for batch in in_batches(_downloads(found, report), lambda each: len(each.content)):
        by_partition: dict[tuple[RawAsset, str], list[Download]] = defaultdict(list)
        for download in batch:
            by_partition[
                GRAPH.downloader_of(download.address.kind), download.address.partition
            ].append(download)
        for (asset, key), downloads in by_partition.items():
            with archive.lock(lock_name(asset, key)), archive.write() as connection:
                new = _not_stored(connection, key, downloads, keep_repeats)
                if new:
                    append_unfinished(connection, asset, key, new)
            report.added += len(new)
            report.already_stored += len(downloads) - len(new)
            report.partitions.add(key)
    return report


def _downloads(found: Iterable[Download | Skipped], report: ImportReport) -> Iterator[Download]:
    for item in found:
        if isinstance(item, Skipped):
            report.skipped.append(item)
        else:
            yield item


def _not_stored(
    connection: Connection, key: str, downloads: list[Download], keep_repeats: bool
) -> list[Download]:
    """With those whose stored bytes are damaged, which they mend."""
    downloads = sorted(downloads, key=lambda each: each.rank)
    stored = pages.captures(connection, key, every=False)
    unsound = damaged_among(connection, stored, downloads)
    held = _stored_at(connection, key, downloads) if keep_repeats and stored else set()
    files = {
        url: [(each.created_at, each.sha256) for each in own if each.is_file]
        for url, own in stored.items()
    }
    new = []
    for download in downloads:
        url, digest = download.address.url, download.sha256
        if keep_repeats:
            is_held = (url, download.created_at, digest) in held
            held.add((url, download.created_at, digest))
        else:
            served = _was_served(download, stored.get(url, ()))
            is_held = served or not _is_another_file(download, files.setdefault(url, []))
        if not is_held or (url, digest) in unsound:
            unsound.discard((url, digest))
            new.append(download)
    return new


def _stored_at(
    connection: Connection, key: str, downloads: list[Download]
) -> set[tuple[str, datetime, str]]:
    query = select(page.c.url, page.c.created_at, page.c.sha256).where(
        page.c.window_key == key,
        page.c.url.in_({each.address.url for each in downloads}),
        page.c.created_at.between(
            min(each.created_at for each in downloads), max(each.created_at for each in downloads)
        ),
    )
    return {(url, moment, digest) for url, moment, digest in connection.execute(query)}


def _is_another_file(saved: Download, history: list[tuple[datetime, str]]) -> bool:
    """Whether it differs from the files just before and after it. If so, it joins them."""
    first = bisect_left(history, saved.created_at, key=itemgetter(0))
    end = bisect_right(history, saved.created_at, key=itemgetter(0))
    if any(digest == saved.sha256 for _, digest in history[max(first - 1, 0) : end + 1]):
        return False
    history.insert(end, (saved.created_at, saved.sha256))
    return True


def _was_served(download: Download, captures: Iterable[Capture]) -> bool:
    return any(each.sha256 == download.sha256 and not each.is_file for each in captures)


class Copier:
    def __init__(self, archive: Archive) -> None:
        self.report = ImportReport()
        self._archive = archive
        self._waiting: dict[str, list[Download]] = {}
        self._count = self._size = 0

    def add(self, download: Download) -> None:
        earlier = self._waiting.get(download.address.url)
        # An import sorts what it is given by time, which would undo the order of storing.
        if earlier and download.rank < earlier[-1].rank:
            self.flush()
        self._waiting.setdefault(download.address.url, []).append(download)
        self._count += 1
        self._size += len(download.content)
        if self._count >= BATCH_PAGES or self._size >= BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        downloads = [each for history in self._waiting.values() for each in history]
        self._waiting, self._count, self._size = {}, 0, 0
        self.report.include(import_downloads(self._archive, downloads, keep_repeats=True))

    def contents(self, address: Address, at: datetime | None) -> Iterator[bytes]:
        """What is held of a page, stored or waiting: of one moment, or of any."""
        for download in reversed(self._waiting.get(address.url, [])):
            if at in (None, download.created_at):
                yield download.content
        own = pages.CAPTURES.where(
            page.c.window_key == address.partition, page.c.url == address.url
        )
        query = own.where(page.c.created_at == at) if at else own.where(IS_LANDMARK)
        with self._archive.read() as connection:
            found = map(Capture._make, connection.execute(query.order_by(page.c.id.desc())).all())
            for _, content in pages.readings(connection, (Version(address, [c]) for c in found)):
                if isinstance(content, bytes):
                    yield content

    def latest(self, address: Address, sha256: str) -> bytes | None:
        """The bytes of a page's last download here, if they have this digest."""
        waiting = self._waiting.get(address.url)
        return waiting[-1].content if waiting and waiting[-1].sha256 == sha256 else None
