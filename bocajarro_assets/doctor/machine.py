"""The set-up on this machine: the database, the home, the disk and the proxy."""

import os
import shutil
import sqlite3
from pathlib import Path

import httpx
from sqlalchemy.exc import DBAPIError

from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.doctor.findings import Diagnosis, ok, problem, warning
from bocajarro_assets.download.network import proxy_for
from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import postgresql_engine

OLDEST_SQLITE = (3, 35)


def check_database(settings: Settings) -> Diagnosis:
    return _postgresql(settings) if settings.database_url else _sqlite()


def check_disk(settings: Settings, needed: float | None) -> Diagnosis:
    """`needed` is the bytes of a whole archive, if they could be estimated."""
    free = shutil.disk_usage(_nearest_existing(settings.home)).free
    found = f"{free / 1e9:.1f} GB are free for the home."
    remedy = "Make room, or set BOCAJARRO_HOME to a folder on another disk."
    if (spare := free - settings.keep_free_mb * 10**6) <= 0:
        floor = f"Downloads stop below {settings.keep_free_mb:,} MB (BOCAJARRO_KEEP_FREE_MB)."
        return problem("disk", f"{found} {floor}", remedy)
    if settings.database_url:
        return ok("disk", f"{found} The pages go to PostgreSQL, whose disk is not checked.")
    held = sum(file.stat().st_size for file in settings.home.glob("archive.db*"))
    if needed and spare + held < needed:
        return warning("disk", f"{found} That is too little for every year.", remedy)
    return ok("disk", found)


def _sqlite() -> Diagnosis:
    found = f"SQLite {sqlite3.sqlite_version}"
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        return problem(
            "database",
            f"{found} is older than {'.'.join(map(str, OLDEST_SQLITE))}.",
            "Use a Python built with a newer SQLite, or set BOCAJARRO_DATABASE_URL to PostgreSQL.",
        )
    return ok("database", f"{found}, in the home.")


def _postgresql(settings: Settings) -> Diagnosis:
    try:
        engine = postgresql_engine(settings)
        try:
            with engine.connect() as connection:
                version, encoding, may_create = connection.exec_driver_sql(
                    "SELECT current_setting('server_version'), current_setting('server_encoding'),"
                    " has_schema_privilege(current_schema(), 'CREATE')"
                ).one()
        finally:
            engine.dispose()
    except (DBAPIError, UsageError) as error:
        cause = " ".join(str(error.orig if isinstance(error, DBAPIError) else error).split())
        remedy = "Start PostgreSQL, or correct BOCAJARRO_DATABASE_URL."
        return problem("database", f"PostgreSQL can't be reached: {cause}", remedy)
    found = f"PostgreSQL {version.split()[0]}, in {encoding}"
    if encoding != "UTF8":
        return problem(
            "database",
            f"{found}, which is not safe for all of the gazette's characters.",
            "Use a database made with `createdb --encoding UTF8 --template template0`.",
        )
    if not may_create:
        remedy = "Make the user the database's owner, or grant it CREATE on its schema."
        return problem("database", f"{found}, where the user may not create tables.", remedy)
    return ok("database", f"{found}.")


def check_home(home: Path) -> Diagnosis:
    if obstacle := unwritable(home):
        return problem("home", obstacle, "Set BOCAJARRO_HOME to a folder that you can write in.")
    return ok("home", f"{home} can be {'written in' if home.exists() else 'created'}.")


def unwritable(folder: Path) -> str | None:
    """Why it can be neither written in nor created."""
    nearest = _nearest_existing(folder)
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return None
    return f"{nearest} is not a folder that can be written in."


def check_proxy(settings: Settings) -> Diagnosis:
    try:
        proxy = proxy_for(httpx.URL(settings.mirror or WWW))
    except UsageError as error:
        return problem("proxy", str(error), None)
    return ok("proxy", f"Requests go through {proxy.url}." if proxy else "None is used.")


def _nearest_existing(path: Path) -> Path:
    # Unlike `Path.exists`, this takes a folder that may not be entered for one that is missing.
    return next(each for each in (path, *path.parents) if os.access(each, os.F_OK))
