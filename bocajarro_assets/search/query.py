"""Reading what a person typed. Nothing is a syntax error."""

import re
import unicodedata
from typing import NamedTuple

from bocajarro_assets.boc.spanish import fold
from bocajarro_assets.errors import UsageError
from bocajarro_assets.search.act_numbers import is_shorthand, spellings
from bocajarro_assets.search.analysis import stems, stems_in_both_numbers

LONGEST = 2000
QUOTES = '"“”„«»'
_DASHES = "-‐‑‒–—−"
_PIECE = re.compile(
    rf"([{_DASHES}]?)(?:[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]?|['‘]([^'‘’]*)['’](?!\w)|([^\s{QUOTES}]+))"
)
# The English ones are no Spanish words, so they need no capitals.
_OR, _AND, _NOT = ("OR", "or", "O", "|"), ("AND", "and", "Y"), ("NOT", "not")
_TOO_COMMON = frozenset(
    "a al con de del e el en la las lo los o para por que se su sus u un una y".split()  # noqa: SIM905
)

Term = tuple[str, ...]
"""One stem, or the stems of a phrase."""


class ParsedQuery(NamedTuple):
    wanted: tuple[tuple[Term, ...], ...]
    """An article has one term of each group."""
    excluded: tuple[Term, ...]

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(term for group in self.wanted for term in group))


def tidy(text: str) -> str:
    """On one line, with composed accents and nothing invisible."""
    if len(text) > LONGEST:
        raise UsageError(f"A query has at most {LONGEST:,} characters. This has {len(text):,}.")
    shown = (
        " " if unicodedata.category(char) in ("Cc", "Cs") else char
        for char in text
        if unicodedata.category(char) != "Cf"
    )
    return " ".join(unicodedata.normalize("NFC", "".join(shown)).split())


def parse_query(text: str) -> ParsedQuery:
    pieces = _without_shorthand(_PIECE.findall(tidy(text)))
    groups: list[list[Term]] = []
    common: list[Term] = []
    excluded: list[Term] = []
    operator = ""
    joinable = in_excluded_group = False
    for place, (minus, quoted, single_quoted, word) in enumerate(pieces):
        if not minus and word in (*_OR, *_AND, *_NOT) and place < len(pieces) - 1:
            operator = word
            continue
        before = pieces[place - 1][-1] if place and not operator else ""
        terms = _terms(word, before) if word else [tuple(stems(quoted or single_quoted))]
        negated = bool(minus) or operator in _NOT
        unwanted = negated or (in_excluded_group and fold(word) not in _TOO_COMMON)
        in_excluded_group = (in_excluded_group or (negated and word[:1] == "(")) and ")" not in word
        if not terms[0]:
            operator = "" if word[:1] == "(" and negated else operator
            continue
        if unwanted:
            excluded += terms
            joinable = False
        elif fold(word) in _TOO_COMMON:
            common.append(terms[0])
            continue
        elif operator in _OR and joinable:
            groups[-1] += terms
        else:
            groups.append(terms)
            joinable = True
        operator = ""
    wanted = (tuple(dict.fromkeys(group)) for group in groups or [[term] for term in common])
    return ParsedQuery(tuple(dict.fromkeys(wanted)), tuple(dict.fromkeys(excluded)))


def _without_shorthand(pieces: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    kept: list[tuple[str, ...]] = []
    for piece in pieces:
        while kept and not kept[-1][0] and is_shorthand(kept[-1][-1], piece[-1]):
            kept.pop()
        kept.append(piece)
    return kept


def _terms(word: str, word_before: str) -> list[Term]:
    """A word that punctuation splits, such as 43.210.987, is a phrase."""
    if numbers := spellings(word, word_before):
        return list(dict.fromkeys(tuple(stems(each)) for each in numbers))
    own = stems(word)
    if len(own) != 1:
        return [tuple(own)]
    return [(stem,) for stem in dict.fromkeys([*own, *stems_in_both_numbers(word)])]
