"""The whole archive as one WARC 1.1 file."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from sqlalchemy import ColumnElement, Connection, Table
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from bocajarro_assets import __version__
from bocajarro_assets.backup import importing, warc
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.files import destination, replacing
from bocajarro_assets.store.pages import NOT_MODIFIED
from bocajarro_assets.store.scanning import Scanned, scan
from bocajarro_assets.store.tables import page

_PROFILE = "http://netpreserve.org/warc/1.1/revisit/"
_FRAMING = ("content-encoding", "transfer-encoding", "content-length")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PRINTABLE = bytes(range(0x20, 0x7F))


@dataclass
class WarcReport:
    path: Path
    pages: int = 0
    """Every download, repeats included."""
    revisits: int = 0
    kept_rows: int = 0
    bytes: int = 0
    damaged: list[int] = field(default_factory=list)


def export_warc(archive: Archive, path: Path) -> WarcReport:
    with writing_warc(archive, path, private=True) as file, archive.snapshot() as connection:
        # Decisions and robots.txt go first: half a restore must not show what was withheld.
        for table in importing.kept_tables().values():
            file.add_rows(connection, table)
        at_the_top = page.c.window_key == WHOLE
        for scanned in chain(scan(connection, at_the_top), scan(connection, ~at_the_top)):
            row = scanned.row
            file.add_page(scanned, warc.Served(row.source, row.status, row.headers))
    return file.report


@contextmanager
def writing_warc(archive: Archive, path: Path, *, private: bool) -> Iterator["WarcFile"]:
    """Compressed unless its name ends in `.warc`. An earlier file stays until this one is whole."""
    report = WarcReport(path)
    target = destination(archive.settings, path)
    with replacing(target, private=private) as draft, draft.open("wb") as file:
        records = WarcFile(file, report, archive.settings.invented)
        records.start()
        yield records
        records.end()
        file.flush()
        os.fsync(file.fileno())
        report.bytes = file.tell()
        if report.damaged and target.exists():
            raise _damaged(report, "may hold them, so it was not replaced. Export to a new file")
    if report.damaged:
        raise _damaged(report, "holds all the others")


def _damaged(report: WarcReport, outcome: str) -> BocajarroError:
    count = f"Damaged pages: {len(report.damaged):,}, which `bocajarro verify` names."
    return BocajarroError(f"{count} {report.path} {outcome}.")


class WarcFile:
    def __init__(self, file: BinaryIO, report: WarcReport, invented: bool) -> None:
        self.report, self._invented = report, invented
        compress = report.path.suffix.lower() != ".warc"
        self._writer = WARCWriter(file, gzip=compress, warc_version="1.1")

    def start(self) -> None:
        about = "INVENTED pages, not the" if self._invented else "Pages of the"
        info = {
            "software": f"Bocajarro/{__version__}",
            "format": "WARC File Format 1.1",
            "description": f"{about} Boletín Oficial de Canarias",
        }
        self._add(self._writer.create_warcinfo_record("", info), {warc.BACKUP: "start"})

    def end(self) -> None:
        totals = json.dumps({"pages": self.report.pages}).encode()
        self._add_json(totals, {warc.BACKUP: "end"})

    def add_rows(
        self, connection: Connection, table: Table, *conditions: ColumnElement[bool]
    ) -> int:
        """Returns how many."""
        before = self.report.kept_rows
        for rows in importing.batches(connection, table, *conditions):
            self._add_json(warc.dump_rows(rows), {warc.TABLE: table.name})
            self.report.kept_rows += len(rows)
        return self.report.kept_rows - before

    def add_page(self, scanned: Scanned, served: warc.Served) -> None:
        row = scanned.row
        if scanned.damage:
            self.report.damaged.append(row.id)
            return
        fields = {
            "WARC-Record-ID": _record_id(row.url, row.created_at, row.sha256),
            "WARC-Date": _warc_date(row.created_at),
            "WARC-Payload-Digest": f"sha256:{row.sha256}",
        }
        if row.ordered_at:
            fields[warc.ORDERED_AT] = _warc_date(row.ordered_at)
        repeats = row.shared_content_with_page_id is not None
        not_modified = repeats and row.status == NOT_MODIFIED
        if repeats:
            profile = "server-not-modified" if not_modified else "identical-payload-digest"
            fields |= {
                "WARC-Profile": _PROFILE + profile,
                "WARC-Refers-To": _record_id(row.url, row.holder_created_at, row.sha256),
                "WARC-Refers-To-Target-URI": row.url,
                "WARC-Refers-To-Date": _warc_date(row.holder_created_at),
            }
        status = "304 Not Modified" if not_modified else "200 OK"
        headers = [*_describing_decoded(served.headers), ("Content-Length", str(row.size))]
        record = self._writer.create_warc_record(
            row.url,
            "revisit" if repeats else "response",
            payload=None if repeats else BytesIO(scanned.content),
            length=row.size,
            warc_headers_dict=fields,
            http_headers=StatusAndHeaders(status, headers, "HTTP/1.1"),
        )
        self._add(record, {warc.DOWNLOAD: json.dumps(served)})
        self.report.pages += 1
        self.report.revisits += repeats

    def _add_json(self, content: bytes, fields: dict[str, str]) -> None:
        record = self._writer.create_warc_record(
            "", "metadata", BytesIO(content), len(content), "application/json"
        )
        self._add(record, fields)

    def _add(self, record: Any, fields: dict[str, str]) -> None:
        record.rec_headers.headers += fields.items()
        if self._invented:
            record.rec_headers.add_header(warc.INVENTED, "true")
        self._writer.write_record(record)


def _describing_decoded(headers: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those about the transfer are renamed as replay tools do, and no value can end its line."""
    return [
        (f"X-Archive-Orig-{name}" if name.lower() in _FRAMING else name, quote(value, _PRINTABLE))
        for name, value in headers
        if _TOKEN.fullmatch(name)
    ]


def _warc_date(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _record_id(url: str, moment: datetime, sha256: str) -> str:
    return f"<{uuid5(NAMESPACE_URL, f'{url} {_warc_date(moment)} {sha256}').urn}>"
