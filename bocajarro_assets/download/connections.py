"""Connections to the site, and reading one whole answer within limits of size and time."""

import socket
import threading
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from queue import LifoQueue
from typing import Any, NamedTuple

import httpx

from bocajarro_assets import __version__
from bocajarro_assets.boc.robots import PRODUCT
from bocajarro_assets.download.errors import FetchError, StoppedError, TransientError
from bocajarro_assets.download.pacing import Stop
from bocajarro_assets.settings import Settings

CONNECTIONS = 8
SLOWEST_BYTES_PER_SECOND = 10_000
"""An answer gets the timeout, plus the time its bytes would take at this speed."""
_GZIP = zlib.MAX_WBITS | 16


class HttpResponse(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    """Empty unless the status is 200."""
    end_is_certain: bool = True
    """False when only the closing of the connection marked the body's end."""


class HttpConnection:
    """One connection. httpx times each read but not the whole, so a watchdog can cut it."""

    def __init__(self, client: httpx.Client, timeout: float) -> None:
        self.client = client
        self.deadline: float | None = None
        self._timeout = timeout
        self._socket: socket.socket | None = None
        self._was_cut = False

    def get(self, url: str, headers: Mapping[str, str], max_bytes: int) -> HttpResponse:
        self._was_cut = False
        self.deadline = time.monotonic() + self._timeout
        try:
            extensions = {"trace": self._note_socket, "timeout": self.client.timeout.as_dict()}
            request = httpx.Request("GET", url, headers=headers, extensions=extensions)
            with closing(self.client.send(request, stream=True)) as response:
                answer = self._read(response, max_bytes)
        except httpx.InvalidURL as error:
            raise FetchError(f"redirected to an invalid address: {error}") from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise TransientError(f"can't connect: {error}", site_wide=True) from error
        except httpx.TransportError as error:
            if not (self._was_cut or isinstance(error, httpx.TimeoutException)):
                raise TransientError(f"the answer was cut off: {error}") from error
            self._was_cut = True
        finally:
            self.deadline = None
        if self._was_cut:
            raise TransientError(f"the answer stalled or trickled for over {self._timeout:g} s")
        return answer

    def cut(self) -> None:
        self._was_cut = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _note_socket(self, event: str, info: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = info["return_value"].get_extra_info("socket")

    def _read(self, response: httpx.Response, max_bytes: int) -> HttpResponse:
        headers = response.headers
        if response.status_code != 200:
            if headers.get("content-length") == "0" or response.status_code == 304:
                response.read()  # Nothing to read, and it keeps the connection.
            return HttpResponse(response.status_code, headers, b"")
        too_large = FetchError(f"the page is over the limit of {max_bytes // 2**20} MiB")
        if int(headers.get("content-length", 0)) > max_bytes:
            raise too_large
        encoding = headers.get("content-encoding", "identity").lower()
        if encoding not in ("identity", "gzip", "x-gzip"):
            raise FetchError(f"the page came in an encoding that was not asked for: {encoding}")
        # httpx's own decoder has no bound on its output and accepts a stream that ends early.
        inflater = zlib.decompressobj(_GZIP) if encoding != "identity" else None
        body = bytearray()
        for chunk in response.iter_raw():
            self.deadline = (self.deadline or 0) + len(chunk) / SLOWEST_BYTES_PER_SECOND
            try:
                body += inflater.decompress(chunk, max_bytes + 1 - len(body)) if inflater else chunk
            except zlib.error as error:
                raise TransientError(f"the compressed answer is damaged: {error}") from error
            if inflater and inflater.unused_data:
                raise TransientError("the compressed answer goes on after its end")
            if len(body) > max_bytes or response.num_bytes_downloaded > max_bytes:
                raise too_large
            # A fast start earns no more than one timeout of slowness.
            self.deadline = min(self.deadline, time.monotonic() + self._timeout)
        if inflater and not inflater.eof:
            raise TransientError("the answer was cut off inside its gzip stream")
        framed = "content-length" in headers or "transfer-encoding" in headers
        return HttpResponse(200, headers, bytes(body), framed or inflater is not None)


class ConnectionPool:
    """At most `CONNECTIONS` connections, lent one at a time."""

    def __init__(self, settings: Settings, stop: Stop) -> None:
        contact = f"; {settings.contact}" if settings.contact else ""
        self.headers = {
            "User-Agent": f"{PRODUCT}/{__version__} (an archive of the BOC{contact})",
            "Accept": "*/*",
            "Accept-Encoding": "gzip",
        }
        self._stop = stop
        tls = httpx.create_ssl_context()
        self._all = [
            HttpConnection(
                httpx.Client(
                    verify=tls, timeout=settings.timeout, limits=httpx.Limits(max_connections=1)
                ),
                settings.timeout,
            )
            for _ in range(CONNECTIONS)
        ]
        self._idle: LifoQueue[HttpConnection] = LifoQueue()
        for connection in self._all:
            self._idle.put(connection)
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def borrow(self) -> Iterator[HttpConnection]:
        connection = self._idle.get()
        try:
            yield connection
        except TransientError as error:
            if self._stop.is_set():
                raise StoppedError from error
            raise
        finally:
            self._idle.put(connection)

    def close(self) -> None:
        self._closed.set()
        for connection in self._all:
            connection.client.close()

    def _watch(self) -> None:
        was_stopped = False
        while not self._closed.wait(0.25):
            for connection in self._all:
                deadline = connection.deadline
                # On a stop, an answer already on its way gets one more tick to arrive.
                if deadline and (was_stopped or time.monotonic() > deadline):
                    connection.cut()
            was_stopped = self._stop.is_set()
