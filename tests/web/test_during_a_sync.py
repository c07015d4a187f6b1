"""The reader keeps up with a sync without adding up the whole archive for each request."""

from datetime import date

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.coverage.account import PeriodHolding
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.web import reports
from tests.support.archiving import HTML, settle
from tests.support.reader import reading


@pytest.fixture
def gazette():
    return Gazette([2019, 2020], 2, 2)


def test_the_account_is_right_after_each_step_and_rereads_only_its_year(archive, gazette, site):
    gazette.remove("/boc/2020/001/002.html")
    site.fail("/boc/2019/002/", 403, None)
    accounts = []

    class Compared(Sync):
        def execute(self, assets, keys, options):
            for key in keys:
                super().execute(assets, [key], options)
                with archive.read() as old, Archive(archive.settings) as new, new.read() as fresh:
                    kept, read = holdings(old), holdings(fresh)
                assert list(kept.years.items()) == list(read.years.items())
                assert (kept.bulletins, kept.causes) == (read.bulletins, read.causes)
                for first in {date.min, *(each.last_day for each in read.bulletins)}:
                    later = [each for each in read.bulletins if each.last_day >= first]
                    assert kept.between(first) == PeriodHolding.of(later)
                if key.startswith("2020-"):
                    assert kept.by_key["2019-001"] is accounts[-1].by_key["2019-001"]
                accounts.append(kept)

    selection.ask_from(archive, "2019", HTML)
    with Runner(archive, GRAPH) as runner:
        Compared(runner, Selection()).settle()
    total = accounts[-1].total
    assert (total.bulletins.failed, total.articles.gone, total.articles.stored) == (1, 1, 5)


def test_a_large_report_may_trail_a_sync_but_not_what_is_withheld(archive, site, cli, monkeypatch):
    monkeypatch.setattr(reports, "MANY_BULLETINS", 0)
    monkeypatch.setattr(reports, "LAG_SECONDS", 3600)
    selection.ask_from(archive, "2020", HTML)
    settle(archive)
    with reading(archive) as client:

        def mapped():
            return len(client.get("/api/coverage").json())

        assert mapped() == 2
        selection.ask_from(archive, "2019", HTML)
        settle(archive)
        assert mapped() == 2
        assert client.get("/api/coverage/missing").json()["bulletins"]["stored"] == 4
        monkeypatch.setattr(reports, "LAG_SECONDS", 0)
        assert mapped() == 4
        monkeypatch.setattr(reports, "LAG_SECONDS", 3600)
        cli("withhold", "2020/001/001")
        assert client.get("/api/quality").json()["withheld"] == 1
