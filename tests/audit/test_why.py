"""`why`: the chain back to the archive page, and every reason for an absence."""

import hashlib

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from tests.support.archiving import HTML, archive_everything, settle


@pytest.fixture
def gazette():
    return Gazette([2001, 2020], 2, 3, annexes=True, pdf_only=["2001-002"])


@pytest.fixture
def why(cli):
    def ask(ref):
        plain, outcome = cli("why", ref), cli("why", ref, "--json")
        assert plain.code == outcome.code == 0
        assert outcome.json["reason"] in plain.out
        return outcome.json

    return ask


def test_the_chain_leads_from_the_row_to_the_archive_page(archive, site, gazette, why):
    archive_everything(archive, pdfs=True)
    gazette.publish()
    settle(archive, refresh=True)
    article = gazette.article("2020/001/001")
    found = why(article.cve.lower())
    assert (found["status"], found["article"]["id"]) == ("archived", article.id)
    assert found["derived_by"]["code_version"] == GRAPH["articles"].code_version
    chain = found["chain"]
    names = ["ArticlePdf", "BulletinArticle", "BulletinIndex", "YearIndex", "Archive"]
    assert [each["name"] for each in chain] == names
    used = [next(one for one in each["downloads"] if one["used"]) for each in chain]
    assert used[1]["sha256"] == hashlib.sha256(gazette.page(article.path)).hexdigest()
    assert [each["link"]["page_id"] for each in chain[1:-1]] == [each["id"] for each in used[2:]]
    assert [each["download_count"] for each in chain] == [2] * 5
    assert why(WWW + article.path)["chain"] == chain
    for ref in ("2020/1", "2020", "robots.txt", f"{WWW}/boc/archivo/", chain[0]["url"], "2001/2/1"):
        assert why(ref)["status"] == "archived"


@pytest.mark.parametrize("database_url", [None])
def test_each_absence_has_its_reason(archive, site, gazette, why, cli):
    assert why("2020/001/002")["status"] == "not asked for"
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/001/002.html\n"
    gazette.remove("/boc/2020/001/003.html")
    site.fail("/boc/2020/002/002.html", 403, None)
    site.fail("/boc/2020/002/003.html", faults.ErrorPage(), None)
    selection.ask_from(archive, "2020", HTML)
    assert why("2020/001/002")["status"] == "pending"
    settle(archive)
    expected = {
        "2020/001/002": "forbidden",
        "2020/001/003": "gone",
        "2020/002/002": "failed",
        "2020/002/003": "failed",
        "2020/001/099": "not listed",
        "BOC-A-2020-001-999": "not listed",
        "2020/99": "not listed",
        "1999/1/1": "not listed",
        "Decreto 999/2020": "not listed",
        "2001/001/001": "not asked for",
    }
    assert {ref: why(ref)["status"] for ref in expected} == expected
    failed = why("2020/002/002")
    assert "HTTP 403" in failed["reason"] and failed["next_try"]
    assert why("2020/001/002")["missing_pdfs"] == []
    assert why("2020/001/003")["missing_pdfs"][0]["url"].endswith("-3.pdf")
    assert why("2001/1")["remedy"] == "bocajarro sync --year 2001"
    assert cli("why", "nonsense").code == 2


@pytest.mark.parametrize("database_url", [None])
def test_missing_text_names_its_pdf_and_the_remedy(archive, site, gazette, why, cli, tmp_path):
    gazette.robots = "User-agent: *\nDisallow: /boc/2001/*.pdf$\n"
    archive_everything(archive)
    (annex,) = why("2020/001/001")["missing_pdfs"]
    assert annex["standing"]["remedy"] == "bocajarro sync --bulletin 2020/001 --pdfs"
    path = gazette.bulletin("2001-002").pdf_path
    for ref in ("2001/002", "2001/002/001"):
        (pdf,) = why(ref)["missing_pdfs"]
        assert (pdf["url"], pdf["robots_forbids"]) == (WWW + path, True)
        assert pdf["standing"]["remedy"] == "bocajarro import boc-2001-002.pdf"

    (tmp_path / "boc-2001-002.pdf").write_bytes(gazette.page(path))
    import_saved(archive, tmp_path / "boc-2001-002.pdf")
    assert why("2001/002/001")["status"] == "pending"
    settle(archive)
    found = why("2001/002/001")
    assert (found["status"], found["missing_pdfs"]) == ("archived", [])
    (copy,) = found["chain"][0]["downloads"]
    assert copy["source"] == "import"
    assert f"import {copy['id']}, " in cli("why", "2001/002/001").out
