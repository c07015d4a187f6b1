"""Fetching one page: robots.txt, pacing, redirects and retries."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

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
from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.download.connections import ConnectionPool, HttpResponse
from bocajarro_assets.download.errors import (
    FetchError,
    ForbiddenError,
    GoneError,
    SiteUnavailableError,
    TransientError,
)
from bocajarro_assets.download.pacing import Pacer, Stop, sleep
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import MAX_PAGE_BYTES, NOT_MODIFIED, Download, Provenance

ATTEMPTS = 4
MAX_REDIRECTS = 5
FAILURES_IN_A_ROW = 20
WINDOWS_FAILING = 3
"""With this many pages failing one after another, in this many windows, the site is down."""
_NEAR_SECONDS = 0.002
_REDIRECTS = (301, 302, 303, 307, 308)


class Known(NamedTuple):
    """What we hold of a page, for a conditional request."""

    headers: Mapping[str, str]
    content: Callable[[], bytes]


def max_bytes(address: Address) -> int:
    return MAX_PDF_BYTES if address.kind in PDF_KINDS else MAX_PAGE_BYTES


class Downloader:
    """Safe to share between threads."""

    def __init__(self, archive: Archive, rules_of: Callable[[str], Rules], stop: Stop) -> None:
        self._mirror = archive.settings.mirror
        if archive.settings.invented and not self._mirror:
            raise UsageError(f"{archive.settings.home} is the demo's home. Use `bocajarro demo`.")
        self._rules_of = rules_of
        self._pool = ConnectionPool(archive.settings, stop)
        self._pacer = Pacer(archive, stop)
        self._failing: list[str] = []
        self.pages_asked = 0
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
        except TransientError as error:
            if self._means_the_site_is_down(address, error):
                self._failing = []
                site = self._mirror or address.origin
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
        failing = self._failing = [*self._failing, address.window]
        widespread = len(failing) >= FAILURES_IN_A_ROW and len(set(failing)) >= WINDOWS_FAILING
        return error.site_wide or widespread

    def _follow(self, address: Address, conditions: Mapping[str, str]) -> HttpResponse:
        origin, path = address.origin, address.path
        headers = {**self._pool.headers, **conditions}
        for _ in range(MAX_REDIRECTS + 1):
            crawl_delay = self._permission(address, origin, path)
            url = (self._mirror or origin) + path
            started = time.monotonic()
            with self._pool.borrow() as connection:
                self._pacer.wait_turn(crawl_delay)
                answer = connection.get(url, headers, max_bytes(address))
            self._waits.append(time.monotonic() - started)
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                return self._accept(address, answer, bool(conditions))
            origin, path = self._redirect(origin, path, answer.headers["location"])
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    def _permission(self, address: Address, origin: str, path: str) -> float:
        """The crawl delay for a path that may be fetched."""
        if address.kind is PageKind.ROBOTS:
            return 0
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

    def _redirect(self, origin: str, path: str, location: str) -> tuple[str, str]:
        if self._mirror and location.startswith(self._mirror + "/"):
            location = origin + location.removeprefix(self._mirror)
        with suppress(ValueError):
            url = urljoin(origin + path, location)
            if target := origin_of(url):
                parts = urlsplit(url)
                return target, (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        raise FetchError(f"redirected off the BOC's hosts, to {location[:200]}")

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
    asks = {"If-None-Match": headers.get("etag"), "If-Modified-Since": headers.get("last-modified")}
    return {name: value for name, value in asks.items() if value and value.isascii()}


def ends_properly(address: Address, body: bytes) -> bool:
    if address.kind is PageKind.ROBOTS:
        return body.endswith(b"\n")
    return (b"%%eof" if address.kind in PDF_KINDS else b"</body>") in body[-4096:].lower()


def _retry_after(value: str) -> float:
    if value.strip().isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - now()).total_seconds())
