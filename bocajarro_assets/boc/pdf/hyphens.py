"""Whether a hyphen at a line's end breaks a word or belongs to it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LETTERS = re.compile(r"[^\W\d_]*")
# First halves of the compounds that legal Spanish is fond of: "económico-financiero".
_COMPOUND_OPENER = re.compile(r"contencioso|\w*[áéíóú]\w{1,3}ico")


class Vocabulary:
    """The words that a document prints whole: the best witness to how it spells a broken one."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        for text in texts:
            self._words.update(_WORD.findall(text.lower()))
        for compound in [word for word in self._words if word.count("-") > 1]:
            self._words.update(map("-".join, pairwise(compound.split("-"))))

    def join(self, texts: Iterable[str]) -> str:
        """The lines of one paragraph as one string."""
        pieces: list[str] = []
        for text in texts:
            if pieces and ends_mid_word(pieces[-1]):
                pieces[-1] = self.mended(pieces[-1], text)
            elif pieces:
                pieces.append(" ")
            pieces.append(text)
        return "".join(pieces)

    def mended(self, broken: str, following: str) -> str:
        """A line that ends mid-word, without its hyphen unless the word has one."""
        head = _leading_letters(broken[-2::-1])[::-1]
        tail = _leading_letters(following)
        if not head or not tail:
            return broken
        hyphenated = self._words[f"{head}-{tail}".lower()]
        solid = self._words[f"{head}{tail}".lower()]
        if hyphenated or solid:
            keep = hyphenated > solid
        else:
            changes_case = head.isupper() != tail.isupper() and len(head) > 1
            in_code = following[len(tail) : len(tail) + 2].lstrip("-/")[:1].isdigit()
            keep = (
                changes_case
                or in_code
                or (head[-1].islower() and tail[0].isupper())
                or (len(tail) > 4 and bool(_COMPOUND_OPENER.fullmatch(head.lower())))
            )
        return broken if keep else broken[:-1]


def ends_mid_word(text: str) -> bool:
    """False for a dash, and for the ".-" that follows a heading."""
    return text.endswith("-") and text[-2:-1].isalnum()


def _leading_letters(text: str) -> str:
    found = _LETTERS.match(text)
    return found[0] if found else ""
