"""Suggesting a spelling from the archive's own words.

Every decision rests on the articles that may be shown. Otherwise a suggestion, or the lack of one,
would tell what a withheld article says.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from tantivy import Query

from bocajarro_assets.search.everyday import official_words
from bocajarro_assets.search.matching import Clause, Matcher
from bocajarro_assets.search.query import ParsedQuery, Term, bare_term
from bocajarro_assets.search.vocabulary import ASKING
from bocajarro_assets.store.filters import ArticleFilter

_LENGTHS = range(4, 31)
_LETTERS = "abcdefghijklmnñopqrstuvwxyz"
_MOST_WORDS = 8
_RARE = 3
_TIMES_COMMONER = 50
"""The gazette has its own misprints, so a word that a few articles have may still be wrong."""
_LONG = 8
_ALIKE = 0.82
_SOUNDS = {"v": "b", "ll": "y", "z|c(?=[ei])": "s", "g(?=[ei])": "j", "qu|k": "c", "(?<!c)h": ""}


def spellings_of(matcher: Matcher, parsed: ParsedQuery, hidden: Sequence[Clause]) -> dict[str, str]:
    """A better spelling for each word that has one."""

    def shown(term: Term) -> int:
        return matcher.count(visible(matcher, term, hidden))

    typed = [
        (word, Term((word,), exact=True) if term.exact else bare_term(word))
        for term in parsed.terms
        if term.word or term.exact
        for word in term.typed
        if word.isalpha() and len(word) in _LENGTHS and not (word in ASKING or official_words(word))
    ]
    found = {}
    for word, term in typed[:_MOST_WORDS]:
        if (own := shown(term)) > _RARE:
            continue
        for candidates in _candidates(matcher, word):
            counts = {each: shown(Term((each,), exact=True)) for each in sorted(candidates)}
            best = max(counts, key=counts.__getitem__, default=word)
            if counts.get(best, 0) > own * _TIMES_COMMONER:
                found[word] = best
                break
    return found


def visible(matcher: Matcher, term: Term, hidden: Sequence[Clause]) -> Query:
    return matcher.query(ParsedQuery(((term,),)), ArticleFilter(), *hidden)


def _candidates(matcher: Matcher, word: str) -> Iterator[list[str]]:
    """The likeliest first: those that sound the same, those one slip away, those much alike."""
    slips = [each for each in _slips(word) - ASKING if matcher.text.count((each,))]
    yield [each for each in slips if _sound(each) == _sound(word)]
    yield slips
    if len(word) >= _LONG:
        near = [each for each in matcher.text.starting_with(word[:3]) if each != word]
        yield get_close_matches(word, near, len(near) + 1, _ALIKE)


def _sound(word: str) -> str:
    for letters, sound in _SOUNDS.items():
        word = re.sub(letters, sound, word)
    return word


def _slips(word: str) -> set[str]:
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    slips = {left + right[1:] for left, right in cuts}
    slips |= {left + right[1::-1] + right[2:] for left, right in cuts}
    slips |= {a + letter + b[skip:] for a, b in cuts for letter in _LETTERS for skip in (0, 1)}
    slips |= {word.replace("ll", "y"), word.replace("y", "ll"), word.replace("k", "qu")}
    return slips - {word}
