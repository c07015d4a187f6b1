"""An act opens by its name, as people cite it."""

from datetime import date

import pytest

from bocajarro_assets.store.filters import read_filter
from tests.support.indexing import IndexedTexts, article_row

DECREE, LAW, ORDER, OTHER_ORDER, MENTION = (
    "2001/121/006", "2009/255/001", "2026/003/007", "2026/003/008", "2026/004/001",
)  # fmt: skip
TITLE = "DECRETO 175/2001, de 6 de septiembre, por el que se protege el zumaque."


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    rows = [
        article_row(DECREE, "", TITLE, published_on=date(2001, 9, 14)),
        article_row(
            LAW, "Artículo 1.\nUno.\nArtículo 2.\nDos.", "LEY 13/2009, de 2 de mayo, de Pozos"
        ),
        article_row(ORDER, "", "ORDEN de 22 de diciembre de 2025, de becas", issuer="Educación"),
        article_row(
            OTHER_ORDER, "", "ORDEN de 22 de diciembre de 2025, de vacunas", issuer="Sanidad"
        ),
        article_row(MENTION, "Zumaque, zumaque: lo dice el Decreto 175/2001."),
    ]
    with IndexedTexts(tmp_path_factory.mktemp("home"), rows) as texts:
        yield texts


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Decreto 175/2001, de 6 de septiembre (BOC nº 121, de 14.9.2001)", [DECREE]),
        (TITLE, [DECREE]),
        (f"{TITLE[:-1]} (B.O.C. nº 121, de 14.9.01)", [DECREE]),
        ("L. 13/2009", [LAW]),
        ("L 13/09", [LAW]),
        ("Ley autonómica 13/2009", [LAW]),
        ("D175/2001", [DECREE]),
        ("title: Decreto 175/2001, de 6 de septiembre (BOC nº 121, de 14.9.2001)", [DECREE]),
        ("ley 13/09 de pozos", [LAW]),
        ("Orden de 22.12.2025", [ORDER, OTHER_ORDER]),
        ("Orden de Sanidad de 22 de diciembre de 2025", [OTHER_ORDER]),
    ],
)
def test_a_citation_opens_its_act_whatever_filters_are_left_over(texts, query, expected):
    for chosen in (read_filter(), read_filter(last="1990", kind="edicto")):
        answer = texts.search(query, chosen)
        assert (answer.named, [hit.id for hit in answer.results]) == (True, expected)
        assert answer.filters_ignored == bool(chosen)


@pytest.mark.parametrize("query", ['"Decreto 175/2001"', "Decreto 175/2001 zumaque"])
def test_quotes_or_other_words_give_the_act_and_then_its_mentions(texts, query):
    assert (texts.search(query).named, texts.ids(query)) == (False, [DECREE, MENTION])


def test_a_named_provision_is_the_excerpt(texts):
    (hit,) = texts.search("art. 2 de la Ley 13/2009").results
    assert (hit.id, hit.anchor, hit.excerpt.text) == (LAW, "articulo-2", "Artículo 2. Dos.")
