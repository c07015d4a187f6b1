"""Fetching one page: robots.txt, pacing, redirects and retries."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urljoin

import httpx
from tenacity import (
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    WWW,
    Address,
    PageKind,
    origin_of,
    parse_address,
)
from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.boc.robots import Rules, is_markup
from bocajarro_assets.download.connections import ConnectionPool, HttpResponse
from bocajarro_assets.download.errors import (
    CertificateError,
    FetchError,
    ForbiddenError,
    GoneError,
    SiteUnavailableError,
    TransientError,
)
from bocajarro_assets.download.network import is_loopback, proxy_for
from bocajarro_assets.download.pacing import Pacer, Stop, sleep
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import MAX_PAGE_BYTES, NOT_MODIFIED, Download, Provenance

ATTEMPTS = 4
MAX_REDIRECTS = 5
FAILURES_IN_A_ROW = 20
PARTITIONS_FAILING = 3
"""With this many pages failing one after another, in this many partitions, the site is down."""
_NEAR_SECONDS = 0.002
_REDIRECTS = (301, 302, 303, 307, 308)


class Known(NamedTuple):
    """What we hold of a page, for a conditional request."""

    headers: Mapping[str, str]
    content: Callable[[], bytes]


class _Place(NamedTuple):
    server: str
    """A scheme and a host."""
    path: str


def max_bytes(address: Address) -> int:
    return MAX_PDF_BYTES if address.kind in PDF_KINDS else MAX_PAGE_BYTES


class Downloader:
    """Safe to share between threads."""

    def __init__(self, archive: Archive, rules_of: Callable[[str], Rules], stop: Stop) -> None:
        self._mirror = archive.settings.mirror
        if archive.settings.invented and not self._mirror:
            raise UsageError(f"{archive.settings.home} is the demo's home. Use `bocajarro demo`.")
        proxy_for(httpx.URL(self._mirror or WWW))  # A mistaken variable is told before any work.
        self._rules_of = rules_of
        self._pool = ConnectionPool(archive.settings, stop)
        self._pacer = Pacer(archive, stop)
        self._failing: list[str] = []
        self.pages_asked = self.requests_sent = 0
        self._waits: deque[float] = deque(maxlen=16)
        pause = archive.settings.retry_pause
        self._retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(multiplier=pause) + wait_random(0, pause / 2),
            sleep=lambda seconds: sleep(seconds, stop),
            reraise=True,
        )

    @property
    def answers_at_once(self) -> bool:
        """Whether the site is so near that threads would cost more than the waiting they hide."""
        return min(self._waits.copy(), default=1) < _NEAR_SECONDS

    def close(self) -> None:
        self._pool.close()

    def fetch(self, address: Address, known: Known | None = None) -> Download:
        """The whole page, or a `FetchError`. `SiteUnavailableError` means: stop asking."""
        conditions = _conditions(known.headers) if known else {}
        try:
            answer = self._retrying(self._follow, address, conditions)
        except CertificateError as error:
            if address.origin == WWW:
                raise SiteUnavailableError(str(error)) from error
            raise
        except TransientError as error:
            if self._means_the_site_is_down(address, error):
                self._failing = []
                site = httpx.URL(self._mirror or address.origin).copy_with(userinfo=b"")
                raise SiteUnavailableError(f"{site} is not answering: {error}") from error
            raise
        finally:
            self.pages_asked += 1
        self._failing = []
        return Download(
            address,
            known.content() if known and answer.status == NOT_MODIFIED else answer.body,
            now(),
            Provenance.MIRROR if self._mirror else Provenance.SITE,
            answer.headers.multi_items(),
            answer.status,
        )

    def _means_the_site_is_down(self, address: Address, error: TransientError) -> bool:
        """Neither one bad bulletin nor the host of the recent PDFs may hold up all the rest."""
        if address.origin != WWW:
            return False
        failing = self._failing = [*self._failing, address.partition]
        widespread = len(failing) >= FAILURES_IN_A_ROW and len(set(failing)) >= PARTITIONS_FAILING
        return error.site_wide or widespread

    def _follow(self, address: Address, conditions: Mapping[str, str]) -> HttpResponse:
        is_robots = address.kind is PageKind.ROBOTS
        # By RFC 9309, a robots.txt that redirects to no file is one that doesn't exist.
        dead_end = GoneError if is_robots else FetchError
        place = _Place(address.origin, address.path)
        for redirects in range(MAX_REDIRECTS + 1):
            crawl_delay = 0 if is_robots else self._permission(address, place)
            answer = self._get(place, conditions, crawl_delay, max_bytes(address))
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                if is_robots and redirects and is_markup(answer.body):
                    raise dead_end(f"redirected to a web page, {''.join(place)[:200]}")
                return self._accept(address, answer, bool(conditions))
            location = answer.headers["location"]
            if (target := self._redirect(place, location, to_any_host=is_robots)) is None:
                raise dead_end(f"redirected off the BOC's hosts, to {location[:200]}")
            place = target
        raise dead_end(f"more than {MAX_REDIRECTS} redirects, the last to {location[:200]}")

    def _get(
        self, place: _Place, conditions: Mapping[str, str], crawl_delay: float, limit: int
    ) -> HttpResponse:
        server, headers = place.server, dict(conditions)
        if self._mirror and origin_of(server):
            # One mirror stands for all the BOC's hosts, and may want to tell them apart.
            server, headers["X-Forwarded-Host"] = self._mirror, server.partition("://")[2]
        url, started = server + place.path, time.monotonic()
        with self._pool.borrow() as connection:
            self._pacer.wait_turn(crawl_delay)
            self.requests_sent += 1
            headers |= self._pool.headers_for(url)
            answer = connection.get(server, place.path, headers, limit)
        self._waits.append(time.monotonic() - started)
        self._pool.keep_cookies(url, answer.headers)
        return answer

    def _permission(self, address: Address, place: _Place) -> float:
        """The crawl delay for a place that may be fetched."""
        origin, path = origin_of(place.server) or WWW, place.path
        rules = self._rules_of(origin)
        redirected = (origin, path) != (address.origin, address.path)
        target = parse_address(origin + path) if redirected else address
        if (target and not rules.allow(target)) or (redirected and not rules.allow_path(path)):
            raise ForbiddenError(
                f"redirected to {path}, which robots.txt forbids"
                if redirected
                else "robots.txt forbids it"
            )
        return rules.crawl_delay

    def _redirect(self, place: _Place, location: str, *, to_any_host: bool) -> _Place | None:
        if self._mirror and location.startswith(self._mirror + "/"):
            location = place.server + location.removeprefix(self._mirror)
        try:
            url = httpx.URL(urljoin("".join(place), location))
            host, path = url.host, url.raw_path.decode()
        except (ValueError, httpx.InvalidURL):
            return None
        if origin_of(str(url)):
            # The host as it was spelled, or it would send us there again. Never without TLS.
            return _Place(f"https://{host}", path)
        # A mirror on this machine never leads off it, and no other host leads into it.
        same_side = is_loopback(host) == is_loopback(httpx.URL(self._mirror or WWW).host)
        if to_any_host and url.scheme in ("http", "https") and host and same_side:
            return _Place(f"{url.scheme}://{url.netloc.decode()}", path)
        return None

    def _accept(self, address: Address, answer: HttpResponse, conditional: bool) -> HttpResponse:
        status = answer.status
        if status == 200 and not (answer.end_is_certain or ends_properly(address, answer.body)):
            raise TransientError("the answer was cut off before the page's end")
        if status == 200 or (status == NOT_MODIFIED and conditional):
            return answer
        if status in (408, 429) or status >= 500:
            if seconds := _retry_after(answer.headers.get("retry-after", "")):
                self._pacer.pause(seconds)
            raise TransientError(f"HTTP {status}")
        if status in (404, 410) or (address.kind is PageKind.ROBOTS and status >= 400):
            raise GoneError(f"HTTP {status}")
        raise FetchError(f"HTTP {status}")


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    tag = headers.get("etag", "")
    if tag.endswith('-gzip"'):  # Apache adds this to a tag, and then matches only the bare one.
        tag += ", " + tag.removesuffix('-gzip"') + '"'
    asks = {"If-None-Match": tag, "If-Modified-Since": headers.get("last-modified")}
    return {name: value for name, value in asks.items() if value and value.isascii()}


def ends_properly(address: Address, body: bytes) -> bool:
    if address.kind is PageKind.ROBOTS:
        return body.endswith(b"\n") or is_markup(body)
    return (b"%%eof" if address.kind in PDF_KINDS else b"</body>") in body[-4096:].lower()


def http_date(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _retry_after(value: str) -> float:
    if value.strip().isdecimal():
        return float(value)
    moment = http_date(value)
    return max(0, (moment - now()).total_seconds()) if moment else 0
