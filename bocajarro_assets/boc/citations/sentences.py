"""A sentence of an article's body, with the acts that it names."""

import re
from dataclasses import dataclass

from bocajarro_assets.boc.citations import clauses
from bocajarro_assets.boc.citations.clauses import Effect, Objects
from bocajarro_assets.boc.citations.limits import STILL_APPLIES, has_exception
from bocajarro_assets.boc.citations.record import Citation

ANOTHER_ACT = re.compile(
    r"(?i)\b(?:del?|en|al?) (?:el |la |est[ae] |presente ){0,2}"
    r"(?:ley|decreto|orden|real|código|estatuto|resolución)\b(?! citad| mencionad|,|:|$)"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    words: str
    acts: list[Citation]

    def part(self, start: int, end: int) -> "Sentence":
        acts = [act for act in self.acts if start <= act.position - self.start < end]
        return Sentence(self.start + start, self.words[start:end], acts)

    @property
    def lead(self) -> str:
        """What comes before the first act."""
        return self.words[: self.acts[0].position - self.start] if self.acts else self.words

    def governed(self, objects: Objects, preface: str) -> list[Effect]:
        at = 0
        for act in self.acts:
            objects.read(self.words[at : act.position - self.start], act)
            at = act.end - self.start
        return objects.finish(self.words[at:], preface)

    def names_own_parts(self) -> bool:
        """Whether it is only the name of some provisions, of no other act."""
        words = self.words
        is_elsewhere = self.acts or ANOTHER_ACT.search(words)
        return not is_elsewhere and clauses.names_part(words) and bool(clauses.provisions_in(words))

    def is_reprieve(self) -> bool:
        """Not so an entry of a list, "d) La Ley…, salvo el artículo 5, que sigue vigente"."""
        still = STILL_APPLIES.search(self.words)
        if still is None:
            return False
        before = self.part(0, still.start())
        is_aside = (
            has_exception(before.words)
            or before.words.endswith(("que ", "que se "))
            or re.match(r"\w+ndo", still[0])
        )
        return not (before.acts and is_aside)
