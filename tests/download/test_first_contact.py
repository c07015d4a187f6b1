"""What stands between a client and a real site: gates, redirects, Apache, TLS and proxies."""

import os
import socket
import threading
from contextlib import ExitStack

import httpx
import pytest

from bocajarro_assets.boc.addresses import WWW, parse_address, robots_address
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.server import serve
from bocajarro_assets.download.client import Known
from bocajarro_assets.download.errors import GoneError, SiteUnavailableError, StoppedError
from bocajarro_assets.download.network import proxy_for
from bocajarro_assets.errors import UsageError
from tests.support.certificates import incomplete_chain

PATH = "/boc/2020/001/001.html"
ADDRESS = parse_address(PATH)
ROBOTS = robots_address(WWW)


@pytest.fixture
def database_url():
    return None


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def test_a_cookie_is_sent_back_on_every_connection(connect, site, gazette):
    site.cookie_gate = True
    downloader = connect()
    assert downloader.fetch(ADDRESS).content == gazette.page(PATH)
    with downloader._pool.borrow():  # So that the next page takes another.
        downloader.fetch(ADDRESS)
    assert [request.status for request in site.requests] == [302, 200, 200]


@pytest.mark.parametrize("host", ["gobiernodecanarias.org", "www.gobcan.es"])
def test_a_redirect_to_another_spelling_of_the_host_is_followed(connect, site, gazette, host):
    site.canonical_host = host
    download = connect().fetch(ADDRESS)
    assert (download.address, download.content) == (ADDRESS, gazette.page(PATH))
    assert site.count() == 2


def test_apaches_gzip_tags_still_get_a_304_and_miss_no_change(connect, site, gazette):
    site.gzip = site.apache_etags = True
    downloader = connect()
    first = downloader.fetch(ADDRESS)
    known = Known(dict(first.headers), lambda: first.content)
    assert known.headers["etag"].endswith('-gzip"')
    assert downloader.fetch(ADDRESS, known).status == 304
    gazette.edit("2020/001/001", "Una línea más.")
    assert downloader.fetch(ADDRESS, known).content == gazette.page(PATH) != first.content


def test_robots_txt_is_followed_to_another_host_which_gets_no_cookie(connect, site, gazette):
    site.cookie_gate = True
    downloader = connect()
    downloader.fetch(ADDRESS)
    with serve(gazette) as elsewhere:
        other = elsewhere.url.replace("127.0.0.1", "localhost")
        site.fail("/robots.txt", faults.Redirect(f"{other}/robots.txt"))
        assert downloader.fetch(ROBOTS).content == gazette.robots.encode()
        (request,) = elsewhere.requests
    assert "cookie" not in request.headers


@pytest.mark.parametrize(
    "fault", [faults.Redirect("/boc/"), faults.RedirectLoop(), faults.Redirect("file:robots.txt")]
)
def test_a_robots_txt_that_redirects_to_no_file_does_not_exist(connect, site, fault):
    site.fail("/robots.txt", fault, times=None)
    with pytest.raises(GoneError, match="redirect"):
        connect().fetch(ROBOTS)


def test_an_incomplete_chain_is_named_and_its_remedy_works(connect, gazette, tmp_path, monkeypatch):
    with serve(gazette, tls=incomplete_chain(tmp_path)) as secure:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
        with pytest.raises(SiteUnavailableError) as refused:
            connect(mirror=secure.url).fetch(ADDRESS)
        for words in ("CERTIFICATE_VERIFY_FAILED", "incomplete certificate chain", "SSL_CERT_FILE"):
            assert words in str(refused.value)
        assert "not answering" not in str(refused.value)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "middle.pem"))
        assert connect(mirror=secure.url).fetch(ADDRESS).content == gazette.page(PATH)


@pytest.mark.parametrize("value", ["{proxy}", "ftp://nonsense", "http://[", "socks5://127.0.0.1:1"])
def test_a_loopback_mirror_is_never_asked_through_a_proxy(connect, gazette, monkeypatch, value):
    with serve(gazette) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, value.format(proxy=proxy.url))
        assert connect().fetch(ADDRESS).content == gazette.page(PATH)
        assert proxy.count() == 0


def test_any_other_host_is_asked_through_the_proxy(connect, site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//ana:clave@"))
    with pytest.raises(GoneError):  # The simulator is no proxy, but it sees the request.
        connect(mirror="http://mirror.invalid").fetch(ADDRESS)
    (request,) = site.requests
    assert request.path == f"http://mirror.invalid{PATH}"
    assert request.headers["proxy-authorization"] == "Basic YW5hOmNsYXZl"
    monkeypatch.setenv("no_proxy", "other.invalid, .mirror.invalid")
    assert proxy_for(httpx.URL("http://www.mirror.invalid")) is None


@pytest.mark.parametrize("value", ["ftp://ana:clave@h", "http://[", "http://ana:clave@h:x", "://"])
def test_an_odd_proxy_is_named_without_its_password(monkeypatch, value):
    monkeypatch.setenv("HTTPS_PROXY", value)
    with pytest.raises(UsageError, match="HTTPS_PROXY is not a proxy's address") as refused:
        proxy_for(httpx.URL(WWW))
    assert "clave" not in str(refused.value)


def test_a_private_mirrors_password_is_sent_and_never_shown(connect, site):
    connect(mirror=site.url.replace("//", "//ana:clave@")).fetch(ADDRESS)
    assert site.requests[0].headers["authorization"] == "Basic YW5hOmNsYXZl"
    with pytest.raises(SiteUnavailableError, match=r"^http://127\.0\.0\.1:1 is not answering"):
        connect(mirror="http://ana:clave@127.0.0.1:1", retry_pause=0).fetch(ADDRESS)


@pytest.fixture(params=["TLS", "TCP"])
def stalling(request, site):
    """The address of a server that never finishes that handshake."""
    if request.param == "TLS":
        site.listener.stalls = True
        yield site.url.replace("http:", "https:")
        return
    with ExitStack() as stack:
        full = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=0))
        for _ in range(3):  # With its queue full, it drops every further attempt.
            visitor = stack.enter_context(socket.socket())
            visitor.setblocking(False)
            visitor.connect_ex(full.getsockname())
        yield f"https://127.0.0.1:{full.getsockname()[1]}"


def test_a_stalled_handshake_is_named(connect, stalling):
    with pytest.raises(SiteUnavailableError, match="the handshake stalled"):
        connect(mirror=stalling, timeout=0.05, retry_pause=0).fetch(ADDRESS)


def test_a_stop_does_not_wait_for_a_stalled_handshake(connect, stalling):
    stop, outcomes = threading.Event(), []
    downloader = connect(stop=stop, mirror=stalling, timeout=3600)

    def fetch():
        with pytest.raises(StoppedError):
            downloader.fetch(ADDRESS)
        outcomes.append("stopped")

    fetching = threading.Thread(target=fetch, daemon=True)
    fetching.start()
    while not downloader.requests_sent:
        fetching.join(0.05)
    stop.set()
    fetching.join(60)
    assert outcomes == ["stopped"]
