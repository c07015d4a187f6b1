"""What makes one match better than another: its title, its best passage and the order of words.

Strict scoring is for the articles that have every word. Loose scoring finds the closest others.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from tantivy import Filter, Occur, Query, TextAnalyzerBuilder, Tokenizer

from bocajarro_assets.search.analysis import Phrase
from bocajarro_assets.search.documents import ARTICLES, PASSAGES
from bocajarro_assets.search.everyday import official_words
from bocajarro_assets.search.matching import (
    Clause,
    Field,
    Matcher,
    any_of,
    best_of,
    boosted,
    equal,
    published_in,
    weighted_forms,
)
from bocajarro_assets.search.query import Neighbours, ParsedQuery, Term, bare_term
from bocajarro_assets.search.vocabulary import ASKING, SUBSECTION_WORDS
from bocajarro_assets.store.filters import ArticleFilter

TITLE_WEIGHT = 3.0
_SIDE_BY_SIDE = 3.0
"""Times the words' rarity, this is more than repeating them can give."""
_AS_TYPED = 15.0
"""Times the word's rarity, this is more than the rest of a one-word query's score can be."""
_FIRST_OF_ALL = 1e6
_MOST_NEIGHBOURS = 8
_NEIGHBOURING_FORMS = 2
_EVERYWHERE = 100_000
"""A word in so many passages, one in twenty of the whole gazette, singles none out."""

_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("spanish")).build()
_SHORTEST_STEM = 5
_MOST_IDEAS = 24
# These weights were chosen on the tuning half of tests/search/questions.tsv.
_INFLECTION = 0.9
_KINDRED = 0.8
"""A word with the same stem, the official word for it, or a better spelling."""
_LOOSELY_SIDE_BY_SIDE = 0.4


class Pair(NamedTuple):
    """Words that were typed side by side, and what an article gains by having them so."""

    phrases: list[Query]
    """One for each of their likeliest forms."""
    gain: float


class Scoring(NamedTuple):
    """An article's score is the sum of these, with that of its best passage alone."""

    articles: Query
    """It decides what matches, too."""
    side_by_side: list[Pair]
    passages: Query
    promising_passages: Query
    """Finds the best passages of the whole archive, at less cost than `passages` would."""


def strict_scoring(
    matcher: Matcher,
    passages: Field,
    matching: Query,
    parsed: ParsedQuery,
    chosen: ArticleFilter,
    first: Sequence[str] = (),
) -> Scoring:
    """`first` are the ids of the act that the query names."""
    terms = [term for term in parsed.terms if term.field == "text"]
    terms = [term for term in terms if term.word not in ASKING] or terms
    bonuses = [
        boosted(best_of(matcher.title.forms(weighted_forms(term, matcher.title))), TITLE_WEIGHT)
        for term in terms
    ]
    if len(parsed.terms) == 1:
        bonuses += _as_typed(matcher, parsed.terms[0])
    for term in terms:
        if term.word in SUBSECTION_WORDS:  # Its heading counts as a title that has the word.
            rarity = matcher.title.rarity(0) * (_AS_TYPED if len(terms) == 1 else 1)
            heading = equal("subsection", SUBSECTION_WORDS[term.word])
            bonuses.append(Query.const_score_query(heading, rarity))
    if first:
        named = Query.term_set_query(ARTICLES, "id", first)
        bonuses.append(Query.const_score_query(named, _FIRST_OF_ALL))
    bonuses += _in_title(matcher, parsed.neighbours, _SIDE_BY_SIDE)
    clauses: list[Clause] = [(Occur.Must, matching), *((Occur.Should, each) for each in bonuses)]
    scored = {term: best_of(passages.forms(weighted_forms(term, passages))) for term in terms}
    telling = scored
    if len(parsed.terms) == 1 and parsed.terms[0].word:  # No other form may lead the one typed.
        telling = {term: passages.having(term.typed) for term in terms}
    return Scoring(
        Query.boolean_query(clauses),
        _pairs(matcher, matcher.text, parsed.neighbours, _SIDE_BY_SIDE),
        any_of(list(scored.values())),
        promising(passages, telling, chosen),
    )


def promising(passages: Field, scored: Mapping[Term, Query], chosen: ArticleFilter) -> Query:
    """A passage knows its date. The other filters are left to its article."""
    query = any_of([scored[term] for term in scored if commonest(term, passages) < _EVERYWHERE])
    if not (chosen.first_day or chosen.last_day):
        return query
    period = published_in(PASSAGES, *chosen.days)
    return query.and_must_match(Query.const_score_query(period, 0))


def _pairs(
    matcher: Matcher, where: Field, neighbours: Sequence[Neighbours], weight: float
) -> list[Pair]:
    pairs = []
    for left, between, right in neighbours[:_MOST_NEIGHBOURS]:
        field = matcher.field_of(right)
        rarity = sum(field.rarity(commonest(each, field)) for each in (left, right))
        ends = product(_likeliest(left, field), _likeliest(right, field))
        phrases = [(*first, *between, *last) for first, last in ends]
        held = [where.having(each) for each in phrases if where.count(each)]
        if held and where in (field, matcher.title):
            pairs.append(Pair(held, weight * rarity))
    return pairs


def _in_title(matcher: Matcher, neighbours: Sequence[Neighbours], weight: float) -> list[Query]:
    """Titles are short, so all of them can be searched for words side by side."""
    pairs = _pairs(matcher, matcher.title, neighbours, weight)
    return [Query.const_score_query(any_of(phrases), gain) for phrases, gain in pairs]


def _likeliest(term: Term, field: Field) -> list[Phrase]:
    """The form typed, and the commonest others."""
    counts = {form: field.count(form) for form, _ in weighted_forms(term, field)}
    held = [form for form, count in counts.items() if count]
    return sorted(held, key=lambda form: (form != term.typed, -counts[form]))[:_NEIGHBOURING_FORMS]


def commonest(term: Term, field: Field) -> int:
    forms = [form for form, _ in weighted_forms(term, field) if len(form) == len(term.typed)]
    return max(map(field.count, forms), default=0)


def _as_typed(matcher: Matcher, term: Term) -> Iterator[Query]:
    field = matcher.field_of(term)
    if term.word and any(map(field.count, term.variants)):
        rarity = matcher.title.rarity(0)
        yield Query.const_score_query(field.having(term.typed), _AS_TYPED * rarity)


Idea = list[tuple[Term, float]]
"""A term that was typed, and then those that may stand for it, each with its weight."""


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
        ideas.append([(term, 1), *others])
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
        *((Occur.Should, each) for each in _in_title(matcher, pairs, _LOOSELY_SIDE_BY_SIDE)),
        *matcher.limits(parsed, chosen),
        *also,
    ]
    in_passages = {idea[0][0]: _scored(idea, passages) for idea in ideas}
    return Scoring(
        Query.boolean_query(clauses),
        _pairs(matcher, matcher.text, pairs, _LOOSELY_SIDE_BY_SIDE),
        any_of(list(in_passages.values())),
        promising(passages, in_passages, chosen),
    )


def _scored(idea: Idea, field: Field) -> Query:
    queries = []
    for term, weight in idea:
        forms = weighted_forms(term, field, _INFLECTION)
        queries += field.forms((form, weight * own) for form, own in forms)
    return best_of(queries)
