"""The daily snapshot of `status`."""

import dagster as dg

from bocajarro_assets.boc.spanish import CANARY_TIME
from bocajarro_assets.orchestration.runs import LANE_TAG, Lane
from bocajarro_assets.pipeline.assurance.snapshots import take_snapshot
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive


@dg.op(description="Keeps today's totals of `status`, for the quality report's chart.")
def keep_totals(context: dg.OpExecutionContext) -> None:
    with Archive(load_settings()) as archive:
        context.add_output_metadata(take_snapshot(archive))


@dg.job(executor_def=dg.in_process_executor)
def snapshot_status() -> None:
    keep_totals()


daily_snapshot = dg.ScheduleDefinition(
    name="daily_snapshot",
    description=keep_totals.description,
    cron_schedule="50 23 * * *",
    execution_timezone=CANARY_TIME.key,
    job=snapshot_status,
    tags={LANE_TAG: Lane.SCHEDULE.value},  # Or it would pass for a run launched by hand.
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
