"""The ways in which the simulated site can answer badly."""

import gzip
import struct
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from email.utils import formatdate
from functools import cache
from typing import Literal, NamedTuple

from bocajarro_assets.demo.markup import error_page

LOOP_QUERY = "?loop"
_MIB = 2**20
_CHUNKED = {"Transfer-Encoding": "chunked"}
_GZIP = {"Content-Encoding": "gzip"}


class Reply(NamedTuple):
    """What goes on the wire. With status 0, nothing does."""

    status: int
    headers: dict[str, str]
    body: bytes = b""
    more: Iterable[bytes] = ()
    """Written piece by piece, after the body."""
    then: Literal["continue", "close", "wait"] = "continue"


def whole(status: int, body: bytes, headers: dict[str, str] | None = None) -> Reply:
    """An answer that keeps to HTTP."""
    return Reply(status, {"Content-Length": str(len(body)), **(headers or {})}, body)


class Fault(ABC):
    @abstractmethod
    def answer(self, path: str, page: bytes) -> Reply:
        """What is sent in place of the page."""


@dataclass(frozen=True)
class HttpStatus(Fault):
    """Any status, with `Retry-After` in seconds or as the date that many seconds ahead."""

    code: int
    retry_after: int | None = None
    as_date: bool = False

    def answer(self, path: str, page: bytes) -> Reply:
        headers = {}
        if self.retry_after is not None:
            moment = formatdate(time.time() + self.retry_after, usegmt=True)
            headers["Retry-After"] = moment if self.as_date else str(self.retry_after)
        return whole(self.code, b"" if self.code in (204, 304) else error_page().encode(), headers)


@dataclass(frozen=True)
class HangUp(Fault):
    """Closes the connection before answering."""

    def answer(self, path: str, page: bytes) -> Reply:
        return Reply(0, {}, then="close")


@dataclass(frozen=True)
class Stall(Fault):
    """Says nothing until the client gives up."""

    def answer(self, path: str, page: bytes) -> Reply:
        return Reply(0, {}, then="wait")


def _half(content: bytes) -> bytes:
    return content[: len(content) // 2]


def _chunk(content: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(content), content) if content else b""


@dataclass(frozen=True)
class CutOff(Fault):
    """Half of the body that `Content-Length` promised."""

    def answer(self, path: str, page: bytes) -> Reply:
        return Reply(200, {"Content-Length": str(len(page))}, _half(page), then="close")


@dataclass(frozen=True)
class CutOffChunked(Fault):
    """Half of the body, and no closing chunk."""

    def answer(self, path: str, page: bytes) -> Reply:
        return Reply(200, _CHUNKED, _chunk(_half(page)), then="close")


@dataclass(frozen=True)
class CutOffUnmeasured(Fault):
    """Half of a body that ends when the connection does: HTTP itself sees nothing wrong."""

    def answer(self, path: str, page: bytes) -> Reply:
        return Reply(200, {"Connection": "close"}, _half(page), then="close")


@dataclass(frozen=True)
class CutOffGzip(Fault):
    """Half of a gzip stream, with a `Content-Length` that agrees."""

    def answer(self, path: str, page: bytes) -> Reply:
        return whole(200, _half(gzip.compress(page)), _GZIP)


@dataclass(frozen=True)
class Trickle(Fault):
    """One byte every `interval` seconds, for ever."""

    interval: float = 0.02

    def answer(self, path: str, page: bytes) -> Reply:
        return Reply(200, _CHUNKED, more=self._drops(), then="close")

    def _drops(self) -> Iterator[bytes]:
        while True:
            yield _chunk(b" ")
            time.sleep(self.interval)


@dataclass(frozen=True)
class ErrorPage(Fault):
    """An apology in the site's own layout, served with 200."""

    def answer(self, path: str, page: bytes) -> Reply:
        return whole(200, error_page().encode())


@dataclass(frozen=True)
class GzipBomb(Fault):
    """A small, valid gzip stream that unpacks to `mebibytes`."""

    mebibytes: int = 65

    def answer(self, path: str, page: bytes) -> Reply:
        return whole(200, _bomb(self.mebibytes), _GZIP)


@cache
def _bomb(mebibytes: int) -> bytes:
    # A fully flushed deflate block stands alone, so one is compressed and then repeated.
    spaces, deflate = b" " * _MIB, zlib.compressobj(wbits=-zlib.MAX_WBITS)
    block = deflate.compress(spaces) + deflate.flush(zlib.Z_FULL_FLUSH)
    checksum = 0
    for _ in range(mebibytes):
        checksum = zlib.crc32(spaces, checksum)
    header, trailer = (
        gzip.compress(b"")[:10],
        struct.pack("<II", checksum, mebibytes * _MIB % 2**32),
    )
    return header + block * mebibytes + deflate.flush() + trailer


@dataclass(frozen=True)
class Redirect(Fault):
    location: str
    code: int = 302

    def answer(self, path: str, page: bytes) -> Reply:
        return whole(self.code, b"", {"Location": self.location})


@dataclass(frozen=True)
class RedirectLoop(Fault):
    """Redirects to an address that always redirects to itself."""

    def answer(self, path: str, page: bytes) -> Reply:
        return Redirect(path.partition("?")[0] + LOOP_QUERY).answer(path, page)


QUICK: tuple[Fault, ...] = (
    HttpStatus(408),
    HttpStatus(429, retry_after=0),
    HttpStatus(500),
    HttpStatus(502),
    HttpStatus(503, retry_after=0, as_date=True),
    HangUp(),
    CutOff(),
    CutOffChunked(),
    CutOffUnmeasured(),
    CutOffGzip(),
    ErrorPage(),
    Redirect("/mantenimiento.html"),
    RedirectLoop(),
)
"""The faults that cost a client no waiting."""
ALL: tuple[Fault, ...] = (*QUICK, Stall(), Trickle(), GzipBomb())
