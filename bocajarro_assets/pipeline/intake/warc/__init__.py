"""WARC files: the backup, and captures made by other tools."""

from pathlib import Path

from bocajarro_assets.pipeline.intake.warc.reading import import_warc
from bocajarro_assets.pipeline.intake.warc.writing import WarcReport, export_warc

__all__ = ["WarcReport", "export_warc", "import_warc", "is_warc"]


def is_warc(path: Path) -> bool:
    """By its name, or by its first bytes: WARCs are the only gzip files that can be imported."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return ".warc" in path.name.lower() or file.read(5).startswith((b"WARC/", b"\x1f\x8b"))
