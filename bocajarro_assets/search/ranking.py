"""Putting matches in order, and counting them.

The index breaks a tie by where its writer's threads happened to put each document, which differs
from one build to the next. So ties are fetched whole and broken here.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import isclose
from typing import Any, TypeVar

import tantivy

from bocajarro_assets.search.index import IndexUnavailableError
from bocajarro_assets.search.matching import Matcher
from bocajarro_assets.search.results import Counts, Order

ISSUERS_COUNTED = 20
_ALL = 20_000
_SPARE = 30
_SCORE_NOISE = 1e-6
"""Each segment adds up a score's parts in its own order, so equal scores may differ this much."""

T = TypeVar("T")


def page_of(
    matcher: Matcher, query: tantivy.Query, order: Order, offset: int, limit: int
) -> list[str]:
    """Ids. Of equally relevant articles, the newest comes first."""
    if limit <= 0:
        return []
    by_score, end = order is Order.RELEVANCE, offset + limit

    def first(size: int) -> list[tuple[Any, tantivy.DocAddress]]:
        return matcher.searcher.search(
            query,
            size,
            count=False,
            order_by_field=None if by_score else "order",
            order=tantivy.Order.Asc if order is Order.OLDEST else tantivy.Order.Desc,
        ).hits

    ids: list[str] = []
    place = 0
    for tied in _ties(first, end, _SCORE_NOISE if by_score else 0):
        if place + len(tied) > offset:
            wanted = slice(max(0, offset - place), end - place)
            ids += _as_printed(matcher, tied, wanted, reverse=order is not Order.OLDEST)
        place += len(tied)
    return ids


def counts_of(matcher: Matcher, query: tantivy.Query) -> Counts:
    counted: dict[str, dict[Any, int]] = {}

    def largest_issuers(size: int) -> list[tuple[int, str]]:
        counted.update(_aggregate(matcher, query, year=_ALL, section=_ALL, issuer=size))
        return [(count, name) for name, count in counted["issuer"].items()]

    leading = [name for tied in _ties(largest_issuers, ISSUERS_COUNTED, 0) for name in tied]
    years = {int(year): count for year, count in counted["year"].items()}
    return ordered_counts(years, counted["section"], {n: counted["issuer"][n] for n in leading})


def ordered_counts(
    years: Mapping[int, int], sections: Mapping[str, int], issuers: Mapping[str, int]
) -> Counts:
    def largest_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
        return sorted(counts.items(), key=lambda each: (-each[1], each[0]))

    return Counts(
        dict(sorted(years.items())),
        dict(largest_first(sections)),
        dict(largest_first(issuers)[:ISSUERS_COUNTED]),
    )


def _ties(
    first: Callable[[int], Sequence[tuple[float, T]]], wanted: int, noise: float
) -> list[list[T]]:
    """Runs of items of one value, each whole, that cover the `wanted` first of a sorted list."""
    size = wanted + _SPARE
    while True:
        found, runs, covered = first(size), [], 0
        for run in _runs(found, noise):
            runs.append(run)
            covered += len(run)
            if covered >= wanted:
                break
        if covered < size:
            return runs
        size *= 16


def _runs(found: Sequence[tuple[float, T]], noise: float) -> Iterator[list[T]]:
    start = 0
    for end in range(1, len(found) + 1):
        if end == len(found) or not isclose(found[end - 1][0], found[end][0], rel_tol=noise):
            yield [item for _, item in found[start:end]]
            start = end


def _as_printed(
    matcher: Matcher, tied: list[tantivy.DocAddress], wanted: slice, *, reverse: bool
) -> list[str]:
    """The ids of a part of them. Only those that share its places are read from the index."""
    places: list[Any] = matcher.searcher.fast_field_values("order", tied)
    ranked = sorted(places, reverse=reverse)
    shown = ranked[wanted]
    before, taken = ranked.index(shown[0]), set(shown)
    named = [(p, matcher.id_at(each)) for p, each in zip(places, tied, strict=True) if p in taken]
    named.sort(reverse=reverse)
    return [identifier for _, identifier in named[wanted.start - before :][: len(shown)]]


def _aggregate(matcher: Matcher, query: tantivy.Query, **sizes: int) -> dict[str, dict[Any, int]]:
    # Each segment counts all its values, or the largest overall would be estimates.
    terms = {
        field: {"terms": {"field": field, "size": size, "segment_size": max(size, _ALL)}}
        for field, size in sizes.items()
    }
    try:
        counted = matcher.searcher.aggregate(query, terms)
    except ValueError as error:
        raise IndexUnavailableError(f"damaged ({error})") from error
    return {
        field: {bucket["key"]: bucket["doc_count"] for bucket in counted[field]["buckets"]}
        for field in sizes
    }
