"""Storing pages that were captured elsewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bocajarro_assets.pipeline.attempts import lock_name
from bocajarro_assets.pipeline.contracts import RawStep
from bocajarro_assets.pipeline.graph import RAW_STEP_OF
from bocajarro_assets.pipeline.holdings import append_unfinished
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.pages import Capture, Download

_BATCH_BYTES = 16 * 2**20
_BATCH_PAGES = 500


class Skipped(NamedTuple):
    name: str
    reason: str


@dataclass
class ImportReport:
    added: int = 0
    already_stored: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    windows: set[str] = field(default_factory=set)

    def include(self, other: "ImportReport") -> None:
        self.added += other.added
        self.already_stored += other.already_stored
        self.skipped += other.skipped
        self.windows |= other.windows


def import_downloads(
    archive: Archive, found: Iterable[Download | Skipped], *, keep_repeats: bool
) -> ImportReport:
    """Store what is not stored yet, each capture in its place in time.

    With `keep_repeats`, the same bytes at another time are another download, as in a WARC. Without
    it, as for files whose time changes when they are copied, they are the same one.
    """
    report = ImportReport()
    for batch in _batches(found, report):
        by_window: dict[tuple[RawStep, str], list[Download]] = defaultdict(list)
        for download in batch:
            by_window[RAW_STEP_OF[download.address.kind], download.address.window].append(download)
        for (step, key), downloads in by_window.items():
            with archive.lock(lock_name(step, key)), archive.write() as connection:
                new = _not_stored(downloads, pages.captures(connection, key), keep_repeats)
                if new:
                    append_unfinished(connection, step, key, new)
            report.added += len(new)
            report.already_stored += len(downloads) - len(new)
            report.windows.add(key)
    return report


def _batches(found: Iterable[Download | Skipped], report: ImportReport) -> Iterator[list[Download]]:
    batch: list[Download] = []
    size = 0
    for item in found:
        if isinstance(item, Skipped):
            report.skipped.append(item)
            continue
        batch.append(item)
        size += len(item.content)
        if size > _BATCH_BYTES or len(batch) >= _BATCH_PAGES:
            yield batch
            batch, size = [], 0
    yield batch


def _not_stored(
    downloads: list[Download], stored: dict[str, list[Capture]], keep_repeats: bool
) -> list[Download]:
    seen = {
        (url, each.sha256, each.created_at if keep_repeats else None)
        for url, history in stored.items()
        for each in history
    }
    new = []
    for download in sorted(downloads, key=lambda each: each.created_at):
        identity = (
            download.address.url,
            download.sha256,
            download.created_at if keep_repeats else None,
        )
        if identity not in seen:
            seen.add(identity)
            new.append(download)
    return new
