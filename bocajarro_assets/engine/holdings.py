"""What the ledger says that a raw partition holds, and keeping that true between its runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, select

from bocajarro_assets.engine.assets import Graph, RawAsset
from bocajarro_assets.store import failures, ledger, pages, tables
from bocajarro_assets.store.appending import Appended, append
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint
from bocajarro_assets.store.pages import Download, Versions

SEEN_AGAIN = "page ids seen again"
"""In a ledger entry's details: the versions that a revisit found unchanged, and did not append."""


def holding_fingerprint(versions: Versions) -> str:
    """Unchanged by a repeated download, so that one makes nothing stale, unless it mends."""
    return fingerprint(
        [
            (url, [(each.id, each.first.sha256, *each.mended_by) for each in found])
            for url, found in versions.items()
        ]
    )


def fails(asset: RawAsset, failure: Failure, versions: Versions) -> bool:
    if failure.kind is FailureKind.GONE:
        return not asset.gaps_allowed and failure.address.url not in versions
    return failure.kind is FailureKind.FAILED


def with_failures(attempt: Attempt, standing: Sequence[Failure]) -> Attempt:
    kinds = Counter(failure.kind for failure in standing)
    gone = sorted(each.address.url for each in standing if each.kind is FailureKind.GONE)
    return attempt._replace(
        facet_fingerprint=fingerprint(gone) if gone else None,
        forbidden=kinds[FailureKind.FORBIDDEN],
        gone=kinds[FailureKind.GONE],
        failed=kinds[FailureKind.FAILED],
    )


def append_unfinished(
    connection: Connection,
    asset: RawAsset,
    key: str,
    downloads: Sequence[Download],
    run_id: str | None = None,
) -> list[Appended]:
    """Store pages of a partition that is left unfinished. The caller holds its lock."""
    appended = append(connection, key, downloads)
    attempt = unfinished(connection, asset, key)
    ledger.record(connection, attempt, run_id, {"page ids": [each.page_id for each in appended]})
    return appended


def unfinished(connection: Connection, asset: RawAsset, key: str) -> Attempt:
    """An attempt that counts the pages and the failures that the partition has now."""
    versions = pages.versions(connection, key, asset.kinds)
    standing = failures.standing(connection, key, asset.kinds, versions)
    holds_nothing = not versions and any(fails(asset, each, versions) for each in standing)
    last = ledger.head(connection, asset.name, key) or Attempt(asset.name, key, Outcome.PARTIAL)
    return with_failures(last, standing)._replace(
        outcome=Outcome.PARTIAL,
        output_fingerprint=None if holds_nothing else holding_fingerprint(versions),
        stored=len(versions),
        reason=None,
    )


def revisits(connection: Connection, key: str) -> dict[int, list[datetime]]:
    """When each version of a partition's pages was seen again, by the ledger alone."""
    entries = select(*tables.ledger.c["created_at", "details"]).filter_by(window_key=key)
    found = defaultdict(list)
    for moment, details in connection.execute(entries.order_by(tables.ledger.c.id)):
        for page_id in details.get(SEEN_AGAIN, ()):
            found[page_id].append(moment)
    return found


def reopen_damaged(archive: Archive, graph: Graph, key: str, run_id: str | None) -> None:
    """Make due each download of this partition that could mend a page."""
    with archive.read() as connection:
        newest = (history[-1] for history in pages.versions(connection, key).values())
        damaged = pages.damaged(connection, newest)
    for asset in {graph.downloader_of(each.address.kind) for each in damaged}:
        with archive.write() as connection:
            append_unfinished(connection, asset, key, [], run_id)
