"""Which indexes are looked at again for new bulletins."""

from datetime import UTC, datetime, time, timedelta
from unittest.mock import Mock

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import circumstances
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.store.tables import article
from tests.support import archiving
from tests.support.archiving import archive_everything, rows, settle


def poll(archive, site):
    site.reset()
    archiving.poll(archive)
    return site.paths()


def test_a_year_that_ended_since_the_last_look_is_looked_at_once_more(archive, site, gazette):
    archive_everything(archive)
    last_of_the_year, first_of_the_next = gazette.publish(2020), gazette.publish(2021)
    assert "/boc/archivo/2019/" not in poll(archive, site)
    settle(archive)
    archived = {row.window_key for row in rows(archive, article, "window_key")}
    assert {last_of_the_year, first_of_the_next} <= archived
    assert "/boc/archivo/2020/" not in poll(archive, site)


def test_only_a_poll_that_finds_something_calls_for_a_new_plan(archive, site, gazette):
    def both():
        return circumstances(archive, GRAPH), circumstances(archive, GRAPH, with_progress=False)

    archive_everything(archive)
    settled = both()
    assert poll(archive, site) and both() == settled
    forget(archive, GRAPH["articles"], lambda key: key == "2019-001")
    forgotten = both()
    assert forgotten[0] != settled[0] and forgotten[1] == settled[1]
    gazette.publish(2020)
    poll(archive, site)
    assert not set(both()) & set(forgotten)


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.parametrize("chosen", [Selection(), Selection(latest=1)], ids=["bare", "latest"])
def test_a_sync_sees_an_entry_added_to_an_index_of_the_last_week(
    archive, site, gazette, monkeypatch, chosen
):
    def sync_after(days):
        moment = datetime.combine(recent.published_on + timedelta(days), time(12), UTC)
        monkeypatch.setattr("bocajarro_assets.store.columns.datetime", Mock(now=lambda _: moment))
        site.reset()
        with Runner(archive, GRAPH) as runner:
            Sync(runner, chosen if days else Selection(everything=True)).run()
        return {each.path: each.status for each in site.requests if each.path[5:9].isdigit()}

    recent = gazette.bulletin("2020-003")
    newest = gazette.bulletin(gazette.publish(same_day=True))
    late = recent.articles[-1]
    gazette.unlist(late.id)
    assert late.path not in sync_after(0)
    gazette.relist(late.id)
    assert sync_after(6) == {recent.path: 200, late.path: 200, newest.path: 304}
    assert rows(archive, article, "body", id=late.id)[0].body
    assert sync_after(30) == {recent.path: 304, newest.path: 304}, "one look after its week"
    assert sync_after(31) == {}
