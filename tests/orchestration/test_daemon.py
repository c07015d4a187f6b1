"""Asking by hand and keeping up, under the real daemon and webserver."""

import re

import pytest

from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.store.columns import now
from tests.support.agreement import assert_agrees
from tests.support.archiving import HTML
from tests.support.dagster_ui import eventually

pytestmark = pytest.mark.slow
THIS_YEAR = canary_date(now()).year
LAST_YEAR = THIS_YEAR - 1


def gazette_of(bulletins):
    gazette = Gazette([], articles_per_bulletin=2)
    for year, count in bulletins.items():
        for _ in range(count):
            gazette.publish(year)
    return gazette


def test_nothing_is_requested_until_a_year_is_and_then_each_page_once(start_world):
    with start_world(gazette_of({2020: 70, 2021: 1})) as world:
        ui, site, gazette = world.ui, world.site, world.gazette
        eventually(lambda: any(tick["status"] == "SKIPPED" for tick in ui.ticks("watch_gazette")))
        assert (site.count(), ui.runs()) == (0, [])

        world.archive_year(2020)
        assert world.archived() == world.bulletins(2020), "the run lasts until they are archived"
        wanted = ["/boc/archivo/", *(path for path in gazette.paths() if "/2020/" in path)]
        assert site.counts() == dict.fromkeys(wanted, 1) | {"/robots.txt": 2}

        shown = ui.metadata("article_pages", "2020-007")
        assert (shown["pages new"], shown["pages unchanged"], shown["pages failed"]) == (2, 0, 0)
        assert shown["source"] == "https://www.gobiernodecanarias.org/boc/2020/007/"
        assert shown["provenance"].endswith("/bulletins/2020/007/history")
        listed = re.findall(
            r"<\S+/(\d+)\.html> at \S+ \S+ UTC, SHA-256 \[\w{64}\]", shown["downloads"]
        )
        assert listed == ["001", "002"]
        assert_agrees(ui, world.archive)
        assert "superseded" not in ui.log.read_text()


def test_new_bulletins_go_ahead_of_a_backlog_and_outlast_its_cancelling(start_world):
    with start_world(gazette_of({2015: 200, 2016: 200, LAST_YEAR: 2})) as world:
        ui, site, gazette = world.ui, world.site, world.gazette
        world.archive_year(LAST_YEAR)
        site.latency = 1
        selection.ask_from(world.archive, "1980", HTML)
        eventually(lambda: site.count("/boc/2016/198/"))
        unchanged = f"/boc/archivo/{LAST_YEAR}/", 304
        eventually(lambda: unchanged in [(each.path, each.status) for each in site.requests])
        polls = [each for each in site.requests if each.path == unchanged[0]]
        assert any(each.status == 304 and "if-none-match" in each.headers for each in polls)
        new = gazette.publish(LAST_YEAR, same_day=True)
        eventually(lambda: new in world.archived())
        assert "2015-001" not in world.archived()

        def cancel_a_run():
            """One may end just before the cancel reaches it."""
            for run in (run["id"] for run in ui.runs("backlog") if run["status"] == "STARTED"):
                ui.cancel(run)
                return ui.outcome(run) == "CANCELED"

        eventually(cancel_a_run)
        site.latency = 0
        assert_agrees(ui, world.archive)
        assert len(world.archived() & world.bulletins(2015)) < 200
        asked = world.cli("status", "--json").json["asked"]
        assert asked["follows"] and not any("2015" in each for each in asked["ranges"])

        before = world.requests_for(2015, 2016)
        newer = gazette.publish(THIS_YEAR)
        eventually(lambda: newer in world.archived())
        assert world.requests_for(2015, 2016) == before


def test_stopping_the_ui_is_no_cancel(start_world):
    with start_world(gazette_of({2015: 40, 2016: 1})) as world:
        world.site.latency = 2
        world.ui.materialize(["year_page"], "2015")
        eventually(lambda: world.site.count("/boc/2015/038/"))
        world.ui.stop()
        assert world.site.count("/boc/2015/001/001.html") == 0
        world.site.latency = 0
        world.ui.restart()
        eventually(lambda: world.archived() == world.bulletins(2015))
        assert_agrees(world.ui, world.archive)
