"""The downloader against a real server that stalls, lies and hangs up."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from bocajarro_assets.boc.addresses import parse_address, pdf_address
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.server import serve
from bocajarro_assets.download.client import ATTEMPTS, FAILURES_IN_A_ROW
from bocajarro_assets.download.errors import (
    FetchError,
    ForbiddenError,
    GoneError,
    SiteUnavailableError,
)

PATH = "/boc/2020/001/001.html"
ADDRESS = parse_address(PATH)


sqlite_only = pytest.mark.parametrize("database_url", [None])


@sqlite_only
class TestOnePage:
    def test_it_says_who_it_is_and_keeps_the_bytes_and_headers(self, connect, site, gazette):
        site.gzip = True
        download = connect(contact="ana@example.org").fetch(ADDRESS)
        assert download.content == gazette.page(PATH)
        assert "etag" in dict(download.headers)
        agent = site.requests[0].headers["user-agent"]
        assert agent.startswith("Bocajarro/") and "ana@example.org" in agent

    @pytest.mark.parametrize(
        "fault",
        [
            *map(faults.HttpStatus, (408, 429, 500, 503)),
            faults.HangUp(),
            faults.CutOff(),
            faults.CutOffChunked(),
            faults.CutOffUnmeasured(),
            faults.CutOffGzip(),
        ],
        ids=repr,
    )
    def test_a_passing_fault_is_retried_and_a_lasting_one_given_up(
        self, connect, site, gazette, fault
    ):
        downloader = connect(retry_pause=0.001)
        site.fail(PATH, fault, times=2)
        assert downloader.fetch(ADDRESS).content == gazette.page(PATH)
        site.reset()
        site.fail(PATH, fault, times=None)
        with pytest.raises(FetchError, match=r"HTTP|cut off"):
            downloader.fetch(ADDRESS)
        assert site.count() == ATTEMPTS

    @pytest.mark.parametrize(
        ("fault", "cause"),
        [
            (faults.Stall(), "stalled or trickled"),
            (faults.Trickle(0.02), "stalled or trickled"),
            (faults.GzipBomb(), "over the limit of 64 MiB"),
            (faults.RedirectLoop(), "more than 5 redirects"),
            (faults.HttpStatus(403), "HTTP 403"),
            (faults.HttpStatus(304), "HTTP 304"),
        ],
        ids=repr,
    )
    def test_a_page_that_never_ends_or_never_comes_is_refused(self, connect, site, fault, cause):
        site.fail(PATH, fault, times=None)
        with pytest.raises(FetchError, match=cause):
            connect(timeout=1 if isinstance(fault, faults.GzipBomb) else 0.1).fetch(ADDRESS)

    def test_a_404_is_not_retried(self, connect, site, gazette):
        gazette.remove(PATH)
        with pytest.raises(GoneError):
            connect().fetch(ADDRESS)
        assert site.count() == 1

    def test_a_redirect_never_leads_off_the_hosts(self, connect, site, gazette):
        with serve(gazette) as elsewhere:
            site.fail(PATH, faults.Redirect(elsewhere.url + PATH))
            with pytest.raises(FetchError, match="off the BOC's hosts"):
                connect().fetch(ADDRESS)
            assert elsewhere.count() == 0

    @pytest.mark.parametrize("origin", ["", "http://www.gobcan.es", "{mirror}"])
    def test_a_redirect_on_the_hosts_goes_to_the_mirror(self, connect, site, gazette, origin):
        site.fail(
            PATH, faults.Redirect(origin.format(mirror=site.url) + "/boc/archivo/2020/001/001.html")
        )
        assert connect().fetch(ADDRESS).content == gazette.page(PATH)

    def test_a_redirect_does_not_get_round_robots_txt(self, connect, site):
        site.fail(PATH, faults.Redirect("/boc/2019/001/001.html"))
        with pytest.raises(ForbiddenError):
            connect("User-agent: *\nDisallow: /boc/2019/").fetch(ADDRESS)
        assert site.paths() == [PATH]

    def test_a_site_that_fails_every_page_is_given_up(self, connect, site):
        site.fail(PATH, 500, times=None)
        downloader = connect(retry_pause=0)
        others = [parse_address(f"/boc/2020/00{number}/") for number in (2, 3)]
        for other in others:
            site.fail(other.path, 500, times=None)
        for address in [*[ADDRESS] * FAILURES_IN_A_ROW, others[0]]:
            with pytest.raises(FetchError):
                downloader.fetch(address)
        with pytest.raises(SiteUnavailableError, match="HTTP 500"):
            downloader.fetch(others[1])

    def test_the_sede_being_down_fails_only_its_pages(self, connect):
        downloader = connect(retry_pause=0, mirror="http://127.0.0.1:1")
        with pytest.raises(FetchError, match="can't connect"):
            downloader.fetch(pdf_address("boc-a-2020-001-1.pdf"))


def spread(site):
    times = sorted(request.time for request in site.requests)
    return times[-1] - times[0]


@pytest.mark.parametrize(
    ("robots", "rate", "gap"), [("", 40, 1 / 40), ("User-agent: *\nCrawl-delay: 0.04", 0, 0.04)]
)
def test_one_rate_holds_across_downloaders(connect, site, robots, rate, gap):
    downloaders = [connect(robots, rate=rate) for _ in range(3)] * 6
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda downloader: downloader.fetch(ADDRESS), downloaders))
    # A busy machine may delay the first arrival; three unshared limits would take a third.
    assert spread(site) > 0.6 * gap * (len(downloaders) - 1)


@pytest.mark.parametrize(("seconds", "as_date"), [(1, False), (2, True)])
@sqlite_only
def test_retry_after_is_honoured(connect, site, seconds, as_date):
    site.fail(PATH, faults.HttpStatus(503, retry_after=seconds, as_date=as_date))
    connect().fetch(ADDRESS)
    ((first, second),) = pairwise(site.requests)
    assert second.time - first.time > 0.95


def test_a_long_retry_after_holds_back_every_process(connect, site):
    site.fail(PATH, faults.HttpStatus(429, retry_after=3600))
    for downloader in (connect(), connect()):
        with pytest.raises(SiteUnavailableError, match="60 minutes"):
            downloader.fetch(ADDRESS)
    assert site.count() == 1
