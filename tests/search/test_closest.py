"""What is offered when few articles have every word."""

import pytest

from bocajarro_assets.boc.names import parse_name
from bocajarro_assets.privacy import tables as withheld_names
from bocajarro_assets.store.filters import read_filter
from tests.support.indexing import IndexedTexts, article_row

QUESTION = "¿cuándo acaba el plazo de las becas?"
GRANTS, TERM, SUBSIDY, JOBLESS, PRIVATE = (f"2020/00{n}/001" for n in range(1, 6))


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    rows = [
        article_row(GRANTS, "El plazo para pedir la beca finaliza en mayo.", "Orden de becas"),
        article_row(TERM, "El plazo de la obra se amplía, a veces.", issuer="Consejería"),
        article_row(SUBSIDY, "Subvenciones en Güímar para desaladoras."),
        article_row(JOBLESS, "Cursos para personas en desempleo, a veces."),
        article_row(PRIVATE, "Zumaquero pidió becas en plazo, y desaladoraz, desaladoraz."),
    ]
    with IndexedTexts(tmp_path_factory.mktemp("home"), rows) as texts:
        with texts.archive.write() as connection:
            withheld_names.add(connection, parse_name(PRIVATE))
        yield texts


def closest(texts, query, *arguments, **options):
    return [hit.id for hit in texts.search(query, *arguments, **options).closest]


def test_a_question_gets_the_closest_and_an_honest_total(texts):
    answer = texts.search(QUESTION)
    assert (answer.total, answer.results, answer.counts.year) == (0, [], {})
    assert [hit.id for hit in answer.closest] == [GRANTS, TERM]
    assert ("beca", True) in answer.closest[0].excerpt.pieces()
    with texts.archive.read() as connection:
        assert texts.searcher.all_ids(connection, QUESTION) == []


def test_the_closest_only_fill_the_first_page(texts):
    assert (texts.ids("plazo becas"), closest(texts, "plazo becas")) == ([GRANTS], [TERM])
    assert closest(texts, "plazo becas", limit=1) == closest(texts, QUESTION, offset=10) == []


def test_the_closest_obey_filters_exclusions_and_quotes(texts):
    assert closest(texts, f"{QUESTION} -obra") == [GRANTS]
    assert closest(texts, QUESTION, read_filter(kind="anuncios")) == [TERM]
    assert closest(texts, QUESTION, read_filter("2021")) == []
    assert closest(texts, '"plazo de mayo"') == closest(texts, "plaza") == []


def test_an_everyday_word_comes_close_to_the_official_one(texts):
    assert (texts.ids("paro"), closest(texts, "paro")) == ([], [JOBLESS])


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("subenciones", "subvenciones"),
        ("subensiones", "subvenciones"),
        ('"subvenciones en guimra" -obra', '"subvenciones en güímar" -obra'),
        ("vecas", "becas"),
        ("concejeria", "consejería"),
        ("subvención", None),
        ("subenciones becas", None),
        ("zumakero", None),
        ("zumaquera", None),
        # What only a withheld article has is as misspelt as what none has.
        ("desaladoraz", "desaladoras"),
        ("desaladorax", "desaladoras"),
    ],
)
def test_a_spelling_comes_from_what_may_be_shown_and_finds_more(texts, query, suggestion):
    answer = texts.search(query)
    assert answer.suggestion == suggestion
    assert PRIVATE not in [hit.id for hit in answer.results + answer.closest]


def test_a_misspelt_word_still_comes_close(texts):
    assert (texts.ids("subenciones"), closest(texts, "subenciones")) == ([], [SUBSIDY])
