"""Text that a page leaves out with no marker."""

import pytest

from bocajarro_assets.boc.addresses import known_address
from bocajarro_assets.boc.assembly import StoredPage, assemble
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.records import PdfArticle, PdfDocument, PdfPage
from bocajarro_assets.boc.silent_gaps import has_silent_gap, merge
from bocajarro_assets.boc.supplements import StoredPdf, supplement
from tests.support.real_pages import SITE, needs_real_pages

CASES = SITE.parents[1] / "cases" / "pages" / "silent-gaps"
OPENING = "Se aprueban las tarifas del muelle, que regirán desde el primer día del año próximo."
CLOSING = "Contra esta orden cabe recurso ante la Jefatura del Muelle en el plazo de un mes."
PICTURE = "[Imagen](https://www.gobiernodecanarias.org/boc/2026/250/tabla.gif)"


def page_at(folder, path):
    address = known_address(f"https://www.gobiernodecanarias.org/{path}")
    return StoredPage(1, address, parse_article(address, (folder / path).read_bytes()))


@needs_real_pages
@pytest.mark.parametrize("number", [4, 5])
def test_the_pdf_is_wanted_and_then_gives_what_the_page_lacks(number):
    page = page_at(CASES, f"boc/2026/250/{number}.html")

    def completed(pdf):
        bulletin = assemble(2026, 250, [], [page])
        supplement(bulletin, [], lambda address: pdf)
        return bulletin.articles[0]

    alone = completed(None)
    assert alone.text_missing and alone.missing_pdfs == [page.record.entry.pdf]
    first = page.record.body.partition("\n\n")[0]
    body = f"{first}\n\n{CLOSING}"
    whole = completed(
        StoredPdf(2, PdfDocument(None, (PdfArticle(None, body, (PdfPage(1, body, False),)),)))
    )
    assert (whole.text_missing, whole.text_source) == (False, "html+pdf")
    assert whole.body.count(first) == whole.body.count(CLOSING) == 1


@needs_real_pages
def test_a_real_page_with_all_its_text_has_no_gap():
    record = page_at(SITE, "boc/1980/001/001.html").record
    assert not has_silent_gap(record.entry, record.body)


def test_what_only_the_pdf_has_goes_in_its_place():
    table = "| Atraque | 12,50 |"
    assert merge([OPENING, PICTURE, CLOSING], [OPENING, table, CLOSING, "ANEXO"]) == [
        *(OPENING, PICTURE, table, CLOSING, "ANEXO")
    ]


def test_paragraphs_that_the_pdf_breaks_elsewhere_are_not_repeated():
    halves = OPENING.split(", ")
    assert merge([OPENING, CLOSING], [*halves, CLOSING]) == [OPENING, CLOSING]
    assert merge([*halves, CLOSING], [f"{OPENING} {CLOSING}"]) == [*halves, CLOSING]
