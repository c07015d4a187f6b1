"""From a response or revisit record to a download."""

import gzip
import zlib
from datetime import UTC, datetime
from io import BytesIO
from urllib.parse import urlsplit

from warcio.bufferedreaders import ChunkedDataException, ChunkedDataReader

from bocajarro_assets.backup import warc
from bocajarro_assets.backup.importing import Copier
from bocajarro_assets.backup.warc import Digest, Head, Record, Served
from bocajarro_assets.boc.addresses import FIRST_YEAR, Address, PageKind, origin_of, parse_address
from bocajarro_assets.boc.pages import defect_of
from bocajarro_assets.download.client import ends_properly, max_bytes
from bocajarro_assets.store.columns import is_ahead
from bocajarro_assets.store.pages import NOT_MODIFIED, Download, Provenance

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Any site's would pass for the BOC's.
_UNRECOGNISABLE = (PageKind.ROBOTS, PageKind.ROOT)


class UnusableError(Exception):
    """Why a record is not stored as a page."""


def read_capture(record: Record, copier: Copier, mirror: str | None) -> Download:
    is_the_bocs = origin_of(record.url) is not None
    address = parse_address(record.url) if is_the_bocs else _mirrored_address(record.url, mirror)
    if address is None:
        raise UnusableError("it is not the address of a page of the BOC")
    made_at = _moment(record.head.get("WARC-Date"))
    recorded = record.head.get(warc.DOWNLOAD)
    if made_at.year < FIRST_YEAR and not recorded:
        raise UnusableError(f"its date, {made_at:%Y-%m-%d}, can't be that of a capture")
    # A backup is restored as it was, whatever its clock said: it may be the only copy.
    if is_ahead(made_at) and not recorded:
        raise UnusableError(f"it is dated in the future, {made_at:%Y-%m-%d %H:%M} UTC")
    repeats = record.kind == "revisit"
    http = record.http or Head(b"HTTP/1.1 200" if repeats else b"")
    status = http.status
    if status != "200" and not (repeats and status == str(NOT_MODIFIED)):
        raise UnusableError(f"HTTP {status[:20]}" if status else "it holds no HTTP answer")
    content = _repeated(record, address, copier) if repeats else _body(record, http, address)
    if not is_the_bocs and (defect := defect_of(address, content)):
        raise UnusableError(f"it is from another host, and is not the BOC's page: {defect}")
    served = Served(Provenance.IMPORT, int(status), http.fields)
    if recorded:
        try:
            served = warc.read_served(recorded)
        except (ValueError, RecursionError):
            raise UnusableError(f"its {warc.DOWNLOAD} field is malformed") from None
    place = record.head.get(warc.ORDERED_AT)
    ordered_at = _moment(place) if place else None
    return Download(
        address, content, made_at, served.source, served.headers, served.status, ordered_at
    )


def _mirrored_address(url: str, mirror: str | None) -> Address | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise UnusableError("its address is malformed") from None
    address = parse_address(parts.path)
    is_trusted = parts.hostname in _LOOPBACK or url.startswith(f"{mirror}/")
    return address if address and (is_trusted or address.kind not in _UNRECOGNISABLE) else None


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise UnusableError(f"its date, {text[:40]!r}, can't be that of a capture") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _body(record: Record, http: Head, address: Address) -> bytes:
    limit, body = max_bytes(address), record.payload
    too_large = UnusableError(f"it is over the limit of {limit // 2**20} MiB")
    truncated = UnusableError("it is truncated")
    if body is None:
        raise too_large
    if record.head.get("WARC-Truncated") or record.head.get("WARC-Segment-Number"):
        raise truncated
    chunked = "chunked" in http.get("Transfer-Encoding").lower()
    length = http.get("Content-Length")
    if not chunked and length and length.lstrip("0") != str(len(body)).lstrip("0"):
        raise UnusableError(f"it is truncated or altered: {len(body)} of {length[:20]} bytes")
    encoding = http.get("Content-Encoding").lower() or "identity"
    if encoding not in ("identity", "gzip", "x-gzip"):
        raise UnusableError(f"its encoding, {encoding[:20]}, is not supported")
    try:
        if chunked:
            body = ChunkedDataReader(BytesIO(body), raise_exceptions=True).read()
        if encoding != "identity":
            # warcio's own decoder has no bound on its output and accepts a stream that ends early.
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(limit + 1)
    except (ChunkedDataException, EOFError):
        raise truncated from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UnusableError(f"its compressed body is damaged: {error}") from None
    if len(body) > limit:
        raise too_large
    if not (chunked or length or encoding != "identity" or ends_properly(address, body)):
        raise truncated
    return body


def _repeated(record: Record, address: Address, copier: Copier) -> bytes:
    """The content that a revisit repeats, known by its digest or else by its date."""
    digest = record.head.get("WARC-Payload-Digest")
    date = record.head.get("WARC-Refers-To-Date")
    first = parse_address(record.head.get("WARC-Refers-To-Target-URI")) or address
    moment = _moment(date) if date else None
    if (latest := copier.latest(first, digest.removeprefix("sha256:"))) is not None:
        return latest
    for at in dict.fromkeys([moment, None]):
        for content in copier.contents(first, at):
            if Digest(digest, content).agrees():
                return content
    # Other tools take the digest of the body as it was transferred, compressed or in chunks.
    if moment and len(dated := set(copier.contents(first, moment))) == 1:
        return dated.pop()
    raise UnusableError("it repeats a capture that is not in the archive: import that WARC first")
