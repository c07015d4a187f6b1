"""Whether a hyphen at a line's end breaks a word or belongs to it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<!\w)\w+-(?:\n\w+|(?!\S))")
_DASH = re.compile(r"(?<![^\s(])(?P<opening>-)(?=\w)|-(?=[\s,.;:)])")
_LETTERS = re.compile(r"[^\W\d_]*")
# First halves of the compounds that legal Spanish is fond of: "económico-financiero".
_COMPOUND_OPENER = re.compile(r"contencioso|\w*[áéíóú]\w{1,3}ico")
_WORD_ENDING = re.compile(r"ión$|\w{5}[aeo]s$")
# Words that are also parts of other words.
_PREFIXES = frozenset({"contra", "entre", "extra", "inter", "medio", "sobre", "super"})
_SUFFIXES = frozenset({"mente", "miento", "dades", "ción", "ciones", "tivo", "tiva", "dora"})


class Vocabulary:
    """The words that a document prints whole: the best witness to how it spells a broken one."""

    def __init__(self, pages: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        for text in pages:
            self._words.update(_WORD.findall(_BROKEN_WORD.sub(" ", text.lower())))
        for compound in [word for word in self._words if word.count("-") > 1]:
            self._words.update(map("-".join, pairwise(compound.split("-"))))

    def join(self, texts: Iterable[str]) -> str:
        """The lines of one paragraph as one string."""
        pieces: list[str] = []
        in_aside = False
        for text in texts:
            if pieces and ends_mid_word(pieces[-1]):
                pieces[-1] = self._mended(pieces[-1], text, in_aside)
                in_aside = in_aside and not pieces[-1].endswith(" ")
            elif pieces:
                pieces.append(" ")
            pieces.append(text)
            for dash in _DASH.finditer(text):
                in_aside = bool(dash["opening"])
        return "".join(pieces)

    def _mended(self, broken: str, following: str, in_aside: bool) -> str:
        """A line that ends in a hyphen, ready to have the following one put right after it."""
        head = _leading_letters(broken[-2::-1])[::-1]
        tail = _leading_letters(following)
        if not head or not tail:
            return broken
        hyphenated = self._words[f"{head}-{tail}".lower()]
        solid = self._words[f"{head}{tail}".lower()]
        if hyphenated or solid:
            keep = hyphenated > solid
        elif in_aside and len(head) > 2 and self._words[head.lower()] and self._words[tail.lower()]:
            return broken + " "  # The gazette sets its dashes -like these- as hyphens.
        else:
            in_code = following[len(tail) : len(tail) + 2].lstrip("-/")[:1].isdigit()
            keep = in_code or _changes_case(head, tail) or self._are_two_words(head, tail)
        return broken if keep else broken[:-1]

    def _are_two_words(self, head: str, tail: str) -> bool:
        head, tail = head.lower(), tail.lower()
        if len(head) < 5 or len(tail) < 4 or head in _PREFIXES or tail in _SUFFIXES:
            return False
        if _COMPOUND_OPENER.fullmatch(head):
            return True
        return bool(self._words[tail] and (self._words[head] or _WORD_ENDING.search(head)))


def _changes_case(head: str, tail: str) -> bool:
    """As in "Norte-Sur" and "UE-europea", but not "Ca-narias" nor "CANA-RIAS"."""
    return tail[0].isupper() if head[-1].islower() else len(head) > 1 and not tail.isupper()


def ends_mid_word(text: str) -> bool:
    """False for a dash, and for the ".-" that follows a heading."""
    return text.endswith("-") and text[-2:-1].isalnum()


def _leading_letters(text: str) -> str:
    found = _LETTERS.match(text)
    return found[0] if found else ""
