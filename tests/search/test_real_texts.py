"""Search on the real laws and the real bulletins, whose words the simulator lacks."""

from random import Random

import pytest

from tests.support.indexing import IndexedTexts
from tests.support.questions import law_rows, places, share_within
from tests.support.real_pages import needs_real_pages
from tests.support.scanning import plain_words, scanner

pytestmark = [needs_real_pages, pytest.mark.slow]


@pytest.fixture(scope="module")
def laws(tmp_path_factory):
    with IndexedTexts(tmp_path_factory.mktemp("home"), law_rows()) as laws:
        yield laws


@pytest.mark.parametrize("questions", ["held out", "later"])
def test_three_questions_in_four_find_their_law_in_the_first_five(laws, questions):
    assert share_within(places(laws, questions)) >= 0.75


def test_quotes_find_what_a_scan_of_the_laws_finds(laws):
    rows, random = list(law_rows()), Random(0)
    scan = scanner(rows)
    phrases = ["paro", "plaza", "casa", "solar", "La Palma", "artículo 5", "año", "ano"]
    for row in rows:
        words = plain_words(row["body"]).split()
        start = random.randrange(len(words))
        phrases.append(" ".join(words[start : start + random.randint(1, 4)]))
    for phrase in phrases:
        assert sorted(laws.ids(f'"{phrase}"')) == scan(phrase), phrase
