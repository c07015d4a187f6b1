"""A clock that was wrong for a while."""

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.forecast import choose_revisits, last_looks
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import article, pace, page
from tests.support.archiving import archive_everything, poll, rows, settle, verdict
from tests.support.clock import clock_ahead

on_sqlite = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
def gazette():
    return Gazette([2020], bulletins_per_year=2, articles_per_bulletin=3)


def edited(archive):
    return [each.id for each in rows(archive, article) if "Párrafo añadido." in (each.body or "")]


def test_a_sync_with_the_clock_a_month_ahead_freezes_nothing(archive, site, gazette, tmp_path):
    site.fail("/boc/2020/001/003.html", 404)
    with clock_ahead(days=30):
        archive_everything(archive)
    site.reset()
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/002/002.html\n"
    gazette.edit("2020/001/001", "Párrafo añadido.")
    gazette.remove("/boc/2020/001/002.html")
    new = gazette.publish(2020)
    poll(archive)
    settle(archive, impatient=False)
    assert rows(archive, article, window_key=new)
    with archive.read() as connection:
        assert withheld_ids(connection) == {"2020/002/002"}
        looks = last_looks(connection)
    assert sorted(choose_revisits(plan(archive, GRAPH), looks, 100)) == ["2020-001", "2020-002"]
    settle(archive, refresh=True)
    assert verdict(archive, "article_pages", "2020-001").reason == "1 gone"

    backup = export_warc(archive, tmp_path / "backup.warc").path
    with clock_ahead(days=60), Archive(Settings(home=tmp_path / "new")) as restored:
        import_warc(restored, backup)  # The wrong date has passed, and still outranks nothing.
        settle(restored, offline=True)
        assert edited(restored) == edited(archive) == ["2020/001/001"]


@on_sqlite
def test_a_sync_with_the_clock_behind_still_gives_the_newest_text(archive, site, gazette):
    archive_everything(archive)
    gazette.edit("2020/001/001", "Párrafo añadido.")
    with clock_ahead(days=-30):
        settle(archive, refresh=True)
    assert edited(archive) == ["2020/001/001"]


@on_sqlite
def test_a_backup_made_with_the_clock_ahead_restores_whole(archive, site, tmp_path):
    with clock_ahead(hours=1):
        archive_everything(archive)
        backup = export_warc(archive, tmp_path / "backup.warc").path
    with Archive(Settings(home=tmp_path / "new")) as new:
        assert import_warc(new, backup).skipped == []
        held = [sorted(rows(each, page, "url", "created_at", "sha256")) for each in (new, archive)]
    assert held[0] == held[1]


def test_a_pause_asked_for_with_the_clock_ahead_is_over(archive, site):
    with clock_ahead(days=30) as clock, archive.write() as connection:
        connection.execute(pace.update().values(paused_until=clock.now().timestamp()))
    archive_everything(archive)
    assert len(rows(archive, article)) == 6


@on_sqlite
def test_issuers_accepted_with_the_clock_ahead_can_be_edited(archive):
    for days, text in ((30, "# then"), (0, "# now")):
        archive.settings.issuers_file.write_text(text)
        with clock_ahead(days=days):
            issuers.accept_edit(archive)
    with archive.read() as connection:
        assert issuers.accepted_text(connection) == "# now"
