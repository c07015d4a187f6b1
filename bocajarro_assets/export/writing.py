"""Writing an export to a stream, a file or a folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from bocajarro_assets.errors import UsageError
from bocajarro_assets.export.formats import (
    COLUMNS,
    WRITERS,
    Format,
    format_of,
    write_markdown_folder,
)
from bocajarro_assets.export.listings import Choice, ExportSource, listing
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.files import destination, replacing


@dataclass(frozen=True)
class Exported:
    rows: int
    withheld: int
    bulletins_behind: int
    next_since: str | None


def export_to_stream(archive: Archive, choice: Choice, form: Format, file: BinaryIO) -> Exported:
    _check(choice, form)
    with listing(archive, choice) as source:
        return _report(source, WRITERS[form](source.rows, file, choice.columns))


def export_to_path(archive: Archive, choice: Choice, form: Format, path: Path) -> Exported:
    """Whatever is at the path stays until the export is whole."""
    _check(choice, form)
    is_folder = form is Format.MARKDOWN and format_of(path) is not Format.MARKDOWN
    with replacing(destination(archive.settings, path, is_folder=is_folder)) as draft:
        if not is_folder:
            with draft.open("wb") as file:
                return export_to_stream(archive, choice, form, file)
        with listing(archive, choice) as source:
            return _report(source, write_markdown_folder(source.rows, draft))


def _check(choice: Choice, form: Format) -> None:
    if form is Format.MARKDOWN and choice.columns is not COLUMNS:
        raise UsageError("Changes and references take csv, xlsx, jsonl or parquet.")


def _report(source: ExportSource, rows: int) -> Exported:
    return Exported(rows, source.count_withheld(), source.bulletins_behind, source.next_since)
