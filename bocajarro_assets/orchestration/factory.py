"""The one place that builds Dagster's definitions, for the UI, the commands and the tests."""

from typing import Any

import dagster as dg

from bocajarro_assets.orchestration.assets import chain_assets
from bocajarro_assets.orchestration.names import job_name
from bocajarro_assets.orchestration.resources import Pipeline, pipeline_resource
from bocajarro_assets.orchestration.schedules import daily_schedules
from bocajarro_assets.orchestration.sensors import catch_up_sensor, watch_gazette
from bocajarro_assets.orchestration.snapshot import daily_snapshot
from bocajarro_assets.pipeline.graph import CHAINS


def build_definitions(pipeline: Pipeline | None = None) -> dg.Definitions:
    assets = {name: chain_assets(name, steps) for name, steps in CHAINS.items()}
    jobs: dict[str, Any] = {
        name: dg.define_asset_job(job_name(name), [chain]) for name, chain in assets.items()
    }
    return dg.Definitions(
        assets=list(assets.values()),
        jobs=list(jobs.values()),
        sensors=[watch_gazette, catch_up_sensor(list(jobs.values()))],
        schedules=[*daily_schedules(jobs), daily_snapshot],
        resources={"pipeline": pipeline_resource(pipeline)},
        # The runner has its own processes, and Dagster's cost 16 s a run to start.
        executor=dg.in_process_executor,
    )
