"""Invented pages, printed and then scanned."""

import io

import pypdfium2 as pdfium
from PIL import Image

from bocajarro_assets.boc.records import Heading
from bocajarro_assets.demo.pdf import cut_pdf
from bocajarro_assets.demo.typesetting import Canvas, pdf_bytes

GRANTS = [
    ["Beneficiario", "Expediente", "Importe"],
    ["Cofradía del Faro Viejo", "FV-2019/07", "28.449,00"],
    ["Peña Los Luciérnagos", "FV-2019/11", "1.105,50"],
    ["Ateneo de Bajamar", "FV-2019/40", "-730,25"],
]
LAST_GRANT = ["Coro de Mareantes", "FV-2019/52", "96,00"]
TITLE = "Relación de ayudas concedidas"
FRAME = (70, 600, 400, 130)
"""Where `with_picture` puts a picture: left, bottom, width and height."""


def rendered(pdf, page=0, crop=(0, 0, 0, 0)):
    image = pdfium.PdfDocument(pdf)[page].render(300 / 72, crop=crop, grayscale=True).to_pil()
    image.info["dpi"] = (300, 300)
    return image


def table_picture(rows=GRANTS):
    """A title over a ruled table."""
    page = Canvas()
    page.write(10, 110, TITLE, 12)
    for place, row in enumerate(rows):
        for left, width, cell in zip((10, 190, 300), (180, 110, 90), row, strict=True):
            page.operators.append(f"{left} {76 - 20 * place} {width} 20 re S")
            page.write(left + 5, 82 - 20 * place, cell, 11)
    return rendered(pdf_bytes([page]), crop=(0, 0, 595 - FRAME[2], 842 - FRAME[3]))


def with_picture(pdf, pictures):
    """The PDF with a picture on each of these pages, by index, in place of any that it had."""
    document = pdfium.PdfDocument(pdf)
    for index, picture in pictures.items():
        page = document[index]
        for old in list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            page.remove_obj(old)
        image = pdfium.PdfImage.new(document)
        image.set_bitmap(pdfium.PdfBitmap.from_pil(picture))
        image.set_matrix(pdfium.PdfMatrix().scale(*FRAME[2:]).translate(*FRAME[:2]))
        page.insert_obj(image)
        page.gen_content()
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def wholly_scanned(pdf):
    """The same pages, with no text left in them."""
    count = len(pdfium.PdfDocument(pdf))
    first, *rest = (
        rendered(pdf, page).convert("1", dither=Image.Dither.NONE) for page in range(count)
    )
    saved = io.BytesIO()
    first.save(saved, "PDF", resolution=300, save_all=True, append_images=rest)
    return saved.getvalue()


def with_scanned_annex(gazette):
    """Gives an article of before 2010 an annex of two scanned pages, and returns it."""
    article = next(each for each in gazette.articles() if each.annex)
    slot = article.slot
    heading = Heading(slot.year, slot.number, slot.published_on, None, slot.extraordinary)
    pdf = cut_pdf(heading, [], article.old_annex_page, scanned_pages=2)
    pictures = {0: table_picture(), 1: table_picture([GRANTS[0], LAST_GRANT])}
    gazette.replace(article.annex_path, with_picture(pdf, pictures))
    return article
