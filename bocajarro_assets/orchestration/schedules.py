"""What is looked at again each day."""

import inspect
from collections.abc import Callable
from typing import Any

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.boc.spanish import CANARY_TIME
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.forecast import choose_revisits, last_looks
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.orchestration import runs
from bocajarro_assets.orchestration.assets import JOBS
from bocajarro_assets.orchestration.launching import Launch
from bocajarro_assets.orchestration.runs import LANE_TAG, Lane
from bocajarro_assets.quality.reporting import take_snapshot
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive

Decision = dg.RunRequest | dg.SkipReason


def _daily(cron: str, job: Any) -> Callable[[Callable[..., Decision]], dg.ScheduleDefinition]:
    """It runs from the start, and its docstring describes it in the UI."""
    return lambda function: dg.schedule(
        cron,
        job=job,
        description=inspect.getdoc(function),
        execution_timezone=CANARY_TIME.key,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )(function)


@_daily("30 23 * * *", job=JOBS["archive"])
def refresh_archive_page(context: dg.ScheduleEvaluationContext) -> Decision:
    """Downloads robots.txt and the archive page again, once anything has been asked for."""
    with Archive(load_settings()) as archive, archive.read() as connection:
        asked = requests.load(connection).cover("archive_page", WHOLE)
    if not asked:
        return dg.SkipReason("Nothing has been asked for yet.")
    return Launch(GRAPH.jobs["archive"], [WHOLE]).request(Lane.SCHEDULE, refresh=True)


@_daily("0 3 * * *", job=JOBS["bulletins"])
def revisit_bulletins(context: dg.ScheduleEvaluationContext) -> Decision:
    """Looks again at recent bulletins often and old ones slowly, within a daily budget."""
    if Lane.SCHEDULE in runs.lanes_in_use(context.instance):
        return dg.SkipReason("An earlier scheduled run is still going.")
    with Archive(load_settings()) as archive:
        with archive.read() as connection:
            looks = last_looks(connection)
        keys = choose_revisits(plan(archive, GRAPH), looks, archive.settings.revisit_budget)
    if not keys:
        return dg.SkipReason("No bulletin is due another look.")
    assets = [each for each in GRAPH.jobs["bulletins"] if getattr(each, "by_default", True)]
    return Launch(assets, keys).request(Lane.SCHEDULE, refresh=True)


@dg.op(description="Keeps today's totals of `status`, for the quality report's chart.")
def keep_totals(context: dg.OpExecutionContext) -> None:
    with Archive(load_settings()) as archive:
        context.add_output_metadata(take_snapshot(archive))


@dg.job(executor_def=dg.in_process_executor)
def snapshot_status() -> None:
    """Keeps today's totals. `daily_snapshot` launches it."""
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
