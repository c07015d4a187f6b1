import pytest

from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.pdf.document import parse_pdf
from bocajarro_assets.boc.pdf.hyphens import Vocabulary
from bocajarro_assets.demo.typesetting import Canvas, pdf_bytes, text_width


def read(*pages):
    address = pdf_address("boc-2003-045-anexo-1.pdf")
    return parse_pdf(address, pdf_bytes(pages)).articles[0]


def column(page, x, y, *texts):
    for row, text in enumerate(texts):
        page.write(x, y - 22 * row, text, 11)


def test_zones_are_read_downwards_in_whatever_order_they_were_drawn():
    page = Canvas()
    column(page, 70, 400, "Siete.", "Ocho.")
    column(page, 325, 400, "Nueve.", "Diez.")
    column(page, 70, 740, "Uno.", "Dos.")
    column(page, 325, 740, "Tres.", "Cuatro.")
    page.write(280, 600, "Cinco, a todo lo ancho.", 11)
    page.write(400, 560, "Seis.", 11)
    first_words = [each.split()[0].rstrip(".,") for each in read(page).body.split("\n\n")]
    assert " ".join(first_words) == "Uno Dos Tres Cuatro Cinco Seis Siete Ocho Nueve Diez"


@pytest.mark.parametrize(("rise", "size"), [(0, 11), (4, 7), (6, 7)])
def test_a_raised_letter_stays_in_its_line(rise, size):
    page, x = Canvas(), 70
    for text, up, points in ("En la 3", 0, 11), ("ª", rise, size), (" planta.", 0, 11):
        page.write(x, 700 + up, text, points)
        x += text_width(text, points)
    assert read(page).body == "En la 3ª planta."


def test_a_page_printed_sideways_is_read():
    page = Canvas()
    page.operators.append("0 1 -1 0 595 0 cm")
    page.write(100, 500, "Cuadro apaisado de embarca-", 11)
    page.write(100, 489, "ciones.", 11)
    page.write(100, 460, "Segunda fila.", 11)
    assert read(page).body == "Cuadro apaisado de embarcaciones.\n\nSegunda fila."


def test_a_picture_among_text_is_marked_in_its_place():
    page = Canvas()
    column(page, 70, 700, "Antes.")
    column(page, 70, 400, "Después.")
    for strip in range(50):
        page.picture(100, 450 + 4 * strip, 400, 4)
    article = read(page)
    assert (
        article.body == "Antes.\n\n[Imagen escaneada en la hoja 1, sin texto legible]\n\nDespués."
    )
    assert (article.pages[0].text, article.pages[0].scanned) == (article.body, True)


def test_a_watermark_or_a_logo_is_not_a_scan_but_a_stamped_scan_is():
    watermarked, logo, stamped = Canvas.scanned(), Canvas(), Canvas.scanned()
    column(watermarked, 80, 720, *["Texto."] * 28)
    logo.picture(60, 700, 30, 30)
    for page in logo, stamped:
        column(page, 80, 100, "Copia.")
    assert [page.scanned for page in read(watermarked, logo, stamped).pages] == [False, False, True]


def test_a_page_with_nothing_readable_counts_as_scanned():
    garbled = Canvas()
    garbled.write(70, 700, "Legible.", 11)
    garbled.write(70, 600, "!\x04\x05\x06\x07\x0e\x0f\x10#", 11)
    assert [page.scanned for page in read(Canvas(), garbled).pages] == [True, True]


@pytest.mark.parametrize(
    ("lines", "elsewhere", "joined"),
    [
        (["la resolu-", "ción firme"], "", "la resolución firme"),
        (["DE CANA-", "RIAS"], "", "DE CANARIAS"),
        (["eje Norte-", "Sur"], "", "eje Norte-Sur"),
        (["curso 2002-", "2003"], "", "curso 2002-2003"),
        (["expediente TF-", "AB/12"], "", "expediente TF-AB/12"),
        (["plan económico-", "financiero"], "", "plan económico-financiero"),
        (["coche-", "cama"], "un coche-cama", "coche-cama"),
        (["socio-", "cultural"], "sociocultural", "sociocultural"),
        (["pintores-", "doradores"], "los doradores", "pintores-doradores"),
        (["contra-", "peso"], "contra el peso", "contrapeso"),
        (["Primero.-", "Aprobar"], "", "Primero.- Aprobar"),
        (["faros -los viejos-", "que"], "viejos que", "faros -los viejos- que"),
        (["faros -los vie-", "jos- que"], "viejos", "faros -los viejos- que"),
    ],
)
def test_hyphens_at_a_line_end(lines, elsewhere, joined):
    assert Vocabulary(["\n".join(lines), elsewhere]).join(lines) == joined
