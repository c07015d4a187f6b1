"""The commands that only read."""

import subprocess
import sys

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import ledger
from tests.support.archiving import archive_everything, rows, settle


@pytest.fixture
def database_url():
    return None


@pytest.fixture(autouse=True)
def synced(archive, site):
    archive_everything(archive)


def test_an_article_goes_by_any_of_its_names(cli, gazette):
    wanted = gazette.article("2020/002/002")
    url = f"http://www.gobcan.es/boc/archivo{wanted.path.removeprefix('/boc')}"
    for name in (wanted.id, "2020-2-2", url, wanted.cve.lower()):
        assert cli("show", name, "--json").json["id"] == wanted.id
        assert cli("show", name, "--raw").raw == gazette.page(wanted.path)
    assert wanted.title in cli("show", wanted.id).out


def test_a_bulletin_lists_its_articles(cli, gazette):
    bulletin = gazette.bulletin("2019-003")
    shown = cli("show", "2019/3", "--json").json
    assert shown["published_on"] == bulletin.published_on.isoformat()
    assert [each["id"] for each in shown["articles"]] == [each.id for each in bulletin.articles]
    assert cli("show", "2019-003", "--raw").raw == gazette.page(bulletin.path)


def test_an_act_is_found_by_name_with_what_cites_it(cli, gazette):
    citing = next(each for each in gazette.articles() if each.reference)
    relation, target = citing.reference
    shown = cli("show", target, "--json").json
    assert (citing.id, relation) in [(e["source_id"], e["relation"]) for e in shown["cited_by"]]
    assert f"{citing.id} {relation} it" in cli("show", f"{shown['kind']} {shown['act_number']}").out
    assert f"→ {target}" in cli("show", citing.id).out


def test_as_of_gives_the_text_of_that_time(cli, archive, gazette):
    before, raw = now().isoformat(), gazette.page("/boc/2020/001/001.html")
    then = {name: cli("show", name, "--json").json for name in ("2020/001/001", "2020/1")}
    gazette.edit("2020/001/001", "Párrafo añadido \x1b[2J.")
    settle(archive, refresh=True)
    today = cli("show", "2020/001/001").out
    assert "Párrafo añadido" in today and "\x1b" not in today
    assert cli("show", "2020/1", "--as-of", before, "--json").json == then["2020/1"]
    past = cli("show", "2020/001/001", "--as-of", before, "--json").json
    assert past["body"] == then["2020/001/001"]["body"]
    assert cli("show", "2020/001/001", "--as-of", before, "--raw").raw == raw
    assert cli("show", "2020/001/001", "--as-of", "2001-01-01").code == 1


def test_an_absent_name_exits_1_and_a_wrong_one_2(cli):
    assert (cli("show", "2020/200").code, cli("show", "ayer").code) == (1, 2)


def test_status_counts_by_year(cli):
    zeros = dict.fromkeys(("pending", "forbidden", "gone", "failed"), 0)
    year = cli("status", "--json").json["years"][0]
    assert (year["year"], year["bulletins"]) == (2019, {"known": 3, "stored": 3, **zeros})
    assert year["articles"] == {"known": 9, "stored": 9, **zeros}
    assert "2019" in cli("status").out


def test_plan_foresees_a_sync_and_changes_nothing(cli, archive, site):
    assert cli("forget", "articles", "--year", "2019").out == "Forgot 3 partitions of articles.\n"
    assert cli("forget", "article_pages").code == 2
    selection.ask_partitions(archive, selection.bulletin_downloads(GRAPH, pdfs=True), ["2020-001"])
    history, requests = rows(archive, ledger), site.count()
    planned = cli("plan", "--json").json
    due = {
        (each["step"], each["window"]): each["reason"]
        for each in planned["windows"]
        if each["state"] in ("stale", "ready") and each["step"] in ("articles", "pdfs")
    }
    forgotten = {("articles", f"2019-00{number}"): "forgotten" for number in (1, 2, 3)}
    assert due == {("pdfs", "2020-001"): "never run", **forgotten}
    assert "forgotten" in cli("plan").out
    assert (rows(archive, ledger), site.count()) == (history, requests)


def test_plan_foresees_each_request_once_the_links_are_stored(cli, archive, site, gazette):
    key = gazette.publish(2020)
    with Runner(archive, GRAPH) as runner:
        list(runner.run(GRAPH.jobs["years"], ["2020"], Options(refresh_before=now())))
        list(runner.run(GRAPH.jobs["bulletins"][:2], [key], Options()))
    foreseen = cli("plan", "--bulletin", key, "--json").json["sync"]["requests"]
    site.reset()
    settle(archive)
    polls = ["/boc/archivo/", "/boc/archivo/2020/"]
    assert foreseen - len(polls) == site.count() == len(gazette.bulletin(key).articles)


def test_reading_never_imports_dagster(cli):
    program = """
import contextlib, sys
from bocajarro_assets.cli.main import main
for call in ("status", "plan", "show 2020/1/1", "why 2020/1/1", "diff 2020/1/1", "search ley"):
    try:
        main(call.split())
    except SystemExit as exit:
        assert not exit.code, call
assert "dagster" not in sys.modules
"""
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
