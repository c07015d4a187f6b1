"""The daemon sends alerts, shows a failure, and tries again by itself."""

import pytest

from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.store.columns import now
from tests.support.dagster_ui import eventually
from tests.support.inboxes import SECRET, webhook

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("start_world", ["sqlite"], indirect=True)
def test_a_new_bulletin_is_sent_once_though_the_first_try_fails(start_world):
    gazette, year = Gazette([], articles_per_bulletin=2), canary_date(now()).year
    gazette.publish(year)
    with start_world(gazette) as world, webhook() as inbox:
        ui, inbox.refuses = world.ui, True
        world.archive_year(year)
        assert world.cli("alert", "add", "de", "--notify", inbox.url).code == 0
        new = gazette.bulletin(gazette.publish(year, same_day=True))
        failed = eventually(lambda: [run for run in ui.runs() if run["status"] == "FAILURE"])
        assert "de by JSON" in str(ui.errors(failed[0]["id"]))
        inbox.refuses = False
        eventually(lambda: inbox and ui.is_idle())
        text = "".join(text for _, text in inbox)
        assert [text.count(each.path) for each in new.articles] == [1, 1]
        assert SECRET not in ui.log.read_text()
