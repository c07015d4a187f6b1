"""Removing derived rows and results. Pages and users' decisions are out of its reach."""

from collections.abc import Collection

from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.attempts import lock_name
from bocajarro_assets.pipeline.contracts import DerivedStep
from bocajarro_assets.pipeline.deriving import clear_window
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.datasets import dataset_result
from bocajarro_assets.store.ledger import Outcome


def wipeable(archive: Archive, years: Collection[str] = ()) -> dict[DerivedStep, list[str]]:
    """The derived windows that hold something, of some years or of all."""
    with archive.read() as connection:
        heads = ledger.heads(connection)
    found = {
        step: [
            key
            for key, last in sorted(heads[step.name].items())
            if last.outcome != Outcome.CLEARED and (not years or key[:4] in years)
        ]
        for step in graph.STEPS
        if isinstance(step, DerivedStep)
    }
    return {step: keys for step, keys in found.items() if keys}


def wipe(archive: Archive, years: Collection[str] = ()) -> dict[str, int]:
    """Returns the windows cleared, by step. Interrupted, it leaves every window whole or empty."""
    windows = wipeable(archive, years)
    for step, keys in reversed(windows.items()):
        for key in keys:
            with archive.lock(lock_name(step, key)), archive.write() as connection:
                clear_window(connection, step, key, "wiped")
    for step in windows:
        if step.discard:
            step.discard(archive)
    if not years:
        with archive.write() as connection:
            connection.execute(dataset_result.delete())
    return {step.name: len(keys) for step, keys in windows.items()}
