"""The WARC format: reading each record whole and checked, and the fields that a backup adds.

warcio's reader ends quietly at a cut or a bad checksum, reads lines of any length, and takes longer
over a record's fields than all the rest takes. So records are read here.
"""

import hashlib
import json
import re
from base64 import b32encode, b64encode, urlsafe_b64encode
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple, cast

from isal import igzip, isal_zlib
from pydantic import TypeAdapter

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

_VERSIONS = (b"WARC/1.1", b"WARC/1.0", b"WARC/0.17", b"WARC/0.18")
_HTTP_KINDS = ("response", "request", "revisit")
_ALGORITHMS = hashlib.algorithms_guaranteed - {"shake_128", "shake_256"}
_LENGTH = re.compile("[0-9]{1,18}")
_FOLD = re.compile(r"\n[ \t]+")
_MAX_HEAD_BYTES = 2**20
_BLOCK = 2**20
_BadDataError = cast(type[Exception], isal_zlib.error)  # Its stub calls it an instance.


class Served(NamedTuple):
    """As the archive recorded it. The record's HTTP headers describe the decoded bytes instead."""

    source: Provenance
    status: int
    headers: list[tuple[str, str]]


_SERVED = TypeAdapter(Served)


def read_served(text: str) -> Served:
    return _SERVED.validate_python(json.loads(text))


class Digest:
    """Checks bytes against a label such as "sha1:3I42H3...", which may be in base 16, 32 or 64."""

    def __init__(self, label: str, content: bytes = b"") -> None:
        name, _, self._value = label.partition(":")
        name = name.lower().replace("sha-", "sha").replace("-", "_")
        self._hash = hashlib.new(name, content) if name in _ALGORITHMS else None

    def update(self, content: bytes) -> None:
        if self._hash:
            self._hash.update(content)

    def agrees(self) -> bool:
        if self._hash is None:
            return False
        digest, value = self._hash.digest(), self._value.rstrip("=")
        return (
            value.lower() == digest.hex()
            or value.upper().encode() == b32encode(digest).rstrip(b"=")
            or value.encode() in (to(digest).rstrip(b"=") for to in (b64encode, urlsafe_b64encode))
        )


class Head:
    """Of a record, or of the HTTP message in it: a first line, and then fields."""

    def __init__(self, raw: bytes) -> None:
        first_line, *lines = _FOLD.sub(" ", _decoded(raw.replace(b"\r\n", b"\n"))).split("\n")
        self.status = "".join(first_line.split()[1:2])
        parted = (line.partition(":") for line in lines)
        self.fields = [
            (name.strip().lower(), rest.strip()) for name, colon, rest in parted if colon
        ]
        self._first = dict(reversed(self.fields))

    def get(self, name: str) -> str:
        """Empty if there is no such field."""
        return self._first.get(name.lower(), "")


def _decoded(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


class DamagedWarcError(Exception):
    """Nothing after this point can be read."""


class Record(NamedTuple):
    kind: str
    url: str
    head: Head
    http: Head | None
    payload: bytes | None
    """As transferred. None if it is over the limit."""
    intact: bool
    """Whether it agrees with its digests."""


def read_records(path: Path, limit: int) -> Iterator[Record]:
    with path.open("rb") as file:
        compressed = file.peek(2).startswith(b"\x1f\x8b")
        try:
            stream = igzip.open(file) if compressed else file  # type: ignore[no-untyped-call]
            yield from _records(stream, limit)
        except EOFError:
            raise DamagedWarcError("it is cut short") from None
        except (igzip.BadGzipFile, _BadDataError) as error:
            raise DamagedWarcError(f"its compression is damaged ({error})") from None


def _records(stream: BufferedIOBase, limit: int) -> Iterator[Record]:
    line = _first_line(stream)
    while line:
        record = _read_record(stream, line, limit)
        try:
            # Reading on is what checks the gzip checksum, the only one over the WARC's own fields.
            line = _first_line(stream)
        except (EOFError, _BadDataError):
            yield record
            raise
        yield record


def _first_line(stream: BufferedIOBase) -> bytes:
    """Of the next record, or nothing at the end."""
    skipped = 0
    while (line := stream.readline(_MAX_HEAD_BYTES)).isspace() and skipped < _MAX_HEAD_BYTES:
        skipped += len(line)
    return line


def _read_head(stream: BufferedIOBase, most: int = _MAX_HEAD_BYTES) -> bytes:
    """Through its empty line, unless it fills all that is left of its record."""
    lines, room = [], min(most, _MAX_HEAD_BYTES)
    while room:
        if not (line := stream.readline(room)):
            raise EOFError
        lines.append(line)
        room -= len(line)
        if line.isspace():
            break
    if not room and most >= _MAX_HEAD_BYTES:
        raise DamagedWarcError("a record's headers are over 1 MiB")
    return b"".join(lines)


def _read_record(stream: BufferedIOBase, first_line: bytes, limit: int) -> Record:
    if not first_line.upper().startswith(_VERSIONS):
        raise DamagedWarcError("what follows is not a WARC record")
    head = Head(first_line + _read_head(stream))
    kind, length = head.get("WARC-Type"), head.get("Content-Length")
    url = head.get("WARC-Target-URI").removeprefix("<").removesuffix(">")  # As wget writes it.
    if not _LENGTH.fullmatch(length) or (kind in _HTTP_KINDS and not url):
        raise DamagedWarcError("a record's fields are incomplete or malformed")
    has_http = kind in _HTTP_KINDS and url.startswith(("http:", "https:"))
    http = _read_head(stream, int(length)) if has_http else b""
    digests = _digests(head, http)
    left = size = int(length) - len(http)
    piece = b""
    while left:
        if not (piece := stream.read(min(left, limit if size <= limit else _BLOCK))):
            raise EOFError
        left -= len(piece)
        for digest in digests:
            digest.update(piece)
    if not stream.readline(_MAX_HEAD_BYTES):
        raise EOFError
    payload, intact = piece if size <= limit else None, all(each.agrees() for each in digests)
    return Record(kind, url, head, Head(http) if http else None, payload, intact)


def _digests(head: Head, http: bytes) -> list[Digest]:
    """Those that the payload has to meet."""
    if head.get("WARC-Type") == "revisit":  # Its payload is elsewhere, and wget miscounts the rest.
        return []
    starts = {"WARC-Block-Digest": http}
    if not head.get("WARC-Segment-Number"):
        starts["WARC-Payload-Digest"] = b""
    return [Digest(head.get(name), start) for name, start in starts.items() if head.get(name)]
