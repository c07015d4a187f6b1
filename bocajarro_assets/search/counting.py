"""Counting all the matches by year, section, subsection and issuer."""

from collections.abc import Mapping
from typing import Any

from tantivy import Query, Searcher

from bocajarro_assets.search.index import IndexUnavailableError
from bocajarro_assets.search.matching import Matcher, equal
from bocajarro_assets.search.ranking import with_whole_ties
from bocajarro_assets.search.results import Counts
from bocajarro_assets.store.filters import ArticleFilter

ISSUERS_COUNTED = 20
_ALL = 20_000


def counts_of(matcher: Matcher, query: Query, chosen: ArticleFilter) -> Counts:
    counted: dict[str, dict[Any, int]] = {}

    def largest_issuers(size: int) -> list[tuple[int, str]]:
        sizes = {"year": _ALL, "section": _ALL, "subsection": _ALL, "issuer": size}
        counted.update(_aggregate(matcher.searcher, query, sizes))
        return [(count, name) for name, count in counted["issuer"].items()]

    with_whole_ties(largest_issuers, ISSUERS_COUNTED)
    for name in counted["issuer"]:
        # The filter takes a body's articles too from the years when it was another's unit.
        if matcher.searcher.doc_freq("unit", name):
            counted["issuer"][name] += matcher.count(query.and_must_match(equal("unit", name)))
    return ordered_counts(chosen, **counted)


def ordered_counts(
    chosen: ArticleFilter,
    year: Mapping[int, int],
    section: Mapping[str, int],
    subsection: Mapping[str, int],
    issuer: Mapping[str, int],
) -> Counts:
    def largest_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
        return sorted(counts.items(), key=lambda each: (-each[1], each[0]))

    # An issuer that only its unit let through would, once chosen, give more than its count.
    names = chosen.issuers_among(issuer) if chosen.issuer else issuer
    return Counts(
        year={int(each): count for each, count in sorted(year.items())},
        section=dict(largest_first(section)),
        subsection=dict(largest_first(subsection)),
        issuer=dict(largest_first({name: issuer[name] for name in names})[:ISSUERS_COUNTED]),
    )


def _aggregate(searcher: Searcher, query: Query, sizes: dict[str, int]) -> dict[str, Any]:
    # Each segment counts all its values, or the largest overall would be estimates.
    terms = {
        field: {"terms": {"field": field, "size": size, "segment_size": max(size, _ALL)}}
        for field, size in sizes.items()
    }
    try:
        counted = searcher.aggregate(query, terms)
    except ValueError as error:
        raise IndexUnavailableError(f"damaged ({error})") from error
    return {
        field: {bucket["key"]: bucket["doc_count"] for bucket in counted[field]["buckets"]}
        for field in sizes
    }
