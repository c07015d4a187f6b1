"""`sync` and `import`, through Dagster."""

import os
import shutil
import signal

import dagster as dg
import pytest

from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.store.tables import article, page
from tests.support.archiving import rows
from tests.support.commands import start
from tests.support.dagster_ui import eventually
from tests.support.postgres import slow_on_postgresql

sqlite_only = pytest.mark.parametrize("database_url", [None])


def partitions(archive):
    return sorted({row.window_key for row in rows(archive, article, "window_key")})


def in_dagster(archive, asset):
    with open_instance(archive) as instance:
        return sorted(instance.get_materialized_partitions(dg.AssetKey(asset)))


@slow_on_postgresql
def test_latest_then_what_is_new(cli, archive, site, gazette):
    first = cli("sync", "--latest", 4, "--json")
    assert (first.code, first.json["pages_new"]) == (0, 5 + 4 * 4)
    assert partitions(archive) == in_dagster(archive, "articles") == gazette.bulletin_keys()[-4:]
    asked = [path for path in site.paths() if "archivo" not in path and "robots" not in path]
    assert all(path.endswith("/") for path in asked[:4]), "indexes come before articles"
    assert asked[-1].startswith("/boc/2019/") or asked[-1].startswith("/boc/2020/001")
    new = gazette.bulletin(gazette.publish())
    site.reset()
    assert cli("sync").code == 0
    fetched = {path for path in site.paths() if "archivo" not in path}
    assert fetched == {new.path, *(each.path for each in new.articles)}


@sqlite_only
class TestOnSqlite:
    def test_nothing_is_requested_until_something_is_asked_for(self, cli, site):
        outcome = cli("sync")
        assert (outcome.code, site.count()) == (0, 0)
        assert "Nothing has been asked for" in outcome.err

    def test_lost_dagster_storage_is_restored_with_no_download(self, cli, archive, site):
        assert cli("sync", "--year", "2019").code == 0
        assert not [path for path in site.paths() if "2020" in path]
        shutil.rmtree(archive.settings.dagster_home)
        site.reset()
        assert cli("sync").code == 0
        assert site.count() == 0
        for asset in ("bulletin_page", "articles"):
            assert in_dagster(archive, asset) == ["2019-001", "2019-002", "2019-003"]

    def test_failures_exit_1_with_their_cause(self, cli, archive, site):
        site.fail("/boc/2019/002/", 403, times=None)
        outcome = cli("sync", "--year", "2019", "--year", "1990", "--bulletin", "2020/77")
        assert outcome.code == 1
        assert "bulletin_page 2019-002" in outcome.out and "HTTP 403" in outcome.out
        assert "year 1990" in outcome.err and "bulletin 2020-077" in outcome.err
        assert partitions(archive) == ["2019-001", "2019-003"]
        assert site.count("/boc/2019/002/") == 1

    def test_an_index_that_failed_is_not_said_to_lack_a_bulletin(self, cli, site):
        site.fail("/boc/archivo/2019/", 403, times=None)
        outcome = cli("sync", "--bulletin", "2019/2")
        assert outcome.code == 1 and "year_page 2019" in outcome.out
        assert "does not list" not in outcome.err

    def test_an_unreachable_site_is_given_up_with_the_cause(self, cli):
        outcome = cli("sync", "--all")
        assert outcome.code == 1 and "can't connect" in outcome.err

    def test_ctrl_c_stops_cleanly_and_the_same_command_resumes(self, cli, archive, site, gazette):
        process = start(archive.settings.model_copy(update={"rate": 5}), "sync", "--all")
        eventually(lambda: any(path.endswith(".html") for path in site.paths()))
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=60)
        assert process.returncode == 130 and b"Traceback" not in err
        assert site.count() < len(list(gazette.paths()))
        assert cli("sync", "--all").code == 0
        assert len(rows(archive, article, text_missing=False)) == 18
        assert {site.count(each.path) for each in gazette.articles()} == {1}
        with open_instance(archive) as instance:
            assert {run.status.value for run in instance.get_runs()} == {"SUCCESS", "CANCELED"}

    def test_a_wget_mirror_imports_once_and_asks_for_nothing(self, cli, archive, gazette, tmp_path):
        host = tmp_path / "saved" / "www.gobiernodecanarias.org"
        gazette.write_site(host)
        (host / "boc" / "boc.css").write_text("body {}")
        first = cli("import", tmp_path / "saved", "--json")
        assert (first.code, first.json["added"]) == (0, len(list(gazette.paths())))
        assert [each["name"] for each in first.json["skipped"]] == [f"{host.name}/boc/boc.css"]
        assert (
            partitions(archive) == in_dagster(archive, "article_pages") == gazette.bulletin_keys()
        )
        with open_instance(archive) as instance:
            reports = instance.fetch_materializations(dg.AssetKey("articles"), 100).records
        assert len(reports) == len(gazette.bulletin_keys()), "each is reported once"
        assert "Imported 0 pages" in cli("import", host / "boc" / "2019").out
        assert len(rows(archive, page)) == first.json["added"]

    @pytest.mark.parametrize(
        "call",
        ["--year 1979", "--year dos", "--bulletin 2020", "--all --latest 2", "--offline --refresh"],
    )
    def test_a_wrong_call_exits_2(self, cli, call):
        outcome = cli("sync", *call.split())
        assert outcome.code == 2 and outcome.err.startswith("Error: ")
