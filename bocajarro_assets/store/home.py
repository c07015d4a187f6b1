"""The home: the folder that holds an archive's files, for its owner alone."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import PREFIX, Settings, without_secrets

DATABASE = "archive.db"
POSTGRESQL_MARKER = "POSTGRESQL.txt"
_PRIVATE = (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", "dagster", "search")
"""These hold withheld articles. The home itself may be a folder that others use too."""


def is_read_only(settings: Settings) -> bool:
    paths = settings.home, settings.home / DATABASE
    return any(path.exists() and not os.access(path, os.W_OK) for path in paths)


def has_archive(settings: Settings) -> bool:
    """Refuses a home whose archive is in PostgreSQL, rather than take it for an empty one."""
    marker = settings.home / POSTGRESQL_MARKER
    if settings.database_url:
        return True
    if marker.is_file():
        place = marker.read_text(encoding="utf-8", errors="replace").partition("\n")[0]
        raise UsageError(
            f"The archive of {settings.home} is in {place}, and {PREFIX}DATABASE_URL is not set. "
            f"Set it, or delete {marker} to use SQLite in this home."
        )
    return (settings.home / DATABASE).exists()


def prepare(settings: Settings) -> None:
    try:
        is_new = not has_archive(settings)
        if is_read_only(settings) and not is_new:
            return
        for folder in (settings.home, settings.home / "locks", settings.dagster_home):
            folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        if is_new:
            # SQLite gives its other files the permissions of this one.
            (settings.home / DATABASE).touch(stat.S_IRUSR | stat.S_IWUSR)
    except OSError as error:
        raise UsageError(f"{PREFIX}HOME can't be {settings.home}: {error.strerror}") from None


def make_private(settings: Settings) -> None:
    """For what an earlier release left open. Not on every opening, so that an owner can share."""
    for name in _PRIVATE:
        with suppress(FileNotFoundError, PermissionError):  # Only its owner may change it.
            keep_to_owner(settings.home / name)


def keep_to_owner(path: Path) -> None:
    path.chmod(path.stat().st_mode & stat.S_IRWXU)


def note_database(settings: Settings) -> None:
    marker = settings.home / POSTGRESQL_MARKER
    if settings.database_url and not is_read_only(settings):
        note = f"{without_secrets(settings.database_url)}\nholds this home's archive.\n".encode()
        if not marker.is_file() or marker.read_bytes() != note:
            marker.write_bytes(note)
