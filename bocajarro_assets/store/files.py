"""Writing a file or a folder so that nobody sees it half written, and never over the archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import INVENTED_MARKER, MAIN_MARKER, Settings

_ARCHIVES_OWN = (
    "dagster",
    "locks",
    "search",
    "feeds",
    "issuers.toml",
    INVENTED_MARKER,
    MAIN_MARKER,
)


def destination(settings: Settings, path: Path, *, is_folder: bool = False) -> Path:
    """Where a path that a person gave leads. Raises `UsageError` if writing there would do harm."""
    target = path.expanduser().resolve()
    if target.is_relative_to(settings.home) and target != settings.home:
        top = target.relative_to(settings.home).parts[0].lower()
        if top.startswith("archive.db") or top in map(str.lower, _ARCHIVES_OWN):
            raise UsageError(f"{path} belongs to the archive. Write somewhere else.")
    if is_folder and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{path} is taken. Name a new or empty folder, or one file ending in .md.")
    if not is_folder and target.exists() and not target.is_file():
        raise UsageError(f"{path} is not a plain file. Name one.")
    return target


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields where to write. That takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".bocajarro-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)
