"""Appending downloads. Bytes that equal those just before them are stored once."""

from bisect import bisect_right, insort
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.store.pages import Capture, Download, Provenance, Version, captures, damaged
from bocajarro_assets.store.tables import page

_INSERT = page.insert().returning(page.c.id, page.c.url, page.c.created_at)


class Appended(NamedTuple):
    page_id: int
    is_new: bool
    """False when it equals the download just before it."""


def append(connection: Connection, partition: str, downloads: Sequence[Download]) -> list[Appended]:
    """Store downloads of one partition. The caller holds that partition's lock."""
    if not downloads:
        return []
    known = captures(connection, partition, every=False)
    unsound = damaged_among(connection, known, downloads)
    appended: list[Appended] = []
    batch: list[dict[str, Any]] = []
    waiting: dict[str, dict[str, Any]] = {}

    def insert_batch() -> None:
        ids = {(row.url, row.created_at): row.id for row in connection.execute(_INSERT, batch)}
        for row in batch:
            page_id = ids[row["url"], row["created_at"]]
            insort(known[row["url"]], _capture(page_id, row), key=attrgetter("rank"))
            appended.append(Appended(page_id, row["content"] is not None))
        batch.clear()
        waiting.clear()

    for download in downloads:
        url = download.address.url
        if url in waiting and not _repeats_again(download, waiting[url]):
            insert_batch()  # This row may have to name that one.
        earlier = bisect_right(known[url], download.rank, key=attrgetter("rank"))
        previous = known[url][earlier - 1] if earlier else None
        shares = previous and previous.sha256 == download.sha256
        if (url, download.sha256) in unsound:
            unsound.remove((url, download.sha256))
            shares = False
        waiting[url] = _row(download, previous.holder_id if previous and shares else None)
        batch.append(waiting[url])
    insert_batch()
    return appended


def damaged_among(
    connection: Connection, known: Mapping[str, list[Capture]], downloads: Sequence[Download]
) -> set[tuple[str, str]]:
    """The stored bytes that these downloads would mend, by URL and digest."""
    wanted = {(each.address.url, each.sha256): each.address for each in downloads}
    held = [
        Version(address, [capture])
        for (url, digest), address in wanted.items()
        for capture in known.get(url, ())
        if capture.sha256 == digest and capture.holder_id == capture.id
    ]
    return {(each.address.url, each.first.sha256) for each in damaged(connection, held)}


def _repeats_again(download: Download, last: Mapping[str, Any]) -> bool:
    """Then it does not depend on that row, and a run of repeats goes in as one statement."""
    is_repeat = last["content"] is None and last["sha256"] == download.sha256
    return bool(is_repeat and last["created_at"] < download.created_at)


def _capture(page_id: int, row: Mapping[str, Any]) -> Capture:
    is_file = row["source"] == Provenance.IMPORT and not row["headers"]
    return Capture._make(map({**row, "id": page_id, "is_file": is_file}.get, Capture._fields))


def _row(download: Download, holder: int | None) -> dict[str, Any]:
    return {
        "name": download.address.kind.value,
        "url": download.address.url,
        "window_key": download.address.partition,
        "created_at": download.created_at,
        "ordered_at": download.ordered_at,
        "shared_content_with_page_id": holder,
        "sha256": download.sha256,
        "size": len(download.content),
        "status": download.status,
        "source": download.source.value,
        "headers": list(download.headers),
        "content": None if holder else download.frame,
    }
