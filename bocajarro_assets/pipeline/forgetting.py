"""Marking derived windows as not done."""

from collections.abc import Callable

from bocajarro_assets.pipeline.attempts import lock_name
from bocajarro_assets.pipeline.contracts import DerivedStep
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Outcome


def forget(archive: Archive, step: DerivedStep, chosen: Callable[[str], bool]) -> list[str]:
    """Their rows stay until they are rebuilt, and their history for good."""
    with archive.read() as connection:
        keys = sorted(filter(chosen, ledger.heads(connection, steps=[step.name])[step.name]))
    for key in keys:
        with archive.lock(lock_name(step, key)), archive.write() as connection:
            if last := ledger.head(connection, step.name, key):
                forgotten = last._replace(outcome=Outcome.FORGOTTEN, reason=None, streak=0)
                ledger.record(connection, forgotten)
    return keys
