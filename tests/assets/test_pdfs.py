"""PDFs as an optional input of `articles`."""

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.coverage.progress import pdfs_to_save
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.planner import State
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows, settle, verdict


@pytest.fixture
def gazette():
    return Gazette([2001, 2020], 2, 3, annexes=True, pdf_only=["2001-002"])


def pdf_requests(site):
    return sorted(path for path in site.paths() if path.endswith(".pdf"))


def row(archive, identifier):
    return rows(archive, article, id=identifier)[0]


def test_pdfs_come_only_when_asked_for_and_only_where_they_add_text(archive, site, gazette):
    archive_everything(archive)
    assert pdf_requests(site) == []
    assert rows(archive, article, window_key="2001-002") == []
    annexed = [each for each in gazette.articles() if each.annex]
    assert all(row(archive, each.id).text_missing for each in annexed)

    gazette.remove("/boc/2020/002/002.html")
    archive_everything(archive, pdfs=True)
    assert pdf_requests(site) == sorted(path for path in gazette.paths() if path.endswith(".pdf"))
    for each in annexed:
        found = row(archive, each.id)
        assert (found.text_source, found.text_missing) == ("html+pdf", False)
        words = " ".join(plain_text(found.body).split())
        assert " ".join(each.annex) in words
        assert words.count(each.paragraphs[0]) == 1
    assert [
        (each.id, each.number, each.title, each.text_source)
        for each in rows(archive, article, window_key="2001-002")
    ] == [
        (each.id, each.number, each.title, "bulletin_pdf")
        for each in gazette.bulletin("2001-002").articles
    ]


def test_a_pdf_stands_in_for_a_page_that_is_gone_but_not_for_a_forbidden_one(
    archive, site, gazette
):
    gone, forbidden = gazette.bulletin("2020-001").articles[1:]
    gazette.remove(gone.path)
    gazette.robots = f"User-agent: *\nDisallow: {forbidden.path}\n"
    archive_everything(archive, pdfs=True)
    assert row(archive, gone.id).text_source == "pdf"
    assert gone.paragraphs[0] in plain_text(row(archive, gone.id).body)
    assert site.count(forbidden.pdf_path) == 0


def test_a_pdf_stands_in_for_a_page_that_failed_before_it_was_gone(archive, site, gazette):
    gone = gazette.bulletin("2020-001").articles[1]
    gazette.remove(gone.path)
    site.fail(gone.path, 403)
    archive_everything(archive, pdfs=True)
    settle(archive)
    assert row(archive, gone.id).text_source == "pdf"


def test_annexes_follow_a_page_that_robots_txt_no_longer_forbids(archive, site, gazette):
    annexed = next(each for each in gazette.articles() if each.annex)
    gazette.robots = f"User-agent: *\nDisallow: {annexed.path}\n"
    archive_everything(archive, pdfs=True)
    gazette.robots = "User-agent: *\nDisallow:\n"
    settle(archive, refresh=True)
    assert row(archive, annexed.id).text_source == "html+pdf"


def test_a_forbidden_pdf_is_named_and_taken_under_any_name(archive, site, gazette, tmp_path):
    gazette.robots = "User-agent: *\nDisallow: /*.pdf$\n"
    archive_everything(archive, pdfs=True)
    path = gazette.bulletin("2001-002").pdf_path

    def is_named():
        with archive.read() as connection:
            return any(
                url.endswith(path) for url in pdfs_to_save(connection, plan(archive, GRAPH).facts)
            )

    assert pdf_requests(site) == [] and is_named()
    (tmp_path / "descarga (1).PDF").write_bytes(gazette.page(path))
    assert import_saved(archive, tmp_path / "descarga (1).PDF").added == 1
    settle(archive, offline=True)
    assert len(rows(archive, article, window_key="2001-002")) == 3
    assert not is_named()


def test_a_damaged_pdf_fails_only_its_own_partition(archive, site, gazette):
    path = gazette.bulletin("2001-002").pdf_path
    gazette.replace(path, gazette.page(path)[:500])
    archive_everything(archive, pdfs=True)
    failed = verdict(archive, "pdfs", "2001-002")
    assert failed.state is State.FAILED and path in failed.reason
    assert verdict(archive, "articles", "2001-001").state is State.FRESH


def test_what_only_pdfs_hold_is_no_silent_gap(archive, site, gazette, cli):
    def gaps():
        coverage = cli("search", "", "--json").json["coverage"]
        return cli("status", "--json").json["only_in_pdfs"], coverage["articles_incomplete"]

    archive_everything(archive)
    annexed = sum(bool(each.annex) for each in gazette.articles())
    assert annexed and gaps() == (["2001-002"], annexed)
    archive_everything(archive, pdfs=True)
    assert gaps() == ([], 0)


def test_a_broken_or_misnamed_file_is_not_imported(archive, gazette, tmp_path):
    whole, saved = gazette.page(gazette.bulletin("2001-002").pdf_path), tmp_path / "saved"
    saved.mkdir()
    files = {"boc-2001-002.pdf": whole[:500], "boc-2001-003.pdf": whole, "descarga": whole}
    for name, content in files.items():
        (saved / name).write_bytes(content)
    report = import_saved(archive, saved)
    assert (report.added, report.partitions) == (1, {"2001-002"})
    cut, misnamed = (each.reason for each in report.skipped)
    assert "cut short" in cut and "is of bulletin 2001-002" in misnamed
