"""The articles that come closest when few have every word, as with a question in plain words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tantivy import Filter, Occur, Query, TextAnalyzerBuilder, Tokenizer

from bocajarro_assets.search.everyday import official_words
from bocajarro_assets.search.fields import Field, any_of, best_of
from bocajarro_assets.search.matching import Clause, Matcher, weighted_forms
from bocajarro_assets.search.query import ParsedQuery
from bocajarro_assets.search.scoring import Scoring, promising, side_by_side
from bocajarro_assets.search.terms import Term, bare_term
from bocajarro_assets.search.vocabulary import ASKING
from bocajarro_assets.store.filters import ArticleFilter

_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("spanish")).build()
_SHORTEST_STEM = 5
_MOST_IDEAS = 24
# These weights were chosen on the tuning half of tests/search/questions.tsv.
_INFLECTION = 0.9
_KINDRED = 0.8
"""A word with the same stem, the official word for it, or a better spelling."""
_SIDE_BY_SIDE = 0.4


class Idea(NamedTuple):
    """A term that was typed, and those that may stand for it, each with its weight."""

    terms: list[tuple[Term, float]]


def ideas_of(parsed: ParsedQuery, spellings: Mapping[str, str]) -> list[Idea]:
    """`spellings` are the corrections of the words that seem misspelt."""
    ideas = []
    for term in [each for each in parsed.terms if each.word not in ASKING][:_MOST_IDEAS]:
        others: list[tuple[Term, float]] = []
        if word := term.word:
            if word in spellings:
                word = spellings[word]
                others.append((bare_term(word), _KINDRED))
            others += [(bare_term(each), _KINDRED) for each in official_words(word)]
            stem = _STEMMER.analyze(word)[0]
            if len(stem) >= _SHORTEST_STEM and word.isalpha() and len(parsed.wanted) > 1:
                others.append((Term((stem,), prefix=True), _KINDRED))
        ideas.append(Idea([(term, 1), *others]))
    return ideas


def loose_scoring(
    matcher: Matcher,
    passages: Field,
    ideas: Sequence[Idea],
    parsed: ParsedQuery,
    chosen: ArticleFilter,
    *also: Clause,
) -> Scoring:
    """One idea is enough to match. The filters and exclusions hold."""

    def scored(field: Field) -> Query:
        return any_of([_scored(idea, field) for idea in ideas])

    titles_alone = all(term.field == "title" for term in parsed.terms)
    pairs = [n for n in parsed.neighbours if ASKING.isdisjoint((n.left.word, n.right.word))]
    clauses = [
        (Occur.Must, scored(matcher.title if titles_alone else matcher.text)),
        (Occur.Should, scored(matcher.title)),
        *matcher.limits(parsed, chosen),
        *also,
    ]
    in_passages = {idea.terms[0][0]: _scored(idea, passages) for idea in ideas}
    return Scoring(
        Query.boolean_query(clauses),
        side_by_side(matcher, pairs, _SIDE_BY_SIDE),
        any_of(list(in_passages.values())),
        promising(passages, in_passages, chosen),
    )


def _scored(idea: Idea, field: Field) -> Query:
    queries = []
    for term, weight in idea.terms:
        forms = weighted_forms(term, field, _INFLECTION)
        queries += field.forms((form, weight * own) for form, own in forms)
    return best_of(queries)
