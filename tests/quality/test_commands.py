import sys
from io import StringIO

import dagster as dg
import pytest

from bocajarro_assets.engine import selection
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.orchestration.schedules import snapshot_status
from bocajarro_assets.quality.tables import finding, status_snapshot
from bocajarro_assets.store.tables import article, page
from tests.support.archiving import HTML, derived_tables, rows, settle
from tests.support.quality import failing, report_of, rewrite

sqlite_only = pytest.mark.parametrize("database_url", [None])
ODD = "/boc/2020/001/001.html"


@pytest.fixture
def odd(gazette, site):
    """A warning in one bulletin."""
    gazette.edit("2020/001/001", "Un aÃ±o")


@pytest.fixture
def archived(archive, odd):
    selection.ask(archive, HTML)
    selection.ask_years(archive, ["2019", "2020"], HTML)
    settle(archive)


def evaluations(archive):
    """The last result of the bulletins' check, by partition."""
    key = dg.AssetCheckKey(dg.AssetKey("articles"), "bulletin_checks")
    with open_instance(archive) as instance:
        history = instance.event_log_storage.get_asset_check_execution_history(key, limit=100)
    found = [each.evaluation for each in reversed(history) if each.evaluation]
    return {each.partition: (each.passed, each.severity.value) for each in found}


@sqlite_only
def test_results_show_in_dagster_and_set_the_exit_code(archive, gazette, odd, cli):
    rewrite(gazette, "/boc/2020/002/", "BOC-A-2020-002-4.", "BOC-A-2020-002-9.")
    assert cli("sync", "--year", "2020").code == 0, "a failed check is not a failed partition"
    assert evaluations(archive) == {
        "2020-001": (False, "WARN"),
        "2020-002": (False, "ERROR"),
        "2020-003": (True, "WARN"),
    }
    checked = cli("check")
    assert checked.code == 1
    assert "8 of 9 passed" in checked.out and "✗ 2020/002/001 BOC-A-2020-002-9" in checked.out
    assert cli("check", "--only", "no_mojibake").code == 0

    accepting = ["defects", "accept", "cve_agrees", "2020/2", "--reason", "A misprint"]
    assert cli(*accepting).code == 2
    assert cli(*accepting, "--error").code == 0
    assert cli("check").code == 0
    assert evaluations(archive)["2020-002"] == (False, "WARN"), "its page still disagrees"


def test_an_accepted_defect_does_not_hide_a_new_one(archive, gazette, archived, cli):
    def field_level():
        return cli("status", "--json").json["levels"]["field"]

    assert cli("defects", "accept", "no_mojibake", "2019/1", "--reason", "x").code == 2
    assert cli("defects", "accept", "no_mojibake", "2020/1/1", "--reason", "As printed").code == 0
    assert failing(report_of(archive)) == {}
    assert (field_level()["warnings"], field_level()["accepted"]) == (0, 1)
    (listed,) = cli("defects", "list", "--json").json
    assert (listed["subject"], listed["reason"]) == ("2020/001/001", "As printed")

    assert cli("defects", "undo", "no_mojibake", "--year", "2020").code == 0
    assert field_level()["warnings"] == 1
    cli("defects", "accept", "no_mojibake", "--all", "--reason", "As printed")
    rewrite(gazette, ODD, "Un a", "Otra seÃ±al, un a")
    settle(archive, refresh=True)
    assert failing(report_of(archive))["no_mojibake"] == ["2020/001/001"]


def test_wipe_spares_pages_and_deriving_brings_everything_back(archive, archived, cli):
    before, pages = derived_tables(archive), rows(archive, page)
    assert cli("wipe").code == 2 and derived_tables(archive) == before
    assert cli("wipe", "--yes").code == 0
    assert not any(derived_tables(archive).values())
    settle(archive, offline=True)
    assert derived_tables(archive) == before and rows(archive, page) == pages


@sqlite_only
def test_a_wiped_year_comes_back_with_an_offline_sync(archive, archived, cli):
    before = derived_tables(archive)
    assert cli("wipe", "--yes", "--year", "2020").code == 0
    assert rows(archive, finding) == [] and set(rows(archive, article, "year")) == {(2019,)}
    assert cli("sync", "--offline", "--year", "2020").code == 0
    assert derived_tables(archive) == before


@sqlite_only
def test_wipe_asks_on_a_terminal(archive, archived, cli, monkeypatch):
    for answer, code, left in (("n\n", 1, 18), ("y\n", 0, 0)):
        terminal = StringIO(answer)
        terminal.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", terminal)
        assert (cli("wipe").code, len(rows(archive, article))) == (code, left)


@sqlite_only
def test_the_daily_job_keeps_one_snapshot_a_day(archive, archived, cli):
    assert all(snapshot_status.execute_in_process().success for _ in range(2))
    ((_, totals),) = rows(archive, status_snapshot)
    status = cli("status", "--json").json
    assert totals == status["total"] | {"levels": status["levels"]}
    (point,) = report_of(archive).progress
    assert (point.stored, point.warnings) == (18, 1)


@sqlite_only
def test_an_empty_archive_is_not_called_sound(cli, tmp_path):
    checked = cli("check", "--html", tmp_path / "report.html")
    assert checked.code == 0 and "Nothing was examined" in checked.err
    assert "No bulletin is known yet" in (tmp_path / "report.html").read_text(encoding="utf-8")


@sqlite_only
def test_a_report_makes_its_folder_and_never_replaces_the_archive(archive, cli, tmp_path):
    refused = cli("check", "--html", archive.settings.home / "archive.db")
    assert refused.code == 2 and "belongs to the archive" in refused.err
    assert cli("check", "--html", tmp_path / "new" / "report.html").code == 0
    assert (tmp_path / "new" / "report.html").exists()
