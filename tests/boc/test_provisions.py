import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.provisions import find_provisions, provision_at, split_provisions
from bocajarro_assets.boc.provisions.anchors import named_anchors

AMENDS = "Se modifica el artículo 2 de la Ley 1/1999, que queda redactado así:"
OUTLINES = {
    "RESUELVO:|1º.- Aprobar.|2º.- Publicar.": "apartado-1 apartado-2",
    "RESUELVO:|Primero.- Nombrar a:|1º.- Ana.|2º.- Luis.|3º.- Eva.": "apartado-1",
    "Artículo 1.|DISPOSICIONES FINALES|1.ª Se faculta.|2.ª Rige ya.": (
        "articulo-1 disposicion-final-1 disposicion-final-2"
    ),
    "PREÁMBULO|Primero.- Hay niebla.|Artículo 1. Objeto.|Artículo 1 bis.|**Artículo 2º.-** Fin.": (
        "preambulo apartado-1 articulo-1 articulo-1-bis articulo-2"
    ),
    "TÍTULO I|CAPÍTULO I|Artículo primero.|TÍTULO II|CAPÍTULO I|Sección 1.ª Luz"
    "|Artículo segundo.": (
        "titulo-1 titulo-1-capitulo-1 articulo-1 titulo-2 titulo-2-capitulo-1 articulo-2"
    ),
    "DISPOSICIONES ADICIONALES|Primera.- Una.|Segunda.- Otra.|DISPOSICIÓN DEROGATORIA"
    "|Única.- Nada.": (
        "disposicion-adicional-1 disposicion-adicional-2 disposicion-derogatoria"
    ),
    "ANTECEDENTES|Primero.- Llovió.|FUNDAMENTOS DE DERECHO|Único.- La ley.|R E S U E L V O:"
    "|Primero.- Abrir.|Segundo.- Cerrar.": "antecedente-1 fundamento apartado-1 apartado-2",
    "A N E X O  I I|BASES|Base 1.<sup>a</sup>.- Objeto.|Base 2.ª Plazo|ANEXO III|BASES"
    "|1ª.- Objeto.": (
        "anexo-2 anexo-2-base-1 anexo-2-base-2 anexo-3 anexo-3-base-1"
    ),
    "Artículo único.|Disposición final.|REGLAMENTO DE FAROS|Artículo 1.|Artículo 2.": (
        "articulo-unico disposicion-final anexo-articulo-1 anexo-articulo-2"
    ),
    "ÍNDICE|Artículo 1. Objeto.|Artículo 2. Fin.|PREÁMBULO|Artículo 1. Objeto.|Artículo 2. Fin.": (
        "preambulo articulo-1 articulo-2"
    ),
    # Another act's provisions, with quotation marks and without.
    f"Artículo 1.|{AMENDS}|«Artículo 2. Luz.|Artículo 3. Sombra.|ANEXO»|Artículo 2. Fin.": (
        "articulo-1 articulo-2"
    ),
    f"Artículo 1.|{AMENDS}|Artículo 2. Luz.|Artículo 9. Sombra.|Disposición final. Fin.": (
        "articulo-1 disposicion-final"
    ),
    f"Artículo 1.|{AMENDS}|“Artículo 2. Nunca se cierra.|Disposición final. Fin.": (
        "articulo-1 disposicion-final"
    ),
    "Artículo 5 de la Ley 1/1999.|Base imponible|Anexo al muelle hay un faro.|Primero, no.": "",
}  # fmt: skip


def text_of(outline):
    return outline.replace("|", "\n\n")


@pytest.mark.parametrize("outline", OUTLINES, ids=range(len(OUTLINES)))
def test_an_articles_own_parts(outline):
    assert " ".join(each.anchor for each in split_provisions(text_of(outline))) == OUTLINES[outline]


def test_a_provision_has_its_label_heading_and_extent():
    text = text_of(
        "Artículo 1.- Objeto.|Regula.|CAPÍTULO I|De la luz|Artículo 2.- Se enciende cada noche."
        "|Dado en Tinamar, a 3 de mayo de 2020.|ANEXO|BASES|Primera.- Plazo.|Un mes."
    )
    provisions = split_provisions(text)
    assert [(each.label, each.heading, each.parent) for each in provisions] == [
        ("Artículo 1", "Objeto", None),
        ("CAPÍTULO I", "De la luz", None),
        ("Artículo 2", None, "capitulo-1"),
        ("ANEXO", "BASES", None),
        ("Base primera", "Plazo", "anexo"),
    ]
    assert text[provisions[0].start : provisions[0].end] == "Artículo 1.- Objeto.\n\nRegula."
    assert provision_at(provisions, text.index("Un mes")).anchor == "anexo-base-1"
    assert provision_at(provisions, text.index("Dado en")) is None
    assert find_provisions(provisions, "base-1") == provisions[-1:]
    assert find_provisions(provisions, "anexo-2") == []


NAMED = {
    "el apartado 2 del artículo 10": "articulo-10",
    "los artículos 5, 17.2 y 3, y 19 a 21": (
        "articulo-5 articulo-17 articulo-19 articulo-20 articulo-21"
    ),
    "los artículos 2, apartados 3 y 4, y 9": "articulo-2 articulo-9",
    "las disposiciones adicionales vigesimocuarta y trigésima": (
        "disposicion-adicional-24 disposicion-adicional-30"
    ),
    "el capítulo II del título IV": "titulo-4-capitulo-2",
    "el artículo 8 del capítulo II": "articulo-8",
    "la base 3ª del anexo I": "anexo-1-base-3",
    "el resuelvo segundo": "apartado-2",
    "la base imponible del título": "",
}  # fmt: skip


@pytest.mark.parametrize("words", NAMED)
def test_provisions_as_a_sentence_names_them(words):
    assert " ".join(named_anchors(words)) == NAMED[words]


LINES = sorted(
    {line for outline in OUTLINES for line in outline.split("|")} | {'"', "»", "1\\. Sí."}
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(LINES), max_size=25).map("\n\n".join))
def test_any_text_gives_unique_anchors_that_nest(text):
    provisions = split_provisions(text)
    by_anchor = {each.anchor: each for each in provisions}
    assert len(by_anchor) == len(provisions)
    for each in provisions:
        assert provision_at(provisions, each.start) == each
        assert each.parent is None or by_anchor[each.parent].end >= each.end
    if "<sup>" not in text:
        assert [each.anchor for each in split_provisions(plain_text(text))] == list(by_anchor)
