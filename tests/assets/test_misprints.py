"""A misprint on the site is a warning, and costs no bulletin."""

from dataclasses import replace
from datetime import date

import pytest

from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.records import Entry, Heading
from bocajarro_assets.demo import misprints, pdf
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows, settle, verdict
from tests.support.quality import failing, report_of
from tests.support.real_pages import SITE, needs_real_pages

CASES = SITE.parents[1] / "cases" / "pages"
sqlite_only = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
def gazette():
    return Gazette([1995, 2020], bulletins_per_year=3, articles_per_bulletin=3)


def column(archive, name):
    return dict(rows(archive, article, "id", name))


def test_a_misprinted_heading_takes_its_date_from_elsewhere(archive, site, gazette):
    flawed = {
        "1995-001": misprints.heading_date("Lunes 31 de noviembre de 1995"),
        "1995-002": misprints.heading_date("Lunes 3 de abirl de 1995"),
        "2020-001": misprints.heading_date("Jueves 2 de enero de 2062"),
        "2020-002": misprints.heading_number(200),
        "2020-003": misprints.heading_date("Lunes 30 de febrero de 202"),
    }
    for key, flaw in flawed.items():
        bulletin = gazette.bulletin(key)
        for path in (bulletin.path, *(each.path for each in bulletin.articles)):
            gazette.misprint(path, flaw)
    archive_everything(archive)
    assert column(archive, "published_on") == {
        each.id: gazette.bulletin(each.id[:8].replace("/", "-")).published_on
        for each in gazette.articles()
    }
    assert all(column(archive, "body").values())
    found = failing(report_of(archive, examples=100))
    assert set(flawed) <= set(found["heading_sound"])
    assert not {"page_identity", "rows_derived", "date_plausible"} & found.keys()


@sqlite_only
def test_odd_markup_and_a_declared_charset_cost_no_word(archive, site, gazette):
    flaws = {
        "2020/001/001": misprints.before_the_signature('<div class="menu">Papas</div>'),
        "2020/001/002": misprints.before_the_signature("<font size=2>gofio " * 2500),
        "2020/001/003": misprints.in_windows_1252(declared=True),
    }
    for identifier, flaw in flaws.items():
        gazette.misprint(f"/boc/{identifier}.html", flaw)
    archive_everything(archive)
    bodies = column(archive, "body")
    assert all("La persona titular del órgano" in bodies[each] for each in flaws)
    assert "Papas" in bodies["2020/001/001"] and bodies["2020/001/002"].count("gofio") == 2500
    assert "body_keeps_text" not in failing(report_of(archive))


@sqlite_only
def test_a_misprinted_page_in_a_pdfs_contents(archive, tmp_path):
    first = Entry(1, "ORDEN de faros.", "Anuncios", "I. ANUNCIOS", None, "Cabildo")
    entries = [first, replace(first, number=2, title="ORDEN de boyas.")]
    body, starts = pdf.two_column_pages([(each, ["Texto."] * 70) for each in entries])
    pages = pdf.contents_pages(entries, [501, 105]) + body
    content = pdf.bound_pdf(Heading(2003, 45, date(2003, 3, 6), None, False), pages, 500)
    (tmp_path / "guardado.pdf").write_bytes(content)
    import_saved(archive, tmp_path / "guardado.pdf")
    settle(archive, offline=True)
    assert starts == [0, 1]
    assert sorted(rows(archive, article, "id", "first_page", "last_page", "pdf_page")) == [
        ("2003/045/001", 501, 502, 2),
        ("2003/045/002", 502, 503, 3),
    ]
    assert failing(report_of(archive))["contents_sound"] == ["2003/045/002"]


@needs_real_pages
@sqlite_only
class TestSavedCases:
    def imported(self, archive, folder):
        import_saved(archive, CASES / folder)
        settle(archive, offline=True)
        return failing(report_of(archive))

    def test_a_bulletin_with_no_date_waits_for_its_years_index(self, archive):
        self.imported(archive, "heading-misprint/boc/2026")
        assert "its year's index is needed" in verdict(archive, "articles", "2026-254").reason
        found = self.imported(archive, "heading-misprint")
        assert column(archive, "published_on") == {
            "2026/254/002": date(2026, 12, 28),
            "2026/255/003": date(2026, 12, 29),
        }
        assert {"2026-254", "2026-255"} <= set(found["heading_sound"])

    def test_an_act_dated_after_its_publication(self, archive):
        assert self.imported(archive, "silent-gaps")["act_precedes_publication"] == ["2026/250/006"]

    def test_a_menu_in_the_text(self, archive):
        assert "body_keeps_text" not in self.imported(archive, "menu-in-text")
        assert plain_text(column(archive, "body")["2008/001/017"]).endswith(
            "Texto tras el menú zarandaja."
        )

    def test_only_a_declared_charset_is_read(self, archive):
        self.imported(archive, "windows-1252")
        bodies = column(archive, "body")
        assert [name for name in bodies if "La señora Peña" in bodies[name]] == [
            "2008/001/002",
            "2008/001/004",
        ]
        assert "declares no other charset" in verdict(archive, "articles", "2008-001").reason
