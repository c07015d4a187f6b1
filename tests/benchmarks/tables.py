"""Finding the labelled real tables, beside pdfplumber. Both get a file of the table's pages."""

import io
import time
from collections import Counter

import pypdfium2

from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.pdf.document import parse_pdf
from tests.benchmarks.bench import table
from tests.support.table_labels import labelled_tables, right_cells, tables_in

# Its defaults need rules, which these tables lack. The rest are its settings for aligned text.
SETTINGS = [
    {},
    *(
        {"vertical_strategy": "text", "horizontal_strategy": "text", "min_words_vertical": words}
        | {"text_keep_blank_chars": blanks}
        for words in (2, 3, 5, 8)
        for blanks in (False, True)
    ),
]


def cut(label):
    pages, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    pages.import_pages(pypdfium2.PdfDocument(label.pdf), [page - 1 for page in label.boxes])
    pages.save(file)
    return file.getvalue()


def as_annex(label, content, *readings):
    return parse_pdf(pdf_address(f"{label.pdf.stem}-anexo-1.pdf"), content, *readings).articles[0]


def ours(label, content):
    return tables_in(as_annex(label, content).body)


def theirs(label, content, settings):
    """It is told where the table is, and its pages are joined for it."""
    import pdfplumber

    with pdfplumber.open(io.BytesIO(content)) as pdf:
        parts = zip(pdf.pages, label.boxes.values(), strict=True)
        found = [page.crop(box).extract_table(settings) or [] for page, box in parts]
    width = max((len(row) for part in found for row in part), default=0)
    return [[row + [""] * (width - len(row)) for part in found for row in part]]


def scored(label, find, *arguments):
    started = time.process_time()
    found = find(label, *arguments)
    seconds = time.process_time() - started
    return Counter(right=right_cells(label, found), seconds=seconds)


def measure(_folder, _size):
    labels = labelled_tables()
    totals = {"Bocajarro": Counter(), "pdfplumber, at its best for each table": Counter()}
    for label in labels:
        content = cut(label)
        tries = [scored(label, theirs, content, settings) for settings in SETTINGS]
        best = max(tries, key=lambda each: (each["right"], -each["seconds"]))
        for total, score in zip(totals.values(), (scored(label, ours, content), best), strict=True):
            total.update(score, whole=score["right"] == label.cells)
    cells = sum(label.cells for label in labels)
    title = f"Printed tables: {len(labels)} tables, {cells:,} cells"
    row = table(title, "Reader", "Cells right", "Tables wholly right", "CPU time")
    for name, total in totals.items():
        row(name, f"{total['right'] / cells:.1%}", int(total["whole"]), f"{total['seconds']:.2f} s")


def measure_scanned(_folder, _size):
    """A cell with a misread letter counts as wrong. pdfplumber reads no scan."""
    from bocajarro_assets.boc.pdf.pictures import draw_picture
    from bocajarro_assets.scans.engine import DPI, read_picture

    labels, right = labelled_tables(scanned=True), 0
    for label in labels:
        content = cut(label)
        pictures = [scan.picture for page in as_annex(label, content).pages for scan in page.scans]
        read = {
            each.digest: read_picture(draw_picture("", content, each, DPI)) for each in pictures
        }
        right += right_cells(label, tables_in(as_annex(label, content, read.get).body))
    cells = sum(label.cells for label in labels)
    row = table(f"Scanned tables: {len(labels)} tables, {cells:,} cells", "Reader", "Cells right")
    row("Bocajarro", f"{right / cells:.1%}")
