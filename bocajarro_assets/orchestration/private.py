"""All that is imported from `dagster._core`, and the reason Dagster's minor version is pinned."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData as CheckTarget,
)
from dagster._core.events import AssetMaterializationPlannedData, StepMaterializationData
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs import SqliteRunStorage as SqliteRunStorage
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage
from sqlalchemy import URL, Connection, create_engine

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.partitions import UNPARTITIONED

_INDEX = "index"
_Kind = dg.DagsterEventType


def _sqlite_url(base_dir: str, db_name: str) -> str:
    """Dagster puts a path in a URL as it is, where `?` would end it and `%20` become a space."""
    path = Path(base_dir, f"{db_name}.db").absolute()
    return URL.create("sqlite", database=str(path)).render_as_string()


for _storage in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
    vars(_storage)["create_db_conn_string"] = _sqlite_url


def check_target(record: dg.EventLogRecord | None) -> CheckTarget | None:
    """A check shows as missing unless it names its asset's latest materialization."""
    if record is None:
        return None
    return CheckTarget(
        storage_id=record.storage_id, run_id=record.run_id, timestamp=record.timestamp
    )


def store_event(
    instance: dg.DagsterInstance,
    event: dg.AssetMaterialization | dg.AssetCheckEvaluation,
    run: dg.DagsterRun | None = None,
) -> None:
    if run is None:
        instance.report_runless_asset_event(event)
        return
    if isinstance(event, dg.AssetCheckEvaluation):
        wrapped = dg.DagsterEvent(
            _Kind.ASSET_CHECK_EVALUATION.value, run.job_name, event_specific_data=event
        )
    else:
        data = StepMaterializationData(event)
        wrapped = dg.DagsterEvent(
            _Kind.ASSET_MATERIALIZATION.value, run.job_name, event_specific_data=data
        )
    instance.report_dagster_event(wrapped, run.run_id)


def store_plan(
    instance: dg.DagsterInstance, run: dg.DagsterRun, asset: str, partition: str | None
) -> None:
    """That the run means to materialize a partition, which need not be in any range."""
    data = AssetMaterializationPlannedData(dg.AssetKey(asset), partition)
    event = dg.DagsterEvent.build_asset_materialization_planned_event(run.job_name, "", data)
    instance.report_dagster_event(event, run.run_id)


def planned_since(instance: dg.DagsterInstance, asset: Asset, event: int) -> Iterable[str]:
    key = dg.AssetKey(asset.name)
    if asset.partitions is UNPARTITIONED:
        planned = instance.get_latest_planned_materialization_info(key)
        return [WHOLE] if planned and planned.storage_id > event else []
    return instance.event_log_storage.get_latest_storage_id_by_partition(
        key, _Kind.ASSET_MATERIALIZATION_PLANNED, after_cursor=event
    )


def partition_statuses(
    instance: dg.DagsterInstance,
    asset: Asset,
    partitions: dg.PartitionsDefinition | None,
    keys: Sequence[str],
) -> dict[str, str | None]:
    """As the UI has them: MATERIALIZED, FAILED, IN_PROGRESS or None."""
    key = dg.AssetKey(asset.name)
    if partitions:
        found = instance.get_status_by_partition(key, keys, partitions) or {}
        return {each: (status := found.get(each)) and status.value for each in keys}
    last = instance.get_latest_materialization_event(key)
    planned = instance.get_latest_planned_materialization_info(key)
    run = instance.get_run_record_by_id(planned.run_id) if planned else None
    if run and run.dagster_run.is_failure:
        answered = last and (
            last.run_id == run.dagster_run.run_id or last.timestamp > (run.end_time or 0)
        )
        if not answered:
            return {WHOLE: "FAILED"}
    return {WHOLE: "MATERIALIZED" if last else None}


def check_states(
    instance: dg.DagsterInstance,
    check: dg.AssetCheckKey,
    keys: Sequence[str] | None = None,
    after: int | None = None,
) -> dict[str, bool | None]:
    """Whether each partition shows as passed or as failed, or None for neither."""
    passed = {"SUCCEEDED": True, "FAILED": False}
    found = instance.event_log_storage.get_asset_check_partition_info([check], after, keys)
    return {
        each.partition_key: passed.get(each.latest_execution_status.value)
        if each.is_current
        else None
        for each in found
        if each.partition_key
    }


def backfills(instance: dg.DagsterInstance, *statuses: str) -> list[str]:
    wanted = BulkActionsFilter(statuses=[BulkActionStatus[each] for each in statuses])
    return [each.backfill_id for each in instance.get_backfills(wanted)]


def is_cancelled(instance: dg.DagsterInstance, backfill: str) -> bool:
    found = instance.get_backfill(backfill)
    return found is not None and found.status.name in ("CANCELING", "CANCELED")


def cancel_backfill(instance: dg.DagsterInstance, backfill: str) -> None:
    if found := instance.get_backfill(backfill):
        instance.update_backfill(found._replace(status=BulkActionStatus.CANCELING))


def backfill_partitions(instance: dg.DagsterInstance, backfill: str, asset: str) -> set[str]:
    found = instance.get_backfill(backfill)
    if not (found and found.asset_backfill_data):
        return set()
    subsets = found.asset_backfill_data.target_subset.partitions_subsets_by_asset_key
    subset = subsets.get(dg.AssetKey(asset))
    return set(subset.get_partition_keys()) if subset else set()


class OpenEventLog(SqliteEventLogStorage):
    """Dagster's SQLite event log, with its connections kept open for the length of a command.

    As shipped, it builds an engine, compiles each statement and checkpoints the file for every
    event, which costs three times the writing itself.
    """

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._open: dict[str, Connection] = {}
        self._tables: set[str] = set()
        self._is_migrated = False
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def has_table(self, table_name: str) -> bool:
        """Asked for every check's result, each time through a new engine."""
        if table_name not in self._tables and super().has_table(table_name):
            self._tables.add(table_name)
        return table_name in self._tables

    def _has_asset_key_index_cols_on_connection(self, conn: Connection) -> bool:
        """Asked for every materialization, each time by reading the table's definition."""
        if not self._is_migrated:
            self._is_migrated = super()._has_asset_key_index_cols_on_connection(conn)
        return self._is_migrated

    @contextmanager
    def _connect(self, shard: str) -> Iterator[Connection]:
        if shard not in self._initialized_dbs:
            with super()._connect(shard):
                pass  # Creates the file and its tables.
        with self._db_lock:
            connection = self._open.get(shard) or self._open_shard(shard)
            with connection.begin():
                yield connection
        if shard != _INDEX:
            os.utime(self.path_for_shard(shard))  # The UI follows a run's log by watching its file.

    def _open_shard(self, shard: str) -> Connection:
        if shard != _INDEX:
            self._close(keep=_INDEX)  # Each run has a file of its own.
        engine = create_engine(
            self.conn_string_for_shard(shard),
            connect_args={"timeout": 60, "check_same_thread": False},
        )
        connection = self._open[shard] = engine.connect()
        # A power cut may lose the last events, and the next sync restores them from the ledger.
        connection.exec_driver_sql("PRAGMA synchronous=NORMAL")
        connection.commit()
        return connection

    def _close(self, keep: str | None = None) -> None:
        for shard in [shard for shard in self._open if shard != keep]:
            connection = self._open.pop(shard)
            connection.close()
            connection.engine.dispose()

    def dispose(self) -> None:
        self._close()
        super().dispose()
