"""Text that an article's page leaves out without saying so, and how its PDF gives it back."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.records import Entry
from bocajarro_assets.boc.spanish import fold, only_letters

WORDS_ON_A_SPARSE_PAGE = 200
"""A page of prose has over 400. The last page is not counted, as it may hold a single line."""
_PICTURE = re.compile(r"\]\([^\s()]{1,500}\.(?:gif|jpe?g|png|bmp|tiff?|webp)\)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_RUN = 3
_MOST_SKIPPED = 300
"""Words of the page that the PDF may lack, or give in another order."""


def has_silent_gap(entry: Entry, body: str) -> bool:
    """A picture stands for some of its text, or it has too few words for its PDF's pages."""
    if "]" in body and _PICTURE.search(body):
        return True
    fewest = WORDS_ON_A_SPARSE_PAGE * ((entry.pdf_pages or 1) - 1)
    return fewest > 0 and len(f"{entry.title} {body}".split(maxsplit=fewest)) < fewest


def merge(html: Sequence[str], printed: Sequence[str]) -> list[str]:
    """The page's paragraphs, and among them, in their places, the printed ones that it lacks."""
    page = _Page(html)
    added: dict[int, list[str]] = defaultdict(list)
    for paragraph in printed:
        if not page.advance_over(paragraph):
            added[page.next_paragraph()].append(paragraph)
    merged: list[str] = []
    for place, paragraph in enumerate(html):
        merged += [*added[place], paragraph]
    return merged + added[len(html)]


class _Page:
    """The HTML's words, followed in step with the PDF's, which breaks its paragraphs elsewhere."""

    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._paragraphs = paragraphs
        self._starts: list[int] = []
        words: list[str] = []
        for paragraph in paragraphs:
            self._starts.append(len(words))
            words += _words(paragraph)
        self._starts.append(len(words))
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place in range(len(words)):
            for length in range(1, min(_RUN, len(words) - place) + 1):
                self._places[tuple(words[place : place + length])].append(place)
        self._reached = 0

    def advance_over(self, paragraph: str) -> bool:
        """Move on past this paragraph, if the page has it about here."""
        following = bisect_left(self._starts, self._reached)
        if following < len(self._paragraphs) and _same(self._paragraphs[following], paragraph):
            self._reached = self._starts[following + 1]
            return True
        words = _words(paragraph)
        length = min(_RUN, len(words))
        runs = [tuple(words[place : place + length]) for place in range(len(words) - length + 1)]
        # A few words turn up anywhere by chance, so they must come next.
        last = self._reached + len(words) + (_MOST_SKIPPED if len(words) > 2 * _RUN else _RUN)
        found = sorted(
            place
            for offset, run in enumerate(runs)
            if (place := self._first(run, self._reached + offset // 2)) is not None
            if place < last
        )
        if len(found) < 0.7 * len(runs):
            return False
        self._reached = min(found[-1], found[len(found) // 2] + len(words) // 2) + length
        return True

    def next_paragraph(self) -> int:
        """Where an addition goes: after what has been matched, and after any picture there."""
        place = min(bisect_left(self._starts, self._reached), len(self._paragraphs))
        while place < len(self._paragraphs) and _PICTURE.search(self._paragraphs[place]):
            place += 1
        return place

    def _first(self, run: tuple[str, ...], start: int) -> int | None:
        places = self._places.get(run, ())
        index = bisect_left(places, start)
        return places[index] if index < len(places) else None


def _words(markdown: str) -> list[str]:
    return _WORD.findall(fold(plain_text(markdown)))


def _same(one: str, other: str) -> bool:
    return only_letters(plain_text(one)) == only_letters(plain_text(other))
