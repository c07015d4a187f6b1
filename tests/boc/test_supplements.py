"""An annex's way from a PDF into the text that the HTML gives."""

from datetime import date

from bocajarro_assets.boc.addresses import parse_address, pdf_address
from bocajarro_assets.boc.assembly import StoredPage, assemble
from bocajarro_assets.boc.records import (
    AnnexGap,
    ArticlePage,
    Entry,
    Heading,
    PdfArticle,
    PdfDocument,
    PdfPage,
)
from bocajarro_assets.boc.supplements import StoredPdf, supplement

HEADING = Heading(2026, 3, date(2026, 1, 7), "miércoles", False)
ENTRY = Entry(39, "Orden.", None, None, None, None, pdf=pdf_address("boc-a-2026-003-39.pdf"))
OPENING = "Se convocan las ayudas para la cría del gusano de seda."
ADDRESSEE = "Dirección General de Gusanos y Moreras."
MARKER = "Ver anexo en la página 12"


def merged(html, pages_by_marker, pdf_pages):
    gaps = tuple(AnnexGap(marker, None, pages) for marker, pages in pages_by_marker.items())
    record = ArticlePage(HEADING, ENTRY, "\n\n".join(html), gaps)
    page = StoredPage(1, parse_address("/boc/2026/003/39.html"), record)
    bulletin = assemble(2026, 3, [], [page])
    pages = tuple(PdfPage(number, "\n\n".join(text), False) for number, text in pdf_pages.items())
    pdf = StoredPdf(2, PdfDocument(HEADING, (PdfArticle(ENTRY, "", pages),)))
    assert supplement(bulletin, [], lambda address: pdf if address == ENTRY.pdf else None) == []
    return bulletin.articles[0].body.split("\n\n"), bulletin.articles[0].text_missing


def test_an_annex_keeps_an_ending_that_the_text_before_it_also_has():
    html, annex = [OPENING, ADDRESSEE, MARKER], ["Solicitud", ADDRESSEE]
    assert merged(html, {MARKER: (12, 12)}, {12: annex}) == ([*html, *annex], False)


def test_the_text_that_shares_its_pages_is_not_repeated():
    before, after = (
        [OPENING, "DISPONGO:", ADDRESSEE],
        ["ANEXO II", "Las moreras se podan en enero."],
    )
    printed = {12: [*before, "Solicitud", *after]}
    body, _ = merged([*before, MARKER, *after], {MARKER: (12, 12)}, printed)
    assert body == [*before, MARKER, "Solicitud", *after]


def test_an_annex_goes_under_its_own_marker_and_not_inside_a_longer_one():
    html = [f"{MARKER}3", MARKER]
    markers = {html[0]: (123, 123), MARKER: (12, 12)}
    assert merged(html, markers, {12: ["Solicitud"]}) == ([*html, "Solicitud"], True)


def test_text_is_missing_when_the_pdf_ends_before_the_annex_does():
    assert merged([MARKER], {MARKER: (12, 14)}, {12: ["Solicitud"]}) == (
        [MARKER, "Solicitud"],
        True,
    )
