"""Keeping Dagster's storage bounded. It is only a view: the ledger has the whole history.

Dagster deletes a run with all its events, and leaves its file. Here an old run goes with its file,
and of its events those stay that say how a partition stands. `dagster.yaml` bounds the ticks.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy import Connection, DateTime, column, func, select, table

from bocajarro_assets.orchestration import private
from bocajarro_assets.orchestration.events import INPUT_POINTER
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import CLOCK_SKEW, is_ahead, is_since, now
from bocajarro_assets.store.pages import in_batches

KEPT_FOR = timedelta(days=30)
MOST_RUNS = 300
"""A sync from cron every five minutes would otherwise keep gigabytes."""
_EVERY = timedelta(hours=6)
_AT_LEAST = timedelta(hours=1)
_RUNS_AT_ONCE = 2000
_RUNLESS = ""
_POINTER = re.compile(rf'"{INPUT_POINTER}[^"]+": "(\d+)"')

_events = table(
    "event_logs",
    *map(column, ("id", "run_id", "event", "dagster_event_type", "asset_key", "partition")),
    column("timestamp", DateTime),
)
_tags = table("asset_event_tags", column("event_id"))
_checks = table(
    "asset_check_executions", *map(column, ("id", "run_id", "asset_key", "check_name", "partition"))
)
_ticks = table("job_ticks", column("timestamp", DateTime))
_Kind = dg.DagsterEventType
_UNFINISHED = [dg.DagsterRunStatus[name] for name in ("QUEUED", "STARTING", "STARTED", "CANCELING")]


def tidy(instance: dg.DagsterInstance, archive: Archive) -> None:
    """Cheap to call often: it does its work a few times a day."""
    note = archive.settings.dagster_home / "tidied"
    with suppress(OSError, ValueError):
        if is_since(datetime.fromisoformat(note.read_text()), now() - _EVERY):
            return
    with archive.lock("tidying", wait=False) as is_alone:
        # A backfill counts its runs, so they must outlast it.
        if is_alone and not private.backfills(instance, "REQUESTED") and _prune(instance):
            note.write_text(now().isoformat())


def _prune(instance: dg.DagsterInstance) -> bool:
    """Whether it went through."""
    runs, cutoff = instance.run_storage, now() - KEPT_FOR
    every = runs.get_run_ids()
    recent = runs.get_run_records(dg.RunsFilter(created_after=cutoff), MOST_RUNS)
    kept = {each.dagster_run.run_id for each in recent}
    kept.update(runs.get_run_ids(dg.RunsFilter(created_after=now() - _AT_LEAST)))
    kept.update(runs.get_run_ids(dg.RunsFilter(statuses=_UNFINISHED)))
    if len(recent) == MOST_RUNS:
        cutoff = min(recent[-1].create_timestamp, now() - _AT_LEAST)
    storage: Any = instance.event_log_storage
    with storage.index_connection() as connection:
        # A partition is red for as long as the last run that planned it is there, and failed.
        last = _last_events(_Kind.ASSET_MATERIALIZATION, _Kind.ASSET_MATERIALIZATION_PLANNED)
        is_planned = _events.c.dagster_event_type == _Kind.ASSET_MATERIALIZATION_PLANNED.value
        planners = select(_events.c.run_id).where(_events.c.id.in_(last), is_planned)
        failed = runs.get_run_ids(dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE]))
        kept.update(set(connection.scalars(planners)).intersection(failed))
    old = [run_id for run_id in every if run_id not in kept]
    for run_id in old[:_RUNS_AT_ONCE]:
        if hasattr(storage, "path_for_shard"):
            for ending in ("", "-wal", "-shm"):
                Path(storage.path_for_shard(run_id) + ending).unlink(missing_ok=True)
        runs.delete_run(run_id)
    _prune_events(storage, cutoff, kept)
    return len(old) <= _RUNS_AT_ONCE


def _prune_events(storage: Any, cutoff: datetime, kept_runs: Collection[str]) -> None:
    is_old = _events.c.timestamp < cutoff.replace(tzinfo=None)
    with storage.index_connection() as connection:
        past = select(_events.c.id).where(is_old, _events.c.run_id.not_in(kept_runs))
        unwanted = set(connection.scalars(past))
        unwanted -= _standing_events(connection) if unwanted else set()
    for ids in in_batches(sorted(unwanted), lambda _: 0):
        with storage.index_connection() as connection:
            connection.execute(_tags.delete().where(_tags.c.event_id.in_(ids)))
            connection.execute(_events.delete().where(_events.c.id.in_(ids)))
    with storage.index_connection() as connection:
        each_check = _checks.c["asset_key", "check_name", "partition"]
        last = select(func.max(_checks.c.id)).group_by(*each_check).correlate(None)
        connection.execute(
            _checks.delete().where(_checks.c.id.not_in(last), _checks.c.run_id.not_in(kept_runs))
        )
    if hasattr(storage, "path_for_shard"):  # SQLite has a second copy of the events of no run.
        with storage.run_connection(_RUNLESS) as connection:
            connection.execute(_events.delete().where(is_old))


def _standing_events(connection: Connection) -> set[int]:
    """Each partition's last, and those of its inputs that Dagster compares to find it stale."""
    last = _last_events(_Kind.ASSET_MATERIALIZATION, _Kind.ASSET_OBSERVATION)
    # A new event takes the id after the highest, which bookmarks must not have seen.
    standing = set(connection.scalars(select(func.max(_events.c.id))))
    for event_id, event in connection.execute(
        select(_events.c.id, _events.c.event).where(_events.c.id.in_(last))
    ):
        standing.update([event_id], map(int, _POINTER.findall(event)))
    return standing


def _last_events(*kinds: dg.DagsterEventType) -> Any:
    return (
        select(func.max(_events.c.id))
        .where(_events.c.dagster_event_type.in_([kind.value for kind in kinds]))
        .group_by(_events.c.asset_key, _events.c.partition)
        .correlate(None)
    )


def forget_the_future(instance: dg.DagsterInstance) -> None:
    """Dagster waits for the time of its last tick, even one by a clock that was a month ahead."""
    storage: Any = instance.schedule_storage
    with storage.connect() as connection:
        to_come = _ticks.c.timestamp > (now() + CLOCK_SKEW).replace(tzinfo=None)
        connection.execute(_ticks.delete().where(to_come))
    for state in instance.all_instigator_state():
        data: Any = state.instigator_data
        ahead = {
            name: now().timestamp()
            for name, value in (data._asdict() if data else {}).items()
            if name.endswith("timestamp") and value
            if is_ahead(datetime.fromtimestamp(value, UTC))
        }
        if ahead:
            cursor = {"cursor": None} if "cursor" in data._fields else {}
            instance.update_instigator_state(state.with_data(data._replace(**ahead, **cursor)))
