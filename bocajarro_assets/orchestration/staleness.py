"""Whether Dagster labels a partition "Unsynced" exactly where the planner would."""

from collections.abc import Collection, Iterator, Sequence

import dagster as dg

from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.partitions import UNPARTITIONED
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.orchestration import events
from bocajarro_assets.orchestration.events import (
    DATA_VERSION,
    INPUT_POINTER,
    INPUT_VERSION,
    Records,
    tags_of,
)
from bocajarro_assets.orchestration.lineage import Bridge, compared, parents
from bocajarro_assets.store.ledger import fingerprint


def changed_parents(planner: Planner, asset: Asset, key: str) -> Collection[str]:
    """A bridge with partitions answers for every input that has no edge of its own."""
    changed = planner.changed_inputs(asset, key)
    undrawn = changed - {each.name for each in compared(asset)}
    return [
        each.name
        for each in compared(asset)
        if each.name in changed
        or (undrawn and isinstance(each, Bridge) and each.partitions is not UNPARTITIONED)
    ]


def observe_bridges(
    instance: dg.DagsterInstance, planner: Planner, asset: Asset, keys: Sequence[str]
) -> None:
    """A new version of a bridge is what makes its reader "Unsynced"."""
    for bridge in (each for each in compared(asset) if isinstance(each, Bridge)):
        stale = [key for key in keys if bridge.name in changed_parents(planner, asset, key)]
        seen = events.latest(instance, bridge, stale) if stale else {}
        for key in stale:
            last = planner.facts.heads[asset.name][key]
            inputs = [last.input_fingerprint, planner.input_fingerprint(asset, key, last)]
            if _version(seen.get(key)) != (version := fingerprint(inputs)):
                changed = ", ".join(sorted(planner.changed_inputs(asset, key)))
                observation = dg.AssetObservation(
                    bridge.name,
                    partition=key,
                    tags={DATA_VERSION: version},
                    metadata={"changed": changed},
                )
                instance.report_runless_asset_event(observation)


def outdated(
    instance: dg.DagsterInstance, planner: Planner, asset: Asset, records: Records
) -> set[str]:
    """The partitions whose events say otherwise than the ledger, of themselves or their inputs."""
    heads, pointers = planner.facts.heads[asset.name], {each.name for each in parents(asset)}
    wrong = {
        key
        for key, record in records.items()
        if not events.versions(asset, heads[key]).items() <= (tags := tags_of(record)).items()
        or pointers != {each.removeprefix(INPUT_POINTER) for each in tags if INPUT_POINTER in each}
    }
    for parent in compared(asset):
        rest = {key: record for key, record in records.items() if key not in wrong}
        wrong.update(
            key
            for key, is_shown in _labels(instance, parent, rest)
            if is_shown != (parent.name in changed_parents(planner, asset, key))
        )
    return wrong


def _labels(
    instance: dg.DagsterInstance, parent: Asset | Bridge, records: Records
) -> Iterator[tuple[str, bool]]:
    """Dagster's own rule, for many partitions at once: is each unsynced by this parent?

    It can't be by a partition that has no event, so those are left out.
    """
    newest = events.latest(instance, parent, records) if records else {}
    if parent.partitions is UNPARTITIONED:
        version = _version(next(iter(newest.values()), None)) or events.unseen_version(parent)
        for key, record in records.items():
            yield key, tags_of(record).get(INPUT_VERSION + parent.name) != version
        return
    pointers = {key: tags_of(records[key])[INPUT_POINTER + parent.name] for key in newest}
    moved = {
        key: int(pointer)
        for key, pointer in pointers.items()
        if pointer.isdigit() and newest[key].storage_id > int(pointer)
    }
    read = events.stored(instance, parent, moved.values())
    for key, record in newest.items():
        yield key, key in moved and _version(read.get(key)) != _version(record)


def _version(record: dg.EventLogRecord | None) -> str | None:
    return tags_of(record).get(DATA_VERSION) if record else None
