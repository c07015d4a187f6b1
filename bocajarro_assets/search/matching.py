"""A query and its filters, as the index runs them. Search, exports and alerts all match here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import product
from math import log

from tantivy import DocAddress, FieldType, Occur, Query, Schema, Searcher

from bocajarro_assets.search.analysis import Phrase
from bocajarro_assets.search.documents import ARTICLES, last_order_of, order_of
from bocajarro_assets.search.query import ParsedQuery, Term
from bocajarro_assets.search.vocabulary import SUBSECTION_WORDS
from bocajarro_assets.store.filters import ArticleFilter

_OTHER_FORMS = 0.2
"""What the forms of a word add to the score of its best."""

_VARIANT_WEIGHT = 0.4
"""BM25 gives a word at most 2.2 times what it gives one mention, so the form typed stays ahead."""
_SCORED_COMPLETIONS = 8

Clause = tuple[Occur, Query]


@dataclass(frozen=True)
class Field:
    searcher: Searcher
    schema: Schema
    name: str
    has_positions: bool = True

    def count(self, phrase: Phrase) -> int:
        """How many documents have it. For several words, at most."""
        return min(self.searcher.doc_freq(self.name, word) for word in phrase)

    def rarity(self, count: int) -> float:
        """BM25's weight for what so many documents have."""
        return log(1 + (max(self.searcher.num_docs - count, 0) + 0.5) / (count + 0.5))

    def starting_with(self, prefix: str, most: int | None = None) -> list[str]:
        """The commonest first. Some may be of withheld articles alone."""
        found = self.searcher.terms_with_prefix(self.name, prefix, limit=most)
        return [word for word, _ in found]

    def having(self, phrase: Phrase) -> Query:
        """Without positions, the words need not be in a row."""
        if len(phrase) > 1 and self.has_positions:
            return Query.phrase_query(self.schema, self.name, [*phrase])
        each = [Query.term_query(self.schema, self.name, word, "freq") for word in phrase]
        return each[0] if len(each) == 1 else Query.boolean_query([(Occur.Must, q) for q in each])

    def having_prefix(self, prefix: str) -> Query:
        return Query.regex_query(self.schema, self.name, f"{prefix}.*")

    def forms(self, weighted: Iterable[tuple[Phrase, float]]) -> list[Query]:
        """Forms of one word. All weigh as the commonest does, or an odd one would rank first."""
        held = [(each, weight, n) for each, weight in weighted if (n := self.count(each))]
        commonest = max((n for phrase, _, n in held if len(phrase) == 1), default=0)
        queries = []
        for phrase, weight, count in held:
            if len(phrase) == 1:
                weight *= self.rarity(commonest) / self.rarity(count)
            queries.append(boosted(self.having(phrase), weight))
        return queries


def boosted(query: Query, weight: float) -> Query:
    return query if weight == 1 else Query.boost_query(query, weight)


def best_of(queries: Sequence[Query]) -> Query:
    if len(queries) <= 1:
        return queries[0] if queries else Query.empty_query()
    return Query.disjunction_max_query(queries, _OTHER_FORMS)


def any_of(queries: Sequence[Query]) -> Query:
    """Their scores add up."""
    if len(queries) <= 1:
        return queries[0] if queries else Query.empty_query()
    return Query.boolean_query([(Occur.Should, each) for each in queries])


class Matcher:
    """Over one unchanging state of an index of articles."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self.text, self.title = (Field(searcher, ARTICLES, name) for name in ("text", "title"))
        self._names: dict[str, list[str]] = {}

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
        if field not in self._names:
            self._names[field] = [name for name, _ in self.searcher.terms_with_prefix(field, "")]
        return self._names[field]

    def _other_matches(self, term: Term) -> Iterator[Query]:
        if term.period:
            yield published_in(ARTICLES, *term.period)
        if term.exact:
            return
        joined = Field(self.searcher, ARTICLES, f"{term.field}_compounds")
        if term.prefix:
            for field, (start,) in product((self.field_of(term), joined), term.phrases):
                yield field.having_prefix(start)
        elif held := [each[0] for each in term.phrases if len(each) == 1 and joined.count(each)]:
            yield Query.term_set_query(ARTICLES, joined.name, held)
        if term.field == "text" and term.word in SUBSECTION_WORDS:
            yield equal("subsection", SUBSECTION_WORDS[term.word])

    def _tests(self, chosen: ArticleFilter) -> Iterator[Query]:
        for field in ("section", "subsection", "kind"):
            if value := getattr(chosen, field):
                yield equal(field, value)
        if chosen.issuer:
            yield any_of(
                [
                    Query.term_set_query(ARTICLES, field, chosen.issuers_among(self.names(field)))
                    for field in ("issuer", "unit")
                ]
            )
        if chosen.first_day or chosen.last_day:
            yield published_in(ARTICLES, *chosen.days)


def weighted_forms(
    term: Term, field: Field, variant: float = _VARIANT_WEIGHT
) -> list[tuple[Phrase, float]]:
    """Those that give a score. Of a prefix's many, only the commonest do."""
    if term.prefix:
        found = (field.starting_with(start, _SCORED_COMPLETIONS) for (start,) in term.phrases)
        return [((word,), 1) for words in found for word in words]
    return [(each, 1 if each == term.typed else variant) for each in term.phrases]


def published_in(schema: Schema, first: date, last: date) -> Query:
    bounds = order_of(first), last_order_of(last)
    return Query.range_query(schema, "order", FieldType.Unsigned, *bounds)


def without(field: str, values: Sequence[str]) -> list[Clause]:
    return [(Occur.MustNot, Query.term_set_query(ARTICLES, field, values))] if values else []


def equal(field: str, value: str) -> Query:
    return Query.term_query(ARTICLES, field, value, "basic")
