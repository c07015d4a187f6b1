"""Importing a WARC: a backup, or what another tool captured."""

from pathlib import Path

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DataError, IntegrityError

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup import importing, kept_rows, warc
from bocajarro_assets.backup.importing import Copier, ImportReport, Skipped
from bocajarro_assets.backup.saved_files import is_tar
from bocajarro_assets.backup.warc import DamagedWarcError, Record, read_records
from bocajarro_assets.backup.warc_captures import UnusableError, read_capture
from bocajarro_assets.boc.addresses import WHOLE, PageKind, year_address
from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.datasets.tables import dataset, dataset_bulletin, list_datasets
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.requests import Request
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import page, request
from bocajarro_assets.store.targets import Row

_LONGEST_URL = 300
"""In a message."""


def import_warc(archive: Archive, path: Path) -> ImportReport:
    """If the file is damaged, what could be read is stored before the error is raised."""
    reading = _Reading(archive, path)
    faults = reading.run()
    report = reading.copier.report
    if faults:
        more = f" (and {len(faults) - 3:,} more)" if len(faults) > 3 else ""
        raise BocajarroError(
            f"{path} is not a sound WARC: {'; '.join(faults[:3])}{more}. Pages read from it and "
            f"kept: {report.added + report.already_stored:,}. Import a whole copy to add the "
            "rest, or run `bocajarro sync --offline` to derive from these."
        )
    return report


class _Reading:
    def __init__(self, archive: Archive, path: Path) -> None:
        self.copier = Copier(archive)
        self._archive, self._path = archive, path
        self._tables = kept_rows.kept_tables()
        self._namesakes: set[str] = set()
        self._chose_pdfs = False
        self._requests: list[Request] = []

    def run(self) -> list[str]:
        """Returns what is wrong with the file."""
        faults, number, backup = [], 0, None
        try:
            with self.copier:
                for number, record in enumerate(read_records(self._path, MAX_PDF_BYTES), 1):
                    backup = record.fields.get(warc.BACKUP, backup)
                    if fault := self._take(record):
                        faults.append(f"record {number:,} {fault}")
            if backup == "start":
                raise DamagedWarcError("it is cut short")
        except DamagedWarcError as error:
            faults.insert(0, f"after record {number:,}, {error}" if number else str(error))
        if backup:
            importing.count_failures(self._archive)
            issuers.restore_file(self._archive)
            if not self._chose_pdfs:
                self._follow_pdfs()
        return faults

    def _follow_pdfs(self) -> None:
        """As an upgrade does: whoever followed new bulletins now takes their PDFs too."""
        html, pdfs = map(GRAPH.downloader_of, (PageKind.BULLETIN_ARTICLE, PageKind.ARTICLE_PDF))
        followed = (e for e in self._requests if (e.step, e.last_key) == (html.name, LAST_KEY))
        first = min((each.first_key for each in followed), default=None)
        with self._archive.write() as connection:
            if first is not None and not requests.load(connection).follow(pdfs.name):
                after = (_newest_bulletin(connection) or str(now().year)) + LAST_KEY
                requests.add(connection, [Request(pdfs.name, max(first, after), LAST_KEY)])

    def _take(self, record: Record) -> str | None:
        if warc.INVENTED in record.fields and not self._archive.settings.invented:
            raise UsageError(f"{self._path} holds the demo's invented pages, not the BOC's.")
        self._chose_pdfs |= warc.PDFS_BY_DEFAULT in record.fields
        if not record.intact:
            return f"({record.url[:_LONGEST_URL] or record.kind}) does not match its digest"
        if table := record.fields.get(warc.TABLE):
            return self._merge(table, record.payload or b"")
        if record.kind in ("response", "revisit"):
            self._store(record)
        return None

    def _store(self, record: Record) -> None:
        try:
            download = read_capture(record, self.copier, self._archive.settings.mirror)
        except UnusableError as error:
            self.copier.report.skipped.append(Skipped(record.url[:_LONGEST_URL], str(error)))
            return
        if record.kind == "response":
            _ = download.frame  # Compressed here, because the thread that stores has more to do.
        self.copier.add(download)

    def _merge(self, name: str, content: bytes) -> str | None:
        if name not in self._tables:
            return f"holds the table {name[:60]!r}, which this Bocajarro does not know"
        table = self._tables[name]
        try:
            rows = self._without_namesakes(table, kept_rows.load_rows(table, content))
            kept_rows.merge_rows(self._archive, table, rows)
            if table is request:
                self._requests += (Request._make(map(row.get, Request._fields)) for row in rows)
        except (ValueError, RecursionError, DataError, IntegrityError) as error:
            return f"holds rows that don't fit {name}: {str(error).splitlines()[0]}"
        return None

    def _without_namesakes(self, table: Table, rows: list[Row]) -> list[Row]:
        """A frozen dataset must not take in the bulletins of another with its name."""
        if table is dataset:
            with self._archive.read() as connection:
                own = {each["name"]: each["created_at"] for each in list_datasets(connection)}
            for name, created_at in ((row.get("name"), row.get("created_at")) for row in rows):
                if name in own and own[name] != created_at:
                    self._namesakes.add(str(name))
                    reason = "this archive has another of that name"
                    self.copier.report.skipped.append(Skipped(f"the dataset {name}", reason))
        if table is dataset_bulletin:
            return [row for row in rows if row.get("dataset") not in self._namesakes]
        return rows


def _newest_bulletin(connection: Connection) -> str:
    """That is stored or listed. The indexes are read, because their rows are not derived yet."""
    stored = select(func.max(page.c.window_key)).where(page.c.window_key != WHOLE)
    newest = connection.scalar(stored.where(page.c.name != PageKind.YEAR_INDEX.value)) or ""
    if year := connection.scalar(stored.where(page.c.name == PageKind.YEAR_INDEX.value)):
        for _, index in Shelf(connection, year).history(year_address(int(year))):
            newest = max([newest, *(each.address.partition for each in index)])
    return newest


def is_warc(path: Path) -> bool:
    """By its name, or by its first bytes: WARCs are the only gzip files that can be imported."""
    if not path.is_file() or is_tar(path):
        return False
    with path.open("rb") as file:
        return ".warc" in path.name.lower() or file.read(5).startswith((b"WARC/", b"\x1f\x8b"))
