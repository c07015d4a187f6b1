"""PDFs with no text at all, made by scanning invented ones."""

from dataclasses import replace
from datetime import date

import pytest

from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.pdf.document import parse_pdf
from bocajarro_assets.boc.records import Entry, Heading
from bocajarro_assets.demo import pdf as demo
from bocajarro_assets.demo.typesetting import Canvas, pdf_bytes
from bocajarro_assets.store.tables import article
from tests.support.archiving import rows
from tests.support.reader import reading
from tests.support.scanned_pdfs import wholly_scanned

HEADING = Heading(2003, 45, date(2003, 3, 6), "jueves", False)
ORDER = Entry(
    301,
    "ORDEN de 3 de marzo, por la que se regulan las visitas nocturnas a los faros deshabitados.",
    "Disposiciones generales",
    "I. DISPOSICIONES GENERALES",
    None,
    "Consejería de Faros",
)
DECREE = replace(
    ORDER,
    number=302,
    title="DECRETO 9/2003, de 4 de marzo, que crea el registro de veletas del archipiélago.",
)
PROSE = (
    "Las embarcaciones autorizadas comunicarán previamente su llegada al Servicio de Faros, que"
    " resolverá sobre la solicitud en el plazo de un mes, contado desde el día siguiente."
)
BULLETIN = pdf_address("boc-2003-045.pdf")


@pytest.fixture
def database_url():
    return None


def test_until_it_is_read_every_page_is_marked():
    document = parse_pdf(BULLETIN, pdf_bytes([Canvas.scanned()] * 4))
    assert [each.body for each in document.articles] == [
        "[Imagen escaneada en las hojas 1 a 4, sin texto legible]"
    ]
    assert document.heading is None and len(document.scans) == 4


def test_under_another_name_it_is_skipped_with_the_remedy(archive, tmp_path):
    (tmp_path / "descarga.pdf").write_bytes(pdf_bytes([Canvas.scanned()]))
    [skipped] = import_saved(archive, tmp_path / "descarga.pdf").skipped
    assert "give it its official name" in skipped.reason


@pytest.mark.slow
def test_one_that_gives_no_date_is_named_before_and_after_reading(cli, tmp_path, monkeypatch):
    (tmp_path / "boc-2003-045.pdf").write_bytes(pdf_bytes([Canvas.scanned()]))
    assert cli("import", tmp_path / "boc-2003-045.pdf").code == 0
    assert cli("status", "--json").json["scans"]["wholly_scanned"] == [BULLETIN.url]
    monkeypatch.setenv("BOCAJARRO_READ_SCANS", "true")
    outcome = cli("sync", "--offline")
    assert outcome.code == 1 and "its year's index is needed" in " ".join(outcome.out.split())


@pytest.mark.slow
def test_a_scanned_bulletin_gives_its_articles(cli, archive, tmp_path, monkeypatch):
    printed = demo.bulletin_pdf(
        HEADING, [(ORDER, [PROSE] * 17), (DECREE, ["Queda creado el registro."])]
    )
    (tmp_path / "boc-2003-045.pdf").write_bytes(wholly_scanned(printed))
    monkeypatch.setenv("BOCAJARRO_READ_SCANS", "true")
    assert cli("import", tmp_path / "boc-2003-045.pdf").code == 0
    found = rows(archive, article)
    assert [(each.number, each.title, each.section, each.issuer) for each in found] == [
        (each.number, each.title, each.section, each.issuer) for each in (ORDER, DECREE)
    ]
    assert {(each.published_on, each.machine_read, each.text_missing) for each in found} == {
        (HEADING.published_on, True, False)
    }
    assert found[0].body.split("\n\n")[1:-1] == [PROSE] * 17
    assert cli("status", "--json").json["scans"]["wholly_scanned"] == []

    with reading(archive) as client:
        path = "/articles/2003/045/001/pictures/1.png"
        assert client.get(path).status_code == 200
        cli("withhold", "2003/045/002")
        assert client.get(path).status_code == 404, "its neighbour is on the same page"
        assert "<img" not in client.get("/articles/2003/045/001").text
