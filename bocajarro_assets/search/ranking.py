"""Putting matches in order.

What is dear to score is scored for fewer articles. The whole text ranks every match. The best
few hundred then gain for words side by side. The leaders of those, with the articles that have the
best passages of all, gain their best passage's score, and come first.

The index breaks a tie by where its writer happened to put each document, which differs from one
build to the next. So ties are fetched whole and broken here, by date.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf, isclose
from typing import Any, NamedTuple, TypeVar

import tantivy
from tantivy import DocAddress, Query, Schema, Searcher

from bocajarro_assets.search.documents import ARTICLES, PASSAGES
from bocajarro_assets.search.matching import any_of
from bocajarro_assets.search.results import Order
from bocajarro_assets.search.scoring import Pair, Scoring

LEADERS = 60
_POOL = 300
_MOST_ADDED = 3000
"""Beyond these, a passage is too poor to matter."""
_SPARE = 200
_SCORE_NOISE = 1e-6
"""Each segment adds up a score's parts in its own order, so equal scores may differ this much."""

T = TypeVar("T")


class _Scored(NamedTuple):
    score: float
    order: int
    address: DocAddress


def by_date(searcher: Searcher, query: Query, order: Order, page: slice) -> list[DocAddress]:
    direction = tantivy.Order.Asc if order is Order.OLDEST else tantivy.Order.Desc
    found = searcher.search(query, page.stop, count=False, order_by_field="order", order=direction)
    return [address for _, address in found.hits[page]]


def by_relevance(
    articles: Searcher, passages: Searcher, scoring: Scoring, page: slice
) -> list[DocAddress]:
    """Of equally relevant articles, the newest comes first."""
    size = _POOL if scoring.side_by_side else LEADERS
    pool = _best(articles, scoring.articles, size)
    there_are_more, promising = len(pool) == size, set()
    if len(pool) >= LEADERS:
        promising = _orders(_best(passages, scoring.promising_passages, LEADERS))
    if there_are_more and (others := promising - _orders(pool)):
        pool += _best(
            articles, scoring.articles.and_must_match(_any(ARTICLES, others)), len(others)
        )
    if scoring.side_by_side:
        pool = _gaining(pool, _for_pairs(articles, scoring.side_by_side, _orders(pool)))
    leading = _orders(pool[:LEADERS]) | promising
    leaders = [each for each in pool if each.order in leading]
    ranked = _gaining(leaders, _for_passages(passages, scoring.passages, leading))
    ranked += (each for each in pool if each.order not in leading)
    if there_are_more and page.stop > len(ranked):
        taken = _any(ARTICLES, _orders(pool))
        ranked += _best(articles, scoring.articles.and_must_not_match(taken), page.stop - len(pool))
    return [each.address for each in ranked[page]]


def with_whole_ties(
    first: Callable[[int], Sequence[tuple[float, T]]], wanted: int, noise: float = 0
) -> Sequence[tuple[float, T]]:
    """The `wanted` first of a sorted list, and all that are level with the last of them."""
    size = wanted + _SPARE
    while True:
        found, end = first(size), wanted
        while end < len(found) and isclose(found[wanted - 1][0], found[end][0], rel_tol=noise):
            end += 1
        if end < size:
            return found[:end]
        size *= 16


def _best(searcher: Searcher, query: Query, wanted: int) -> list[_Scored]:
    hits = with_whole_ties(
        lambda size: searcher.search(query, size, count=False).hits, wanted, _SCORE_NOISE
    )
    return _newest_first_in_ties(_scored(searcher, hits))[:wanted]


def _scored(searcher: Searcher, hits: Sequence[tuple[float, DocAddress]]) -> list[_Scored]:
    orders: list[Any] = searcher.fast_field_values("order", [address for _, address in hits])
    return [_Scored(hit[0], order, hit[1]) for hit, order in zip(hits, orders, strict=True)]


def _for_pairs(articles: Searcher, pairs: Sequence[Pair], orders: set[int]) -> dict[int, float]:
    """A phrase alone skips to the articles chosen. In a union it would read the whole archive."""
    chosen, gains = _any(ARTICLES, orders), defaultdict[int, float](float)
    for phrases, gain in pairs if orders else ():
        queries = (each.and_must_match(chosen) for each in phrases)
        hits = [hit for each in queries for hit in articles.search(each, len(orders), False).hits]
        for order in _orders(_scored(articles, hits)):
            gains[order] += gain
    return gains


def _for_passages(passages: Searcher, query: Query, orders: set[int]) -> dict[int, float]:
    """The score of each article's best."""
    hits = passages.search(query.and_must_match(_any(PASSAGES, orders)), _MOST_ADDED, False).hits
    floor = hits[-1][0] * (1 + _SCORE_NOISE) if len(hits) == _MOST_ADDED else 0
    return {order: score for score, order, _ in _scored(passages, hits)[::-1] if score > floor}


def _gaining(found: list[_Scored], gains: Mapping[int, float]) -> list[_Scored]:
    summed = [_Scored(score + gains.get(order, 0), order, at) for score, order, at in found]
    return _newest_first_in_ties(sorted(summed, key=lambda each: -each.score))


def _newest_first_in_ties(found: list[_Scored]) -> list[_Scored]:
    keys, level = {}, inf
    for score, order, _ in found:
        level = level if isclose(level, score, rel_tol=_SCORE_NOISE) else score
        keys[order, score] = level, order
    return sorted(found, key=lambda each: keys[each.order, each.score], reverse=True)


def _orders(found: Iterable[_Scored]) -> set[int]:
    return {each.order for each in found}


def _any(schema: Schema, orders: set[int]) -> Query:
    """For so few, a union is quicker to set up than a set query."""
    each = [Query.term_query(schema, "order", order) for order in sorted(orders)]
    return Query.const_score_query(any_of(each), 0)
