"""Writing a file or a folder so that nobody sees it half written, and never over the archive."""

import fcntl
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import INVENTED_MARKER, MAIN_MARKER, Settings
from bocajarro_assets.store.home import DATABASE, POSTGRESQL_MARKER, keep_to_owner

_ARCHIVES_OWN = (
    "dagster",
    "locks",
    "search",
    "feeds",
    "notify.json",
    "issuers.toml",
    INVENTED_MARKER,
    MAIN_MARKER,
    POSTGRESQL_MARKER,
)
_DRAFTS = ".bocajarro-"


def destination(settings: Settings, path: Path, *, is_folder: bool = False) -> Path:
    """Where a path that a person gave leads. Raises `UsageError` if writing there would do harm."""
    target = path.expanduser().resolve()
    if target.is_relative_to(settings.home) and target != settings.home:
        top = target.relative_to(settings.home).parts[0].lower()
        if top.startswith(DATABASE) or top in map(str.lower, _ARCHIVES_OWN):
            raise UsageError(f"{path} belongs to the archive. Write somewhere else.")
    if is_folder and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{path} is taken. Name a new or empty folder, or one file ending in .md.")
    if not is_folder and target.exists() and not target.is_file():
        raise UsageError(f"{path} is not a plain file. Name one.")
    return target


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields where to write. That takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(path.parent)
    with (
        _unwinding_when_terminated(),
        TemporaryDirectory(prefix=_DRAFTS, dir=path.parent) as folder,
        _holding(Path(folder), fcntl.LOCK_SH),
    ):
        draft = Path(folder, "draft", path.name)
        draft.parent.mkdir()
        yield draft
        if private:
            keep_to_owner(draft)
        elif path.exists():
            shutil.copymode(path, draft)  # A file that was kept from others stays so.
        draft.replace(path)


def _remove_abandoned(parent: Path) -> None:
    """The drafts of writers that were killed outright. An empty folder may be about to be held."""
    for folder in parent.glob(f"{_DRAFTS}????????"):
        with suppress(OSError):
            if any(folder.iterdir()):
                with _holding(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder)


@contextmanager
def _holding(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """By default these signals end the process where it stands."""
    is_main = threading.current_thread() is threading.main_thread()
    endings = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    unhandled = [each for each in endings if signal.getsignal(each) is signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)
