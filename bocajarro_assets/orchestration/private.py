"""Dagster's SQLite event log, with its connections kept open for the length of a command.

As shipped, it builds an engine, compiles each statement and checkpoints the file for every event,
which costs three times the writing itself. The events and the code that stores them are Dagster's.
This is the one import from `dagster._core`, and the reason Dagster's minor version is pinned.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, create_engine

_INDEX = "index"


class OpenEventLog(SqliteEventLogStorage):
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
