"""A public snapshot makes a working archive, and gives nothing away."""

import pytest

from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.datasets.freezing import create_dataset
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import article, page
from tests.support.archiving import archive_everything, rows, settle, store_with_cookie
from tests.support.reader import reading
from tests.support.scanned_pdfs import TITLE, with_scanned_annex
from tests.support.searching import forbid, found

pytestmark = [pytest.mark.usefixtures("site"), pytest.mark.parametrize("database_url", [None])]


@pytest.fixture
def gazette():
    return Gazette([2009, 2020], 3, 3, annexes=True, pdf_only=["2009-001"])


@pytest.fixture
def other(archive, tmp_path):
    with Archive(archive.settings.model_copy(update={"home": tmp_path / "other"})) as other:
        yield other


def take(cli, other, path, *options):
    assert cli("export", "--public", "--output", path, *options).code == 0
    import_warc(other, path)
    settle(other, offline=True)


def texts(archive):
    return rows(archive, article, "id", "title", "body")


def test_it_works_says_its_origin_and_spares_the_site(
    archive, other, site, cli, tmp_path, monkeypatch
):
    archive_everything(archive, pdfs=True)
    day = rows(archive, article, id="2020/002/001")[0].published_on
    take(cli, other, tmp_path / "boc.warc.gz", "--from", "2009", "--to", day)
    assert texts(other) == [each for each in texts(archive) if each.id < "2020/003"]
    assert found(other, "2020/002/001") == ["2020/002/001"]

    before = len(site.paths())
    archive_everything(other, pdfs=True)
    fetched = {path for path in site.paths()[before:] if path != "/robots.txt"}
    assert fetched and all("2020/003" in path or "2020-003" in path for path in fetched)
    assert texts(other) == texts(archive)
    monkeypatch.setenv("BOCAJARRO_HOME", str(other.settings.home))
    assert "from shared snapshot of a mirror" in cli("why", "2009/002/001").out
    assert "snapshot" not in cli("why", "2020/003/001").out.split("YearIndex")[0]


def test_it_has_only_bytes_that_the_reader_gives_and_nothing_of_the_operators(
    archive, other, gazette, cli, tmp_path
):
    archive_everything(archive, pdfs=True)
    forbid(gazette, "/boc/2020/001/002.html")
    gazette.replace("/boc/2020/003/001.html", "<html>Bloqueado: 192.0.2.7</html>")
    settle(archive, refresh=True)
    store_with_cookie(archive, gazette, "/boc/2020/002/001.html")
    cli("withhold", "2009/001/002", "--note", "carta de Zumaque")
    cli("withhold", "2009/002/002")
    cli("alert", "add", "Zumaque")
    create_dataset(archive, "Zumaque", ArticleFilter())
    take(cli, other, tmp_path / "boc.warc")

    content = (tmp_path / "boc.warc").read_bytes()
    for trace in ("Zumaque", "zumaque", "sesion=", "192.0.2.7", "Bocajarro-Table", "2020/001/002"):
        assert trace.encode() not in content, trace
    with reading(archive) as client:
        stored = rows(archive, page, "id", "sha256")
        given = {e.sha256 for e in stored if client.get(f"/api/pages/{e.id}/bytes").is_success}
    assert {each.sha256 for each in rows(other, page, "sha256")} == given
    missing = {each.id for each in texts(archive)} - {each.id for each in texts(other)}
    assert missing == {*(f"2009/001/00{n}" for n in "123"), "2009/002/002", "2020/001/002"}


@pytest.mark.parametrize("gazette", [Gazette([2009], 2, 2)])
def test_a_forbidden_index_stays_behind_though_no_article_is_withheld(
    archive, other, gazette, cli, tmp_path
):
    archive_everything(archive)
    forbid(gazette, "/boc/2009/002/index.html")
    settle(archive, refresh=True)
    take(cli, other, tmp_path / "boc.warc")
    shared = {each.url.partition("/boc/")[2] for each in rows(other, page, "url")}
    assert {"2009/001/", "2009/002/001.html"} <= shared and "2009/002/" not in shared


def test_it_is_refused_until_robots_txt_has_been_read(archive, cli, tmp_path):
    done = cli("export", "--public", "--output", tmp_path / "boc.warc.gz")
    assert (done.code, "robots.txt" in done.err, list(tmp_path.glob("boc*"))) == (1, True, [])
    for wrong in (["a.csv"], ["a.warc.gz", "--kind", "ley"], ["a.warc.gz", "--query", "agua"]):
        assert cli("export", "--public", "--output", tmp_path / wrong[0], *wrong[1:]).code == 2


@pytest.mark.slow
@pytest.mark.parametrize("gazette", [Gazette([2003], 1, 3, annexes=True)])
def test_it_carries_the_text_of_scans_unless_they_are_kept_back(
    archive, other, gazette, cli, tmp_path
):
    annexed = with_scanned_annex(gazette)
    with Archive(archive.settings.model_copy(update={"read_scans": True, "workers": 1})) as own:
        archive_everything(own, pdfs=True)
    take(cli, other, tmp_path / "boc.warc")
    assert TITLE in rows(other, article, id=annexed.id)[0].body
    assert b"Bocajarro-Table: reading" in (tmp_path / "boc.warc").read_bytes()
    cli("withhold", annexed.id)
    cli("export", "--public", "--output", tmp_path / "boc.warc")
    assert b"Bocajarro-Table" not in (tmp_path / "boc.warc").read_bytes()
