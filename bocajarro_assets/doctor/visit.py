"""A short, polite visit to the site, with the downloader and the parsers that a sync uses."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bocajarro_assets.boc.addresses import ARCHIVE, SEDE, WWW, Address, PageKind, robots_address
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import CLOSED, Rules, parse_robots
from bocajarro_assets.doctor.findings import Diagnosis, ok, problem, warning
from bocajarro_assets.doctor.sample import Estimate, Mishap, Sample, across
from bocajarro_assets.download.client import Downloader, Known, http_date
from bocajarro_assets.download.errors import (
    CertificateError,
    FetchError,
    GoneError,
    SiteUnavailableError,
    StoppedError,
)
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.pages import NOT_MODIFIED, Download

MOST_SECONDS = 120.0
MOST_REQUESTS = 100
"""Retries and redirects count. No further year is begun after this many."""
CLOCK_WARNING_SECONDS = 120
CLOCK_PROBLEM_SECONDS = 3000
"""A little under the hour that a wrong time zone gives."""
_LONGEST_TIMEOUT = 20
_HOSTS = {WWW: "www", SEDE: "sede"}
_KINDS = {
    PageKind.YEAR_INDEX: "year indexes",
    PageKind.BULLETIN_INDEX: "bulletins",
    PageKind.BULLETIN_ARTICLE: "articles",
}
_EARLIER_RULES = "Only rules that the archive stored earlier apply."
_REPORT_IT = "Run `bocajarro doctor --save FOLDER`, and send that folder with a bug report."
_TRY_LATER = "Try again later. If it lasts, see whether a browser on this machine gets the page."


class SiteVisit:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rules: dict[str, Rules] = {}
        self.mishaps: list[Mishap] = []
        self.estimate: Estimate | None = None
        self.requests = 0

    def diagnoses(self) -> Iterator[Diagnosis]:
        stop = threading.Event()
        deadline = threading.Timer(MOST_SECONDS, stop.set)
        deadline.daemon = True
        timeout = min(self._settings.timeout, _LONGEST_TIMEOUT)
        # The rate limit is kept in an archive, so one is made to be thrown away.
        with TemporaryDirectory(prefix="bocajarro-doctor-") as folder:
            changes = {"home": Path(folder), "database_url": None, "timeout": timeout}
            with (
                Archive(self._settings.model_copy(update=changes)) as archive,
                closing(Downloader(archive, self._rules_of, stop)) as downloader,
            ):
                deadline.start()
                sample = Sample(downloader, mishaps=self.mishaps)
                try:
                    yield from self._visit(sample)
                except SiteUnavailableError as error:
                    yield _unreachable(error)
                except StoppedError:
                    late = f"The visit was cut short after {MOST_SECONDS:.0f} s."
                    judge = warning if sample.read[PageKind.BULLETIN_ARTICLE] else problem
                    yield judge("time", late, "The site is slow, or the rate limit is low.")
                finally:
                    deadline.cancel()
                    self.requests = downloader.requests_sent
        if sample.years:
            yield from _coverage(sample)
        rate, rules = self._settings.rate, self._rules.get(WWW, Rules())
        self.estimate = sample.estimate(
            max(1 / rate if rate else 0, rules.crawl_delay), self._takes
        )

    def _takes(self, pdf: Address) -> bool:
        rules = self._rules.get(pdf.origin)
        return self._settings.pdfs and rules is not None and rules.allow(pdf)

    def _visit(self, sample: Sample) -> Iterator[Diagnosis]:
        robots = self._robots(sample.downloader, WWW)
        secure = (self._settings.mirror or WWW).startswith("https:")
        site = "The mirror" if self._settings.mirror else "The site"
        trust = "with a TLS certificate that is trusted" if secure else "without TLS"
        yield ok("connection", f"{site} answers, {trust}.")
        yield robots
        if WWW not in self._rules or self._rules[WWW].close(WWW):
            return
        yield self._robots(sample.downloader, SEDE)
        sample.years = sample.take(ARCHIVE) or ()
        if not sample.years:
            yield _tally("archive page", sample, PageKind.ARCHIVE)
            return
        first = sample.read[PageKind.ARCHIVE][0][0]
        yield _clock(first)
        yield _conditional(sample.downloader, first)
        for count, year in enumerate(across(sample.years), 1):
            if sample.downloader.requests_sent >= MOST_REQUESTS:
                break
            sample.take_year(year)
            if count == min(2, len(sample.years)):  # Both hosts are known, and there is still time.
                for pdf in sample.pdfs():
                    yield _pdf(sample, pdf)

    def _rules_of(self, origin: str) -> Rules:
        if origin not in self._rules:
            raise FetchError("nothing may be downloaded from its host without robots.txt")
        return self._rules[origin]

    def _robots(self, downloader: Downloader, origin: str) -> Diagnosis:
        address, check = robots_address(origin), f"robots.txt, {_HOSTS[origin]}"
        stops = "Nothing is downloaded from this host meanwhile."
        no_rules = warning if origin == WWW else ok  # www is known to have rules for privacy.
        try:
            content = downloader.fetch(address).content
            rules = self._rules[origin] = parse_robots(address, content)
        except GoneError as error:
            self._rules[origin] = Rules()
            return no_rules(check, f"There is none ({error}). {_EARLIER_RULES}")
        except FetchError as error:
            return problem(check, f"It can't be had: {error}. {stops}", _TRY_LATER)
        except ParseError as error:
            self.mishaps.append(Mishap(address, error.cause, content))
            return problem(check, f"It is not understood: {error.cause}. {stops}", _TRY_LATER)
        if rules.close(origin):
            if origin == SEDE:
                return warning(check, "It forbids every PDF, so a sync takes none from this host.")
            remedy = "Wait, or ask the site's owners to allow Bocajarro."
            return problem(check, f"{CLOSED.capitalize()}.", remedy)
        if not rules.stated:
            return no_rules(check, f"It has no rules. {_EARLIER_RULES}")
        delay = f". It asks for {rules.crawl_delay:g} s between requests"
        forbids = f"Disallow rules for Bocajarro: {len(rules.disallowed):,}"
        return ok(check, f"{forbids}{delay if rules.crawl_delay else ''}.")


def _unreachable(error: SiteUnavailableError) -> Diagnosis:
    if isinstance(error.__cause__, CertificateError):
        return problem("connection", str(error), None)
    remedy = "Check the network, HTTPS_PROXY and BOCAJARRO_MIRROR, or try again later."
    return problem("connection", str(error), remedy)


def _clock(download: Download) -> Diagnosis:
    headers = dict(download.headers)
    if (theirs := http_date(headers.get("date", ""))) is None:
        return warning("clock", "The site doesn't tell its time, so ours is not checked.")
    age = headers.get("age", "")  # How long a cache on the way has held the answer.
    ahead = (download.created_at - theirs).total_seconds() - (float(age) if age.isdecimal() else 0)
    if abs(ahead) < CLOCK_WARNING_SECONDS:
        return ok("clock", "It agrees with the site's.")
    judge = problem if abs(ahead) > CLOCK_PROBLEM_SECONDS else warning
    way = "ahead of" if ahead > 0 else "behind"
    remedy = "Set this machine's clock and time zone: every download is dated by them."
    return judge("clock", f"It is {abs(ahead) / 60:,.0f} minutes {way} the site's.", remedy)


def _conditional(downloader: Downloader, first: Download) -> Diagnosis:
    check = "conditional requests"
    try:
        again = downloader.fetch(first.address, Known(dict(first.headers), lambda: first.content))
    except FetchError as error:
        return problem(check, f"One failed: {error}.", _TRY_LATER)
    if again.status == NOT_MODIFIED:
        return ok(check, "An unchanged page is answered with 304, and not sent again.")
    return warning(check, "The site sends an unchanged page again. That costs only traffic.")


def _pdf(sample: Sample, address: Address) -> Diagnosis:
    check = f"PDF, {_HOSTS[address.origin]}"
    if sample.take(address):
        return ok(check, f"{address.url} was read.")
    if address in sample.forbidden:
        return warning(check, f"robots.txt forbids {address.url}, so a sync leaves it out.")
    mishap = sample.mishaps[-1]
    if mishap.content is not None:
        return problem(check, f"{address.url} is not understood: {mishap.cause}.", _REPORT_IT)
    return warning(check, f"{address.url} can't be had: {mishap.cause}.", _TRY_LATER)


def _coverage(sample: Sample) -> Iterator[Diagnosis]:
    for kind, check in _KINDS.items():
        years = sorted({page.address.year for page, _ in sample.read[kind]})
        span = f", from {years[0]} to {years[-1]}" if years[1:] else ""
        yield _tally(check, sample, kind, span)


def _tally(check: str, sample: Sample, kind: PageKind, span: str = "") -> Diagnosis:
    read = len(sample.read[kind])
    mishaps = [each for each in sample.mishaps if each.address.kind is kind]
    found = f"{read} of {read + len(mishaps)} read{span}."
    if forbidden := sum(each.kind is kind for each in sample.forbidden):
        found += f" robots.txt forbids {forbidden} more."
    found += "".join(f"\n{each.address.url}: {each.cause}" for each in mishaps)
    if any(each.content is not None for each in mishaps):
        return problem(check, found, _REPORT_IT)
    if not all(each.is_gap for each in mishaps) or (mishaps and not read):
        return problem(check, found, _TRY_LATER)
    if not read and kind is PageKind.ARCHIVE:
        return problem(check, found, "No year can be found without it. Wait until it is allowed.")
    return warning(check, found) if mishaps or not read else ok(check, found)
