"""How Spanish text becomes passages and words: runs of letters or figures, without accents.

The index holds words as they are, so that quotes can be exact. A query asks for the inflections.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.scan_marks import SCAN_MARK
from bocajarro_assets.boc.spanish import close_up

# A regular expression would spare `to_index` its work, but makes indexing six times as slow.
ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .build()
)
_ENYE = "\ua7a5"
"""Stands for ñ in the index, whose folding would make an n of it."""
# Unicode counts º and ª as letters. Here they are signs, so "5º" is 5 and "nº29" is n and 29.
_REPLACED = {"º": " ", "ª": " ", "²": " 2 ", "³": " 3 ", "ñ": _ENYE, "Ñ": _ENYE}
_WORD = re.compile(r"[0-9]+(?:\.[0-9]{3}(?![0-9]))*|[²³]|[^\W0-9_ºª²³]+")
# None starts with a lookbehind, which would make Python's engine try it at every character.
_THOUSANDS_POINT = re.compile(r"\.(?<=[0-9]\.)(?=[0-9]{3}(?![0-9]))")
_FIGURES_BY_A_LETTER = re.compile(r"[0-9](?:(?<=[^\W0-9_].)[0-9]*|(?<![0-9].)[0-9]*+(?=[^\W_]))")
_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)(?=([^\W\d_]{2,30}))")
_LETTERS = re.compile(r"[^\W\d_]{2,30}")

Phrase = tuple[str, ...]
"""One word, or several in a row."""

PASSAGE = 1200
"""In characters: about 200 words, which is a provision of middling length."""
_LONGEST_PASSAGE = PASSAGE * 3 // 2
_PROVISIONS = ("\nArtículo ", "\nDisposición ", "\nANEXO")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def searchable(markdown: str | None) -> str:
    # A combining accent or a soft hyphen would end a word.
    text = SCAN_MARK.sub("", plain_text(markdown or ""))
    return close_up(normalize("NFC", text.replace("\xad", "")))


def to_index(text: str) -> str:
    """As the index must be given it. "42.159.846X" becomes a number and a letter."""
    text = _FIGURES_BY_A_LETTER.sub(r" \g<0> ", _THOUSANDS_POINT.sub("", text))
    for old, new in _REPLACED.items():
        text = text.replace(old, new)
    return text


def word_to_index(word: str) -> str:
    return word.replace("ñ", _ENYE)


def from_index(word: str) -> str:
    return word.replace(_ENYE, "ñ")


def words(text: str) -> Phrase:
    return tuple(from_index(" ".join(ANALYZER.analyze(to_index(text)))).split())


_words_of_a_word = lru_cache(maxsize=2**14)(words)


def placed_words(text: str) -> list[Word]:
    """The same words, each with its place in the text."""
    found = _WORD.finditer(text)
    return [Word(word, *each.span()) for each in found for word in _words_of_a_word(each[0])]


def places_of(phrase: Phrase, among: Phrase) -> list[int]:
    if phrase[0] not in among:
        return []
    starts = (at for at, word in enumerate(among) if word == phrase[0])
    return [at for at in starts if among[at : at + len(phrase)] == phrase]


def compounds(text: str) -> Iterator[Word]:
    """The two halves of each "auto-taxi" as one word, still with its case and accents."""
    for hyphen in _HYPHEN.finditer(text):
        at = hyphen.start()
        if left := _LETTERS.match(text[max(0, at - 30) : at][::-1]):
            yield Word(left[0][::-1] + hyphen[1], at - left.end(), hyphen.end(1))


def passages(text: str) -> Iterator[tuple[int, str]]:
    """By these a text is ranked and quoted. Each comes with its start. Together they are all."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= _LONGEST_PASSAGE else _end(text, start)
        yield start, text[start:end]
        start = end


def _end(text: str, start: int) -> int:
    """Before a provision if it can, or else with a paragraph, a sentence or a word."""
    provision = max(
        text.rfind(each, start + PASSAGE // 3, start + _LONGEST_PASSAGE) for each in _PROVISIONS
    )
    if provision > 0:
        return provision
    ends = (text.rfind(each, start + PASSAGE // 2, start + PASSAGE) for each in ("\n", ". ", " "))
    return next((end + 1 for end in ends if end > 0), start + PASSAGE)
