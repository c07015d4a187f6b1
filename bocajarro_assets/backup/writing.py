"""The whole archive as one WARC 1.1 file."""

import hashlib
import json
import os
import re
from base64 import b32encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid4, uuid5

from isal import igzip
from sqlalchemy import ColumnElement, Connection, Table

from bocajarro_assets import __version__
from bocajarro_assets.backup import kept_rows, warc
from bocajarro_assets.backup.side_thread import SideThread
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.files import destination, replacing
from bocajarro_assets.store.pages import NOT_MODIFIED
from bocajarro_assets.store.scanning import Scanned, scan
from bocajarro_assets.store.tables import page

_PROFILE = "http://netpreserve.org/warc/1.1/revisit/"
_FRAMING = ("content-encoding", "transfer-encoding", "content-length")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LEVEL = 2
"""A tenth larger than gzip's best, in a twelfth of the time."""
_BATCH_BYTES = 2**20
_UNPRINTABLE = re.compile("[^ -~]")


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
        for table in kept_rows.kept_tables().values():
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
        with closing(SideThread()) as thread:
            records = WarcFile(file, report, archive.settings.invented, thread)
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
    """It writes the records itself, because warcio's writer is slow and has its gzip built in."""

    def __init__(
        self, file: BinaryIO, report: WarcReport, invented: bool, thread: SideThread
    ) -> None:
        self.report, self._file, self._thread = report, file, thread
        self._waiting: list[bytes] = []
        self._waiting_bytes = 0
        self._marks = {warc.INVENTED: "true"} if invented else {}
        self._compresses = report.path.suffix.lower() != ".warc"

    def start(self) -> None:
        about = "INVENTED pages, not the" if self._marks else "Pages of the"
        info = {
            "software": f"Bocajarro/{__version__}",
            "format": "WARC File Format 1.1",
            "description": f"{about} Boletín Oficial de Canarias",
        }
        fields = _own_fields("warcinfo", "application/warc-fields")
        fields |= {warc.BACKUP: "start", warc.PDFS_BY_DEFAULT: "true"}
        self._add(fields, _lines(info.items()).encode())

    def end(self) -> None:
        totals = json.dumps({"pages": self.report.pages}).encode()
        self._add_json(totals, {warc.BACKUP: "end"})
        self._hand_over()

    def add_rows(
        self, connection: Connection, table: Table, *conditions: ColumnElement[bool]
    ) -> int:
        """Returns how many."""
        before = self.report.kept_rows
        for rows in kept_rows.batches(connection, table, *conditions):
            self._add_json(kept_rows.dump_rows(rows), {warc.TABLE: table.name})
            self.report.kept_rows += len(rows)
        return self.report.kept_rows - before

    def add_page(self, scanned: Scanned, served: warc.Served) -> None:
        row = scanned.row
        if scanned.damage:
            self.report.damaged.append(row.id)
            return
        repeats = row.shared_content_with_page_id is not None
        made_at = _warc_date(row.created_at)
        fields = {
            "WARC-Type": "revisit" if repeats else "response",
            "WARC-Record-ID": _record_id(row.url, made_at, row.sha256),
            "WARC-Date": made_at,
            "WARC-Target-URI": row.url,
            "WARC-Payload-Digest": f"sha256:{row.sha256}",
            "Content-Type": "application/http; msgtype=response",
            warc.DOWNLOAD: json.dumps(served),
        }
        if row.ordered_at:
            fields[warc.ORDERED_AT] = _warc_date(row.ordered_at)
        not_modified = repeats and row.status == NOT_MODIFIED
        if repeats:
            profile = "server-not-modified" if not_modified else "identical-payload-digest"
            first_made_at = _warc_date(row.holder_created_at)
            fields |= {
                "WARC-Profile": _PROFILE + profile,
                "WARC-Refers-To": _record_id(row.url, first_made_at, row.sha256),
                "WARC-Refers-To-Target-URI": row.url,
                "WARC-Refers-To-Date": first_made_at,
            }
        status = "304 Not Modified" if not_modified else "200 OK"
        headers = [*_describing_decoded(served.headers), ("Content-Length", str(row.size))]
        head = f"HTTP/1.1 {status}\r\n{_lines(headers)}\r\n".encode()
        self._add(fields, head if repeats else head + scanned.content)
        self.report.pages += 1
        self.report.revisits += repeats

    def _add_json(self, content: bytes, fields: dict[str, str]) -> None:
        self._add(_own_fields("metadata", "application/json") | fields, content)

    def _add(self, fields: dict[str, str], block: bytes) -> None:
        digest = b32encode(hashlib.sha1(block, usedforsecurity=False).digest()).decode()
        sums = {"WARC-Block-Digest": f"sha1:{digest}", "Content-Length": str(len(block))}
        head = f"WARC/1.1\r\n{_lines((fields | self._marks | sums).items())}\r\n"
        self._waiting.append(b"".join([head.encode(), block, b"\r\n\r\n"]))
        self._waiting_bytes += len(block)
        if self._waiting_bytes >= _BATCH_BYTES:
            self._hand_over()

    def _hand_over(self) -> None:
        records, self._waiting, self._waiting_bytes = self._waiting, [], 0
        self._thread.start(lambda: self._write(records))

    def _write(self, records: list[bytes]) -> None:
        """Each is a gzip member of its own, so that other tools can seek to it."""
        packed = [igzip.compress(each, _LEVEL) for each in records] if self._compresses else records
        self._file.write(b"".join(packed))


def _own_fields(kind: str, content_type: str) -> dict[str, str]:
    return {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<{uuid4().urn}>",
        "WARC-Date": _warc_date(now()),
        "Content-Type": content_type,
    }


def _lines(fields: Iterable[tuple[str, str]]) -> str:
    return "".join([f"{name}: {value}\r\n" for name, value in fields])


def _describing_decoded(headers: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those about the transfer are renamed as replay tools do, and no value can end its line."""
    return [
        (
            f"X-Archive-Orig-{name}" if name.lower() in _FRAMING else name,
            _UNPRINTABLE.sub(lambda found: quote(found[0]), value),
        )
        for name, value in headers
        if _TOKEN.fullmatch(name)
    ]


def _warc_date(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="microseconds") + "Z"


def _record_id(url: str, made_at: str, sha256: str) -> str:
    return f"<{uuid5(NAMESPACE_URL, f'{url} {made_at} {sha256}').urn}>"
