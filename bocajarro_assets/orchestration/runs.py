"""Runs as Bocajarro tags them, and what their history says about launching more."""

import time
from enum import StrEnum
from itertools import takewhile
from typing import Any

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.partitions import UNPARTITIONED, Partitioning
from bocajarro_assets.orchestration.celery.queues import (
    QUEUE_TAG,
    WORKER_TAG,
    is_on_another_machine,
)
from bocajarro_assets.orchestration.lineage import assets_of
from bocajarro_assets.store.archive import SINGLE_USE_LOCK, Archive

LANE_TAG = "bocajarro/lane"
"""Who launched a run. A run without it was asked for in the UI."""
COMPLETED_TAG = "bocajarro/went_through"
"""The run took every one of its partitions, even if some failed."""
RESTART_TAG = "bocajarro/died_with_ui"
REQUEST_TAG = "bocajarro/request"
"""While it says `SERVING`, cancelling the run withdraws the request that the run is for."""
SERVING = "serving"
WITHDRAWN_TAG = "bocajarro/withdrawn"
"""What `bocajarro cancel` withdrew while a run was yet to ask for it."""
BACKFILL_TAG = "dagster/backfill"
RANGE_TAGS = ("dagster/asset_partition_range_start", "dagster/asset_partition_range_end")
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# A run takes its lock a little after it starts, and drops it a little before it ends.
_DEAD_AFTER_SECONDS = 10
_UNSTARTED_AFTER_SECONDS = 120
_UNTAKEN_AFTER_SECONDS = 600

_Status = dg.DagsterRunStatus
_EXECUTING = [_Status.STARTED, _Status.CANCELING]
_UNSTARTED = [_Status.NOT_STARTED, _Status.STARTING]
_UNFINISHED = [_Status.QUEUED, _Status.STARTING, *_EXECUTING]


class Lane(StrEnum):
    COMMAND = "command"
    NEW = "new"
    BACKLOG = "backlog"
    LIVE = "live"
    REPORTS = "reports"
    SLOW = "slow"
    SCHEDULE = "schedule"
    MIRROR = "mirror"
    USER = "user"


def liveness_lock(run_id: str) -> str:
    return f"{SINGLE_USE_LOCK}{run_id}"


def is_by_hand(run: dg.DagsterRun) -> bool:
    """Launched in the UI, by a backfill, or again from another run."""
    return LANE_TAG not in run.tags or run.parent_run_id is not None


def planned_keys(instance: dg.DagsterInstance, run: dg.DagsterRun, size: Partitioning) -> list[str]:
    """The partitions that Dagster expects of a run."""
    if size is UNPARTITIONED:
        return [WHOLE]
    first, last = (run.tags.get(tag, run.tags.get("dagster/partition")) for tag in RANGE_TAGS)
    if first is None or last is None or first == last:
        return [first] if first else []
    known = list(instance.get_dynamic_partitions(size.value))
    return known[known.index(first) : known.index(last) + 1] if {first, last} <= {*known} else []


def keys_of(instance: dg.DagsterInstance, run: dg.DagsterRun, size: Partitioning) -> list[str]:
    """The same, unless its configuration lists others."""
    operations: Any = run.run_config.get("ops", {})
    listed = [key for op in operations.values() for key in op.get("config", {}).get("windows", ())]
    return listed or planned_keys(instance, run, size)


def at_work(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return [run for run in instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED)) if assets_of(run)]


def lanes_in_use(instance: dg.DagsterInstance) -> set[str | None]:
    """None stands for runs launched in the UI, backfills included."""
    return {run.tags.get(LANE_TAG) for run in at_work(instance)}


def jobs_in_use(instance: dg.DagsterInstance, but: str | None = None) -> set[str]:
    """Once started, a year by hand works through every job that downloads."""
    jobs: set[str] = set()
    for run in at_work(instance):
        own = assets_of(run)
        jobs.update(asset.job for asset in own)
        is_at_work = run.status is not _Status.QUEUED and run.run_id != but
        if is_at_work and is_by_hand(run) and GRAPH["year_page"] in own:
            jobs.update(filter(GRAPH.downloads, GRAPH.jobs))
    return jobs


def activity(instance: dg.DagsterInstance) -> str:
    """Empty with no run in progress. Otherwise it changes whenever one is launched or ends."""
    unfinished = instance.get_runs_count(dg.RunsFilter(statuses=_UNFINISHED))
    return f" {unfinished} {instance.get_run_ids(limit=1)[0]}" if unfinished else ""


def fail_dead_runs(
    instance: dg.DagsterInstance, archive: Archive, *, starting_up: bool = False
) -> None:
    """A run whose process was killed stays STARTED, and would hold its lane for ever.

    When the UI starts up, whatever its last daemon ran or was launching here is dead too.
    """
    for run in instance.get_runs(dg.RunsFilter(statuses=[*_UNSTARTED, *_EXECUTING])):
        with archive.lock(liveness_lock(run.run_id), wait=False) as is_free:
            pass
        if not is_free:
            continue
        is_elsewhere = run.tags.get(LANE_TAG) == Lane.COMMAND or is_on_another_machine(run)
        if starting_up and not is_elsewhere:
            instance.add_run_tags(run.run_id, {RESTART_TAG: "true"})
            end_dead_run(instance, run)
        elif _silent_for(instance, run) > _patience_with(run) and _takes_lock(instance, run):
            end_dead_run(instance, run)


def end_dead_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    if run.status is _Status.CANCELING:
        instance.report_run_canceled(run)
    elif _awaits_worker(run):
        queue = run.tags[QUEUE_TAG]
        instance.report_run_failed(run, f"No worker took it from the {queue} queue. Is one up?")
    else:
        instance.report_run_failed(run, "Its process died. Its partitions will be taken up again.")


def _takes_lock(instance: dg.DagsterInstance, run: dg.DagsterRun) -> bool:
    """Not if it is a project's own run, or if another executor gives each step a process."""
    if run.tags.get(LANE_TAG, Lane.USER) != Lane.USER or QUEUE_TAG in run.tags:
        return bool(assets_of(run)) or run.tags.get(LANE_TAG) == Lane.MIRROR or _awaits_worker(run)
    if not (assets_of(run) and run.execution_plan_snapshot_id):
        return False
    plan = instance.get_execution_plan_snapshot(run.execution_plan_snapshot_id)
    return run.status in _UNSTARTED or "in_process" in (plan.executor_name or "")


def _awaits_worker(run: dg.DagsterRun) -> bool:
    return run.status is _Status.STARTING and QUEUE_TAG in run.tags and WORKER_TAG not in run.tags


def _patience_with(run: dg.DagsterRun) -> float:
    if _awaits_worker(run):
        return _UNTAKEN_AFTER_SECONDS
    return _UNSTARTED_AFTER_SECONDS if run.status in _UNSTARTED else _DEAD_AFTER_SECONDS


def _silent_for(instance: dg.DagsterInstance, run: dg.DagsterRun) -> float:
    last = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
    if last:
        return _seconds_since(last[0].timestamp)
    record = instance.get_run_record_by_id(run.run_id)  # It may be being created.
    return _seconds_since(record.create_timestamp.timestamp()) if record else 0


def resting_for(instance: dg.DagsterInstance, lane: Lane, first_pause: float) -> float:
    """Seconds left of the pause after runs that died or found the site down. It doubles."""
    records = instance.get_run_records(dg.RunsFilter(tags={LANE_TAG: lane.value}), limit=8)
    cut_short = list(takewhile(lambda each: _was_cut_short(each.dagster_run), records))
    if len(cut_short) < 2:
        return 0
    pause: float = first_pause * 2 ** (len(cut_short) - 2)
    return max(0, pause - _seconds_since(cut_short[0].update_timestamp.timestamp()))


def _was_cut_short(run: dg.DagsterRun) -> bool:
    return run.is_failure and not {COMPLETED_TAG, RESTART_TAG} & run.tags.keys()


def idle_for(instance: dg.DagsterInstance, lane: Lane) -> float:
    """Seconds since the lane's last run ended."""
    last = instance.get_run_records(dg.RunsFilter(tags={LANE_TAG: lane.value}), limit=1)
    return _seconds_since(last[0].update_timestamp.timestamp() if last else 0)


def _seconds_since(timestamp: float) -> float:
    """A time far ahead is from a clock that was wrong, and must hold nothing up."""
    return abs(time.time() - timestamp)
