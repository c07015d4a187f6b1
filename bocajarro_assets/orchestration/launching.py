"""Turning an agenda into Dagster runs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import dagster as dg

from bocajarro_assets.orchestration.assets import WINDOWS_PER_RUN
from bocajarro_assets.orchestration.events import check_key, has_asset
from bocajarro_assets.orchestration.names import job_name, operation_name
from bocajarro_assets.orchestration.runs import LANE_TAG, RANGE_TAGS, Lane
from bocajarro_assets.pipeline.agenda import Agenda
from bocajarro_assets.pipeline.contracts import Step
from bocajarro_assets.pipeline.windows import Grain


class Launch(NamedTuple):
    """Steps of one chain over some windows.

    A range of partitions shows in the UI as running, and as failed. A list may be any windows, and
    costs half as much, since Dagster plans nothing for it.
    """

    steps: Sequence[Step]
    keys: Sequence[str]
    is_range: bool = False

    @property
    def job_name(self) -> str:
        return job_name(self.steps[0].chain_name)

    @property
    def assets(self) -> list[dg.AssetKey]:
        return [dg.AssetKey(step.name) for step in self.steps if has_asset(step)]

    @property
    def checks(self) -> list[dg.AssetCheckKey]:
        return [key for step in self.steps if (key := check_key(step))]

    def tags(self, lane: Lane) -> dict[str, str]:
        tags = {LANE_TAG: lane.value} | ({"dagster/priority": "10"} if lane is Lane.NEW else {})
        if self.steps[0].grain is not Grain.WHOLE:
            # Dagster needs some range, so a list gives it its first window.
            ends = self.keys[0], self.keys[-1 if self.is_range else 0]
            tags |= dict(zip(RANGE_TAGS, ends, strict=True))
        return tags

    def run_config(self, **config: Any) -> dict[str, Any]:
        if not self.is_range and self.steps[0].grain is not Grain.WHOLE:
            config["windows"] = list(self.keys)
        operation = operation_name(self.steps[0].chain_name)
        return {"ops": {operation: {"config": config}}} if config else {}

    def request(self, lane: Lane, **config: Any) -> dg.RunRequest:
        return dg.RunRequest(
            job_name=self.job_name,
            asset_selection=self.assets,
            asset_check_keys=self.checks,
            tags=self.tags(lane),
            run_config=self.run_config(**config),
        )


def ranges(instance: dg.DagsterInstance, agenda: Agenda) -> list[Launch]:
    """Neighbouring partitions with the same steps, newest first."""
    return sorted(_ranges(instance, agenda), key=lambda launch: max(launch.keys), reverse=True)


def _ranges(instance: dg.DagsterInstance, agenda: Agenda) -> Iterator[Launch]:
    if not agenda:
        return
    grain = next(iter(agenda.values()))[0].grain
    if grain is Grain.WHOLE:
        yield from (Launch(steps, [key]) for key, steps in agenda.items())
        return
    # A range follows the order in which partitions were added, not that of their keys.
    for steps, group in groupby(instance.get_dynamic_partitions(grain.value), agenda.get):
        keys = list(group)
        for end in range(len(keys) if steps else 0, 0, -WINDOWS_PER_RUN):
            yield Launch(steps or (), keys[max(0, end - WINDOWS_PER_RUN) : end], is_range=True)
