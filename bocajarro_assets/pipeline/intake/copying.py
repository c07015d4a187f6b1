"""Storing another archive's downloads so that each shares content exactly as it did there."""

from collections.abc import Iterator
from datetime import datetime

import zstandard
from sqlalchemy import func, select

from bocajarro_assets.boc.addresses import Address
from bocajarro_assets.pipeline.intake.importing import ImportReport, import_downloads
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.batching import BATCH_BYTES, BATCH_PAGES
from bocajarro_assets.store.pages import Download
from bocajarro_assets.store.tables import page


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
