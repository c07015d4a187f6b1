"""`replay`: a second archive, as the first was."""

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.audit.replaying import claim_home, copy_as_of
from bocajarro_assets.boc.names import parse_name
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.errors import UsageError
from bocajarro_assets.privacy import tables as withheld_names
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.settings import INVENTED_MARKER, Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import ledger, page
from tests.support.archiving import archive_everything, derived_tables, rows, settle


@pytest.fixture
def gazette():
    return Gazette([2020], 2, 2)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_it_gives_the_tables_of_that_time(archive, site, gazette, cli, tmp_path):
    def name_issuer(name):
        issuer = gazette.article("2020/001/001").issuer
        rule = f'[[issuer]]\nname = "{name}"\nspellings = ["{issuer}"]\n'
        archive.settings.issuers_file.write_text(rule)

    name_issuer("Antes")
    archive_everything(archive)
    settle(archive, refresh=True)
    then, tables, pages = now(), derived_tables(archive), len(rows(archive, page))
    name_issuer("Después")
    gazette.edit("2020/001/001", "Párrafo añadido.")
    gazette.publish()
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/001/002.html\n"
    settle(archive, refresh=True)
    with archive.write() as connection:
        withheld_names.add(connection, parse_name("2020/002/001"))
    before = rows(archive, page), rows(archive, ledger), derived_tables(archive)
    site.reset()

    home = tmp_path / "then"
    with Archive(claim_home(archive, home, then)) as interrupted:
        begun = copy_as_of(archive, interrupted, rows(archive, page)[3].created_at).added
    outcome = cli("replay", "--as-of", then.isoformat(), "--into", home, "--json")
    assert (outcome.code, outcome.json["pages"], outcome.json["added"]) == (0, pages, pages - begun)
    assert (rows(archive, page), rows(archive, ledger), derived_tables(archive)) == before
    with Archive(Settings(home=home, database_url=None, mirror=site.url)) as replayed:
        assert derived_tables(replayed) == tables
        assert "Antes" in replayed.settings.issuers_file.read_text()
        with replayed.read() as connection:
            assert withheld_ids(connection) == {"2020/001/002", "2020/002/001"}
        assert settle(replayed, refresh=True) == []
    assert site.count() == 0


@pytest.mark.parametrize("database_url", [None])
def test_it_takes_only_an_empty_home_and_passes_on_the_demos_mark(archive, tmp_path):
    Archive(Settings(home=tmp_path / "other", database_url=None)).close()
    (archive.settings.home / INVENTED_MARKER).write_text("Invented.")
    assert claim_home(archive, tmp_path / "replay", now()).invented
    for home in ("other", "other/archive.db", "replay", "home", "home/inside"):
        with pytest.raises(UsageError):
            claim_home(archive, tmp_path / home, now())


@pytest.mark.parametrize("database_url", [None])
def test_it_waits_for_the_rows_that_tell_what_is_forbidden(archive, site, gazette, cli, tmp_path):
    archive_everything(archive)
    replay = "replay", "--as-of", now().isoformat(), "--into", tmp_path / "then"
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/001/002.html\n"
    settle(archive, refresh=True)
    wipe(archive, GRAPH)
    refused = cli(*replay)
    assert refused.code == 1 and "sync --offline" in refused.err
    settle(archive, offline=True)
    assert cli(*replay).code == 0
    with Archive(Settings(home=tmp_path / "then")) as replayed, replayed.read() as connection:
        assert withheld_ids(connection) == {"2020/001/002"}
