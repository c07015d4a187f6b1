"""The passage of an article that shows why it matched."""

import re
from collections.abc import Iterator, Sequence

from bocajarro_assets.search.analysis import SPANISH, searchable, stems
from bocajarro_assets.search.query import ParsedQuery, Term
from bocajarro_assets.search.results import Excerpt

LENGTH = 260
_LEAD = 70
# Long paragraphs are cut at a space, so that marking one costs little.
_PASSAGE = re.compile(r"\S.{0,1500}(?!\S)|\S{1,1500}")


def marks(text: str, query: ParsedQuery) -> tuple[tuple[int, int], ...]:
    tokens = SPANISH.pre_tokenize(text).tokens
    words = [token.text for token in tokens]
    spans = sorted(
        (tokens[at].char_offset_from, tokens[at + len(term) - 1].char_offset_to)
        for term in query.terms
        for at in _places(words, term)
    )
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return tuple(merged)


def excerpt(body: str | None, query: ParsedQuery) -> Excerpt:
    """From the first passage with the most of what was asked for, or else from the start."""
    text = searchable(body)
    best, most = text[: LENGTH * 4], 0
    for passage in _PASSAGE.finditer(text if query.wanted else ""):
        words = stems(passage[0])
        found = sum(any(_has(words, term) for term in group) for group in query.wanted)
        if found > most:
            best, most = passage[0], found
        if most == len(query.wanted):
            break
    best = " ".join(best.split())
    return _shortened(best, marks(best, query))


def _shortened(text: str, spans: Sequence[tuple[int, int]]) -> Excerpt:
    def shown_from(start: int) -> int:
        return len({text[a:b].lower() for a, b in spans if start <= a < start + LENGTH - _LEAD})

    first = max((start for start, _ in spans), key=shown_from, default=0)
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


def _has(words: list[str], term: Term) -> bool:
    return term[0] in words and next(_places(words, term), None) is not None


def _places(words: list[str], term: Term) -> Iterator[int]:
    return (
        at
        for at, word in enumerate(words)
        if word == term[0] and tuple(words[at : at + len(term)]) == term
    )
