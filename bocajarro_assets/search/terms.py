"""One thing that a query asks for, with every way in which a text may write it."""

import re
from dataclasses import dataclass

from bocajarro_assets.boc.acts import ACT_NUMBER, NUMBER_SIGN, TYPED_ABBREVIATION, act_number
from bocajarro_assets.boc.periods import Period
from bocajarro_assets.boc.spanish import MONTHS
from bocajarro_assets.search.analysis import Phrase, words
from bocajarro_assets.search.inflections import inflections
from bocajarro_assets.search.vocabulary import ACRONYMS

SHORTEST_PREFIX = 3
_ACT_NUMBER = re.compile(rf"\W*{NUMBER_SIGN}?{ACT_NUMBER}\W*")
_SIGN = re.compile(NUMBER_SIGN)
_ABBREVIATION = re.compile(TYPED_ABBREVIATION, re.IGNORECASE)
_STARRED = re.compile(r"\W*([^\W_]+)\*+\W*")


@dataclass(frozen=True)
class Term:
    typed: Phrase
    """Empty if only its period can match."""
    variants: tuple[Phrase, ...] = ()
    """Inflections and other spellings. They match too, and rank lower."""
    exact: bool = False
    prefix: bool = False
    field: str = "text"
    period: Period | None = None
    """What was published in it matches, whatever its text."""

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.typed, *self.variants) if self.typed else ()

    @property
    def word(self) -> str | None:
        """If it is one bare word."""
        bare = len(self.typed) == 1 and not (self.exact or self.prefix)
        return self.typed[0] if bare else None


def bare_term(text: str, word_before: str = "") -> Term:
    """What punctuation splits, such as B-35.123, is a phrase."""
    if number := _ACT_NUMBER.fullmatch(text):
        return _act_number(number, word_before)
    typed = words(text)
    if len(typed) == 1 and len(typed[0]) >= SHORTEST_PREFIX and _STARRED.fullmatch(text):
        return Term(typed, prefix=True)
    joined = "".join(typed)
    if not joined.isalpha():
        return Term(typed)
    variants: list[Phrase] = [(form,) for form in (joined, *inflections(joined))]
    if len(typed) == 1 and text.lower().endswith("ó"):  # Only its accent shows it to be a verb.
        verbs = [joined[:-1] + "ar"]
        verbs += [joined[:-2] + each for each in ("er", "ir") if joined.endswith("io")]
        variants += [(form,) for verb in verbs for form in (verb, *inflections(verb))]
    if len(typed) > 1:
        variants += [(*typed[:-1], form) for form in inflections(typed[-1])]
    if joined in ACRONYMS:
        variants = [(joined,), (joined + "s",), tuple(joined), *ACRONYMS[joined]]
    return _term(typed, variants)


def date_term(text: str, period: Period) -> Term:
    """Among other words, a date may be in the text or be the article's own."""
    day, month, year = period.first.day, period.first.month, period.first.year
    spellings = [f"{MONTHS[month - 1]} {of} {year}" for of in ("de", "del")]
    if period.first == period.last:
        spellings = [f"{each} de {rest}" for each in (day, f"{day:02d}") for rest in spellings]
        for start in (f"{day} {month}", f"{day} {month:02d}", f"{day:02d} {month:02d}"):
            spellings += [f"{start} {year}", f"{start} {year % 100:02d}"]
    return _term(words(text), list(map(words, spellings)), period)


def is_shorthand(word: str, word_after: str) -> bool:
    """Whether it is an "nº" or an "R.D." that the text may write out, or leave out."""
    if _ACT_NUMBER.fullmatch(word_after):
        return bool(_SIGN.fullmatch(word) or _ABBREVIATION.fullmatch(word))
    return word_after[:1].isdigit() and bool(_SIGN.fullmatch(word)) and word.lower() != "no"


def _act_number(found: re.Match[str], word_before: str) -> Term:
    serial, year = act_number(found).split("/")
    # Alone, "30/92" would also find an amount of 30,92.
    short = [(*words(word_before), serial, year[2:])] if word_before else []
    return _term(words(f"{found['serial']}/{found['year']}"), [(serial, year), *short])


def _term(typed: Phrase, variants: list[Phrase], period: Period | None = None) -> Term:
    others = tuple(each for each in dict.fromkeys(variants) if each != typed)
    return Term(typed, others, period=period)
