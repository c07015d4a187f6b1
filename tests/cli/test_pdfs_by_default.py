"""What a sync does about PDFs, and about the room that they take."""

import shutil

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.backup.warc import PDFS_BY_DEFAULT
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.migrations.versions import r0006_pdfs_of_new_bulletins as migration
from bocajarro_assets.store.tables import article
from tests.support.archiving import HTML, archive_everything, rows, settle


@pytest.fixture
def gazette():
    return Gazette([2020], 2, 6, annexes=True)


@pytest.fixture
def database_url():
    return None


def sync(archive, settings=None, **chosen):
    with Archive(archive.settings.model_copy(update=settings)) as own, Runner(own, GRAPH) as runner:
        Sync(runner, Selection(**chosen)).run()


def pdfs(paths):
    return sorted(path for path in paths if path.endswith(".pdf"))


def test_they_come_by_default_after_all_the_html(cli, archive, site, gazette):
    assert cli("sync", "--all").code == 0
    wanted = pdfs(gazette.paths())
    assert wanted and sorted(site.paths()[-len(wanted) :]) == wanted
    assert rows(archive, article, text_missing=True) == []


def test_a_lost_annex_is_accepted_as_a_defect_of_its_article(cli, archive, site, gazette):
    owner = next(each for each in gazette.articles() if each.annex)
    gazette.remove(owner.annex_path)
    archive_everything(archive, pdfs=True)
    accepting = "defects", "accept", "annexes_in_hand", WWW + owner.annex_path, "--reason", "Lost"
    assert cli(*accepting).code == 0
    assert [each["subject"] for each in cli("defects", "list", "--json").json] == [owner.id]


@pytest.mark.parametrize("off", [{"pdfs": False}, {"settings": {"pdfs": False}}])
def test_turned_off_they_are_not_asked_for_until_a_sync_says_so(archive, site, gazette, off):
    sync(archive, everything=True, **off)
    sync(archive)
    assert pdfs(site.paths()) == [] and rows(archive, article, text_missing=True)
    sync(archive, {"pdfs": False}, pdfs=True)
    assert pdfs(site.paths()) == pdfs(gazette.paths())


def test_those_asked_for_before_rest_while_they_are_turned_off(archive, site, gazette):
    selection.ask_from(archive, "2020", selection.bulletin_downloads(GRAPH, pdfs=True))
    sync(archive, pdfs=False)
    sync(archive, {"pdfs": False})
    assert pdfs(site.paths()) == []
    sync(archive)
    assert pdfs(site.paths()) == pdfs(gazette.paths())


def test_plan_says_when_the_disk_is_too_small(cli, archive, site, monkeypatch):
    archive_everything(archive)
    selection.ask_extras(archive, GRAPH)
    expected = cli("plan", "--json").json["sync"]
    assert expected["requests"] >= len(rows(archive, article, text_missing=True)) > 0
    assert expected["bytes"] > 10**6 and "before the disk is full" not in cli("plan").out
    monkeypatch.setenv("BOCAJARRO_KEEP_FREE_MB", str(10**12))
    assert "before the disk is full" in cli("plan").out


def test_a_sync_stops_before_the_disk_is_full_and_resumes(cli, archive, site, gazette, monkeypatch):
    selection.ask_from(archive, "2020", selection.bulletin_downloads(GRAPH, pdfs=True))
    roomy = shutil.disk_usage(archive.settings.home)
    with monkeypatch.context() as patch:
        full = roomy._replace(free=999 * 10**6)
        patch.setattr(shutil, "disk_usage", lambda _: full if pdfs(site.paths()) else roomy)
        outcome = cli("sync")
    assert outcome.code == 1 and "less than 1,000 MB free" in outcome.err
    assert len(rows(archive, article)) == 12 and cli("search", "", "--json").json["total"] == 12
    settle(archive)
    assert pdfs(site.paths()) == pdfs(gazette.paths()), "each once"


@pytest.mark.parametrize("follows", [True, False])
def test_an_upgrade_asks_only_for_the_pdfs_of_new_bulletins(archive, site, gazette, follows):
    if follows:
        selection.ask_from(archive, "2020", HTML)
    else:
        selection.ask_partitions(archive, HTML, gazette.bulletin_keys())
    settle(archive)
    with archive.write() as connection, Operations.context(MigrationContext.configure(connection)):
        migration.upgrade()
    old = pdfs(gazette.paths())
    gazette.publish()
    sync(archive)
    new = sorted(set(pdfs(gazette.paths())).difference(old))
    assert old and new and pdfs(site.paths()) == (new if follows else [])


@pytest.mark.parametrize("released", [True, False])
def test_restoring_a_released_backup_does_the_same(archive, site, gazette, tmp_path, released):
    selection.ask_from(archive, "2020", HTML)
    settle(archive)
    path = export_warc(archive, tmp_path / "backup.warc").path
    if released:
        path.write_bytes(path.read_bytes().replace(f"{PDFS_BY_DEFAULT}: true\r\n".encode(), b""))
    old = pdfs(gazette.paths())
    gazette.publish()
    with Archive(archive.settings.model_copy(update={"home": tmp_path / "new"})) as restored:
        import_warc(restored, path)
        sync(restored)
    new = sorted(set(pdfs(gazette.paths())).difference(old))
    assert old and new and pdfs(site.paths()) == (new if released else [])
