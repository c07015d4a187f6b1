"""Storing what was captured elsewhere: pages, and the rows of the tables marked `KEPT`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib import import_module
from operator import itemgetter
from typing import NamedTuple

import zstandard
from sqlalchemy import ColumnElement, Connection, Table, func, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import Address
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.engine.attempts import lock_name
from bocajarro_assets.engine.code_versions import PACKAGE
from bocajarro_assets.engine.downloading import append_unfinished
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive, upsert
from bocajarro_assets.store.pages import (
    BATCH_BYTES,
    BATCH_PAGES,
    Capture,
    Download,
    Provenance,
    in_batches,
)
from bocajarro_assets.store.tables import KEPT, metadata, page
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
                GRAPH.downloader_of(download.address.kind), download.address.window
            ].append(download)
        for (asset, key), downloads in by_partition.items():
            with archive.lock(lock_name(asset, key)), archive.write() as connection:
                new = _not_stored(downloads, pages.captures(connection, key), keep_repeats)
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
    downloads: list[Download], stored: dict[str, list[Capture]], keep_repeats: bool
) -> list[Download]:
    held = {url: [(each.created_at, each.sha256) for each in own] for url, own in stored.items()}
    new = []
    for download in sorted(downloads, key=lambda each: each.created_at):
        history = held.setdefault(download.address.url, [])
        first = bisect_left(history, download.created_at, key=itemgetter(0))
        end = bisect_right(history, download.created_at, key=itemgetter(0))
        nearby = history[first:end] if keep_repeats else history[max(first - 1, 0) : end + 1]
        if not keep_repeats and _was_served(download, stored.get(download.address.url, ())):
            continue
        if all(digest != download.sha256 for _, digest in nearby):
            history.insert(end, (download.created_at, download.sha256))
            new.append(download)
    return new


def _was_served(download: Download, captures: Iterable[Capture]) -> bool:
    return any(
        each.sha256 == download.sha256 and each.source != Provenance.IMPORT for each in captures
    )


class Copier:
    def __init__(self, archive: Archive) -> None:
        self.report = ImportReport()
        self._archive = archive
        self._waiting: dict[str, list[Download]] = {}
        self._count = self._size = 0

    def add(self, download: Download) -> None:
        earlier = self._waiting.get(download.address.url)
        # An import sorts what it is given by time, which would undo the order of storing.
        if earlier and download.created_at < earlier[-1].created_at:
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
        holders = select(func.coalesce(page.c.shared_content_with_page_id, page.c.id)).where(
            page.c.window_key == address.window,
            page.c.url == address.url,
            *([page.c.created_at == at] if at else []),
        )
        with self._archive.read() as connection:
            for holder in sorted(set(connection.scalars(holders)), reverse=True):
                frame = connection.scalar(select(page.c.content).where(page.c.id == holder))
                try:
                    yield zstandard.decompress(frame or b"")
                except zstandard.ZstdError:
                    continue  # `verify` names it.
