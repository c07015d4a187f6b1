"""One field of words in an index, and the scored queries over it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log

from tantivy import Occur, Query, Schema, Searcher

from bocajarro_assets.search.analysis import Phrase, from_index, word_to_index

_OTHER_FORMS = 0.2
"""What the forms of a word add to the score of its best."""


@dataclass(frozen=True)
class Field:
    searcher: Searcher
    schema: Schema
    name: str
    has_positions: bool = True

    def count(self, phrase: Phrase) -> int:
        """How many documents have it. For several words, at most."""
        return min(self.searcher.doc_freq(self.name, word_to_index(word)) for word in phrase)

    def rarity(self, count: int) -> float:
        """BM25's weight for what so many documents have."""
        return log(1 + (max(self.searcher.num_docs - count, 0) + 0.5) / (count + 0.5))

    def starting_with(self, prefix: str, most: int | None = None) -> list[str]:
        """The commonest first. Some may be of withheld articles alone."""
        found = self.searcher.terms_with_prefix(self.name, word_to_index(prefix), limit=most)
        return [from_index(word) for word, _ in found]

    def having(self, phrase: Phrase) -> Query:
        """Without positions, the words need not be in a row."""
        words = list(map(word_to_index, phrase))
        if len(words) > 1 and self.has_positions:
            return Query.phrase_query(self.schema, self.name, [*words])
        each = [Query.term_query(self.schema, self.name, word, "freq") for word in words]
        return each[0] if len(each) == 1 else Query.boolean_query([(Occur.Must, q) for q in each])

    def having_prefix(self, prefix: str) -> Query:
        return Query.regex_query(self.schema, self.name, f"{word_to_index(prefix)}.*")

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
