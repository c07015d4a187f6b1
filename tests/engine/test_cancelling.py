"""`cancel`, and what `status` says is asked for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.cancelling import Span, without
from bocajarro_assets.engine.requests import Request, Requests
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.store.tables import article
from tests.support.archiving import HTML, rows, settle

YEARS = ["2018", "2019", "2020"]
KEYS = [*YEARS, *(f"{year}-{number:03}" for year in YEARS for number in (1, 2, 3))]


@pytest.fixture
def gazette():
    return Gazette(map(int, YEARS), bulletins_per_year=3, articles_per_bulletin=1)


@pytest.fixture
def everything_asked(archive, site):
    """With the indexes of the years read, and no bulletin yet."""
    selection.ask_from(archive, "1980", HTML)
    with Runner(archive, GRAPH) as runner:
        Sync(runner, Selection()).settle(GRAPH.indexes)


def sync(archive):
    with Runner(archive, GRAPH) as runner:
        Sync(runner, Selection()).run()
    return {row.window_key for row in rows(archive, article)}


def test_a_year_and_a_bulletin_are_withdrawn_until_asked_for_again(
    everything_asked, cli, archive, site
):
    assert "Asked for: 2018 to 2020. New bulletins are followed." in cli("status").out
    cancelled = cli("cancel", "--year", "2018", "--bulletin", "2019/2")
    assert cancelled.out.splitlines() == [
        "4 unfinished bulletins will not be downloaded.",
        "Asked for: 2019/001, 2019/003 to 2020. New bulletins are followed.",
    ]
    assert sync(archive) == {"2019-001", "2019-003", "2020-001", "2020-002", "2020-003"}
    assert site.count("/boc/2019/002/") == site.count("/boc/2018/001/") == 0
    selection.ask_years(archive, ["2018"], HTML)
    settle(archive)
    assert site.count("/boc/2018/001/") == 1


@pytest.mark.parametrize("choice", [["--all"], []])
def test_new_bulletins_outlast_a_cancel_of_all(everything_asked, cli, archive, gazette, choice):
    assert cli("cancel", *choice, "--json").json == {
        "bulletins_withdrawn": 9,
        "asked": {"ranges": [], "follows": True},
    }
    new = {gazette.publish(2020), gazette.publish(2021)}
    assert sync(archive) == new


@pytest.mark.parametrize("database_url", [None])
def test_with_no_choice_what_is_finished_stays_asked_for(everything_asked, cli, archive):
    cli("cancel", "--all")
    selection.ask_years(archive, ["2019"], HTML)
    settle(archive)
    selection.ask_years(archive, ["2018"], HTML)
    assert cli("cancel", "--json").json["asked"]["ranges"] == ["2019"]
    assert len(rows(archive, article)) == 3


@pytest.mark.parametrize("database_url", [None])
def test_following_can_be_ended_alone(everything_asked, cli, archive, gazette):
    assert cli("cancel", "--new", "--json").json == {
        "bulletins_withdrawn": 0,
        "asked": {"ranges": ["2018 to 2020"], "follows": False},
    }
    known = set(gazette.bulletin_keys())
    gazette.publish(2020)
    assert sync(archive) == known


@pytest.mark.parametrize("database_url", [None])
def test_a_year_whose_index_is_unread_goes_with_its_bulletins(cli, archive, site):
    selection.ask_years(archive, ["2018"], HTML)
    settle(archive)
    selection.ask_years(archive, ["2019"], HTML)
    assert cli("cancel", "--json").json["asked"] == {"ranges": ["2018"], "follows": False}
    selection.ask_partitions(archive, [GRAPH["year_page"]], ["2019"])
    assert {key[:4] for key in sync(archive)} == {"2018"}


@pytest.mark.parametrize("database_url", [None])
def test_one_failed_bulletin_is_withdrawn_without_the_rest_of_its_request(cli, archive, site):
    site.fail("/boc/2019/002/", 403, times=None)
    selection.ask_from(archive, "1980", HTML)
    settle(archive)
    assert cli("cancel", "--json").json == {
        "bulletins_withdrawn": 1,
        "asked": {"ranges": ["2018 to 2019/001", "2019/003 to 2020"], "follows": True},
    }


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(KEYS), st.sampled_from([*KEYS, "~"]), st.sampled_from(KEYS))
def test_a_request_loses_the_keys_of_a_span_and_no_other(first, last, cancelled):
    asked = Request("pages", first, last if last == "~" else Span.of(last).last)
    before, after = Requests([asked]), Requests(without(asked, Span.of(cancelled)))
    for key in (key for key in KEYS if "-" in key):
        is_kept = before.cover("pages", key) and not key.startswith(cancelled)
        assert after.cover("pages", key) == is_kept
