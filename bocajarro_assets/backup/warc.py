"""The WARC format: reading each record whole and checked, and the fields that a backup adds.

warcio's own iterator ends quietly at a cut or a bad checksum, and reads lines of any length. So
ISA-L undoes the gzip, and warcio parses one record at a time.
"""

import json
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple, cast

from isal import igzip, isal_zlib
from pydantic import TypeAdapter
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders

from bocajarro_assets.store.pages import Provenance

BACKUP = "Bocajarro-Backup"
"""`start` on the first record and `end` on the last, so that a cut between records shows."""
PDFS_BY_DEFAULT = "Bocajarro-PDFs-By-Default"
"""On the first record. Before it, requests that lack PDFs did not mean that none were wanted."""
INVENTED = "Bocajarro-Invented"
"""On every record of the demo's archive."""
DOWNLOAD = "Bocajarro-Download"
"""A `Served`, as JSON."""
ORDERED_AT = "Bocajarro-Ordered-At"
"""Where a download goes among those of its page, if a clock had been ahead."""
TABLE = "Bocajarro-Table"
"""Names the table whose rows the record holds, as JSON."""


class Served(NamedTuple):
    """As the archive recorded it. The record's HTTP headers describe the decoded bytes instead."""

    source: Provenance
    status: int
    headers: list[tuple[str, str]]


_SERVED = TypeAdapter(Served)


def read_served(text: str) -> Served:
    return _SERVED.validate_python(json.loads(text))


_MAX_HEADER_BYTES = 2**20
_BLOCK = 2**20
_BadDataError = cast(type[Exception], isal_zlib.error)  # Its stub calls it an instance.


class DamagedWarcError(Exception):
    """Nothing after this point can be read."""


class Record(NamedTuple):
    fields: StatusAndHeaders
    http: StatusAndHeaders | None
    payload: bytes | None
    """As transferred. None if it is over the limit."""
    intact: bool
    """Whether it agrees with its digests."""

    @property
    def kind(self) -> str:
        return str(self.fields.get("WARC-Type", ""))

    @property
    def url(self) -> str:
        return str(self.fields.get("WARC-Target-URI", ""))


class _Bounded:
    """A stream that gives out only so many bytes of headers for each record."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self.read = stream.read
        self.allowance = _MAX_HEADER_BYTES

    def readline(self, size: int = _MAX_HEADER_BYTES) -> bytes:
        line = self._stream.readline(min(size, _MAX_HEADER_BYTES))
        self.allowance -= len(line)
        if self.allowance <= 0:
            raise DamagedWarcError("a record's headers are over 1 MiB")
        return line

    def next_record(self) -> bytes:
        """Its first line, or nothing at the end."""
        self.allowance = _MAX_HEADER_BYTES
        while (line := self.readline()).isspace():
            pass
        return line


def read_records(path: Path, limit: int) -> Iterator[Record]:
    with path.open("rb") as file:
        compressed = file.peek(2).startswith(b"\x1f\x8b")
        try:
            stream = igzip.open(file) if compressed else file  # type: ignore[no-untyped-call]
            yield from _records(_Bounded(stream), limit)
        except EOFError:
            raise DamagedWarcError("it is cut short") from None
        except (igzip.BadGzipFile, _BadDataError) as error:
            raise DamagedWarcError(f"its compression is damaged ({error})") from None


def _records(stream: _Bounded, limit: int) -> Iterator[Record]:
    line = stream.next_record()
    while line:
        record = _read_record(stream, line, limit)
        try:
            # Reading on is what checks the gzip checksum, the only one over the WARC's own fields.
            line = stream.next_record()
        except (EOFError, _BadDataError):
            yield record
            raise
        yield record


def _read_record(stream: _Bounded, first_line: bytes, limit: int) -> Record:
    loader = ArcWarcRecordLoader(verify_http=False)
    try:
        record = loader.parse_record_stream(stream, first_line, "warc", check_digests=True)
        if record.length is None:
            raise EOFError
        fits = record.raw_stream.limit <= limit
        payload = record.raw_stream.read() if fits else None
        while record.raw_stream.read(_BLOCK):
            pass
    except ArchiveLoadFailed:
        raise DamagedWarcError("what follows is not a WARC record") from None
    except (AttributeError, ValueError, TypeError):
        # How warcio meets a response with no URI, and a digest that it can't decode.
        raise DamagedWarcError("a record's fields are incomplete or malformed") from None
    if record.raw_stream.limit or not stream.readline():
        raise EOFError
    intact = record.digest_checker.passed is not False
    return Record(record.rec_headers, record.http_headers, payload, intact)
