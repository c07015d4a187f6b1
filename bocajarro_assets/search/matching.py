"""A query and its filters, as the index runs them. Search, exports and alerts all match here."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property

from tantivy import DocAddress, FieldType, Occur, Query, Schema, Searcher

from bocajarro_assets.search.analysis import Phrase, word_to_index
from bocajarro_assets.search.documents import ARTICLES, last_order_of, order_of
from bocajarro_assets.search.fields import Field, any_of, best_of
from bocajarro_assets.search.query import ParsedQuery
from bocajarro_assets.search.terms import Term
from bocajarro_assets.search.vocabulary import SUBSECTION_WORDS
from bocajarro_assets.store.filters import ArticleFilter

_VARIANT_WEIGHT = 0.4
"""BM25 gives a word at most 2.2 times what it gives one mention, so the form typed stays ahead."""
_SCORED_COMPLETIONS = 8

Clause = tuple[Occur, Query]


class Matcher:
    """Over one unchanging state of an index of articles."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self.text, self.title = (Field(searcher, ARTICLES, name) for name in ("text", "title"))

    def query(self, parsed: ParsedQuery, chosen: ArticleFilter, *also: Clause) -> Query:
        """Its score is the BM25 of the whole text."""
        clauses = [(Occur.Must, any_of(list(map(self.term, group)))) for group in parsed.wanted]
        clauses = clauses or [(Occur.Must, Query.all_query())]
        return Query.boolean_query([*clauses, *self.limits(parsed, chosen), *also])

    def limits(self, parsed: ParsedQuery, chosen: ArticleFilter) -> list[Clause]:
        """The filters and the exclusions."""
        clauses = [(Occur.Must, Query.const_score_query(each, 0)) for each in self._tests(chosen)]
        return clauses + [(Occur.MustNot, self.term(term)) for term in parsed.excluded]

    def term(self, term: Term) -> Query:
        field = self.field_of(term)
        unscored = [Query.const_score_query(each, 0) for each in self._other_matches(term)]
        return best_of(field.forms(weighted_forms(term, field)) + unscored)

    def field_of(self, term: Term) -> Field:
        return self.title if term.field == "title" else self.text

    def count(self, query: Query) -> int:
        return int(self.searcher.search(query, 1).count)  # type: ignore[attr-defined]

    def id_at(self, address: DocAddress) -> str:
        return str(self.searcher.doc(address).get_first("id"))

    def all_ids(self, query: Query) -> list[str]:
        counts = self.searcher.terms_with_prefix("id", "", filter_query=query)
        return sorted(identifier for identifier, count in counts if count)

    def names(self, field: str) -> list[str]:
        return self._names[field]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return {
            field: [name for name, _ in self.searcher.terms_with_prefix(field, "")]
            for field in ("issuer", "issued_by", "subsection")
        }

    def _other_matches(self, term: Term) -> Iterator[Query]:
        if term.period:
            yield published_in(ARTICLES, *term.period)
        if term.exact:
            return
        joined = Field(self.searcher, ARTICLES, f"{term.field}_compounds")
        if term.prefix:
            yield from (each.having_prefix(term.typed[0]) for each in (self.field_of(term), joined))
        elif held := [each[0] for each in term.phrases if len(each) == 1 and joined.count(each)]:
            yield Query.term_set_query(ARTICLES, joined.name, list(map(word_to_index, held)))
        if term.field == "text" and term.word in SUBSECTION_WORDS:
            yield _equal("subsection", SUBSECTION_WORDS[term.word])

    def _tests(self, chosen: ArticleFilter) -> Iterator[Query]:
        for field in ("section", "subsection", "kind"):
            if value := getattr(chosen, field):
                yield _equal(field, value)
        if chosen.exact_issuer:
            yield _equal("issuer", chosen.exact_issuer)
        elif chosen.issuer:
            names = chosen.issuers_among(self.names("issued_by"))
            yield Query.term_set_query(ARTICLES, "issued_by", names)
        if chosen.first_day or chosen.last_day:
            yield published_in(ARTICLES, chosen.first_day, chosen.last_day)


def weighted_forms(
    term: Term, field: Field, variant: float = _VARIANT_WEIGHT
) -> list[tuple[Phrase, float]]:
    """Those that give a score. Of a prefix's many, only the commonest do."""
    if term.prefix:
        return [((word,), 1) for word in field.starting_with(term.typed[0], _SCORED_COMPLETIONS)]
    return [(each, 1 if each == term.typed else variant) for each in term.phrases]


def published_in(schema: Schema, first: date | None, last: date | None) -> Query:
    bounds = order_of(first or date.min), last_order_of(last or date.max)
    return Query.range_query(schema, "order", FieldType.Unsigned, *bounds)


def without(field: str, values: Sequence[str]) -> list[Clause]:
    return [(Occur.MustNot, Query.term_set_query(ARTICLES, field, values))] if values else []


def _equal(field: str, value: str) -> Query:
    return Query.term_query(ARTICLES, field, value, "basic")
