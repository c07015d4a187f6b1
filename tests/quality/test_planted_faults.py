"""One fault for each check, in a simulated archive; and no alarm where there is no fault."""

import re
from datetime import date

import pytest

from bocajarro_assets.assets import GRAPH, articles
from bocajarro_assets.assets import checks as checking
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.demo import misprints
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.deriving import forget, wipe
from bocajarro_assets.quality.contracts import CheckOutcome, Skip
from bocajarro_assets.quality.registry import CHECKS
from bocajarro_assets.store.tables import page
from tests.support.archiving import HTML, archive_everything, rows, settle
from tests.support.quality import failing, report_of, rewrite
from tests.support.real_pages import SITE, needs_real_pages
from tests.support.tampering import tamper

sqlite_only = pytest.mark.parametrize("database_url", [None])
LAST_LINE = "La persona titular del órgano."


def article(number, position=1):
    return f"/boc/2020/{number:03d}/{position:03d}.html"


def plant_in_the_site(gazette):
    rewrite(gazette, article(1, 1), LAST_LINE, "Un a\ufffdo")
    rewrite(gazette, article(1, 2), LAST_LINE, "Un aÃ±o")
    rewrite(gazette, article(1, 3), LAST_LINE, "Un &lt;p&gt;año")
    rewrite(gazette, article(1, 4), LAST_LINE, '</p><p class="justificado">ANEXO II')
    rewrite(gazette, article(1, 5), gazette.article("2020/001/005").title[:30], "Otro título")
    rewrite(gazette, "/boc/2020/001/", "Jueves", "Lunes")
    rewrite(gazette, "/boc/2020/002/", "Anuncios</h4>", "Pasatiempos</h4>")
    rewrite(gazette, "/boc/2020/002/", "BOC-A-2020-002-11.", "BOC-A-2020-002-99.")
    gazette.replace(article(2, 2), gazette.page("/boc/2020/002/"))
    gazette.remove(article(2, 3))
    gazette.unlist("2020/003/005")
    gazette.misprint(article(4, 1), misprints.heading_number(40))
    gazette.misprint("/boc/2020/004/", misprints.act_dated("14 de diciembre de 2062"))
    index = gazette.page("/boc/2020/005/").decode()
    gazette.replace(
        "/boc/2020/005/", re.sub(r"\d+ de \w+ de 2020</h2>", "2 de enero de 2020</h2>", index)
    )
    rewrite(gazette, "/boc/archivo/2020/", "/boc/2020/011/", "/boc/2020/012/")


def plant_later(gazette):
    gazette.remove(article(6, 1))
    gazette.edit("2020/006/002", "Se añade un párrafo.")
    gazette.restyle(article(6, 3))
    gazette.unlist("2020/006/004")
    gazette.robots = f"User-agent: *\nDisallow: {article(6, 5)}\n"
    rewrite(gazette, "/boc/archivo/2020/", "/boc/2020/010/", "/boc/2020/012/")
    gazette.replace("/boc/archivo/2019/", "<html><body>En obras</body></html>")


def plant_in_the_tables(archive):
    """What a wrong parser or a careless hand would leave."""
    blanks = ("title = ''", "number = NULL", "section = NULL", "issuer_label = NULL", "cve = NULL")
    for position, change in enumerate((*blanks, "body = NULL", "body = substr(body, 40)"), 1):
        tamper(archive, f"UPDATE article SET {change} WHERE id = '2020/007/00{position}'")
    misprint = "text_source = 'bulletin_pdf', misprint = 'the page'"
    tamper(archive, f"UPDATE article SET {misprint} WHERE id = '2020/007/008'")
    tamper(archive, "DELETE FROM article WHERE id = '2020/008/010'")
    tamper(archive, "UPDATE article SET published_on = '2002-09-01' WHERE id = '2020/009/001'")
    twin = "SELECT page_id FROM article WHERE id = '2020/009/002'"
    tamper(archive, f"UPDATE article SET page_id = ({twin}) WHERE id = '2020/009/003'")
    tamper(archive, "DELETE FROM page WHERE url LIKE '%/2020/009/004.html'")
    tamper(archive, "DELETE FROM article WHERE year = 2019 AND position > 4")
    tamper(archive, "UPDATE article SET section = 'Anuncios' WHERE year = 2018")
    for asset in GRAPH.checks:
        forget(archive, asset, lambda key: True)


@pytest.mark.parametrize(
    "gazette", [Gazette([2001, 2017, 2018, 2019, 2020], 12, 10, pdf_only=["2001-002"])]
)
@sqlite_only
def test_every_planted_fault_is_caught(archive, gazette, site):
    plant_in_the_site(gazette)
    selection.ask_from(archive, "2020", HTML)
    selection.ask_partitions(archive, [GRAPH["year_page"]], ["2001", "2017", "2018", "2019"])
    selection.ask_partitions(archive, [GRAPH["bulletin_page"]], ["2001-002"])
    settle(archive)
    plant_later(gazette)
    settle(archive, refresh=True)
    selection.ask_from(archive, "2017", [GRAPH["bulletin_page"]])
    settle(archive)
    plant_in_the_tables(archive)
    settle(archive, offline=True)

    expected = {
        "title_present": "2020/007/001",
        "number_present": "2020/007/002",
        "section_present": "2020/007/003",
        "issuer_present": "2020/007/004",
        "cve_present": "2020/007/005",
        "body_present": "2020/007/006",
        "date_plausible": "2020-009",
        "weekday_matches": "2020-001",
        "heading_sound": "2020/004/001",
        "contents_sound": "2020/007/008",
        "act_precedes_publication": "2020/004/001",
        "no_replacement_characters": "2020/001/001",
        "no_mojibake": "2020/001/002",
        "no_markup": "2020/001/003",
        "section_known": "2020/002/010",
        "cve_agrees": "2020/002/001",
        "page_identity": "2020/002/002",
        "entries_parsed": "2020-008",
        "agrees_with_index": "2020/001/005",
        "body_keeps_text": "2020/007/007",
        "annexes_in_hand": "2020/001/004",
        "pdf_bulletin_read": "2001-002",
        "year_page_identity": "2019",
        "rows_derived": "2020-002",
        "bulletins_consecutive": "2020-011",
        "dates_in_order": "2020-005",
        "articles_consecutive": "2020/003/006",
        "links_accounted": "2020/009/004",
        "links_served": "2020/002/003",
        "pages_distinct": "2020/009/003",
        "volume_in_line": "2019",
        "mix_in_line": "2018",
        "still_served": "2020/006/001",
        "still_allowed": "2020/006/005",
        "text_unchanged": "2020/006/002",
        "entries_kept": "2020/006/004",
        "bulletins_kept": "2020-010",
        "parser_loses_nothing": "2020/008/010",
        "bulletins_keep_coming": "2020-012",
    }
    assert expected.keys() == CHECKS.keys()
    found = failing(report_of(archive, examples=1000))
    assert {name: each for name, each in expected.items() if each not in found.get(name, ())} == {}
    assert found["text_unchanged"] == ["2020/006/002"], "new markup alone is no change"


@pytest.mark.parametrize(
    "gazette",
    [Gazette([1980, 1982, 2001, 2009, 2010, 2025], 2, 4, annexes=True, pdf_only=["2001-002"])],
)
def test_a_clean_archive_of_every_layout_raises_no_alarm(archive, gazette, site):
    selection.ask_years(
        archive, list(map(str, gazette.years)), selection.bulletin_downloads(GRAPH, pdfs=True)
    )
    selection.ask(archive, HTML)
    settle(archive)
    settle(archive, refresh=True)
    report = report_of(archive)
    assert failing(report) == {}
    assert {cell.state for cell in report.coverage} == {"complete"}
    passed = {each.check.name for each in report.checks if each.outcome is CheckOutcome.PASSED}
    assert passed >= {"annexes_in_hand", "body_keeps_text", "articles_consecutive", "still_allowed"}
    assert settle(archive) == []


@pytest.mark.parametrize("gazette", [Gazette.full_size([2008, 2009], until=date(2009, 1, 20))])
@sqlite_only
def test_a_realistic_archive_with_pages_pending_raises_no_alarm(archive, gazette, site):
    selection.ask(archive, HTML)
    selection.ask_partitions(archive, [GRAPH["year_page"]], ["2008", "2009"])
    selection.ask_bulletins(archive, ["2008-100", "2008-101", "2009-003"], HTML)
    selection.ask_bulletins(archive, ["2008-102", "2009-001"], [GRAPH["bulletin_page"]])
    settle(archive)
    report = report_of(archive)
    assert failing(report) == {}
    by_name = {each.check.name: each for each in report.checks}
    assert by_name["volume_in_line"].reasons == [(Skip.PARTIAL, 2)]
    assert by_name["links_accounted"].skipped[Skip.PENDING] > 250
    assert {cell.state for cell in report.coverage} == {"complete", "partial", "pending"}


@needs_real_pages
@sqlite_only
def test_the_real_pages_raise_no_false_alarm(archive):
    import_saved(archive, SITE)
    settle(archive, offline=True)
    report = report_of(archive)
    found = failing(report)
    assert found.keys() == {"annexes_in_hand", "no_replacement_characters"}
    assert found["no_replacement_characters"] == ["2009/037/008"]
    assert report.errors == 0


@sqlite_only
def test_a_new_parser_is_held_to_the_old_one_even_after_a_wipe(archive, site, monkeypatch):
    def loses(report):
        return failing(report).get("parser_loses_nothing", [])

    archive_everything(archive)
    good = articles._article_row
    with monkeypatch.context() as patch:
        patch.setattr(articles, "_article_row", lambda *given: good(*given) | {"issuer": None})
        patch.setitem(vars(GRAPH["articles"]), "code_version", "worse")
        for _ in range(2):
            wipe(archive, GRAPH)
            settle(archive, offline=True)
            assert len(loses(report_of(archive, examples=99))) == 18
    monkeypatch.setitem(vars(GRAPH["articles"]), "code_version", "mended")
    settle(archive, offline=True)
    (mended,) = report_of(archive, checks=[CHECKS["parser_loses_nothing"]]).checks
    assert (mended.passed, mended.failed) == (18, 0)


@sqlite_only
def test_a_page_that_goes_is_one_finding_and_only_its_partitions_are_checked(
    archive, gazette, site
):
    archive_everything(archive)
    for gone, back in (("2019/002/001", None), ("2019/002/003", "2019/002/001")):
        gazette.remove(f"/boc/{gone}.html")
        if back:
            gazette.restore(f"/boc/{back}.html")
        checked = [pair for pair in settle(archive, refresh=True) if "checks" in pair[0]]
        assert ("bulletin_checks", "2019-002") in checked
        assert set(checked) <= {("bulletin_checks", "2019-002"), ("year_checks", "2019")}
        assert failing(report_of(archive, "2019")) == {"still_served": [gone]}


@sqlite_only
def test_a_crash_in_gathering_is_an_error_and_pages_are_still_stored(archive, site, monkeypatch):
    monkeypatch.setattr(checking, "bulletin_history", lambda *given: 1 / 0)
    archive_everything(archive)
    assert len(rows(archive, page, "id", name="BulletinArticle")) == 18
    report = report_of(archive)
    assert (report.errors, report.unchecked) == (6, 6)
