"""A real web server for a simulated gazette or a folder of pages, which fails when told to."""

import gzip
import ssl
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from email.utils import formatdate
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import unquote

from bocajarro_assets.demo.faults import (
    ALL,
    LOOP_QUERY,
    Fault,
    HttpStatus,
    RedirectLoop,
    Reply,
    whole,
)
from bocajarro_assets.demo.gazette import ROBOTS_PATH, Gazette, canonical_path
from bocajarro_assets.demo.markup import error_page
from bocajarro_assets.demo.wire import Listener

_CONTENT_TYPES = {".pdf": "application/pdf", ".txt": "text/plain"}
_GATE_COOKIE = "visita=1"
_http_date = lru_cache(maxsize=64)(formatdate)


class SeenRequest(NamedTuple):
    path: str
    """As the client spelled it."""
    time: float
    """When it arrived, by `time.time()`."""
    headers: dict[str, str]
    """Named in lower case."""
    status: int
    """0 if nothing was answered."""


class _Chaos(NamedTuple):
    share: float
    seed: int
    faults: Sequence[Fault]


class Site:
    """A running site. Wherever it takes a path, all spellings of an address are one page."""

    url = ""
    listener: Listener
    apache_etags = False
    """Adds "-gzip" to the tag of what it compresses, and then doesn't match it, as Apache does."""
    cookie_gate = False
    """Sets a cookie and redirects to the same address, until the cookie comes back."""
    canonical_host: str | None = None
    """The spelling of the www host that it redirects the others to."""
    sede_robots: str | Fault | None = None
    """What the sede host answers for robots.txt, if not the same as the www host."""
    clock_ahead = 0
    """In seconds."""

    def __init__(
        self, source: Gazette | Path, latency: float, conditional: bool, gzip: bool, record: bool
    ) -> None:
        self.source = source
        self.latency = latency
        self.conditional = conditional
        self.gzip = gzip
        self.record = record
        self.requests: list[SeenRequest] = []
        self._counts: Counter[str] = Counter()
        self._planned: dict[str, list[tuple[Fault, int | None]]] = {}
        self._chaos: _Chaos | None = None
        self._attempts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def count(self, path: str | None = None) -> int:
        """How many requests there were for a page, or for any."""
        with self._lock:
            return self._counts.total() if path is None else self._counts[canonical_path(path)]

    def counts(self) -> Counter[str]:
        """Requests by page, kept even when `record` is off."""
        with self._lock:
            return self._counts.copy()

    def paths(self) -> list[str]:
        """What was requested, in order, repeats included."""
        return [request.path for request in self.requests]

    def reset(self) -> None:
        """Forgets the requests so far. Faults stay."""
        with self._lock:
            self.requests.clear()
            self._counts.clear()

    def fail(self, path: str, fault: Fault | int, times: int | None = 1) -> None:
        """Spoils a page's next answers, or with `times=None` all. Further calls queue up."""
        if times is not None and times < 1:
            raise ValueError(f"times must be at least 1, or None for ever, not {times}")
        with self._lock:
            queue = self._planned.setdefault(canonical_path(path), [])
            queue.append((HttpStatus(fault) if isinstance(fault, int) else fault, times))

    def fail_randomly(self, share: float, seed: int = 0, faults: Sequence[Fault] = ALL) -> None:
        """Spoils a share of all answers. A page's nth attempt fares alike in any order of pages."""
        with self._lock:
            self._chaos = _Chaos(share, seed, faults)
            self._attempts.clear()

    def heal(self) -> None:
        with self._lock:
            self._planned.clear()
            self._chaos = None

    def respond(self, target: str, headers: dict[str, str]) -> Reply:
        arrived, path = time.time(), canonical_path(target)
        with self._lock:
            fault = RedirectLoop() if target.endswith(LOOP_QUERY) else self._next_fault(path)
        page, modified_at = self._read(target, path)
        host = headers.get("x-forwarded-host", headers.get("host", ""))
        if host.startswith("sede.") and path == ROBOTS_PATH and self.sede_robots is not None:
            own = self.sede_robots
            page, fault = (own.encode(), None) if isinstance(own, str) else (page, own)
        if detour := self._detour(target, host, headers):
            answer = detour
        elif fault:
            answer = fault.answer(target, error_page().encode() if page is None else page)
        elif page is None:
            answer = HttpStatus(404).answer(target, b"")
        else:
            answer = self._healthy(path, page, modified_at, headers)
        today = {"Date": _http_date(int(arrived) + self.clock_ahead, usegmt=True)}
        answer = answer._replace(headers=today | answer.headers)
        with self._lock:
            self._counts[path] += 1
            if self.record:
                self.requests.append(SeenRequest(target, arrived, headers, answer.status))
        if self.latency:
            time.sleep(self.latency)
        return answer

    def _detour(self, target: str, host: str, headers: dict[str, str]) -> Reply | None:
        if self.canonical_host not in (None, host) and not host.startswith("sede."):
            return whole(301, b"", {"Location": f"https://{self.canonical_host}{target}"})
        if self.cookie_gate and _GATE_COOKIE not in headers.get("cookie", ""):
            return whole(302, b"", {"Location": target, "Set-Cookie": f"{_GATE_COOKIE}; Path=/"})
        return None

    def _next_fault(self, path: str) -> Fault | None:
        if queue := self._planned.get(path):
            fault, times = queue[0]
            if times is not None:
                queue[:1] = [(fault, times - 1)] if times > 1 else []
            return fault
        if self._chaos:
            self._attempts[path] += 1
            rng = Random(f"{self._chaos.seed} {path} {self._attempts[path]}")
            if rng.random() < self._chaos.share:
                return rng.choice(self._chaos.faults)
        return None

    def _read(self, target: str, path: str) -> tuple[bytes | None, float]:
        if isinstance(self.source, Gazette):
            return self.source.page(path), self.source.modified_at
        for spelling in (unquote(target.partition("?")[0]), path):
            file = self.source / spelling.lstrip("/")
            file = file / "index.html" if file.is_dir() else file
            if file.is_file() and ".." not in file.relative_to(self.source).parts:
                return file.read_bytes(), file.stat().st_mtime
        return None, 0

    def _healthy(self, path: str, page: bytes, modified_at: float, asked: dict[str, str]) -> Reply:
        headers = {"Content-Type": _CONTENT_TYPES.get(path[-4:], "text/html")}
        compresses = self.gzip and "gzip" in asked.get("accept-encoding", "")
        if self.conditional:
            tag = headers["ETag"] = f'"{len(page):x}-{zlib.crc32(page):x}"'
            if compresses and self.apache_etags:
                headers["ETag"] = tag.removesuffix('"') + '-gzip"'
            modified = headers["Last-Modified"] = _http_date(int(modified_at), usegmt=True)
            if "if-none-match" in asked:
                unchanged = tag in asked["if-none-match"]
            else:
                unchanged = asked.get("if-modified-since") == modified
            if unchanged:
                return Reply(304, headers)
        if compresses:
            page, headers["Content-Encoding"] = gzip.compress(page, 1, mtime=0), "gzip"
        return whole(200, page, headers)


@contextmanager
def serve(
    source: Gazette | Path | str,
    latency: float = 0.0,
    *,
    conditional: bool = True,
    gzip: bool = False,
    record: bool = True,
    port: int = 0,
    tls: ssl.SSLContext | None = None,
) -> Iterator[Site]:
    """Serves a gazette, or a folder laid out by URL path, on a loopback port.

    `conditional` sends validators and answers 304, `gzip` compresses for clients that accept it,
    and `record` keeps every request. Each, like `latency`, can be changed on the running site.
    """
    if not isinstance(source, Gazette):
        source = Path(source).resolve()
        if not source.is_dir():
            raise NotADirectoryError(f"{source} is not a folder of pages")
    site = Site(source, latency, conditional, gzip, record)
    with closing(Listener(site.respond, port, tls)) as site.listener:
        site.url = f"{'https' if tls else 'http'}://127.0.0.1:{site.listener.port}"
        yield site
