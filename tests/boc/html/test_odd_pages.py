"""Layouts that no example shows, and pages that only look right."""

from datetime import date

import pytest

from bocajarro_assets.boc.html.visible import visible_words
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.demo.misprints import heading_date
from tests.support.html_pages import article_page, in_furniture, parse

HEADING = "<h2>BOC Nº 010. Lunes 23 de Enero de 1995</h2>"
FIRST = '<a href="001.html"><b>7</b></a> <a href="001.html">ORDEN de boyas.</a>'
SECOND = '<a href="002.html">8</a> ORDEN de faros.'


def entries(markup):
    return parse("/boc/1995/010/", in_furniture(HEADING + markup)).entries


@pytest.mark.parametrize(
    "markup",
    [
        f"<ul><li>{FIRST}<ul><li>{SECOND}",
        f'<ul><li><b>7</b> <a href="001.html">ORDEN de boyas.</a><li>{SECOND}</ul>',
        f"<p>{FIRST}</p><p>{SECOND}</p>",
        f"<table><tr><td>{FIRST}<tr><td>{SECOND}</table>",
        f"<ul><li>{FIRST}<li> </li></ul></div><ul><li>{SECOND}</ul>",
    ],
)
def test_entries_in_other_layouts(markup):
    found = [(entry.number, entry.title, entry.address.item) for entry in entries(markup)]
    assert found == [(7, "ORDEN de boyas.", "001"), (8, "ORDEN de faros.", "002")]


def test_an_entry_with_no_link_has_no_address():
    (entry,) = entries("<ul><li><b>7</b> ORDEN de boyas.</li></ul>")
    assert (entry.number, entry.title, entry.address) == (7, "ORDEN de boyas.", None)


@pytest.mark.parametrize(
    ("heading", "issuer"),
    [
        ('<h3 class="titboc">Otros anuncios</h3>', "Faros"),
        ('<h4 class="administrations_title">Administración Local</h4>', None),
        ("<h4>V. ANUNCIOS</h4>", None),
    ],
)
def test_an_issuer_carries_over_only_within_its_section_and_administration(heading, issuer):
    found = entries(f"<h5>Faros</h5><ul><li>{FIRST}</ul>{heading}<ul><li>{SECOND}</ul>")
    assert found[1].issuer == issuer


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<p>Vuelva luego.</p>", "no article and no PDF"),
        ('<a href="boc-1995-010.pdf">PDF</a><h4>V. ANUNCIOS</h4>', "headings but no article"),
        (f"<ul><li>{FIRST}<li>Algo sin número</ul>", "not understood"),
        (f"<ul><li>{FIRST}</ul><div>{SECOND}</div>", "002.html is in no entry"),
        ('<ul><li><a href="../011/001.html"><b>7</b></a> ORDEN.</ul>', "no article of this"),
    ],
)
def test_an_index_that_is_not_understood(markup, cause):
    with pytest.raises(ParseError, match=cause):
        entries(markup)


def test_a_year_with_no_bulletins_must_not_report_a_failure():
    def read(text):
        return parse("/boc/2031/", in_furniture(f"<h4>Año 2031</h4><p>{text}</p>"))

    assert read("Aún no hay boletines.") == ()
    with pytest.raises(ParseError, match="Vuelva luego"):
        read("Vuelva luego.")


@pytest.mark.parametrize(
    "markup", ["<p>Vuelva luego.</p>", "<h3>Error interno</h3><p>Vuelva luego.</p>"]
)
def test_an_error_under_an_articles_heading(markup):
    content = in_furniture(HEADING.replace("</", " - 77</") + markup)
    with pytest.raises(ParseError, match="not an article"):
        parse("/boc/1995/010/004.html", content)


def test_a_title_that_starts_with_a_figure_keeps_it():
    content = article_page("<p>Texto.</p>").replace(b"77 - ORDEN", b"25 ideas")
    entry = parse("/boc/1995/010/004.html", content).entry
    assert (entry.number, entry.title) == (77, "25 ideas sobre el color de las boyas.")


TEXT = "Doña Ágata pagará 30 € de “fianza”."


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [
        ('<meta http-equiv="Content-Type" content="text/html; charset=windows-1252">', "cp1252"),
        ("<META CHARSET=ISO-8859-1>", "cp1252"),
        ('<meta charset="windows-1252">', "utf-8-sig"),
        ("", "utf-16"),
        ('<meta charset="iso-8859-1">', "utf-8"),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares_unless_it_is_utf8(declaration, encoding):
    page = article_page(f"<p>{TEXT}</p>").decode().replace("<head>", f"<head>{declaration}")
    content = page.encode(encoding)
    assert parse("/boc/1995/010/004.html", content).body == TEXT
    assert visible_words(content) == TEXT.split()


@pytest.mark.parametrize("sign", ["º", "&ordm;"])
def test_a_page_in_a_charset_that_it_does_not_declare_is_an_error(sign):
    page = article_page(f"<p>{TEXT}</p>").decode().replace("º", sign)
    with pytest.raises(ParseError, match="not in UTF-8, and declares no other charset"):
        parse("/boc/1995/010/004.html", page.encode("cp1252"))


@pytest.mark.parametrize(
    ("printed", "day"),
    [
        ("Lunes 23 de enero de 1959", date(1995, 1, 23)),
        ("Lunes 23 de enero de 195", date(1995, 1, 23)),
        ("Viernes 29 de diciembre de 1994", date(1995, 12, 29)),
        ("Martes 3 de enero de 1996", date(1995, 1, 3)),
        ("Lunes 32 de enero de 1995", None),
    ],
)
def test_a_misprinted_date_is_mended_only_if_its_weekday_agrees(printed, day):
    page = heading_date(printed)(article_page("<p>Uno.</p>").decode()).replace(".pdf", "")
    heading = parse("/boc/1995/010/004.html", page.encode()).heading
    assert heading.published_on == day and printed in heading.misprint


@pytest.mark.parametrize("printed", ["Martes 23 de enero de 1996", "Lunes 23 de enero de 1989"])
def test_a_sound_heading_of_another_year_is_another_bulletins_page(printed):
    page = heading_date(printed)(article_page("<p>Uno.</p>").decode()).replace(".pdf", "")
    with pytest.raises(ParseError, match="belongs to bulletin 19"):
        parse("/boc/1995/010/004.html", page.encode())
