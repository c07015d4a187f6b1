from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.addresses import WWW, known_address
from bocajarro_assets.boc.citations import find_citations

TODAY = date(2026, 1, 7)


def key(cited):
    if cited.form == "act":
        return f"{cited.act_kind} {cited.act_number or cited.act_date}"
    parts = (cited.year, cited.bulletin or cited.bulletin_date, cited.item or cited.number)
    return " ".join(str(part) for part in parts if part)


def in_body(body):
    return find_citations("ANUNCIO sobre faros.", body, TODAY)


MENTIONS = {
    "(B.O.C. nº 162, de 25.11.92)": ["1992 162"],
    "BOC n.º\xa0243, de 9.12.2025": ["2025 243"],
    "BOC n.<sup>o</sup> 243 de 9/12/2025": ["2025 243"],
    "-B.O.C. núm. 19, de 13-2-95-": ["1995 19"],
    "Boletín Oficial de Canarias número 94, de fecha 28 de julio de 2001": ["2001 94"],
    "BOC nº 77 de 2024; BOC 78/2024; BOC 2024/079": ["2024 77", "2024 78", "2024 79"],
    "(BOC nº 5, de 8.1.20, y nº 9, de 14.1.20)": ["2020 5", "2020 9"],
    "(BOC de 17.8.09), (BOC 18 de agosto de 2009)": ["2009 2009-08-17", "2009 2009-08-18"],
    "Boletín Oficial de Canarias. Fecha de publicación: 4 de mayo de 2001": ["2001 2001-05-04"],
    "BOC nº 240, de 4 de diciembre": ["2025 240"],
    "Ley 9/1998, de 28 de diciembre (BOC nº 2, de 4 de enero)": ["ley 9/1998", "1999 2"],
    "Ley 9/1998, de 28 de diciembre (BOC nº 2)": ["ley 9/1998", "1999 2"],
    "Ley 2/1998, de 6 de abril, de Faros (BOC nº 48, de 19 de abril)": ["ley 2/1998", "1998 48"],
    "BOC nº 55.": ["55"],
    "BOC-A-2026-003-39 y BOC-S-2025-243": ["2026 3 39", "2025 243"],
    "**Decreto-ley** 3/2023 y el *Decreto Legislativo 1/2000*": [
        "decreto ley 3/2023", "decreto legislativo 1/2000",
    ],
    "R.D. 1.398/93, L.O. 3/2018 y R.D.Leg. 2/2000": [
        "real decreto 1398/1993", "ley orgánica 3/2018", "real decreto legislativo 2/2000",
    ],
    "los Decretos 6/1988, de 2 de abril, sobre faros, y 15/1994, de 2 de julio": [
        "decreto 6/1988", "decreto 15/1994",
    ],
    "las Leyes 1/2001, 2/2002 y 3/2003. Los cursos 2001/2002": [
        "ley 1/2001", "ley 2/2002", "ley 3/2003",
    ],
    "los Reales Decretos-leyes 8/2020 y 9/2020": [
        "real decreto ley 8/2020", "real decreto ley 9/2020",
    ],
    "Reglamento (UE) 2016/679, Directiva 92/43/CEE, Orden HAP/1.650/2015": [
        "reglamento 2016/679", "directiva 92/43", "orden HAP/1650/2015",
    ],
    f"[BOC nº 5]({WWW}/boc/2020/005/index.html), de 8.1.20": ["2020 5"],
    f"[BOC nº 5]({WWW}/boc/2020/005/003.html)": ["2020 5 003"],
    f"[la orden]({WWW}/boc/2020/005/003.html)": ["2020 5 003"],
    f"[{WWW}/boc/2020/005/]({WWW}/boc/2020/005/)": ["2020 5"],
    "en www.gobcan.es/boc/2020/005/003.html.": ["2020 5 003"],
    f"[3719]({WWW}/boc/2009/037/boc-2009-037-anexo-3719.pdf)": [],
    "[Descargar](https://sede.gobiernodecanarias.org/boc/boc-a-2026-003-39.pdf)": [],
    "[otro](https://example.org/boc/2020/005/)": [],
    "Expte. 12/2020, recurso en interés de la Ley 1/2000": [],
    "resolución de 3/5/2020 y Orden de la Consejería de Mar, de 4 de marzo de 2019": [
        "resolución 2020-05-03", "orden 2019-03-04",
    ],
    "las Órdenes de 3 de mayo de 2020 y de 4 de junio de 2021": [
        "orden 2020-05-03", "orden 2021-06-04",
    ],
    "Orden de 3 de mayo de 2020, por la que se pintan 2 faros (BOC nº 95, de 14.5.20)": ["2020 95"],
    "Orden de 3 de mayo de 2020, según se dijo (BOC nº 9, de 14.1.20)": [
        "orden 2020-05-03", "2020 9",
    ],
    "la Propuesta de Resolución de 3 de mayo de 2020, el desorden de 3 de mayo de 2020": [],
    "en el Boletín Oficial de Canarias, 15 días después": [],
    "B.O.E. nº 285, de 27.11.92; BOCM nº 3; Boletín Oficial de Cantabria nº 4": [],
    "Boletín Oficial de la Comunidad Autónoma de Madrid nº 4": [],
}  # fmt: skip


@pytest.mark.parametrize("body", MENTIONS)
def test_mentions(body):
    assert [key(each) for each in in_body(body)] == MENTIONS[body]


JURISDICTIONS = {
    "Ley 6/1999, de 15 de marzo, de Faros de Canarias": ["canarian"],
    "Ley Territorial 6/1999": ["canarian"],
    "Ley 6/1999, de 15 de marzo, de Faros (BOC nº 36)": ["canarian"],
    "Ley 6/1999, de 6 de abril (B.O.E. nº 80), de Faros": ["state"],
    "Ley Estatal 6/1999": ["state"],
    "Ley 39/2015": ["state"],
    "Ley 6/1978": ["state"],
    "Ley 4/1999, de 13 de enero (B.O.C. nº 12)": ["state"],
    "Ley 8/2018, de modificación del Régimen Económico y Fiscal de Canarias": ["state"],
    "Ley Foral 6/1999": ["other"],
    "Ley 6/1999, de 7 de julio, de Faros de Andalucía": ["other"],
    "Ley 6/1999, de Faros, se publica en el Boletín Oficial de Canarias": ["unknown"],
    "Ley 6/1999 de Faros corresponde a la Comunidad Autónoma de Canarias": ["unknown"],
    "Ley 6/1999 y la Ley de Faros de Canarias": ["unknown"],
    "Ley 6/1999, de Faros de Canarias. La Ley 6/1999 dice": ["canarian", "canarian"],
    "Ley 6/1999 (BOE nº 80); Ley Territorial 6/1999; Ley 6/1999": ["state", "canarian", "unknown"],
    "Decreto 29/2020": ["canarian"],
    "Decreto 176/1975": ["state"],
    "Decreto-ley 7/1996": ["state"],
    "Decreto 29/2020, de 3 de mayo, de la Alcaldía": ["other"],
    "Decreto de la Alcaldía nº 29/2020": ["other"],
    "Decreto nº 29/2020": ["unknown"],
    "Real Decreto-ley 8/2020; el Decreto-ley 8/2020": ["state", "unknown"],
    "Reglamento (CE) nº 2200/96": ["european"],
}


@pytest.mark.parametrize("body", JURISDICTIONS)
def test_jurisdictions(body):
    acts = [each for each in in_body(body) if each.form == "act"]
    assert [each.jurisdiction for each in acts] == JURISDICTIONS[body]


def test_a_bare_mention_takes_a_date_only_when_there_is_one_to_take():
    one, other = "Ley 6/1999, de 15 de marzo; ", "Ley 6/1999, de 6 de abril; "
    assert in_body(one + "Ley 6/1999")[-1].act_date == date(1999, 3, 15)
    assert in_body(one + other + "Ley 6/1999")[-1].act_date is None


OWN = "DECRETO 9/2026, de 2 de enero, "
A, B = "Decreto 1/2020, de 3 de mayo", "Decreto 2/2020, de 4 de mayo"
RELATIONS = {
    f"{OWN}por el que se modifica el artículo 2 del {A}": ["modifies"],
    f"{OWN}de segunda modificación del {A}": ["modifies"],
    f"{OWN}por el que se deroga parcialmente el {A}": ["repeals_part"],
    f"{OWN}por el que se deroga el artículo 2 del {A}": ["repeals_part"],
    f"{OWN}por el que se deroga el {A}, salvo su anexo": ["repeals_part"],
    f"{OWN}por el que se deja parcialmente sin efecto el {A}": ["repeals_part"],
    f"{OWN}por el que se modifica el plazo fijado en el artículo 2 del {A}": ["modifies"],
    "ORDEN de 9 de junio de 2021, por la que se corrige la de 4 de marzo de 2019": ["corrects"],
    f"RECTIFICACIÓN del {A}": ["corrects"],
    f"{OWN}por el que se modifica y amplía el {A}": ["modifies"],
    f"{OWN}por el que se modifica el Reglamento de Faros, aprobado por {A}": ["modifies"],
    f"{OWN}por el que se modifica la plantilla en ejecución del {A}": ["cites"],
    f"{OWN}por el que se modifican las ayudas previstas en el {A}": ["cites"],
    f"{OWN}por el que se desarrolla el {A}, que modifica el {B}": ["cites", "cites"],
    f"{OWN}por el que se modifica el {A}, que deroga el {B}": ["modifies", "cites"],
    f"{OWN}por el que se modifica el {A}, y el {B}": ["modifies", "modifies"],
    f"{OWN}por el que se derogan los Decretos 1/2020 y 2/2020": ["repeals", "repeals"],
    f"{OWN}por el que se modifica el {A}, por el que se crean faros, y se deroga el {B}": [
        "modifies", "repeals",
    ],
    f"{OWN}por el que se modifica el {A}, por el que se crean faros y se deroga el {B}": [
        "modifies", "cites",
    ],
    f"{OWN}por el que se crean faros y se modifica el {A}": ["modifies"],
    f"CORRECCIÓN de errores del {A}, que crea faros, y se modifica el {B}": ["corrects", "cites"],
    f"Puertos.- Corrección de errores del {A} (BOC nº 9, de 8.5.20).": ["corrects", "cites"],
    f"{OWN}por el que se corrige error en la Orden de 1 de junio de 2020, que modifica el {A}": [
        "corrects", "cites",
    ],
    f"ANUNCIO relativo al proyecto de Decreto de modificación del {A}": ["cites"],
    f"ANUNCIO de información pública de la modificación del plan aprobado por {A}": ["cites"],
    f"ANUNCIO de información pública del Anteproyecto de Ley que modifica el {A}": ["cites"],
    f"ANUNCIO relativo al proyecto de reglamento que deroga el {A}": ["cites"],
    f"{OWN}por el que no se modifica el {A}": ["cites"],
    f"{OWN}por el que se regula la información pública y se modifica el {A}": ["modifies"],
    f"{OWN}por el que se aprueba el proyecto de obras que modifica el {A}": ["modifies"],
    "CORRECCIÓN de errores (BOC nº 9, de 8.5.20).": ["corrects"],
}  # fmt: skip


@pytest.mark.parametrize("title", RELATIONS)
def test_relations(title):
    assert [each.relation for each in find_citations(title, None, TODAY)] == RELATIONS[title]


def test_an_act_with_no_number_is_described_by_its_issuer_and_subject():
    body = (
        "La Orden de 4 de marzo de 2019, de la Consejería de Mar, Costas y Faros, por la que se"
        " regula el alumbrado de las torres altas, lo exige. Véase la Orden de 4 de marzo de 2019."
    )
    assert [(each.issuer, each.subject, each.jurisdiction) for each in in_body(body)] == [
        ("Consejería de Mar, Costas y Faros", "el alumbrado de las torres altas", "canarian")
    ] * 2
    for words, whose in (("Ministerial", "state"), ("de la Alcaldía", "other")):
        assert in_body(f"Orden {words} de 4 de marzo de 2019")[0].jurisdiction == whose


def test_a_law_named_without_its_number_is_the_one_that_the_text_numbered():
    body = (
        "Hay una Ley 6/1999, de 15 de marzo, de Faros.\n\nArtículo 1.\n\nSe deroga la Ley de Faros"
    )
    assert [each.relation for each in in_body(body + ".")] == ["cites", "repeals"]
    assert [each.relation for each in in_body(body + " y Boyas.")] == ["cites"]


def test_a_corrections_bulletin_belongs_to_the_corrected_act():
    title = (
        "ORDEN de 22 de diciembre de 2025, por la que se corrige error en la Orden de 27 de"
        " noviembre de 2025, que resuelve la ayuda para faros, convocada mediante Orden de 2 de"
        " mayo de 2025 (BOC n.º 243, de 9.12.2025)."
    )
    call, cited = find_citations(title, None, TODAY, [known_address(f"{WWW}/boc/2025/243/")])
    assert (call.relation, key(call), call.follows) == ("cites", "orden 2025-05-02", True)
    assert (cited.relation, cited.field, key(cited)) == ("corrects", "title", "2025 243")
    assert (cited.act_kind, cited.act_date) == ("orden", date(2025, 11, 27))
    assert cited.subject.startswith("la ayuda para faros")


def test_a_titles_link_counts_when_nothing_is_printed():
    link = known_address(f"{WWW}/boc/2020/005/003.html")
    (cited,) = find_citations("CORRECCIÓN de errores del anuncio anterior.", None, TODAY, [link])
    assert (cited.relation, key(cited)) == ("corrects", "2020 5 003")


def test_an_article_does_not_cite_itself_but_may_cite_a_namesake():
    title = "LEY 4/1999, de 15 de marzo, de Faros de Canarias."
    body = "La Ley 4/1999, de 15 de marzo, respeta la Ley 4/1999, de 13 de enero. Esta Ley 4/1999."
    assert [each.text for each in find_citations(title, body, TODAY)] == [
        "Ley 4/1999, de 13 de enero"
    ]


PIECES = [
    "Ley ", "Decretos ", "Real ", "6/1999", "1.", "/", "0", "٣", ", de 31 de ", "junio", "BOC",
    " nº ", "12", ", de 1.13.20", " y ", ", ", "(", ")", "[", "]", "*", "\n", "İ", "ſ", " ",
    "se modifica el ", "Queda derogada la ", "Artículo 1. ", "«", "»", ":", "salvo ",
    "Se suprime el artículo 2",
    "Corrección de errores de la ", "Orden de 3 de mayo de 2020", "-A-2020-0-1",
    f"]({WWW}/boc/2020/005/)",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, texts)
def test_a_position_points_at_the_printed_text(title, body):
    for cited in find_citations(title, body, TODAY):
        source = title if cited.field == "title" else body
        assert source[cited.position :].lstrip("*[").startswith(cited.text[:1])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(sorted(MENTIONS)), max_size=6))
def test_paragraphs_are_read_independently(paragraphs):
    found = in_body(".\n\n".join(paragraphs))
    assert [key(each) for each in found] == [one for body in paragraphs for one in MENTIONS[body]]


@pytest.mark.parametrize(
    ("piece", "each"),
    [("Ley 6/1999 (BOC nº 2) ", 2), ("1/1", 0), ("[", 0), ("B", 0), ("/boc/", 0), ("Orden ", 0)],
)
def test_long_repetitive_text_goes_through(piece, each):
    text = "ANUNCIO " + piece * 2000
    assert len(find_citations(text, text, TODAY)) == 4000 * each
