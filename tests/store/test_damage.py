"""A stored page with one bit flipped."""

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.audit.verifying import verify
from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.boc.addresses import known_address
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.store import pages
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, derived_tables, rows, settle, verdict
from tests.support.tampering import flip_a_bit

ARTICLE = "/boc/2020/001/002.html"
on_sqlite = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
def gazette():
    return Gazette([2020], bulletins_per_year=2, articles_per_bulletin=3)


def problems(archive):
    return [each.fault for found in verify(archive, everything=True) for each in found.problems]


def stored(archive, path):
    with archive.read() as connection:
        versions = pages.versions_of(connection, known_address(path))
        return [content for _, content in pages.contents(connection, versions)]


def test_a_refresh_mends_every_kind_of_page(archive, site, gazette, caplog, tmp_path):
    archive_everything(archive)
    before = rows(archive, article)
    paths = [ARTICLE, "/boc/2020/001/", "/boc/archivo/2020/"]
    for path in paths:
        flip_a_bit(archive, path)
    assert "`bocajarro sync --bulletin 2020/001 --refresh` mends it" in problems(archive)[1]
    settle(archive, refresh=True)
    assert f"{ARTICLE}) is damaged" in caplog.text
    assert [stored(archive, path) for path in paths] == [[gazette.page(path)] for path in paths]
    assert (rows(archive, article), problems(archive)) == (before, [])
    assert export_warc(archive, tmp_path / "backup.warc").damaged == []


@on_sqlite
def test_deriving_goes_round_the_damage_and_the_next_sync_mends_it(archive, site, cli):
    archive_everything(archive)
    before = rows(archive, article)
    flip_a_bit(archive, ARTICLE)
    shown = cli("show", "2020/1/2", "--raw")
    assert (shown.code, shown.raw) == (1, b"") and "is damaged" in shown.err
    wipe(archive, GRAPH)
    settle(archive, offline=True)
    assert f"{ARTICLE}) is damaged" in verdict(archive, "articles", "2020-001").reason
    assert [each.id for each in rows(archive, article) if not each.body] == ["2020/001/002"]
    site.reset()
    settle(archive, impatient=False)
    assert site.paths() == [ARTICLE]
    assert (rows(archive, article), problems(archive)) == (before, [])


@on_sqlite
def test_a_backup_mends_what_the_site_no_longer_has(archive, site, gazette, tmp_path):
    archive_everything(archive)
    before, backup = derived_tables(archive), export_warc(archive, tmp_path / "backup.warc").path
    flip_a_bit(archive, ARTICLE)
    assert [import_warc(archive, backup).added for _ in range(2)] == [1, 0]
    settle(archive, offline=True)
    assert (derived_tables(archive)["article"], problems(archive)) == (before["article"], [])


@on_sqlite
def test_a_damaged_robots_txt_frees_nothing(archive, site, gazette, cli):
    archive_everything(archive)
    gazette.robots = f"User-agent: *\nDisallow: {ARTICLE}\n"
    settle(archive, refresh=True)
    flip_a_bit(archive, "www.gobiernodecanarias.org/robots.txt")
    exported = cli("export", "--format", "csv", "-o", "-")
    assert exported.code == 1 and "is damaged" in exported.err
    assert "2020/001/002" not in exported.out
    site.reset()
    settle(archive, refresh=True)
    assert ARTICLE not in site.paths()
    with archive.read() as connection:
        assert withheld_ids(connection) == {"2020/001/002"}
