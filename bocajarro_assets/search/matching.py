"""A query and its filters, as the index runs them. Search, exports and alerts all match here."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from tantivy import DocAddress, FieldType, Occur, Query, Searcher

from bocajarro_assets.search.documents import SCHEMA, last_order_of, order_of
from bocajarro_assets.search.query import ParsedQuery, Term
from bocajarro_assets.store.filters import ArticleFilter

TITLE_WEIGHT = 3.0
_FIRST_OF_ALL = 1e6

Clause = tuple[Occur, Query]


class Matcher:
    """Over one unchanging state of an index."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher

    def query(self, parsed: ParsedQuery, chosen: ArticleFilter, *also: Clause) -> Query:
        clauses: list[Clause] = []
        for group in parsed.wanted:
            # Most plurals share their singular's stem, and one term runs faster than a choice.
            terms = [term for term in group if self.searcher.doc_freq("text", term[0])]
            clauses.append((Occur.Must, _any("text", terms)))
            clauses.append((Occur.Should, Query.boost_query(_any("title", terms), TITLE_WEIGHT)))
        clauses += [(Occur.Must, Query.const_score_query(each, 0)) for each in self._tests(chosen)]
        clauses = clauses or [(Occur.Must, Query.all_query())]
        clauses += [(Occur.MustNot, _term("text", term)) for term in parsed.excluded]
        return Query.boolean_query([*clauses, *also])

    def id_at(self, address: DocAddress) -> str:
        return str(self.searcher.doc(address).get_first("id"))

    def all_ids(self, query: Query) -> list[str]:
        counts = self.searcher.terms_with_prefix("id", "", filter_query=query)
        return sorted(identifier for identifier, count in counts if count)

    @cached_property
    def _issuers(self) -> list[str]:
        return [name for name, _ in self.searcher.terms_with_prefix("issued_by", "")]

    def _tests(self, chosen: ArticleFilter) -> list[Query]:
        tests = [
            Query.term_query(SCHEMA, field, value, "basic")
            for field, value in (("section", chosen.section), ("kind", chosen.kind))
            if value
        ]
        if chosen.issuer:
            names = chosen.issuers_among(self._issuers)
            tests.append(Query.term_set_query(SCHEMA, "issued_by", names))
        if chosen.first_day or chosen.last_day:
            first = order_of(chosen.first_day or date.min)
            last = last_order_of(chosen.last_day or date.max)
            tests.append(Query.range_query(SCHEMA, "order", FieldType.Unsigned, first, last))
        return tests


def without(field: str, values: Sequence[str]) -> list[Clause]:
    return [(Occur.MustNot, Query.term_set_query(SCHEMA, field, values))] if values else []


def ranked_first(ids: Sequence[str]) -> list[Clause]:
    if not ids:
        return []
    named = Query.term_set_query(SCHEMA, "id", ids)
    return [(Occur.Should, Query.const_score_query(named, _FIRST_OF_ALL))]


def _any(field: str, terms: Sequence[Term]) -> Query:
    if len(terms) == 1:
        return _term(field, terms[0])
    return Query.boolean_query([(Occur.Should, _term(field, term)) for term in terms])


def _term(field: str, term: Term) -> Query:
    if len(term) == 1:
        return Query.term_query(SCHEMA, field, term[0], "freq")
    return Query.phrase_query(SCHEMA, field, list(term))
