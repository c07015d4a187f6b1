"""Storing pages that were captured elsewhere."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple, Self

from sqlalchemy import Connection, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.side_thread import SideThread
from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.engine.attempts import lock_name
from bocajarro_assets.engine.holdings import append_unfinished, unfinished
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.appending import damaged_among
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.pages import (
    BATCH_BYTES,
    BATCH_PAGES,
    Capture,
    Download,
    Version,
    in_batches,
)
from bocajarro_assets.store.tables import IS_LANDMARK, failure, page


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
        for each in batch:
            by_partition[GRAPH.downloader_of(each.address.kind), each.address.partition].append(
                each
            )
        for (asset, key), downloads in by_partition.items():
            with archive.lock(lock_name(asset, key)), archive.write() as connection:
                if new := _not_stored(connection, key, downloads, keep_repeats):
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
    again = [each for each in downloads if each.address.url in stored]
    held = _stored_at(connection, key, again) if keep_repeats and again else set()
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
    """Stores downloads in the order given: each batch on a thread, while the next is gathered.

    All are stored, and the report is whole, when its `with` block ends, even by an error.
    """

    def __init__(self, archive: Archive) -> None:
        self.report = ImportReport()
        self._archive = archive
        self._waiting: dict[str, list[Download]] = {}
        self._count = self._size = 0
        self._thread = SideThread()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with closing(self._thread):
            self._hand_over()

    def add(self, download: Download) -> None:
        earlier = self._waiting.get(download.address.url)
        # An import sorts what it is given by time, which would undo the order of storing.
        if earlier and download.rank < earlier[-1].rank:
            self._hand_over()
        self._waiting.setdefault(download.address.url, []).append(download)
        self._count += 1
        self._size += len(download.content)
        if self._count >= BATCH_PAGES or self._size >= BATCH_BYTES:
            self._hand_over()

    def _hand_over(self) -> None:
        self._thread.wait()  # First, so that Ctrl-C here leaves the batch waiting.
        batch = [each for history in self._waiting.values() for each in history]
        self._waiting, self._count, self._size = {}, 0, 0
        self._thread.start(lambda: self._store(batch))

    def _store(self, batch: list[Download]) -> None:
        self.report.include(import_downloads(self._archive, batch, keep_repeats=True))

    def contents(self, address: Address, at: datetime | None) -> Iterator[bytes]:
        """What is held of a page, stored or waiting: of one moment, or of any."""
        for download in reversed(self._waiting.get(address.url, [])):
            if at in (None, download.created_at):
                yield download.content
        self._thread.wait()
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
