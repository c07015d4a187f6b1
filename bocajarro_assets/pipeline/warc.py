"""WARC files: the backup, and captures made by other tools."""

from pathlib import Path

from bocajarro_assets.pipeline.importing import ImportReport
from bocajarro_assets.store.archive import Archive


def is_warc(path: Path) -> bool:
    return path.is_file() and ".warc" in path.name.lower()


def import_warc(archive: Archive, path: Path) -> ImportReport:
    raise NotImplementedError
