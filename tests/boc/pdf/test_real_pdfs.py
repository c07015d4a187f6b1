import re
import shutil
import subprocess
from collections import Counter
from functools import cache

import pytest

from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.pdf.document import identify_pdf, parse_pdf
from bocajarro_assets.boc.pdf.extraction import read_sheets
from tests.support.real_pages import SITE, needs_real_pages
from tests.support.table_labels import labelled_tables, right_cells, tables_in

pytestmark = needs_real_pages

NUMBERS = {
    "boc-2001-121.pdf": [*range(1321, 1327), *range(3377, 3426)],
    "boc-2001-118.pdf": [*range(1289, 1295), *range(3270, 3326)],
    "boc-2002-084.pdf": [920, 921, *range(1964, 1974)],
    "boc-2006-071.pdf": [*range(473, 477), *range(1227, 1237)],
    "boc-a-2019-229-5624.pdf": [5624],
}
every_pdf = pytest.mark.parametrize("name", NUMBERS)


def path_of(name):
    return next(SITE.parent.rglob(name))


@cache
def parsed(name):
    return parse_pdf(pdf_address(name), path_of(name).read_bytes())


def article(name, number):
    return next(each for each in parsed(name).articles if each.entry.number == number)


@every_pdf
def test_gives_exactly_the_known_articles(name):
    articles = parsed(name).articles
    assert [each.entry.number for each in articles] == NUMBERS[name]
    for each in articles:
        assert each.entry.section and each.entry.issuer and each.body
        assert each.entry.title.endswith(".") and not each.misprint


@every_pdf
def test_is_known_by_its_first_page(name):
    assert identify_pdf(path_of(name).read_bytes()) == pdf_address(name)


@pytest.mark.parametrize(
    ("name", "number", "section", "subsection", "issuer"),
    [
        ("boc-2001-121.pdf", 1323, "Autoridades y personal", "Oposiciones y concursos",
         "Consejería de Política Territorial y Medio Ambiente"),
        ("boc-2001-121.pdf", 3425, "Anuncios", "Administración Local",
         "Ayuntamiento de Yaiza (Lanzarote)"),
        ("boc-2002-084.pdf", 921, "Otras resoluciones", None,
         "Consejería de Empleo y Asuntos Sociales"),
        ("boc-2006-071.pdf", 1228, "Anuncios", "Otros anuncios",
         "Consejería de Presidencia y Justicia"),
        ("boc-a-2019-229-5624.pdf", 5624, "Administración de Justicia", None,
         "Juzgado de Primera Instancia nº 2 de San Bartolomé de Tirajana"),
    ],
)  # fmt: skip
def test_rubrics(name, number, section, subsection, issuer):
    entry = article(name, number).entry
    assert (entry.section, entry.subsection, entry.issuer) == (section, subsection, issuer)


@every_pdf
def test_no_furniture_reaches_a_body(name):
    furniture = re.compile(
        r"Canarias núm\. \d+,? \w+ \d+ de|Depósito Legal|Año X+I*V?X? |sede\.gob"
    )
    for each in parsed(name).articles:
        assert not furniture.search(each.body)
        assert "BOLETÍN OFICIAL DE CANARIAS" not in each.body.split("\n\n")


def test_scanned_pages_are_the_ones_with_pictures():
    scanned = [
        page.printed_number
        for each in parsed("boc-2006-071.pdf").articles
        for page in each.pages
        if page.scanned
    ]
    assert scanned == [*range(6817, 7019), 7023, 7027]
    assert article("boc-2006-071.pdf", 475).body.count("Imagen escaneada") == 1


def test_two_lines_that_pdfium_gives_as_one_are_joined_like_any_others():
    assert not re.search(r"\w- [a-z]", article("boc-2006-071.pdf", 1234).body.split("\n\n")[-1])


def test_a_table_drawn_after_the_columns_below_it_stays_with_its_own_article():
    assert article("boc-2001-118.pdf", 3276).pages[-1].printed_number == 14013
    assert "DOMICILIO" in article("boc-2001-118.pdf", 3276).pages[-1].text
    assert "DOMICILIO" not in article("boc-2001-118.pdf", 3278).body


def test_spaces_that_the_typesetter_left_out_are_restored():
    body = article("boc-2002-084.pdf", 920).body
    assert "DEL PERSONAL" in body and "LA ADMINISTRACIÓN" in body


def test_a_raised_letter_starts_no_paragraph():
    articles = parsed("boc-2001-120.pdf").articles
    assert not any(re.search("^[ªº]", each.body, re.MULTILINE) for each in articles)
    assert re.search(r"nº \d+, 1ª planta", articles[13].body)


@pytest.mark.parametrize("label", labelled_tables(), ids=str)
def test_every_cell_of_a_labelled_table_is_in_its_row_and_column(label):
    found = [table for each in parsed(label.pdf.name).articles for table in tables_in(each.body)]
    assert right_cells(label, found) == label.cells


@pytest.mark.parametrize(
    ("name", "tables"),
    [
        ("boc-2001-118.pdf", {4: 1, 6: 3, 9: 1, 13: 2, 16: 2, 61: 1}),
        ("boc-2001-120.pdf", {3: 2}),
        ("boc-2001-121.pdf", {4: 1, 5: 1, 17: 7, 29: 1, 30: 1, 31: 1, 34: 1, 41: 1, 42: 1}),
        ("boc-2002-084.pdf", {}),
        ("boc-2006-071.pdf", {}),
        ("boc-2007-038-001.pdf", {}),
        ("boc-a-2019-229-5624.pdf", {}),
    ],
)
def test_only_tables_become_tables(name, tables):
    counts = [len(tables_in(each.body)) for each in parsed(name).articles]
    assert {position: count for position, count in enumerate(counts, 1) if count} == tables


@every_pdf
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_words_agree_with_another_reader(name):
    command = ["pdftotext", "-layout", path_of(name), "-"]
    theirs = Counter(subprocess.check_output(command, encoding="utf-8").split())
    sheets = read_sheets(name, path_of(name).read_bytes())
    ours = Counter(word for sheet in sheets for line in sheet.lines for word in line.text.split())
    assert Counter("".join(ours.elements())) == Counter("".join(theirs.elements()))
    assert (theirs - ours).total() <= theirs.total() / 2000
