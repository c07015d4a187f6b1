"""Connections to the site, and reading one whole answer within limits of size and time."""

import socket
import ssl
import threading
import time
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import cache
from queue import LifoQueue
from typing import Any, NamedTuple

import httpcore
import httpx

from bocajarro_assets import __version__
from bocajarro_assets.boc.robots import PRODUCT
from bocajarro_assets.download.errors import (
    CertificateError,
    FetchError,
    StoppedError,
    TransientError,
)
from bocajarro_assets.download.network import certificate_trouble, proxy_for, trusted_certificates
from bocajarro_assets.download.pacing import Stop
from bocajarro_assets.settings import Settings

CONNECTIONS = 8
SLOWEST_BYTES_PER_SECOND = 10_000
"""An answer gets the timeout, plus the time its bytes would take at this speed."""
_GZIP = zlib.MAX_WBITS | 16
_KEEP_ALIVE_SECONDS = 4  # Apache hangs up after five.
_NO_CONNECTION = (httpcore.ConnectError, httpcore.ConnectTimeout, httpcore.ProxyError)
_BROKEN = (httpcore.NetworkError, httpcore.ProtocolError, httpcore.TimeoutException)


class HttpResponse(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    """Empty unless the status is 200."""
    end_is_certain: bool = True
    """False when only the closing of the connection marked the body's end."""


class _Sockets(httpcore.SyncBackend):
    """Opens one socket at a time, which another thread can cut at any stage."""

    def __init__(self) -> None:
        self.was_cut = False
        self._twin: socket.socket | None = None

    def connect_tcp(self, *arguments: Any, **options: Any) -> httpcore.NetworkStream:
        # Nothing can interrupt a DNS lookup or a TCP handshake, so they get a thread to abandon.
        connect, opening = super().connect_tcp, Future[httpcore.NetworkStream]()

        def open_stream() -> None:
            try:
                opening.set_result(connect(*arguments, **options))
            except httpcore.ConnectTimeout as error:
                opening.set_exception(error)
            except Exception as error:
                opening.set_exception(httpcore.ConnectError(error))

        self.release()
        threading.Thread(target=open_stream, daemon=True).start()
        while not wait([opening], 0.05).done and not self.was_cut:
            pass
        if self.was_cut:
            opening.add_done_callback(
                lambda late: None if late.exception() else late.result().close()
            )
            raise httpcore.ConnectTimeout
        # TLS takes the socket over before its handshake. A duplicate still reaches it.
        self._twin = opening.result().get_extra_info("socket").dup()
        return opening.result()

    def cut(self) -> None:
        self.was_cut = True
        if twin := self._twin:
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)

    def release(self) -> None:
        twin, self._twin = self._twin, None
        if twin:
            twin.close()


class HttpConnection:
    """httpcore times each read but not the whole answer, so a watchdog cuts it at `deadline`."""

    def __init__(self, timeout: float, proxy_of: Callable[[str], httpx.Proxy | None]) -> None:
        self.deadline: float | None = None
        self.sockets = _Sockets()
        self._timeout = timeout
        self._timeouts = dict.fromkeys(("connect", "read", "write", "pool"), timeout)
        self._proxy_of = proxy_of
        self._server = self._base = ""
        self._headers: dict[str, str] = {}
        self._pool = httpcore.ConnectionPool()

    def get(self, server: str, path: str, headers: Mapping[str, str], limit: int) -> HttpResponse:
        """`server` is a scheme and a host, and `limit` the most bytes that the page may have."""
        if server != self._server:
            self._turn_to(server)
        self.sockets.was_cut = False
        self.deadline = time.monotonic() + self._timeout
        try:
            with self._pool.stream(
                "GET",
                self._base + path,
                headers=[*self._headers.items(), *headers.items()],
                extensions={"timeout": self._timeouts},
            ) as response:
                answer = self._read(response, limit)
            if self.sockets.was_cut:
                raise httpcore.ReadTimeout
        except (*_NO_CONNECTION, *_BROKEN) as error:
            raise self._explain(server, error) from error
        finally:
            self.deadline = None
            if not self._pool.connections:
                self.sockets.release()
        return answer

    def close(self) -> None:
        self._pool.close()
        self.sockets.release()

    def _turn_to(self, server: str) -> None:
        proxy = self._proxy_of(server)
        self.close()
        tls = trusted_certificates() if server.startswith("https:") else None
        proxy_tls = trusted_certificates() if proxy and proxy.url.scheme == "https" else None
        url = httpx.URL(server)
        self._server, self._base = server, f"{url.scheme}://{url.netloc.decode()}"
        self._headers = {"Host": url.netloc.decode()}
        if url.userinfo:  # A private mirror's.
            login = b64encode(f"{url.username}:{url.password}".encode()).decode()
            self._headers["Authorization"] = f"Basic {login}"
        self._pool = httpcore.ConnectionPool(
            tls,
            httpcore.Proxy(str(proxy.url), proxy.raw_auth, None, proxy_tls) if proxy else None,
            max_connections=1,
            keepalive_expiry=_KEEP_ALIVE_SECONDS,
            network_backend=self.sockets,
        )

    def _explain(self, server: str, error: Exception) -> FetchError:
        stalled = self.sockets.was_cut or isinstance(error, httpcore.TimeoutException)
        if not isinstance(error, _NO_CONNECTION):
            slow = f"stalled or trickled for over {self._timeout:g} s"
            return TransientError(f"the answer {slow if stalled else f'was cut off: {error}'}")
        if error.args and isinstance(error.args[0], ssl.SSLCertVerificationError):
            return CertificateError(certificate_trouble(httpx.URL(server).host, error.args[0]))
        proxy = self._proxy_of(server)
        way = f" through the proxy {proxy.url}" if proxy else ""
        cause = f"the handshake stalled for over {self._timeout:g} s" if stalled else error
        return TransientError(f"can't connect{way}: {cause}", site_wide=True)

    def _read(self, response: httpcore.Response, limit: int) -> HttpResponse:
        headers = httpx.Headers(response.headers)
        if response.status != 200:
            if headers.get("content-length") == "0" or response.status == 304:
                response.read()  # Nothing to read, and it keeps the connection.
            return HttpResponse(response.status, headers, b"")
        too_large = FetchError(f"the page is over the limit of {limit // 2**20} MiB")
        if int(headers.get("content-length", 0)) > limit:
            raise too_large
        encoding = headers.get("content-encoding", "identity").lower()
        if encoding not in ("identity", "gzip", "x-gzip"):
            raise FetchError(f"the page came in an encoding that was not asked for: {encoding}")
        # httpx's own decoder has no bound on its output and accepts a stream that ends early.
        inflater = zlib.decompressobj(_GZIP) if encoding != "identity" else None
        body, received = bytearray(), 0
        for chunk in response.iter_stream():
            received += len(chunk)
            self.deadline = (self.deadline or 0) + len(chunk) / SLOWEST_BYTES_PER_SECOND
            try:
                body += inflater.decompress(chunk, limit + 1 - len(body)) if inflater else chunk
            except zlib.error as error:
                raise TransientError(f"the compressed answer is damaged: {error}") from error
            if inflater and inflater.unused_data:
                raise TransientError("the compressed answer goes on after its end")
            if max(len(body), received) > limit:
                raise too_large
            # A fast start earns no more than one timeout of slowness.
            self.deadline = min(self.deadline, time.monotonic() + self._timeout)
        if inflater and not inflater.eof:
            raise TransientError("the answer was cut off inside its gzip stream")
        framed = "content-length" in headers or "transfer-encoding" in headers
        return HttpResponse(200, headers, bytes(body), framed or inflater is not None)


class ConnectionPool:
    """At most `CONNECTIONS` connections, which share their cookies."""

    def __init__(self, settings: Settings, stop: Stop) -> None:
        contact = f"; {settings.contact}" if settings.contact else ""
        self._headers = {
            "User-Agent": f"{PRODUCT}/{__version__} (an archive of the BOC{contact})",
            "Accept": "*/*",
            "Accept-Encoding": "gzip",
        }
        self._stop = stop
        self._cookies = httpx.Cookies()
        self._has_cookies = False
        proxy_of = cache(lambda server: proxy_for(httpx.URL(server)))
        self._all = [HttpConnection(settings.timeout, proxy_of) for _ in range(CONNECTIONS)]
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

    def headers_for(self, url: str) -> dict[str, str]:
        if not self._has_cookies:
            return self._headers
        request = httpx.Request("GET", url)
        self._cookies.set_cookie_header(request)
        cookie = request.headers.get("cookie", "")
        return self._headers | ({"Cookie": cookie} if cookie and cookie.isascii() else {})

    def keep_cookies(self, url: str, headers: httpx.Headers) -> None:
        if "set-cookie" in headers:
            self._has_cookies = True
            only = [(name, value) for name, value in headers.raw if name.lower() == b"set-cookie"]
            request = httpx.Request("GET", url)
            self._cookies.extract_cookies(httpx.Response(200, headers=only, request=request))

    def close(self) -> None:
        self._closed.set()
        for connection in self._all:
            connection.close()

    def _watch(self) -> None:
        was_stopped = False
        while not self._closed.wait(0.25):
            for connection in self._all:
                deadline = connection.deadline
                # On a stop, an answer already on its way gets one more tick to arrive.
                if deadline and (was_stopped or time.monotonic() > deadline):
                    connection.sockets.cut()
            was_stopped = self._stop.is_set()
