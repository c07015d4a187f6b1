"""Partitions' results as Dagster's events, with what it needs to tell fresh from stale."""

import time
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.attempts import Result
from bocajarro_assets.engine.partitions import UNPARTITIONED
from bocajarro_assets.orchestration import private
from bocajarro_assets.orchestration.lineage import (
    Bridge,
    asset_check_key,
    compared,
    has_asset,
    parents,
    shown_as,
)
from bocajarro_assets.orchestration.metadata import Explainer
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, Outcome

DATA_VERSION = "dagster/data_version"
CODE_VERSION = "dagster/code_version"
INPUT_VERSION = "dagster/input_data_version/"
INPUT_POINTER = "dagster/input_event_pointer/"
NULL = "NULL"
_BATCH_SECONDS = 0.5
_BEFORE_ALL = "1"
"""Points before every event of an input. With NULL, Dagster would miss its first arrival."""

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation
Records = Mapping[str, dg.EventLogRecord]
"""By partition."""
Changes = Callable[[Asset, str], Collection[str]]
"""The names of a partition's parents that have changed since it last ran."""


def asset_events(
    instance: dg.DagsterInstance,
    archive: Archive,
    results: Sequence[Result],
    changes: Changes = lambda asset, key: (),
) -> Iterator[Event]:
    """Store each before taking the next, which may point to it."""
    explainer = Explainer(archive)
    for asset in GRAPH:
        own = [r for r in results if r.asset == asset.name and r.attempt and not r.failed]
        keys = [result.key for result in own]
        if own and has_asset(asset):
            inputs = {each.name: latest(instance, each, keys) for each in compared(asset)}
            for result in own:
                assert result.attempt
                yield dg.AssetMaterialization(
                    asset.name,
                    partition=partition_of(result.key),
                    metadata=explainer.metadata(result),
                    tags=versions(asset, result.attempt)
                    | _provenance(asset, result.key, inputs, changes(asset, result.key)),
                )
        if own and (check := asset_check_key(asset)):
            targets = latest(instance, shown_as(asset), keys)
            for result in own:
                if outcome := result.details.get("check"):
                    yield dg.AssetCheckEvaluation(
                        asset_key=check.asset_key,
                        check_name=check.name,
                        partition=partition_of(result.key),
                        passed=outcome["passed"],
                        severity=dg.AssetCheckSeverity["ERROR" if outcome["is_error"] else "WARN"],
                        description=outcome["summary"],
                        metadata=explainer.check_metadata(result),
                        target_materialization_data=private.check_target(targets.get(result.key)),
                    )


def report(
    instance: dg.DagsterInstance,
    archive: Archive,
    results: Sequence[Result],
    run: dg.DagsterRun | None = None,
) -> None:
    """From outside an operation's own generator, or from no run at all."""
    for event in asset_events(instance, archive, results):
        private.store_event(instance, event, run)


def in_batches(results: Generator[Result, None, None], last: Asset) -> Iterator[list[Result]]:
    """Whole partitions, a few at a time, as each batch looks up its inputs' events."""
    batch: list[Result] = []
    given_at = 0.0
    try:
        with closing(results):
            for result in results:
                batch.append(result)
                if result.asset == last.name and time.monotonic() - given_at > _BATCH_SECONDS:
                    yield batch
                    batch, given_at = [], time.monotonic()
    except SiteUnavailableError:
        yield batch
        raise
    yield batch


def news(results: Sequence[Result], planned: Collection[str] = ()) -> list[Result]:
    """What ran, with its checks, and what Dagster waits to hear of even if it was fresh."""
    ran = {(each.asset, each.key) for each in results if each.ran}
    return [
        each
        for each in results
        if each.ran or each.key in planned or (shown_as(GRAPH[each.asset]).name, each.key) in ran
    ]


def imported(
    instance: dg.DagsterInstance, archive: Archive, results: Sequence[Result]
) -> list[Result]:
    """The imports that these were derived from, if Dagster has not heard of them.

    Reported any later, they would be newer than these, which would all have to be reported again.
    """
    keys, own = {each.key for each in results}, {GRAPH[each.asset] for each in results}
    read = {each.asset for asset in own for each in asset.inputs if each.asset.job == asset.job}
    found = []
    with archive.read() as connection:
        for asset in read.intersection(GRAPH.raw) - own:
            heads = ledger.heads_at(connection, keys, [asset.name])
            if unfinished := {last.window_key for last in heads if last.outcome == Outcome.PARTIAL}:
                for key in sorted(unfinished.difference(latest_ids(instance, asset, unfinished))):
                    entry = ledger.latest_entry(connection, asset.name, key)
                    if entry and entry.run_id is None and entry.attempt.output_fingerprint:
                        found.append(Result(asset.name, key, entry.attempt, details=entry.details))
    return found


def versions(asset: Asset, attempt: Attempt) -> dict[str, str]:
    return {
        DATA_VERSION: attempt.output_fingerprint or "none",
        CODE_VERSION: attempt.code_version or asset.code_version,  # An import records none.
    }


def _provenance(
    asset: Asset, key: str, inputs: Mapping[str, Records], changed: Collection[str]
) -> dict[str, str]:
    tags: dict[str, str] = {}
    for parent in parents(asset):
        record = record_for(parent, key, inputs.get(parent.name, {}))
        if parent.name in changed:
            version, pointer = "superseded", _BEFORE_ALL
        elif record:
            version, pointer = tags_of(record).get(DATA_VERSION, NULL), str(record.storage_id)
        else:
            version, pointer = unseen_version(parent), _BEFORE_ALL
        tags |= {INPUT_VERSION + parent.name: version, INPUT_POINTER + parent.name: pointer}
    return tags


def unseen_version(parent: Asset | Bridge) -> str:
    return "INITIAL" if isinstance(parent, Bridge) else NULL


def record_for(parent: Asset | Bridge, key: str, records: Records) -> dg.EventLogRecord | None:
    return records.get(WHOLE if parent.partitions is UNPARTITIONED else key)


def partition_of(key: str) -> str | None:
    return None if key == WHOLE else key


def tags_of(record: dg.EventLogRecord) -> Mapping[str, str]:
    event = record.asset_materialization or record.asset_observation
    return (event and event.tags) or {}


def latest_ids(
    instance: dg.DagsterInstance, asset: Asset | Bridge, keys: Collection[str] | None = None
) -> Mapping[str, int]:
    """The storage id of each partition's last materialization or, of a bridge, observation."""
    if asset.partitions is UNPARTITIONED:
        last = _fetch(instance, asset, None, 1)
        return {WHOLE: last[0].storage_id} if last else {}
    kinds = dg.DagsterEventType
    kind = kinds.ASSET_OBSERVATION if isinstance(asset, Bridge) else kinds.ASSET_MATERIALIZATION
    return instance.get_latest_storage_id_by_partition(
        dg.AssetKey(asset.name), kind, None if keys is None else set(keys)
    )


def latest(instance: dg.DagsterInstance, asset: Asset | Bridge, keys: Collection[str]) -> Records:
    return stored(instance, asset, latest_ids(instance, asset, keys).values())


def stored(instance: dg.DagsterInstance, asset: Asset | Bridge, ids: Iterable[int]) -> Records:
    """Those of these events that have not been wiped or deleted."""
    wanted = list(ids)
    records = _fetch(instance, asset, wanted, len(wanted)) if wanted else []
    return {record.partition_key or WHOLE: record for record in records}


def _fetch(
    instance: dg.DagsterInstance, asset: Asset | Bridge, ids: list[int] | None, limit: int
) -> Sequence[dg.EventLogRecord]:
    is_bridge = isinstance(asset, Bridge)
    fetch = instance.fetch_observations if is_bridge else instance.fetch_materializations
    return fetch(dg.AssetRecordsFilter(dg.AssetKey(asset.name), storage_ids=ids), limit).records
