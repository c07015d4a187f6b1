"""A derived partition's rows: replacing them in one transaction, or removing them."""

import logging
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from bocajarro_assets.download.errors import StoppedError
from bocajarro_assets.engine.assets import DerivedAsset, Graph, Partition, Rows
from bocajarro_assets.engine.attempts import Options, Result, conclude, lock_name, summarize
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint

logger = logging.getLogger(__name__)


def derive_partition(
    archive: Archive,
    planner: Planner,
    asset: DerivedAsset,
    key: str,
    options: Options,
    advance: Callable[[], None],
) -> Result:
    last = planner.facts.heads[asset.name].get(key)
    try:
        return _replace(archive, planner, asset, key, options, last, advance)
    except StoppedError:
        raise
    except OperationalError:
        raise  # The database is full or away: nothing could be recorded either.
    except Exception as error:
        logger.debug("%s %s crashed", asset.name, key, exc_info=True)
        cause = f"{type(error).__name__}: {getattr(error, 'orig', error)}"
        crashed = (last or Attempt(asset.name, key, Outcome.FAILED))._replace(
            outcome=Outcome.FAILED, reason=summarize([cause])
        )
        crashed = conclude(planner, archive.settings, asset, crashed)
        with archive.write() as connection:
            ledger.record(connection, crashed, options.run_id)
        return Result(asset.name, key, crashed, ran=True)


def _replace(
    archive: Archive,
    planner: Planner,
    asset: DerivedAsset,
    key: str,
    options: Options,
    last: Attempt | None,
    advance: Callable[[], None],
) -> Result:
    with archive.read() as connection:
        derived: Rows = asset.function(Partition(key, archive, connection, planner.facts, advance))
    attempt = Attempt(
        asset.name,
        key,
        Outcome.FAILED if derived.problems else Outcome.DONE,
        output_fingerprint=derived.fingerprint,
        facet_fingerprint=None if derived.facet is None else fingerprint(derived.facet),
        reason=summarize(list(dict.fromkeys(derived.problems))),
        **derived.counts._asdict(),
    )
    attempt = conclude(planner, archive.settings, asset, attempt)
    details: dict[str, Any] = dict(derived.metadata)
    if derived.check:
        details["check"] = derived.check._asdict()
    changed = last is None or last.output_fingerprint != attempt.output_fingerprint
    with archive.write() as connection:
        if changed or (last and last.outcome != Outcome.DONE):
            for target in asset.targets:
                target.replace(connection, key, derived.tables[target.table])
        ledger.record(connection, attempt, options.run_id, details)
    return Result(asset.name, key, attempt, ran=True, changed=changed, details=details)


def clear_partition(
    connection: Connection, asset: DerivedAsset, key: str, reason: str, run_id: str | None = None
) -> Attempt:
    """Remove a partition's rows. The caller holds its lock."""
    for target in asset.targets:
        target.clear(connection, key)
    attempt = Attempt(asset.name, key, Outcome.CLEARED, reason=reason)
    ledger.record(connection, attempt, run_id)
    return attempt


def forget(archive: Archive, asset: DerivedAsset, chosen: Callable[[str], bool]) -> list[str]:
    """Their rows stay until they are rebuilt, and their history for good."""
    with archive.read() as connection:
        keys = sorted(filter(chosen, ledger.heads(connection, assets=[asset.name])[asset.name]))
    for key in keys:
        with archive.lock(lock_name(asset, key)), archive.write() as connection:
            if last := ledger.head(connection, asset.name, key):
                forgotten = last._replace(outcome=Outcome.FORGOTTEN, reason=None, streak=0)
                ledger.record(connection, forgotten)
    return keys


def wipeable(
    archive: Archive, graph: Graph, years: Collection[str] = ()
) -> dict[DerivedAsset, list[str]]:
    """The derived partitions that hold something, of some years or of all."""
    with archive.read() as connection:
        heads = ledger.heads(connection)
    found = {
        asset: [
            key
            for key, last in sorted(heads[asset.name].items())
            if last.outcome != Outcome.CLEARED and (not years or key[:4] in years)
        ]
        for asset in graph.derived
    }
    return {asset: keys for asset, keys in found.items() if keys}


def wipe(archive: Archive, graph: Graph, years: Collection[str] = ()) -> dict[str, int]:
    """Returns how many were cleared, by asset. Interrupted, it leaves each whole or empty."""
    partitions = wipeable(archive, graph, years)
    for asset, keys in reversed(partitions.items()):
        for key in keys:
            with archive.lock(lock_name(asset, key)), archive.write() as connection:
                clear_partition(connection, asset, key, "wiped")
    for asset in partitions:
        if asset.discard:
            asset.discard(archive)
    return {asset.name: len(keys) for asset, keys in partitions.items()}
