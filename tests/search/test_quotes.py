"""Quotes find exactly what a plain scan of the text finds."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.search.analysis import PASSAGE, passages, placed_words, words
from tests.support.indexing import IndexedTexts, article_row
from tests.support.scanning import plain_words, scanner

WORDS = [
    "plaza", "plazo", "Plazas", "casa", "CASO", "solar", "sólo", "Mario", "María", "peña", "pena",
    "PEÑA", "Güímar", "guimar", "de", "la", "Palma", "Palmas", "auto-taxis", "autotaxis", "5",
    "5º", "5.ª", "5.000", "5000", "nº29/2020", "29", "42.159.846X", "SCS", "oposiciones", "B12c",
]  # fmt: skip
BETWEEN = [" ", " ", " ", ", ", ". ", "\n", "\u00a0", " (", ") ", "-"]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    random = Random(0)

    def text(length, between=BETWEEN):
        return "".join(random.choice(WORDS) + random.choice(between) for _ in range(length))

    rows = [
        article_row(
            f"2020/001/{item:03d}",
            text(random.choice([0, 3, 10, 40, 600])),
            text(3, " "),
            issuer=text(2, " "),
            subsection="Oposiciones y concursos",
        )
        for item in range(1, 61)
    ]
    with IndexedTexts(tmp_path_factory.mktemp("home"), rows) as texts:
        yield texts, scanner([row | {"body": row["body"].replace("\\", "")} for row in rows])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join))
def test_a_quoted_search_gives_what_a_scan_finds(archive, phrase):
    texts, scan = archive
    assert sorted(texts.ids(f'"{phrase}"')) == scan(phrase)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("aZñÑé01.ºª- \n", max_size=30))
def test_the_index_the_marks_and_a_scan_read_the_same_words(text):
    assert list(words(text)) == [each.text for each in placed_words(text)]
    assert list(words(text)) == plain_words(text).split()


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.sampled_from(["x" * 900, "uno dos. " * 60, "\n", "\nArtículo 1"])).map("".join))
def test_passages_are_short_and_lose_nothing(text):
    cut = list(passages(text))
    assert "".join(each for _, each in cut) == text
    assert all(text.startswith(each, at) and len(each) <= PASSAGE * 1.5 for at, each in cut)
