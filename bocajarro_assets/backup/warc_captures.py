"""From a response or revisit record to a download."""

import gzip
import hashlib
import zlib
from base64 import b32encode
from datetime import UTC, datetime
from io import BytesIO
from urllib.parse import urlsplit

from warcio.bufferedreaders import ChunkedDataException, ChunkedDataReader
from warcio.statusandheaders import StatusAndHeaders

from bocajarro_assets.backup import warc
from bocajarro_assets.backup.importing import Copier
from bocajarro_assets.backup.warc import Record, Served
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
    url = record.url
    address = _address_of(url, mirror)
    made_at = _moment(record.fields.get("WARC-Date", ""))
    recorded = record.fields.get(warc.DOWNLOAD)
    if made_at.year < FIRST_YEAR and not recorded:
        raise UnusableError(f"its date, {made_at:%Y-%m-%d}, can't be that of a capture")
    # A backup is restored as it was, whatever its clock said: it may be the only copy.
    if is_ahead(made_at) and not recorded:
        raise UnusableError(f"it is dated in the future, {made_at:%Y-%m-%d %H:%M} UTC")
    repeats = record.kind == "revisit"
    http = record.http or StatusAndHeaders("200" if repeats else "", [])
    status = http.get_statuscode()
    if status != "200" and not (repeats and status == str(NOT_MODIFIED)):
        raise UnusableError(f"HTTP {status[:20]}" if status else "it holds no HTTP answer")
    content = _repeated(record, address, copier) if repeats else _body(record, http, address)
    if origin_of(url) is None and (defect := defect_of(address, content)):
        raise UnusableError(f"it is from another host, and is not the BOC's page: {defect}")
    headers = [(name.lower(), value) for name, value in http.headers]
    served = Served(Provenance.IMPORT, int(status), headers)
    if recorded:
        try:
            served = warc.read_served(recorded)
        except (ValueError, RecursionError):
            raise UnusableError(f"its {warc.DOWNLOAD} field is malformed") from None
    place = record.fields.get(warc.ORDERED_AT)
    ordered_at = _moment(place) if place else None
    return Download(
        address, content, made_at, served.source, served.headers, served.status, ordered_at
    )


def _address_of(url: str, mirror: str | None) -> Address:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise UnusableError("its address is malformed") from None
    address = parse_address(url if origin_of(url) else parts.path)
    is_trusted = origin_of(url) or parts.hostname in _LOOPBACK or url.startswith(f"{mirror}/")
    if address is None or (address.kind in _UNRECOGNISABLE and not is_trusted):
        raise UnusableError("it is not the address of a page of the BOC")
    return address


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise UnusableError(f"its date, {text[:40]!r}, can't be that of a capture") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _body(record: Record, http: StatusAndHeaders, address: Address) -> bytes:
    limit, body = max_bytes(address), record.payload
    too_large = UnusableError(f"it is over the limit of {limit // 2**20} MiB")
    truncated = UnusableError("it is truncated")
    if body is None:
        raise too_large
    if "WARC-Truncated" in record.fields or "WARC-Segment-Number" in record.fields:
        raise truncated
    chunked = "chunked" in http.get("Transfer-Encoding", "").lower()
    length = http.get("Content-Length", "")
    if not chunked and length and length.lstrip("0") != str(len(body)).lstrip("0"):
        raise UnusableError(f"it is truncated or altered: {len(body)} of {length[:20]} bytes")
    encoding = http.get("Content-Encoding", "").lower() or "identity"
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
    digest = record.fields.get("WARC-Payload-Digest", "")
    date = record.fields.get("WARC-Refers-To-Date")
    first = parse_address(record.fields.get("WARC-Refers-To-Target-URI", "")) or address
    moment = _moment(date) if date else None
    if (latest := copier.latest(first, digest.removeprefix("sha256:"))) is not None:
        return latest
    for at in dict.fromkeys([moment, None]):
        for content in copier.contents(first, at):
            if _has_digest(content, digest):
                return content
    # Other tools take the digest of the body as it was transferred, compressed or in chunks.
    if moment and len(dated := set(copier.contents(first, moment))) == 1:
        return dated.pop()
    raise UnusableError("it repeats a capture that is not in the archive: import that WARC first")


def _has_digest(content: bytes, labelled: str) -> bool:
    algorithm, _, value = labelled.lower().replace("-", "").partition(":")
    if algorithm not in ("md5", "sha1", "sha256", "sha512"):
        return False
    digest = hashlib.new(algorithm, content).digest()
    return value.rstrip("=") in (digest.hex(), b32encode(digest).decode().lower().rstrip("="))
