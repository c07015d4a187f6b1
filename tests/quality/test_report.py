import os
from dataclasses import replace

import pytest
from parsel import Selector

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.names import parse_name
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.privacy import tables as withheld_names
from bocajarro_assets.quality.page import render_body, render_coverage, render_page
from bocajarro_assets.quality.registry import CHECKS
from bocajarro_assets.quality.report import MapCell, Report
from tests.support.archiving import archive_everything, settle
from tests.support.quality import report_of, rewrite

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def archived(archive, gazette, site):
    gazette.edit("2020/001/001", f"Zumaque {SCRIPT}")
    archive_everything(archive)


def test_the_page_repeats_exactly_loads_nothing_and_keeps_text_as_text(
    archive, archived, cli, tmp_path
):
    cli("check", "--html", tmp_path / "first.html")
    wipe(archive, GRAPH)
    settle(archive, offline=True)
    cli("check", "--html", tmp_path / "second.html")
    html = (tmp_path / "first.html").read_text(encoding="utf-8")
    assert html == (tmp_path / "second.html").read_text(encoding="utf-8")

    page = Selector(html)
    assert not page.css("script, link, img, iframe, [src]") and "url(" not in html
    example = page.css("#no_markup .q-is-warning a")
    assert example.attrib["href"].endswith("/boc/2020/001/001.html")
    assert "Zumaque" in html and "&lt;script" in html
    assert page.css(".q-check::attr(id)").getall() == list(CHECKS)
    assert [len(page.css(f".q-map rect.q-{state}")) for state in ("complete", "warning")] == [4, 2]
    assert page.css(".q-charts polyline") and "Gobierno de Canarias" in html


def test_the_body_speaks_spanish_and_links_where_it_is_told(archive, archived):
    body = render_body(report_of(archive), "es", lambda subject: f"/leer/{subject}")
    assert CHECKS["no_markup"].rule.es in body and CHECKS["no_markup"].rule.en not in body
    assert 'href="/leer/2020/001/001"' in body and "https://" not in body


def test_a_year_with_unknown_bulletins_is_given_no_share():
    cells = [MapCell(key, "complete", 3, 3) for key in ("2019-229", "2020-001", "2020-002")]
    drawn = Selector(str(render_coverage(Report([], coverage=cells))))
    assert drawn.css("svg + span::text").getall() == ["–", "100%"]


def test_the_demo_is_marked_and_never_links_to_the_real_site(archive, archived):
    html = render_page(replace(report_of(archive), invented=True))
    assert "invented" in html and 'href="https' not in html


def test_a_withheld_article_is_counted_and_never_quoted(archive, gazette, archived, cli):
    cli("dataset", "create", "study")
    with archive.write() as connection:
        for name in ("2020/001/001", "2019/001/001"):
            withheld_names.add(connection, parse_name(name))
    outputs = [cli("check", *more).out for more in ([], ["--json"], ["--dataset", "study"])]
    for text in (*outputs, render_page(report_of(archive))):
        assert "withheld" in text and "2020/001/001" in text
        assert "Zumaque" not in text and gazette.article("2019/001/001").title[:40] not in text


def test_an_example_shows_the_place_that_differs_however_far_in(archive, gazette, site):
    article = gazette.article("2020/001/001")
    end, padding = article.title[-12:], " y otras cosas" * 12
    rewrite(gazette, article.path, end, f"{end}{padding} en dos meses")
    rewrite(gazette, "/boc/2020/001/", end, f"{end}{padding} en tres meses")
    archive_everything(archive)
    example = Selector(render_page(report_of(archive))).css("#agrees_with_index .q-examples li")[0]
    assert example.css("del::text, ins::text").getall() == ["tres", "dos"]
    assert article.title[:40] in example.css("a span::text").get()


def test_an_import_is_no_download_and_a_pdf_adds_to_what_came_first(archive, cli, tmp_path):
    gazette = Gazette([2001], 1, 2, pdf_only=["2001-001"])
    folder = tmp_path / "saved/boc/2001/001"
    folder.mkdir(parents=True)
    (folder / "boc-2001-001.pdf").write_bytes(gazette.page("/boc/2001/001/boc-2001-001.pdf"))
    os.utime(folder / "boc-2001-001.pdf", (1.6e9, 1.6e9))
    (folder / "index.html").write_bytes(gazette.page("/boc/2001/001/"))
    import_saved(archive, tmp_path / "saved")
    settle(archive, offline=True)
    assert report_of(archive).last_download is None
    changes = [each["change"] for each in cli("diff", "2001/001", "--json").json["versions"]]
    assert changes == ["first version", "text added from a PDF"]
