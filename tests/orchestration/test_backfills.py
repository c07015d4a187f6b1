"""A backfill's own status, under the real daemon, which looks at backfills twice a minute."""

import time

import pytest

from bocajarro_assets.demo.gazette import Gazette
from tests.support.agreement import assert_agrees
from tests.support.dagster_ui import eventually

pytestmark = pytest.mark.slow
YEAR = ["year_page", "bulletin_links"]
BULLETIN = ["bulletin_page", "article_links", "article_pages", "pdfs", "articles"]


@pytest.fixture(scope="module")
def module_gazette():
    gazette = Gazette([2011, 2012, 2013, 2024], bulletins_per_year=3, articles_per_bulletin=2)
    for year in (2001, 2002, 2003, 2005, 2006, 2008):
        for _ in range(60):
            gazette.publish(year)
    return gazette


def outcome(ui, backfill):
    return eventually(lambda: ui.backfill_outcome(backfill), seconds=800)


def runs_of(ui, backfill):
    return [run for run in ui.runs() if run["tags"].get("dagster/backfill") == backfill]


def test_materialize_all_succeeds_on_an_empty_archive_and_on_a_fresh_one(start_world):
    with start_world(Gazette([2019, 2020], 2, 2)) as world:
        ui = world.ui
        for _ in ("empty", "fresh"):
            everything = ui.backfill(ui.assets(), ["2019", "2020"])
            assert outcome(ui, everything) == "COMPLETED_SUCCESS"
            assert world.archived() == set(world.gazette.bulletin_keys())
            assert_agrees(ui, world.archive)
        assert world.site.count("/boc/2019/001/") == 1


def test_a_backfill_of_years_fails_naming_the_bulletins_that_are_not_archived(world):
    ui = world.ui
    world.site.fail("/boc/2011/002/", 403, times=None)
    below = set(ui.assets()) - {"robots", "archive_page", "year_links"}
    bad, good = ui.backfill(YEAR, ["2011", "2012"]), ui.backfill(below, ["2013"])
    assert (outcome(ui, bad), outcome(ui, good)) == ("COMPLETED_FAILED", "COMPLETED_SUCCESS")
    (failed,) = (run["id"] for run in runs_of(ui, bad) if run["status"] == "FAILURE")
    assert "bulletin_page 2011-002: " in ui.errors(failed) and "HTTP 403" in ui.errors(failed)
    assert "2011-001" not in ui.errors(failed)
    assert world.archived() >= {"2011-001", "2011-003", *world.bulletins(2012)}
    eventually(lambda: ui.partitions("bulletin_page")["failed"] == {"2011-002"})
    world.site.heal()
    eventually(lambda: "2011-002" in world.archived())
    assert_agrees(ui, world.archive)


def assert_requests_stop(world, *years):
    assert_agrees(world.ui, world.archive)
    before = world.requests_for(*years)
    time.sleep(12)  # Two ticks of the sensor.
    assert world.requests_for(*years) == before
    assert not all(world.bulletins(year) <= world.archived() for year in years)


def test_cancelling_a_backfill_of_years_stops_the_requests_until_it_is_asked_again(world):
    world.site.latency = 1
    backfill = world.ui.backfill(YEAR, ["2001", "2002", "2003"])
    eventually(lambda: any(world.site.count(f"/boc/{year}/059/") for year in (2001, 2002, 2003)))
    world.ui.cancel_backfill(backfill)
    assert outcome(world.ui, backfill) == "CANCELED"
    world.site.latency = 0
    assert_requests_stop(world, 2001, 2002, 2003)
    world.archive_year(2001)
    assert world.bulletins(2001) <= world.archived()
    assert max(world.site.count(f"/boc/2001/{number:03}/") for number in range(1, 61)) <= 2


def test_the_cancel_command_stops_a_backfill(world):
    world.site.latency = 1
    backfill = world.ui.backfill(YEAR, ["2005", "2006"])
    eventually(lambda: any(world.site.count(f"/boc/{year}/059/") for year in (2005, 2006)))
    assert world.cli("cancel", "--year", "2005-2006").code == 0
    assert outcome(world.ui, backfill) == "CANCELED"
    world.site.latency = 0
    assert_requests_stop(world, 2005, 2006)


def test_after_a_backfill_of_bulletins_is_cancelled_a_new_one_reaches_search(world):
    ui = world.ui
    world.archive_year(2024)
    assert world.cli("sync", "--bulletin", "2008/1").code == 0
    world.site.latency = 1
    backfill = ui.backfill(BULLETIN, sorted(world.bulletins(2008)))
    eventually(lambda: world.site.count("/boc/2008/059/"))
    ui.cancel_backfill(backfill)
    assert outcome(ui, backfill) == "CANCELED"
    world.site.latency = 0
    new = world.gazette.publish(2024).replace("-", "/")
    world.gazette.edit(f"{new}/001", "Zanahoria.")
    eventually(lambda: f"{new}/001" in world.cli("search", "zanahoria").out, every=3)
    assert_requests_stop(world, 2008)
