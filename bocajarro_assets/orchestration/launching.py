"""Turning a batch into Dagster runs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import dagster as dg

from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.partitions import UNPARTITIONED
from bocajarro_assets.engine.scheduler import Batch
from bocajarro_assets.orchestration.assets import PARTITIONS_PER_RUN
from bocajarro_assets.orchestration.instance import add_partitions
from bocajarro_assets.orchestration.lineage import asset_check_key, has_asset, job_name
from bocajarro_assets.orchestration.runs import LANE_TAG, RANGE_TAGS, REQUEST_TAG, SERVING, Lane


class Launch(NamedTuple):
    """Assets of one job over some partitions.

    A range of partitions shows in the UI as running, and as failed. A list may be any of them,
    and costs half as much, since Dagster plans nothing for it.
    """

    assets: Sequence[Asset]
    keys: Sequence[str]
    is_range: bool = False

    @property
    def job_name(self) -> str:
        return job_name(self.assets[0].job)

    @property
    def asset_keys(self) -> list[dg.AssetKey]:
        return [dg.AssetKey(asset.name) for asset in self.assets if has_asset(asset)]

    @property
    def checks(self) -> list[dg.AssetCheckKey]:
        return [key for asset in self.assets if (key := asset_check_key(asset))]

    def tags(self, lane: Lane) -> dict[str, str]:
        tags = {LANE_TAG: lane.value} | ({"dagster/priority": "10"} if lane is Lane.NEW else {})
        if lane is not Lane.SCHEDULE and any(isinstance(each, RawAsset) for each in self.assets):
            tags[REQUEST_TAG] = SERVING
        if self.assets[0].partitions is not UNPARTITIONED:
            # Dagster needs some range, so a list gives it its first partition.
            ends = self.keys[0], self.keys[-1 if self.is_range else 0]
            tags |= dict(zip(RANGE_TAGS, ends, strict=True))
        return tags

    def run_config(self, **config: Any) -> dict[str, Any]:
        if not self.is_range and self.assets[0].partitions is not UNPARTITIONED:
            config["windows"] = list(self.keys)
        operation = f"build_{self.assets[0].job}"
        return {"ops": {operation: {"config": config}}} if config else {}

    def request(self, lane: Lane, **config: Any) -> dg.RunRequest:
        return dg.RunRequest(
            job_name=self.job_name,
            asset_selection=self.asset_keys,
            asset_check_keys=self.checks,
            tags=self.tags(lane),
            run_config=self.run_config(**config),
        )


def ranges(instance: dg.DagsterInstance, batch: Batch) -> list[Launch]:
    """Neighbouring partitions with the same assets, newest first."""
    return sorted(_ranges(instance, batch), key=lambda launch: max(launch.keys), reverse=True)


def _ranges(instance: dg.DagsterInstance, batch: Batch) -> Iterator[Launch]:
    if not batch:
        return
    size = next(iter(batch.values()))[0].partitions
    if size is UNPARTITIONED:
        yield from (Launch(assets, [key]) for key, assets in batch.items())
        return
    add_partitions(instance, size, batch)  # Anyone can delete one in the UI.
    # A range follows the order in which partitions were added, not that of their keys.
    for assets, group in groupby(instance.get_dynamic_partitions(size.value), batch.get):
        keys = list(group)
        for end in range(len(keys) if assets else 0, 0, -PARTITIONS_PER_RUN):
            yield Launch(assets or (), keys[max(0, end - PARTITIONS_PER_RUN) : end], is_range=True)
