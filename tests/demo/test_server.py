import signal
import subprocess
import sys
import time
from email.utils import parsedate_to_datetime
from itertools import islice

import httpx
import pytest

from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve

PAGE = "/boc/2024/001/001.html"


@pytest.fixture
def gazette():
    return Gazette([2024])


@pytest.fixture
def site(gazette):
    with serve(gazette) as site:
        yield site


@pytest.fixture
def client(site):
    # Plain HTTP needs no certificates, and loading them is most of a client's cost.
    with httpx.Client(base_url=site.url, verify=False, trust_env=False) as client:
        yield client


def test_pages_are_served_over_one_connection_and_recorded(gazette, site, client):
    paths = list(gazette.paths())
    answers = [client.get(path, headers={"User-Agent": "probe"}) for path in paths]
    assert [answer.content for answer in answers] == [gazette.page(path) for path in paths]
    assert len({id(answer.extensions["network_stream"]) for answer in answers}) == 1
    assert site.paths() == paths
    assert {(each.headers["user-agent"], each.status) for each in site.requests} == {("probe", 200)}
    assert client.get("/boc/2024/009/").status_code == 404
    assert client.head(PAGE).headers["Content-Length"] == str(len(gazette.page(PAGE)))
    assert client.post(PAGE).status_code == 400
    site.reset()
    assert (site.count(), site.requests) == (0, [])


def test_counts_join_spellings_and_outlast_the_record(site, client):
    site.record = False
    client.get("/boc/2024/001/index.html")
    client.get("/boc/archivo/2024/001/")
    assert (site.count("/boc/2024/001/"), site.requests) == (2, [])


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_conditional_requests(gazette, site, client, validator, condition):
    headers = {condition: client.get(PAGE).headers[validator]}
    assert client.get(PAGE, headers=headers).status_code == 304
    site.conditional = False
    assert client.get(PAGE, headers=headers).status_code == 200
    site.conditional = True
    gazette.edit("2024/001/001", "Otro párrafo.")
    assert client.get(PAGE, headers=headers).status_code == 200


def test_gzip_only_when_accepted(gazette, site, client):
    site.gzip = True
    answer = client.get(PAGE)
    assert (answer.headers["Content-Encoding"], answer.content) == ("gzip", gazette.page(PAGE))
    assert "Content-Encoding" not in client.get(PAGE, headers={"Accept-Encoding": ""}).headers


def test_latency_outlasts_an_impatient_client(site, client):
    site.latency = 2
    with pytest.raises(httpx.ReadTimeout):
        client.get(PAGE, timeout=0.05)


def test_a_folder_is_served_and_nothing_beside_it(gazette, client, tmp_path):
    gazette.write_site(tmp_path / "site")
    (tmp_path / "beside.txt").write_text("not a page")
    with serve(tmp_path / "site") as site:
        for path in [*gazette.paths(), "/boc/2024/index.html"]:
            assert client.get(site.url + path).content == gazette.page(path)
        assert client.get(site.url + "/%2e%2e/beside.txt").status_code == 404
    with pytest.raises(httpx.TransportError):
        client.get(site.url + PAGE)


def test_faults_queue_up_and_run_out(site, client):
    site.fail("/boc/2024/001/index.html", 503, times=2)
    site.fail("/boc/2024/001/", 404)
    assert [client.get("/boc/2024/001/").status_code for _ in range(4)] == [503, 503, 404, 200]
    site.fail(PAGE, 500, times=None)
    assert {client.get(PAGE).status_code for _ in range(3)} == {500}
    site.heal()
    assert client.get(PAGE).status_code == 200


def test_retry_after_in_seconds_or_as_a_date(site, client):
    site.fail(PAGE, faults.HttpStatus(429, retry_after=7))
    site.fail(PAGE, faults.HttpStatus(503, retry_after=3600, as_date=True))
    assert client.get(PAGE).headers["Retry-After"] == "7"
    moment = parsedate_to_datetime(client.get(PAGE).headers["Retry-After"])
    assert moment.timestamp() == pytest.approx(time.time() + 3600, abs=60)


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (faults.HangUp(), httpx.RemoteProtocolError),
        (faults.CutOff(), httpx.RemoteProtocolError),
        (faults.CutOffChunked(), httpx.RemoteProtocolError),
        (faults.RedirectLoop(), httpx.TooManyRedirects),
        (faults.Stall(), httpx.ReadTimeout),
    ],
)
def test_faults_that_a_client_notices(gazette, site, client, fault, error):
    site.fail(PAGE, fault)
    with pytest.raises(error):
        client.get(PAGE, follow_redirects=True, timeout=0.3 if error is httpx.ReadTimeout else 30)
    assert client.get(PAGE).content == gazette.page(PAGE)


@pytest.mark.parametrize("fault", [faults.CutOffUnmeasured(), faults.CutOffGzip()])
def test_cuts_that_pass_for_success(gazette, site, client, fault):
    site.fail(PAGE, fault)
    answer, page = client.get(PAGE), gazette.page(PAGE)
    assert answer.status_code == 200
    assert 0 < len(answer.content) < len(page)
    assert page.startswith(answer.content)


def test_an_error_page_with_200_and_a_redirect(site, client):
    site.fail(PAGE, faults.ErrorPage())
    site.fail(PAGE, faults.Redirect("/boc/archivo/", 301))
    apology, moved = client.get(PAGE), client.get(PAGE)
    assert apology.status_code == 200
    assert "no disponible" in apology.text
    assert (moved.status_code, moved.headers["Location"]) == (301, "/boc/archivo/")


def test_a_trickle_goes_on(site, client):
    site.fail(PAGE, faults.Trickle(interval=0.001))
    with client.stream("GET", PAGE) as answer:
        assert len(list(islice(answer.iter_raw(), 20))) == 20


def test_the_bomb_is_small_on_the_wire_and_over_64_mib_unpacked(site, client):
    site.fail(PAGE, faults.GzipBomb())
    with client.stream("GET", PAGE) as answer:
        assert sum(map(len, answer.iter_bytes())) == 65 * 2**20
    assert answer.num_bytes_downloaded < 100_000


def test_random_faults_depend_on_the_seed_and_not_on_the_order(gazette, site, client):
    def failures(paths, seed):
        site.fail_randomly(0.33, seed, [faults.HttpStatus(500)])
        return {path for path in paths if client.get(path).status_code == 500}

    paths = list(gazette.paths())
    failed = failures(paths, 1)
    assert 3 < len(failed) < 16
    assert failed == failures(paths[::-1], 1) != failures(paths, 2)


def test_it_runs_as_a_process_of_its_own(gazette, client):
    command = [sys.executable, "-m", "bocajarro_assets.demo", "--first-year", "2024"]
    with subprocess.Popen([*command, "--last-year", "2024"], stdout=subprocess.PIPE) as process:
        try:
            url = process.stdout.readline().decode().strip()
            assert client.get(url + PAGE).content == gazette.page(PAGE)
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.stdout.read() == b"requests: 1, pages: 1\n"
