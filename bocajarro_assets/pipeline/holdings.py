"""Appending pages together with the ledger row that says what their window now holds."""

from collections.abc import Sequence

from sqlalchemy import Connection

from bocajarro_assets.pipeline.contracts import RawStep
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint
from bocajarro_assets.store.pages import Appended, Download, Versions


def holding_fingerprint(versions: Versions) -> str:
    """Unchanged by a repeated download, so that one makes nothing stale."""
    return fingerprint(
        [(url, [(each.id, each.first.sha256) for each in found]) for url, found in versions.items()]
    )


def append_unfinished(
    connection: Connection,
    step: RawStep,
    key: str,
    downloads: Sequence[Download],
    run_id: str | None = None,
) -> list[Appended]:
    """Store pages of a window that is left unfinished. The caller holds its lock."""
    appended = pages.append(connection, key, downloads)
    versions = pages.versions(connection, key, step.kinds)
    last = ledger.head(connection, step.name, key) or Attempt(step.name, key, Outcome.PARTIAL)
    attempt = last._replace(
        outcome=Outcome.PARTIAL,
        output_fingerprint=holding_fingerprint(versions),
        stored=len(versions),
        reason=None,
    )
    ledger.record(connection, attempt, run_id, {"page ids": [each.page_id for each in appended]})
    return appended
