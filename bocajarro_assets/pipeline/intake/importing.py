"""Storing pages that were captured elsewhere."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from bocajarro_assets.pipeline.attempts import lock_name
from bocajarro_assets.pipeline.contracts import RawStep
from bocajarro_assets.pipeline.graph import RAW_STEP_OF
from bocajarro_assets.pipeline.holdings import append_unfinished
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.batching import in_batches
from bocajarro_assets.store.pages import Capture, Download, Provenance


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
    it, as for files whose time changes when they are copied, they are the same one, unless other
    bytes came in between and they were never downloaded.
    """
    report = ImportReport()
    for batch in in_batches(_downloads(found, report), lambda each: len(each.content)):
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
