"""Reading what a person typed. Nothing is a syntax error."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, product
from typing import NamedTuple

from bocajarro_assets.boc.acts import ACT_NUMBER, NUMBER_SIGN, TYPED_ABBREVIATION, act_number
from bocajarro_assets.boc.names import GAZETTE
from bocajarro_assets.boc.periods import AMONG_WORDS, Period, read_period
from bocajarro_assets.boc.spanish import MONTHS, close_up
from bocajarro_assets.errors import UsageError
from bocajarro_assets.search.analysis import Phrase, places_of, words
from bocajarro_assets.search.inflections import inflections, with_enye
from bocajarro_assets.search.vocabulary import ACRONYMS, PLACES, PLACES_IF_CAPITALIZED, TOO_COMMON

_ACT_NUMBER = re.compile(rf"\W*{NUMBER_SIGN}?{ACT_NUMBER}\W*")
_SIGN = re.compile(NUMBER_SIGN)
_ABBREVIATION = re.compile(TYPED_ABBREVIATION, re.IGNORECASE)
_STARRED = re.compile(r"\W*([^\W_]+)\*+\W*")

LONGEST = 2000
_MOST_TERMS = LONGEST // 2
"""Only brackets can make more, as they multiply out."""
QUOTES = '"“”„«»'
_TITLE = r"(?i:title|t[ií]tulo):"
_IN_A_WORD = rf"(?:[^\s(){QUOTES}]|(?<=\w)\(\w+\))"  # "plaza(s)" is one.
_UNSPACED_COMMA = r"(?<=[^\W\d_])[,;](?=[^\W\d_])"
_PIECE = re.compile(
    rf"(?P<minus>(?<!\))[-‐‑‒–—−])?(?P<title>{_TITLE})?"
    rf"(?:[{QUOTES}](?P<quoted>[^{QUOTES}]*)[{QUOTES}]?|['‘](?P<single>[^'‘’]*)['’](?!\w)"
    rf"|(?P<date>{AMONG_WORDS})[,.;?]*(?![^\s)])"
    rf"|(?P<word>[()]|{_IN_A_WORD}+?(?:{_UNSPACED_COMMA}|(?!{_IN_A_WORD}))))"
)
_TITLES_ALONE = re.compile(rf"{_TITLE}(?: |$)")
_DATE_ALONE = re.compile(
    rf"(?:(?:{GAZETTE}|boletines)(?: del?| del d[ií]a| de fecha)?,? )?(.{{6,40}}?)\.?",
    re.IGNORECASE,
)
# An act's number, a bulletin's id and an article's. Ids have no zero before a single figure.
_NOT_A_DATE = re.compile(r"\d+/\d+|\d{4}[-/.]\d|\d{4}[/.](?:\d\d|[1-9]\d?[/.][1-9]\d?)")
# The English ones are no Spanish words, so they need no capitals.
_OR, _AND, _NOT = ("OR", "or", "O", "|"), ("AND", "and", "Y"), ("NOT", "not")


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
    if len(typed) == 1 and _STARRED.fullmatch(text):
        starts = with_enye(typed[0] + "a")  # A vowel may follow.
        return Term(typed, tuple((each[:-1],) for each in starts), prefix=True)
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


class Neighbours(NamedTuple):
    """Terms that were typed side by side."""

    left: Term
    between: Phrase
    """The words too common to be terms."""
    right: Term


@dataclass(frozen=True)
class ParsedQuery:
    wanted: tuple[tuple[Term, ...], ...] = ()
    """An article has one term of each group."""
    excluded: tuple[Term, ...] = ()
    neighbours: tuple[Neighbours, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.wanted or self.excluded)

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(term for group in self.wanted for term in group))


class _Piece(NamedTuple):
    text: str
    minus: bool = False
    title: bool = False
    quoted: bool = False


def tidy(text: str) -> str:
    """On one line, with composed accents and nothing invisible."""
    if len(text) > LONGEST:
        raise UsageError(
            f"A query has at most {LONGEST:,} characters. This has {len(text):,}.",
            f"Una búsqueda admite hasta {LONGEST} caracteres, y esta tiene {len(text)}.",
        )
    shown = (
        " " if unicodedata.category(char) in ("Cc", "Cs") else char
        for char in text
        if unicodedata.category(char) != "Cf"
    )
    return " ".join(unicodedata.normalize("NFC", "".join(shown)).split())


def in_titles(text: str, wanted: bool = True) -> str:
    """The query that looks for the same in titles alone, if that is wanted."""
    return f"title: {text}" if wanted and text.strip() and not _TITLES_ALONE.match(text) else text


def in_any_text(text: str) -> str:
    """Undoes `in_titles`."""
    titles = _TITLES_ALONE.match(text)
    return text[titles.end() :] if titles else text


def period_asked(text: str) -> Period | None:
    """If the whole query is a day or a month: "BOC de 27.3.2020", "enero de 2008"."""
    found = _DATE_ALONE.fullmatch(text)
    return read_period(found[1]) if found and not _NOT_A_DATE.fullmatch(found[1]) else None


def parse_query(text: str) -> ParsedQuery:
    text = close_up(tidy(text))
    if period := period_asked(text):
        return ParsedQuery(((Term((), period=period),),))
    parsed = _combine(_pieces(text))
    if not parsed and any(map(_is_symbol, text)):
        return ParsedQuery(((Term(()),),))  # "€" asks for something, which no index holds.
    return parsed


def _is_symbol(char: str) -> bool:
    return unicodedata.category(char) in ("Sc", "Sm", "So") or char in "%§#@&ºª"


def _pieces(text: str) -> list[_Piece]:
    titles = _TITLES_ALONE.match(text)
    kept: list[_Piece] = []
    for found in _PIECE.finditer(text, titles.end() if titles else 0):
        bare = found["date"] or found["word"]
        typed = bare or found["quoted"] or found["single"] or ""
        piece = _Piece(typed, bool(found["minus"]), bool(titles or found["title"]), not bare)
        while bare and kept and _is_plain(kept[-1]) and is_shorthand(kept[-1].text, typed):
            kept.pop()
        if bare and kept and not kept[-1].quoted and _is_place(kept[-1].text, piece):
            piece = kept[-1]._replace(text=f"{kept.pop().text} {typed}", quoted=True)
        kept.append(piece)
    return kept


def _is_plain(piece: _Piece) -> bool:
    return not (piece.minus or piece.quoted)


def _is_place(article: str, noun: _Piece) -> bool:
    name = words(f"{article} {noun.text}")
    capitalized = noun.text[:1].isupper() and name in PLACES_IF_CAPITALIZED
    return not noun.minus and "*" not in noun.text and (name in PLACES or capitalized)


def _term_of(piece: _Piece, word_before: str) -> Term:
    if piece.quoted:
        term = Term(words(piece.text), exact=True)
    elif re.fullmatch(AMONG_WORDS, piece.text) and (period := read_period(piece.text)):
        term = date_term(piece.text, period)
    else:
        term = bare_term(piece.text, word_before)
    return replace(term, field="title", period=None) if piece.title else term


@dataclass
class _Brackets:
    """What has been read since a bracket, or the query, began."""

    is_alternative: bool = False
    negated: bool = False
    title: bool = False
    groups: list[list[Term]] = field(default_factory=list)
    last: int | None = None
    """Where the groups start that an OR would join."""

    def add(self, groups: list[list[Term]], is_alternative: bool) -> None:
        if not groups:
            return
        if is_alternative and self.last is not None:
            # "(a b) OR c" is "(a OR c) (b OR c)".
            pairs = islice(product(self.groups[self.last :], groups), _MOST_TERMS)
            self.groups[self.last :] = [one + other for one, other in pairs]
        else:
            self.last = len(self.groups)
            self.groups += groups
        if sum(map(len, self.groups)) > _MOST_TERMS:
            raise UsageError(
                "The query joins too many bracketed words with OR. Search for them in parts.",
                "La búsqueda une con OR demasiados paréntesis. Hazla por partes.",
            )


def _combine(pieces: list[_Piece]) -> ParsedQuery:
    open_brackets = [_Brackets()]
    excluded: list[Term] = []
    runs: list[list[Term]] = [[]]  # What was typed with no operator between.
    operator = word_before = ""

    def close_bracket() -> None:
        closed = open_brackets.pop()
        open_brackets[-1].add(closed.groups, closed.is_alternative)
        if closed.negated:
            open_brackets[-1].last = None

    for place, piece in enumerate(pieces):
        word, inside = "" if piece.quoted else piece.text, open_brackets[-1]
        if not piece.minus and word in (*_OR, *_AND, *_NOT) and place < len(pieces) - 1:
            operator, word_before = word, ""
            continue
        negated, title = piece.minus or operator in _NOT, piece.title or inside.title
        term = _term_of(piece._replace(title=title), word_before)
        word_before = word if term.typed else ""
        unwanted = negated or (inside.negated and term.word not in TOO_COMMON)
        if operator or unwanted:
            runs.append([])
        if word == "(":
            open_brackets.append(_Brackets(operator in _OR, unwanted, title))
        elif word == ")" and open_brackets[1:]:
            close_bracket()
        elif not term.typed:
            continue
        elif unwanted:
            excluded.append(term)
            inside.last = None
        else:
            runs[-1].append(term)
            if term.word in TOO_COMMON:
                continue
            inside.add([[term]], operator in _OR)
        operator = ""
    while open_brackets[1:]:
        close_bracket()
    groups = open_brackets[0].groups or [[term] for run in runs for term in run]
    acronyms = [each for run in runs for each in _acronyms(run)]
    for group in groups:
        group += [short for spelt, short in acronyms if not spelt.isdisjoint(group)]
    return ParsedQuery(
        tuple(dict.fromkeys(tuple(dict.fromkeys(group)) for group in groups)),
        tuple(dict.fromkeys(excluded)),
        tuple(dict.fromkeys(each for run in runs for each in _neighbours(run))),
    )


def _acronyms(run: list[Term]) -> Iterator[tuple[set[Term], Term]]:
    """The terms that spell out a known name, and the acronym that will do for each of them."""
    owners = [term for term in run for _ in term.typed]
    typed = tuple(word for term in run for word in term.typed)
    for short, names in ACRONYMS.items():
        for name in names:
            for start in places_of(name, typed):
                spelt = set(owners[start : start + len(name)])
                if all(not each.exact or each.typed in PLACES for each in spelt):
                    yield spelt, Term((short,), exact=True, field=owners[start].field)


def _neighbours(run: list[Term]) -> Iterator[Neighbours]:
    places = [at for at, term in enumerate(run) if term.word not in TOO_COMMON]
    if len(places) == 1 and places[0]:  # "de oficio"
        places.insert(0, places[0] - 1)
    for left, right in pairwise(places):
        between = tuple(term.typed[0] for term in run[left + 1 : right])
        yield Neighbours(run[left], between, run[right])
