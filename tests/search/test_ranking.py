"""The order of results owes nothing to the order in which they were indexed."""

from datetime import date
from random import Random
from types import SimpleNamespace

import pytest

from bocajarro_assets.search.documents import document, open_index
from bocajarro_assets.search.matching import Matcher
from bocajarro_assets.search.query import parse_query
from bocajarro_assets.search.ranking import ISSUERS_COUNTED, counts_of, page_of
from bocajarro_assets.search.results import Order
from bocajarro_assets.store.filters import ArticleFilter

ARTICLES = [
    SimpleNamespace(
        id=f"2020/{number // 10 + 1:03d}/{number % 10 + 1:03d}",
        bulletin=number // 10 + 1,
        # Those that no index lists have no position, and so share a place.
        position=number % 10 + 1 if number % 10 < 6 else None,
        published_on=date(2020, 1, 1 + number // 20),
        section=f"Section {number % 3}",
        issuer=f"Issuer {number % 100:02d}",
        unit=None,
        kind="anuncio",
        title="Anuncio",
        body="agua agua riego" if number % 50 == 0 else "agua riego finca",
    )
    for number in range(200)
]


def indexed(seed):
    index, shuffled = open_index(None), Random(seed).sample(ARTICLES, len(ARTICLES))
    writer = index.writer(15_000_000, 1)
    for place, row in enumerate(shuffled):
        writer.add_document(document(row))
        if place % 70 == 0:
            writer.commit()
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    matcher = Matcher(index.searcher())
    return matcher, matcher.query(parse_query("agua riego"), ArticleFilter())


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("size", [3, 7, 200])
def test_pages_break_ties_by_date(order, size):
    rows = sorted(ARTICLES, key=lambda row: (row.bulletin, row.position or 0, row.id))
    if order is not Order.OLDEST:
        rows.reverse()
    if order is Order.RELEVANCE:
        rows.sort(key=lambda row: -row.body.count("agua"))
    matcher, query = indexed(size)
    pages = [page_of(matcher, query, order, start, size) for start in range(0, 200, size)]
    assert [each for page in pages for each in page] == [row.id for row in rows]


@pytest.mark.parametrize("seed", range(3))
def test_equal_counts_go_by_name(seed):
    counts = counts_of(*indexed(seed))
    assert list(counts.section.items()) == [("Section 0", 67), ("Section 1", 67), ("Section 2", 66)]
    assert list(counts.issuer) == [f"Issuer {number:02d}" for number in range(ISSUERS_COUNTED)]
