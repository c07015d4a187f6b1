"""What comes first, and that it owes nothing to the order in which articles were indexed."""

from datetime import date
from itertools import groupby
from random import Random

import pytest

from bocajarro_assets.search.counting import ISSUERS_COUNTED
from bocajarro_assets.search.ranking import LEADERS
from bocajarro_assets.search.results import Order
from bocajarro_assets.store.filters import read_filter
from tests.support.indexing import IndexedTexts, article_row

FILLER = "Aquí sigue un párrafo que trata de otra materia cualquiera.\n" * 40
ARTICLES = [
    article_row(
        f"2020/{number // 10 + 1:03d}/{number % 10 + 1:03d}",
        "agua riego agua" if number % 50 == 0 else "agua riego finca",
        # Those that no index lists have no position, and so share a place.
        position=number % 10 + 1 if number % 10 < 6 else None,
        published_on=date(2020, 1, 1 + number // 20),
        section=f"Section {number % 3}",
        issuer=f"Issuer {number % 100}",
    )
    for number in range(400)
]


@pytest.fixture(scope="module", params=range(2))
def shuffled(request, tmp_path_factory):
    bulletins = [list(own) for _, own in groupby(ARTICLES, lambda row: row["bulletin"])]
    Random(request.param).shuffle(bulletins)
    with IndexedTexts(tmp_path_factory.mktemp("home")) as texts:
        for start in range(0, len(bulletins), 15):
            texts.store(row for own in bulletins[start : start + 15] for row in own)
            texts.index()
        yield texts


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("size", [23, 400])
def test_pages_break_ties_by_date(shuffled, order, size):
    rows = sorted(ARTICLES, key=lambda row: (row["bulletin"], row["position"] or 0, row["id"]))
    if order is not Order.OLDEST:
        rows.reverse()
    if order is Order.RELEVANCE:
        rows.sort(key=lambda row: -row["body"].count("agua"))
    pages = [
        shuffled.search("agua riego", order=order, offset=start, limit=size, excerpts=False)
        for start in range(0, len(rows), size)
    ]
    assert [hit.id for page in pages for hit in page.results] == [row["id"] for row in rows]


def test_equal_counts_go_by_name(shuffled):
    counts = shuffled.search("agua").counts
    assert list(counts.section.items()) == [(f"Section {n}", 133 + (n == 0)) for n in range(3)]
    assert list(counts.issuer) == sorted(f"Issuer {n}" for n in range(100))[:ISSUERS_COUNTED]


def test_an_issuers_count_is_what_its_name_gives(shuffled):
    """Ten other names start with "Issuer 1"."""
    for name, count in shuffled.search("agua").counts.issuer.items():
        chosen = read_filter(issuer=name)
        with shuffled.archive.read() as connection:
            stored = list(chosen.rows(connection))
        assert shuffled.search("agua", chosen, limit=0).total == len(stored) == count
    assert shuffled.search("agua", read_filter(issuer="issuer 1")).total == 44


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("beca", {"body": f"Una beca.\n{FILLER}"}, {"body": "Becas, becas.", "title": "Becas"}),
        ("becas comedor", {"body": "Comedor y becas."}, {"body": "Comedor: beca, beca, beca."}),
        ("plan insular", {"body": "Los planes insulares."}, {"body": "Insular es el plan."}),
        ("bolsa de empleo", {"body": "Su bolsa de empleo."}, {"body": "Empleo de bolsa."}),
        ("oposiciones", {"subsection": "Oposiciones y concursos"}, {"body": "Sin oposición."}),
        ("de oficio", {"body": "Se actúa de oficio."}, {"body": "Oficio de un oficio."}),
    ],
)
def test_the_first_ranks_above_the_second(tmp_path, query, better, worse):
    rows = [article_row("2020/001/001", **better), article_row("2020/002/001", **worse)]
    with IndexedTexts(tmp_path, rows) as texts:
        assert texts.ids(query) == [row["id"] for row in rows]


def test_a_long_text_is_ranked_by_its_best_passage_and_quoted_from_it(tmp_path):
    clause = "Artículo 2. Licencias.\nEl hurón que se lleve al coto necesita su licencia."
    start = f"Artículo 1. Objeto.\nTrata del hurón.\n{FILLER * 2}"
    rows = [article_row("2020/001/001", start + clause + "\n" + FILLER * 2, "Ley 1/2020, de caza")]
    scattered = FILLER.join(["Un hurón.\n", "Un coto.\n", "Una licencia.\n"])
    rows += [article_row(f"2020/002/{n + 1:03d}", scattered) for n in range(LEADERS + 5)]
    with IndexedTexts(tmp_path, rows) as texts:
        answer = texts.search("licencia hurón coto")
    best = answer.results[0]
    assert (answer.total, best.id) == (len(rows), "2020/001/001")
    assert "El hurón que se lleve al coto" in best.excerpt.text
    assert (best.provision, best.anchor) == ("Artículo 2", "articulo-2")
