"""How Spanish text becomes passages and words: runs of letters or figures, without accents.

The index holds words as they are, so that quotes can be exact. A query asks for the inflections.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.scan_marks import SCAN_MARK
from bocajarro_assets.boc.spanish import close_up

_FOLDING = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .build()
)
# Unicode counts º and ª as letters. Here they are signs, so "5º" is 5 and "nº29" is n and 29.
_REPLACED = {"º": " ", "ª": " ", "²": " 2 ", "³": " 3 "}
_WORD = re.compile(r"[0-9]+(?:\.[0-9]{3}(?![0-9]))*|[²³]|[^\W0-9_ºª²³]+")
# None starts with a lookbehind, which would make Python's engine try it at every character.
_THOUSANDS_POINT = re.compile(r"\.(?<=[0-9]\.)(?=[0-9]{3}(?![0-9]))")
_FIGURES_BY_A_LETTER = re.compile("0(?:(?<=a0)0*|(?<!00)0*+(?=a))")  # In a text's `_shape`.
_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)(?=([^\W\d_]{2,30}))")
_LETTERS = re.compile(r"[^\W\d_]{2,30}")

Phrase = tuple[str, ...]
"""One word, or several in a row."""

PASSAGE = 1200
"""In characters: about 200 words, which is a provision of middling length."""
_LONGEST_PASSAGE = PASSAGE * 3 // 2
_TO_LAST_PROVISION = re.compile(r".*\n(?=Artículo |Disposición |ANEXO)", re.DOTALL)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def searchable(markdown: str | None) -> str:
    # A combining accent or a soft hyphen would end a word.
    text = SCAN_MARK.sub("", plain_text(markdown or ""))
    return close_up(normalize("NFC", text.replace("\xad", "")))


def _translation(convert: Callable[[str], str]) -> Callable[[str], str]:
    """Converts each character. Bytes do that many times as fast as `str.translate` does.

    What a table of Latin-1 can't convert becomes a "?", and is then converted by itself.
    """
    latin = [convert(chr(code)) for code in range(256)]
    latin[ord("?")] = "?"
    table = "".join(each if len(each) == 1 else "?" for each in latin).encode("latin-1", "replace")

    def translate(text: str) -> str:
        made = text.encode("latin-1", "replace").translate(table).decode("latin-1")
        return re.sub(r"\?", lambda at: convert(text[at.start()]), made) if "?" in made else made

    return translate


_shape = _translation(lambda char: "0" if "0" <= char <= "9" else "a" if char.isalnum() else " ")
folded = _translation(lambda char: "ñ" if char in "ñÑ" else "".join(_FOLDING.analyze(char)) or " ")
"""In lower case, with no accents, and with only spaces between words: as the index is given it."""


def spaced(text: str) -> str:
    """With each number whole, and apart from letters: "42.159.846X" is 42159846 and X."""
    text = _THOUSANDS_POINT.sub("", text)
    cuts = [at for figures in _FIGURES_BY_A_LETTER.finditer(_shape(text)) for at in figures.span()]
    text = " ".join([text[start:end] for start, end in pairwise([0, *cuts, len(text)])])
    for old, new in _REPLACED.items():
        text = text.replace(old, new)
    return text


def words(text: str) -> Phrase:
    return tuple(folded(spaced(text)).split())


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
    if before := _TO_LAST_PROVISION.match(text, start + PASSAGE // 3, start + _LONGEST_PASSAGE):
        return before.end() - 1
    for ending in ("\n", ". ", " "):
        if (end := text.rfind(ending, start + PASSAGE // 2, start + PASSAGE)) > 0:
            return end + 1
    return start + PASSAGE
