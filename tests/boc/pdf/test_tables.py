import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.markdown import join_pages, plain_text
from bocajarro_assets.boc.pdf.document import parse_pdf
from bocajarro_assets.demo.typesetting import Canvas, pdf_bytes
from tests.support.table_labels import tables_in

OLD, NEW = "boc-2003-045-anexo-1.pdf", "boc-a-2021-007-301.pdf"
in_both_layouts = pytest.mark.parametrize("name", [OLD, NEW])
COLUMNS = (70, 250, 400)


def read(*pages, name=OLD):
    if name == NEW:
        cover = Canvas()
        cover.write(99, 700, "301 ORDEN sobre faros.", 11)
        pages = (cover, *pages)
    return parse_pdf(pdf_address(name), pdf_bytes(pages)).articles[0]


def typed(*lines, columns=COLUMNS, top=700, page=None):
    """A line is its cells, parted by bars. An empty one is a blank line."""
    page = page or Canvas()
    for place, line in enumerate(lines):
        for x, text in zip(columns, line.split("|"), strict=False):
            if text:
                page.write(x, top - 11 * place, text, 9)
    return page


def boxed(rows, columns=(60, 240, 390, 520), top=700, page=None, filled=False, centred=False):
    """Cell by cell, as a word processor draws it. A slash wraps a cell, and None widens one."""
    page = page or Canvas()
    for row in rows:
        height = 4 + 11 * max(len(cell.split(" / ")) for cell in row if cell is not None)
        starts = [place for place, cell in enumerate(row) if cell is not None]
        for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
            left, right, lines = columns[start], columns[end], row[start].split(" / ")
            first = top - 11 - centred * (height - 4 - 11 * len(lines)) / 2
            typed(*lines, columns=[left + 2], top=first, page=page)
            sides = [(left, y, right - left, 0.5) for y in (top, top - height)]
            sides += [(x, top - height, 0.5, height) for x in (left, right)]
            page.operators += (
                [f"{x} {y} {width} {tall} re f" for x, y, width, tall in sides]
                if filled
                else [f"{left} {top - height} {right - left} {height} re S"]
            )
        top -= height
    return page


def rows(*pages, name=OLD):
    [table] = tables_in(read(*pages, name=name).body)
    return ["|".join(row) for row in table]


@in_both_layouts
def test_wrapped_cells_are_joined_and_the_text_around_stays_text(name):
    page = typed(
        "Se inscriben las siguientes:",
        "",
        "NOMBRE|DOMICILIO|NÚMERO",
        "||DE REGISTRO",
        "",
        "CLUB DE ASTRO-|Calle Una, 3,|501",
        "NOMÍA LUNAR|Bajo",
        "CORO|Calle Otra|502",
        "BANDA MUNI-|Plaza Mayor|503",
        "CIPAL",
        "",
        "Lo que se hace público.",
    )
    assert read(page, name=name).body.split("\n") == [
        "Se inscriben las siguientes:",
        "",
        "| NOMBRE | DOMICILIO | NÚMERO DE REGISTRO |",
        "| --- | --- | --- |",
        "| CLUB DE ASTRONOMÍA LUNAR | Calle Una, 3, Bajo | 501 |",
        "| CORO | Calle Otra | 502 |",
        "| BANDA MUNICIPAL | Plaza Mayor | 503 |",
        "",
        "Lo que se hace público.",
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["Amarre|10", "Varada de barcos", "de recreo|20", "Agua|30"],
            ["Amarre|10", "Varada de barcos de recreo|20", "Agua|30"],
        ),
        (
            ["Varada de barcos", "de recreo|20", "Agua|30", "Luz|40"],
            ["Varada de barcos de recreo|20", "Agua|30", "Luz|40"],
        ),
        (
            ["Amarre|10", "SUMINISTROS", "Agua|30", "De noche:", "Luz|40"],
            ["Amarre|10", "SUMINISTROS|", "Agua|30", "De noche:|", "Luz|40"],
        ),
        (
            ["Faro|Isla", "Punta Larga|San Borondón", "|de Arriba", "Roque|Antilia"],
            ["Faro|Isla", "Punta Larga|San Borondón de Arriba", "Roque|Antilia"],
        ),
        (
            ["Cuenta|Debe|Haber", "Caja|10,00", "Bancos||20,00", "Total|10,00|20,00"],
            ["Cuenta|Debe|Haber", "Caja|10,00|", "Bancos||20,00", "Total|10,00|20,00"],
        ),
        (
            ["Faro|2005|2006", "Roque|-|12", "Punta|7|Exento", "Baja|8|9"],
            ["Faro|2005|2006", "Roque|-|12", "Punta|7|Exento", "Baja|8|9"],
        ),
        (
            ["Faro|Isla|Obra", "Punta|San Borondón|Cambio de", "Larga||cristales", "Roque|Mam|Luz"],
            ["Faro|Isla|Obra", "Punta Larga|San Borondón|Cambio de cristales", "Roque|Mam|Luz"],
        ),
        (
            ["Clave|Faro|Ayuda", "2021/|Punta|10", "107|Larga", "2021/108|Roque|20"],
            ["Clave|Faro|Ayuda", "2021/ 107|Punta Larga|10", "2021/108|Roque|20"],
        ),
        (
            [f"{name} {'.' * 40} 1.500" for name in ("Amarre", "Varada", "Agua")],
            ["Amarre|1.500", "Varada|1.500", "Agua|1.500"],
        ),
    ],
)
def test_which_lines_make_a_row(lines, expected):
    assert rows(typed(*lines)) == expected


def test_cells_centred_on_their_row_need_no_rules():
    table = [
        ["Clave", "Obra", "Ayuda"],
        ["101", "Pintura / Exterior", "10,00"],
        ["102", "Luz / Cristales / Puerta", "20,00"],
        ["103", "Tejado / Nuevo", "30,00"],
    ]
    page = boxed(table, centred=True)
    page.operators = [each for each in page.operators if each.startswith("BT")]
    assert rows(page, name=NEW) == ["|".join(row).replace(" / ", " ") for row in table]


def test_a_balance_ruled_only_around_its_body_has_a_row_for_each_amount():
    body = ["A) Fondos / A) I. Capital / A) II. Reserva", "", " / 10,00 / 20,00"]
    assert rows(boxed([["Cuenta", "Nota", "Euros"], body, ["Total", "", "30,00"]]))[1:] == [
        "A) Fondos||",
        "A) I. Capital||10,00",
        "A) II. Reserva||20,00",
        "Total||30,00",
    ]


def test_a_table_in_one_column_leaves_the_other_alone():
    page = typed("Amarre|10", "Varada|20", "Agua|30", columns=(70, 230))
    typed("Primera frase.", "Segunda frase.", "Tercera frase.", columns=[325], page=page)
    assert rows(page) == ["Amarre|10", "Varada|20", "Agua|30"]


@in_both_layouts
@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize("centred", [False, True])
def test_rules_decide_the_cells(name, filled, centred):
    table = [
        ["Faro", "Ayuda", None],
        ["Punta / Larga", "Pintura y / Cristales / Nuevos", "1.200,00"],
        ["Zona norte", None, None],
        ["Roque", "", "300,00"],
        ["Total", None, "1.500,00"],
    ]
    expected = ["|".join((cell or "").replace(" / ", " ") for cell in row) for row in table]
    assert rows(boxed(table, filled=filled, centred=centred), name=name) == expected


def test_a_rule_parts_cells_that_nearly_touch():
    table = [["10", "20", "30"], ["40", "50", "60"]]
    assert rows(boxed(table, columns=(60, 72, 84, 96))) == ["10|20|30", "40|50|60"]


def test_a_table_printed_sideways():
    page = Canvas()
    page.operators.append("0 1 -1 0 595 0 cm")
    boxed([["Faro", "Isla", "Luz"], ["Punta / Larga", "Antilia", "Roja"]], top=500, page=page)
    assert rows(page, name=NEW) == ["Faro|Isla|Luz", "Punta Larga|Antilia|Roja"]


@in_both_layouts
@pytest.mark.parametrize("head", [[], ["FARO|ISLA|AYUDA"]])
@pytest.mark.parametrize("more", [["Baja|Mam|30"], ["Punta|Antilia|10", "Cabo|Mam|40"]])
def test_a_table_that_runs_over_pages_is_one(name, head, more):
    first = ["FARO|ISLA|AYUDA", "Punta|Antilia|10", "Roque|Antilia|20"]
    pages = typed(*first, top=120), typed(*head, *more, columns=(80, 260, 410))
    assert rows(*pages, name=name) == first + more
    article = read(*pages, name=name)  # An annex is put together from its pages.
    assert join_pages(page.text for page in article.pages) == article.body


def test_a_row_that_a_page_cuts_is_one():
    first = boxed([["Faro", "Obra", "Ayuda"], ["Punta", "Cambio de", "10"]], top=120)
    second = boxed([["", "cristales", ""], ["Roque", "Pintura", "20"]])
    expected = ["Faro|Obra|Ayuda", "Punta|Cambio de cristales|10", "Roque|Pintura|20"]
    assert rows(first, second) == expected


def test_another_table_is_another_even_on_the_next_page():
    one, other = ["FARO|ISLA|AYUDA", "Punta|Mam|10"], ["BARCO|PUERTO|ESLORA", "Alba|Sur|12"]
    assert len(tables_in(read(typed(*one, top=120), typed(*other)).body)) == 2
    assert len(tables_in(read(typed(*one, "", *other)).body)) == 2


PROSE = [
    "las naves que lleguen de noche al",
    "puerto darán aviso al farero de",
    "guardia por radio o por señales",
]


def justified():
    page = Canvas()
    for place, line in enumerate(PROSE * 2):
        page.write(70, 700 - 11 * place, line, 9, fit=210)
    return page


@in_both_layouts
@pytest.mark.parametrize(
    "page",
    [
        justified(),
        typed("a)|Pintar el faro.", "b)|Cambiar la luz.", "c)|Barrer.", columns=(70, 100)),
        typed("1.|Pintar el faro.", "2.|Cambiar la luz.", "3.|Barrer.", columns=(70, 100)),
        typed(*(f"{line}|{line}" for line in PROSE * 2), columns=(70, 320)),
        typed("EL FARERO,|EL PRÁCTICO,", "Ana Luz.|Blas Mar."),
        boxed([[" / ".join(PROSE)]] * 2),
        boxed([[" / ".join(PROSE * 2)] * 2], columns=(60, 297, 530)),
    ],
    ids=["justified", "letters", "numbers", "columns", "signatures", "frames", "framed columns"],
)
def test_prose_is_no_table(name, page):
    assert "|" not in read(page, name=name).body


def test_a_cell_stays_text():
    body = read(boxed([["---", "<b>x</b>", "*a*"], ["[a](b)", "`c`", "1."]])).body
    tokens = MarkdownIt().enable("table").parse(body)
    cells = [
        [(part.type, part.content) for part in each.children] for each in tokens if each.children
    ]
    assert cells == [[("text", text)] for text in ("---", "<b>x</b>", "*a*", "[a](b)", "`c`", "1.")]


scattered = st.tuples(
    st.integers(0, 8), st.integers(0, 14), st.sampled_from(["Faro", "de luz", "12,50", "a)", "SUR"])
)
strokes = st.tuples(st.integers(0, 8), st.integers(0, 14), st.integers(1, 5), st.integers(1, 9))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(scattered, min_size=1, max_size=50, unique_by=lambda each: each[:2]),
    st.lists(strokes, max_size=8),
    st.sampled_from([OLD, NEW]),
)
def test_no_word_is_lost_or_doubled_however_a_page_is_laid_out(words, boxes, name):
    page = Canvas()
    for x, y, text in words:
        page.write(70 + 50 * x, 700 - 12 * y, text, 9)
    for x, y, width, height in boxes:
        page.operators.append(f"{66 + 50 * x} {709 - 12 * y} {50 * width} {-12 * height} re S")
    printed = " ".join(text for _, _, text in words)
    assert sorted(plain_text(read(page, name=name).body).split()) == sorted(printed.split())
