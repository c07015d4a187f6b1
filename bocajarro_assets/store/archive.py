"""An open archive: connections, transactions and locks, on SQLite or PostgreSQL."""

import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, NullPool, Table, create_engine, event, func, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, OperationalError

from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.settings import Settings, without_secrets
from bocajarro_assets.store import home, schema

SQLITE_BUSY_SECONDS = 120
SINGLE_USE_LOCK = "once-"
"""Starts the name of a lock that nobody waits for, whose file can go with it."""


class _HeldLocks(threading.local):
    def __init__(self) -> None:
        self.connections: list[Connection] = []


class Archive:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._held = _HeldLocks()
        if settings.invented and settings.database_url:
            raise UsageError(f"{settings.home} is the demo's home: unset BOCAJARRO_DATABASE_URL.")
        home.prepare(settings)
        self.is_read_only = home.is_read_only(settings)
        self.engine = postgresql_engine(settings) if settings.database_url else _sqlite(settings)
        self._writer = self.engine.execution_options(writes=True)
        try:
            self._migrate()
        except DBAPIError as error:
            url = settings.database_url
            place = without_secrets(url) if url else settings.home / home.DATABASE
            raise BocajarroError(
                f"Can't open the archive at {place}: {str(error.orig).strip()}"
            ) from error
        home.note_database(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> Connection:
        return self.engine.connect()

    def snapshot(self) -> Connection:
        """For reads that must agree with each other. SQLite's always do."""
        connection = self.read()
        if self.settings.database_url:
            connection.execution_options(isolation_level="REPEATABLE READ")
        return connection

    @contextmanager
    def write(self, *, lasting: bool = False) -> Iterator[Connection]:
        """One transaction, committed when the block ends well and its thread has lost no lock.

        A `lasting` one outlives a power cut. Others need not, as the next sync repeats them.
        """
        self._require_writable()
        writer = self._writer.execution_options(lasting=True) if lasting else self._writer
        with writer.begin() as connection:
            yield connection
            self.confirm_locks()

    def _require_writable(self, purpose: str = "this command writes") -> None:
        if self.is_read_only and not self.settings.database_url:
            raise BocajarroError(
                f"The archive in {self.settings.home} is read-only, and {purpose}. "
                "Make it writable, or use a copy."
            )

    def confirm_locks(self) -> None:
        """PostgreSQL frees a lock when its connection dies, and then another may hold it."""
        for connection in self._held.connections:
            if connection.invalidated:
                raise OperationalError(None, None, ConnectionError("a lock's connection was lost"))
            connection.exec_driver_sql("SELECT 1")

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[bool]:
        """Hold a name against every thread, process and machine. A dead holder frees it.

        Yields whether the lock was taken, which it always is when waiting.
        """
        holder = self._advisory_lock if self.settings.database_url else self._file_lock
        with holder(name, wait) as taken:
            yield taken

    @contextmanager
    def _file_lock(self, name: str, wait: bool) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        self._require_writable()
        lock = FileLock(self.settings.home / "locks" / name)
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()
            if name.startswith(SINGLE_USE_LOCK):
                Path(lock.lock_file).unlink(missing_ok=True)

    @contextmanager
    def _advisory_lock(self, name: str, wait: bool) -> Iterator[bool]:
        acquire = func.pg_advisory_xact_lock if wait else func.pg_try_advisory_xact_lock
        with self.engine.connect() as connection:
            taken = connection.scalar(select(acquire(zlib.crc32(name.encode())))) is not False
            held = self._held.connections
            held.append(connection)
            try:
                yield taken
            finally:
                held.remove(connection)
                with suppress(DBAPIError):  # A dead connection has nothing left to free.
                    connection.rollback()

    def _migrate(self) -> None:
        with self.read() as connection:
            if schema.stored_revision(connection) == schema.REVISION:
                return
        self._require_writable("it has to be upgraded before this version can read it")
        with self.lock("schema"):
            home.make_private(self.settings)
            if not self.settings.database_url:
                with self.read() as connection:
                    # Outside any transaction, which is why it goes to the driver.
                    connection.connection.cursor().execute("PRAGMA journal_mode=WAL")
            with self.write() as connection:
                schema.upgrade(connection)


def existing_archive(settings: Settings) -> Archive:
    """For programs that only read, where a wrong home would otherwise look like an empty one."""
    if not home.has_archive(settings):
        raise BocajarroError(f"{settings.home} holds no archive. `bocajarro sync` makes one.")
    return Archive(settings)


def upsert(connection: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that takes `on_conflict_do_*`, which both databases spell alike."""
    return _insert(connection.dialect.name, table)


def merge(connection: Connection, table: Table, columns: tuple[str, ...]) -> sqlite.Insert:
    """An INSERT that sets these columns of a row that is there already."""
    return _merge(connection.dialect.name, table, columns)


@cache  # Building it costs more than running it.
def _merge(dialect: str, table: Table, columns: tuple[str, ...]) -> sqlite.Insert:
    insert = _insert(dialect, table)
    return insert.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={name: insert.excluded[name] for name in columns},
    )


def _insert(dialect: str, table: Table) -> sqlite.Insert:
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


def postgresql_engine(settings: Settings) -> Engine:
    try:
        engine = create_engine(
            str(settings.database_url),
            pool_pre_ping=True,
            max_overflow=-1,
            connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
        )
    except ValueError as error:
        raise UsageError("BOCAJARRO_DATABASE_URL is not a valid URL: check its port.") from error

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # Compiling a lookup in the references' view takes far longer than running it.
        connection.cursor().execute("SET jit = off")
        connection.commit()

    return engine


def _sqlite(settings: Settings) -> Engine:
    path = settings.home / home.DATABASE
    if home.is_read_only(settings):
        engine = create_engine("sqlite://", creator=partial(_read_only, path), poolclass=NullPool)
    else:
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            max_overflow=-1,
            connect_args={"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None},
        )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA synchronous=NORMAL")
        # A checkpoint waits for the disk, and by default every few bulletins would start one.
        connection.execute("PRAGMA wal_autocheckpoint=10000")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer that began as a reader would fail at once, not wait, if another wrote meanwhile.
        options = connection.get_execution_options()
        if options.get("lasting"):
            connection.exec_driver_sql("PRAGMA synchronous=FULL")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")

    return engine


def _read_only(path: Path) -> sqlite3.Connection:
    """With no log beside it nobody has the file open, and SQLite would fail to create one."""
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    return sqlite3.connect(
        f"{path.as_uri()}?{mode}",
        SQLITE_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
