"""The three ways of working, under the real daemon and webserver. The tests run in order."""

import re
from functools import partial

import pytest

from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.columns import now
from tests.support.dagster_ui import eventually, running_ui

pytestmark = pytest.mark.slow
THIS_YEAR = canary_date(now()).year
LAST_YEAR = THIS_YEAR - 1
SLOW_YEAR = 2015


@pytest.fixture(scope="module")
def gazette():
    gazette = Gazette([2020], bulletins_per_year=250, articles_per_bulletin=2)
    for year, count in {2011: 3, 2012: 2, SLOW_YEAR: 200, LAST_YEAR: 2}.items():
        for _ in range(count):
            gazette.publish(year)
    return gazette


@pytest.fixture(scope="module")
def site(gazette):
    with serve(gazette) as site:
        yield site


@pytest.fixture(scope="module")
def ui(site, tmp_path_factory):
    home = tmp_path_factory.mktemp("daemon")
    settings = Settings(home=home, mirror=site.url, poll_seconds=1, retry_pause=0.1, workers=1)
    with running_ui(settings) as ui:
        yield ui
        ticks = ui.ticks("catch_up") + ui.ticks("watch_gazette")
        assert [tick["error"] for tick in ticks if tick["status"] == "FAILURE"] == []


def archived(ui):
    return ui.partitions("articles")["materialized"]


def test_an_empty_archive_requests_nothing(ui, site):
    eventually(lambda: "2020" in ui.partitions("year_page")["unmaterialized"])
    eventually(lambda: any(tick["status"] == "SKIPPED" for tick in ui.ticks("watch_gazette")))
    assert site.count() == 0
    assert ui.runs() == []


def test_one_year_by_hand_goes_through_with_each_page_requested_once(ui, site, gazette):
    ui.materialize(["year_page"], "2020")
    year = {key for key in gazette.bulletin_keys() if key.startswith("2020")}
    assert len(year) == 250
    eventually(lambda: archived(ui) == year)
    wanted = ["/boc/archivo/", *(p for p in gazette.paths() if "/2020/" in p)]
    assert site.counts() == dict.fromkeys(wanted, 1) | {"/robots.txt": 2}  # One for each host.
    shown = ui.metadata("article_pages", "2020-077")
    assert (shown["pages new"], shown["pages unchanged"], shown["pages failed"]) == (2, 0, 0)
    assert shown["bytes"] > 0 and shown["page ids"] and shown["output fingerprint"]
    assert shown["source"] == "https://www.gobiernodecanarias.org/boc/2020/077/"


@pytest.fixture(scope="module")
def backfills(ui, site):
    """Launched together, as Dagster looks at backfills only twice a minute."""
    site.fail("/boc/2011/002/", 403, times=None)
    return [
        ui.backfill(["year_page", "bulletin_links"], ["2011", "2012"]),
        ui.backfill(["articles"], ["2020-089", "2020-090"]),
    ]


def test_one_bad_bulletin_turns_only_itself_red_until_a_retry_works(ui, site, backfills):
    assert eventually(lambda: ui.partitions("bulletin_page")["failed"]) == {"2011-002"}
    site.heal()
    assert ui.partitions("articles")["failed"] <= {"2011-002"}
    assert archived(ui) >= {"2011-001", "2011-003", "2012-001", "2012-002"}
    assert re.search("bulletin_page 2011-002: .* HTTP 403", ui.log.read_text())
    eventually(lambda: "2011-002" in archived(ui))


def test_a_backfill_of_fresh_derived_windows_does_no_work(ui, site, backfills):
    eventually(lambda: ui.metadata("articles", "2020-090")["recomputed"] is False)
    assert site.count("/boc/2020/090/") == 1


def test_new_bulletins_go_ahead_of_a_backfill(ui, site, gazette):
    site.latency = 0.5
    for year in (SLOW_YEAR, LAST_YEAR):
        ui.materialize(["year_page", "bulletin_links"], str(year))
    eventually(
        lambda: site.count(f"/boc/{SLOW_YEAR}/200/") and site.count(f"/boc/{LAST_YEAR}/002/")
    )
    unchanged = f"/boc/archivo/{LAST_YEAR}/", 304
    eventually(lambda: unchanged in [(each.path, each.status) for each in site.requests])
    new = {gazette.publish(LAST_YEAR, same_day=True), gazette.publish(THIS_YEAR)}
    eventually(lambda: new <= archived(ui))
    assert f"{SLOW_YEAR}-001" not in archived(ui)
    polls = [each for each in site.requests if each.path == f"/boc/archivo/{LAST_YEAR}/"]
    assert any(each.status == 304 and "if-none-match" in each.headers for each in polls)


def test_a_cancelled_run_is_not_launched_again(ui):
    (running,) = (run["id"] for run in ui.runs("backlog") if run["status"] == "STARTED")
    ui.cancel(running)
    eventually(lambda: ui.status(running) == "CANCELED")
    launched = len(ui.runs("backlog"))
    eventually(lambda: any("cancelled" in (t["skipReason"] or "") for t in ui.ticks("catch_up")))
    assert len(ui.runs("backlog")) == launched


def test_the_backfills_end_as_successes(ui, backfills):
    for backfill in backfills:
        assert eventually(partial(ui.backfill_outcome, backfill)) == "COMPLETED_SUCCESS"
