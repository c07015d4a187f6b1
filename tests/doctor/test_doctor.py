"""`bocajarro doctor`, against a simulated site that is well and one that is not."""

import shutil
import sqlite3

import pytest
from sqlalchemy import create_engine

from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import FULL_YEARS, Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.doctor import visit
from tests.support.certificates import incomplete_chain
from tests.support.commands import run_here

ARTICLE = "/boc/2020/001/001.html"


@pytest.fixture
def gazette():
    return Gazette([2009, 2020], bulletins_per_year=2, articles_per_bulletin=2)


@pytest.fixture
def doctor(site, tmp_path, monkeypatch, capsysbinary):
    monkeypatch.setenv("BOCAJARRO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BOCAJARRO_MIRROR", site.url)
    monkeypatch.setenv("BOCAJARRO_RETRY_PAUSE", "0")

    def run(*arguments, expect=0):
        result = run_here(capsysbinary, "doctor", *arguments)
        assert result.code == expect, result.out + result.err
        return result

    return run


def unwell(result):
    """The health and the words of each check that is not ok."""
    return {
        each["check"]: f"{each['health']}: {each['finding']} {each['remedy']}"
        for each in result.json["checks"]
        if each["health"] != "ok"
    }


@pytest.mark.parametrize("gazette", [Gazette(FULL_YEARS, 6, 5)])
def test_a_healthy_site_is_sampled_across_its_years_and_nothing_is_stored(doctor, site, tmp_path):
    site.gzip = site.apache_etags = site.cookie_gate = True
    result = doctor("--json")
    report = result.json
    assert (report["ok"], unwell(result)) == (True, {})
    assert [each["check"] for each in report["checks"]] == [
        "database", "home", "proxy", "connection", "robots.txt, www", "robots.txt, sede", "clock",
        "conditional requests", "PDF, sede", "PDF, www", "year indexes", "bulletins", "articles",
        "disk",
    ]  # fmt: skip
    assert report["checks"][-2]["finding"] == "48 of 48 read, from 1980 to 2026."
    assert report["requests"] == site.count() == 91
    whole = report["full_sync"]
    assert (whole["bulletins"], whole["articles"]) == (47 * 6, 47 * 6 * 5)
    assert not (tmp_path / "home").exists()


def test_the_hours_follow_the_crawl_delay_and_no_forbidden_page_is_asked(doctor, site, gazette):
    gazette.robots = f"User-agent: *\nCrawl-delay: 0.03\nDisallow: {ARTICLE}\nDisallow: /*.pdf$\n"
    result = doctor("--json")
    whole = result.json["full_sync"]
    assert whole["hours"] == pytest.approx((2 + 4 + 8) * 0.03 / 3600)
    assert set(unwell(result)) == {"PDF, www", "PDF, sede", "robots.txt, sede"}
    assert not [path for path in site.paths() if path == ARTICLE or path.endswith(".pdf")]


@pytest.mark.parametrize("gazette", [Gazette([2020], 2, 2, annexes=True)])
def test_the_estimate_counts_the_pdfs_that_a_sync_would_take(doctor, gazette, monkeypatch):
    whole = doctor("--json").json["full_sync"]
    assert whole["pdfs"] == sum(bool(each.annex) for each in gazette.articles()) > 0
    monkeypatch.setenv("BOCAJARRO_PDFS", "false")
    assert doctor("--json").json["full_sync"]["requests"] == whole["requests"] - whole["pdfs"]


def test_a_page_that_is_not_understood_is_saved_with_its_error(doctor, site, tmp_path):
    site.fail(ARTICLE, faults.ErrorPage(), times=None)
    out = doctor("--save", str(tmp_path / "report"), expect=1).out
    assert "7 of 8 read" in out and "Found 1 problem" in out and "hours" in out
    page = tmp_path / "report/www.gobiernodecanarias.org" / ARTICLE[1:]
    assert "Servicio no disponible" in page.read_text()
    assert "not an article" in page.with_name("001.html.error.txt").read_text()
    assert "is not a folder" in doctor("--save", str(page / "inside"), expect=2).err


@pytest.mark.parametrize(
    ("spoil", "check", "words"),
    [
        (lambda site: setattr(site, "clock_ahead", 7200), "clock", "problem: It is 120 minutes be"),
        (lambda site: setattr(site, "clock_ahead", -600), "clock", "warning: It is 10 minutes ahe"),
        (lambda site: setattr(site, "conditional", False), "conditional requests", "warning"),
        (lambda site: site.fail(ARTICLE, 404), "articles", "warning: 7 of 8"),
        (lambda site: site.fail(ARTICLE, 403), "articles", "problem: 7 of 8"),
        (lambda site: site.fail("/boc/archivo/2009/", 404), "year indexes", "problem: 1 of 2"),
        (lambda site: site.fail("/boc/archivo/", 403), "archive page", "problem: 0 of 1"),
        (lambda site: site.fail("/robots.txt", 403), "robots.txt, www", "warning: There is none"),
        (lambda site: site.fail("/robots.txt", 500, None), "robots.txt, www", "problem"),
        (
            lambda site: setattr(site.source, "robots", "User-agent: *\nDisallow: /\n"),
            "robots.txt, www",
            "problem: It forbids the whole site",
        ),
    ],
)
def test_each_fault_of_the_site_is_told_and_only_a_problem_fails(doctor, site, spoil, check, words):
    spoil(site)
    found = unwell(doctor("--json", expect=int(words.startswith("problem"))))
    assert list(found) == [check] and found[check].startswith(words)


def test_an_untrusted_certificate_comes_with_its_remedy(doctor, gazette, tmp_path, monkeypatch):
    with serve(gazette, tls=incomplete_chain(tmp_path)) as secure:
        monkeypatch.setenv("BOCAJARRO_MIRROR", secure.url)
        assert "SSL_CERT_FILE" in unwell(doctor("--json", expect=1))["connection"]


def test_a_site_that_stalls_does_not_hold_the_doctor(doctor, site, monkeypatch):
    monkeypatch.setattr(visit, "MOST_SECONDS", 0.1)
    site.listener.stalls = True
    assert list(unwell(doctor("--json", expect=1))) == ["time"]


def test_each_fault_of_the_machine_is_told(doctor, site, tmp_path, monkeypatch):
    (tmp_path / "home").write_text("A file.")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=10**6))
    monkeypatch.setenv("BOCAJARRO_MIRROR", "http://mirror.invalid")
    monkeypatch.setenv("http_proxy", "ftp://ana:clave@127.0.0.1")
    monkeypatch.setenv("no_proxy", "")
    result = doctor("--json", expect=1)
    assert list(unwell(result)) == ["database", "home", "proxy", "disk"]
    assert "clave" not in result.out and result.json["requests"] == 0


def test_postgresql_must_be_in_utf8_and_is_left_empty(doctor, postgres, monkeypatch):
    url = postgres.new_database()
    monkeypatch.setenv("BOCAJARRO_DATABASE_URL", url)
    assert unwell(doctor("--json")) == {}
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg2:"))
    with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        tables = connection.exec_driver_sql("SELECT * FROM pg_tables WHERE schemaname = 'public'")
        assert tables.all() == []
        connection.exec_driver_sql(
            "CREATE DATABASE latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0"
        )
    engine.dispose()
    monkeypatch.setenv("BOCAJARRO_DATABASE_URL", url.rpartition("/")[0] + "/latin")
    assert "in LATIN1" in unwell(doctor("--json", expect=1))["database"]
