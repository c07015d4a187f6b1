"""The passage of an article that shows why it matched."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bocajarro_assets.search.analysis import (
    Phrase,
    compounds,
    passages,
    placed_words,
    places_of,
    words,
)
from bocajarro_assets.search.query import Term
from bocajarro_assets.search.results import Excerpt

LENGTH = 260
_LEAD = 70
_VARIANT = 0.8


class Sought(NamedTuple):
    """Terms that stand for one another, and how much it counts to find one of them."""

    terms: Sequence[Term]
    weight: float = 1


class _Mark(NamedTuple):
    start: int
    end: int
    sought: int


class Marker:
    """Finds one query's terms in any number of texts."""

    def __init__(self, sought: Sequence[Sought]) -> None:
        self._weights = [each.weight for each in sought]
        self._prefixes: list[tuple[str, int]] = []
        self._joined: dict[Phrase, int] = {}
        self._phrases: dict[str, list[tuple[Phrase, int, float]]] = {}
        for place, each in enumerate(sought):
            for term in each.terms:
                self._add(term, place, each.terms[0].typed)

    def marks(self, text: str) -> tuple[tuple[int, int], ...]:
        return _merged(self._marks(text))

    def excerpt(self, text: str) -> tuple[Excerpt, int | None]:
        """From the best passage of a `searchable` text, with the place of its first mark there.

        With no match it is from the start, and has no place.
        """
        scored = ((self._score(each), at, each) for at, each in passages(text) if self._weights)
        score, start, best = max(scored, key=lambda each: each[0], default=(0, 0, ""))
        if not (score and (marks := self._marks(best))):
            return _shortened(text[: LENGTH * 4], (), 0), None
        first = max((mark.start for mark in marks), key=self._shown_from(marks))
        return _shortened(best, _merged(marks), first), start + first

    def _add(self, term: Term, place: int, typed: Phrase) -> None:
        if term.prefix:
            self._prefixes += [(start, place) for (start,) in term.phrases]
        for phrase in term.phrases:
            weight = 1 if phrase == typed else _VARIANT
            self._phrases.setdefault(phrase[0], []).append((phrase, place, weight))
            if not term.exact:
                self._joined[phrase] = place

    def _matches(self, found: Phrase) -> Iterator[tuple[int, int, int, float]]:
        """Each one's first word, its length in words, what it is a match of, and its weight."""
        for first in self._phrases.keys() & found:
            for phrase, place, weight in self._phrases[first]:
                yield from ((at, len(phrase), place, weight) for at in places_of(phrase, found))
        for prefix, place in self._prefixes:
            if prefix in " ".join(found):
                starts = (at for at, word in enumerate(found) if word.startswith(prefix))
                yield from ((at, 1, place, _VARIANT) for at in starts)

    def _compounds(self, text: str) -> Iterator[_Mark]:
        for joined, start, end in compounds(text):
            if (place := self._joined.get(words(joined))) is not None:
                yield _Mark(start, end, place)

    def _score(self, passage: str) -> float:
        """Another term counts for more than the same one again, as in BM25."""
        times: dict[int, list[float]] = {}
        for _, _, place, weight in self._matches(words(passage)):
            times.setdefault(place, []).append(weight)
        for mark in self._compounds(passage):
            times.setdefault(mark.sought, []).append(_VARIANT)
        return sum(
            self._weights[place] * max(each) * len(each) / (len(each) + 0.2)
            for place, each in sorted(times.items())
        )

    def _marks(self, text: str) -> list[_Mark]:
        found = placed_words(text)
        marks = (
            _Mark(found[at].start, found[at + length - 1].end, place)
            for at, length, place, _ in self._matches(tuple(each.text for each in found))
        )
        return sorted([*marks, *self._compounds(text)])

    def _shown_from(self, marks: Sequence[_Mark]) -> Callable[[int], float]:
        def weight(start: int) -> float:
            shown = {each.sought for each in marks if 0 <= each.start - start < LENGTH - _LEAD}
            return sum(self._weights[each] for each in sorted(shown))

        return weight


def _merged(marks: Sequence[_Mark]) -> tuple[tuple[int, int], ...]:
    merged: list[tuple[int, int]] = []
    for start, end, _ in marks:
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return tuple(merged)


def _shortened(text: str, spans: Sequence[tuple[int, int]], first: int) -> Excerpt:
    """On one line, starting a little before `first`."""

    def place(at: int) -> int:
        return len(" ".join(f"{text[:at]}.".split())) - 1

    spans, first = [(place(start), place(end)) for start, end in spans], place(first)
    text = " ".join(text.split())
    start = text.find(" ", first - _LEAD, first) + 1 or first if first > _LEAD else 0
    end = min(len(text), start + LENGTH)
    if end < len(text) and (space := text.rfind(" ", first, end)) > first:
        end = space
    before, after = "… " if start else "", " …" if end < len(text) else ""
    shift = len(before) - start
    return Excerpt(
        before + text[start:end] + after,
        tuple((a + shift, min(b, end) + shift) for a, b in spans if start <= a < end),
    )
