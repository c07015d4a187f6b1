"""A picture, read."""

import time
from collections.abc import Iterator

import cv2
import numpy as np
from PIL.Image import Image

from bocajarro_assets.boc.pdf.readings import Legibility, PictureReading, ReadRule, ReadWord
from bocajarro_assets.scans.ink import (
    DPI,
    INKED,
    Ink,
    Pixels,
    boxes_of,
    level,
    lies_sideways,
    shades_of,
    without_rules,
)
from bocajarro_assets.scans.phrases import Phrase, find_phrases
from bocajarro_assets.scans.recognizer import Guess, confidence, recognize

MAX_SECONDS = 60.0
"""Of processor time for one picture, so that a busy machine reads as much as an idle one."""
_SURE, _TRUSTED = 0.93, 0.8
"""Confidences: in a word, and on average in a phrase."""
_WHOLE, _MOSTLY_TEXT = 0.88, 0.3
"""The shares of its letters, and of its ink, in trusted phrases when a picture counts as read."""
_FEWEST_WORDS = 5
_MOST_UNPROMISING = 500
"""Phrases worth reading when the longest ones give no word, whichever way up."""
OMISSION = "[…]"

cv2.setNumThreads(1)


class _OutOfTime(Exception):
    pass


def read_picture(image: Image) -> PictureReading:
    """The image is grey, and `info["dpi"]` is at most `DPI`."""
    try:
        return _Reader(image).read()
    except _OutOfTime:
        return PictureReading(
            Legibility.ILLEGIBLE, cause=f"reading it takes over {MAX_SECONDS:g} s"
        )


class _Reader:
    def __init__(self, image: Image) -> None:
        self._deadline = time.thread_time() + MAX_SECONDS
        self._points = 72 / image.info.get("dpi", (DPI,))[0]
        self._shades = shades_of(np.asarray(image))
        self._guesses: dict[bytes, list[Guess]] = {}

    def read(self) -> PictureReading:
        turns, ink, phrases = self._upright()
        if not phrases:
            drawn = np.count_nonzero(self._shades > INKED) > 0.002 * self._shades.size
            return PictureReading(Legibility.ILLEGIBLE if drawn else Legibility.BLANK)
        read = [(phrase, self._guess(phrase)) for phrase in phrases]
        trusted = [phrase for phrase, guesses in read if confidence(guesses) >= _TRUSTED]
        share = sum(each.letters for each in trusted) / sum(each.letters for each in phrases)
        ink_read = sum(np.count_nonzero(each.shades > INKED) for each in trusted)
        if share >= _WHOLE and ink_read > _MOSTLY_TEXT * np.count_nonzero(ink.shades > INKED):
            legibility = Legibility.READ
            kept = [(phrase, _or_omission(phrase, guesses)) for phrase, guesses in read]
        else:
            legibility = Legibility.PARTLY_READ
            kept = [(phrase, guesses) for phrase, guesses in read if _is_beyond_doubt(guesses)]
        words = [word for phrase, guesses in kept for word in self._placed(phrase, guesses)]
        if len(words) < (1 if legibility is Legibility.READ else _FEWEST_WORDS):
            return PictureReading(Legibility.ILLEGIBLE, turns=turns)
        rules = (*self._rules(ink.across), *self._rules(ink.down))
        return PictureReading(legibility, tuple(words), rules, turns)

    def _upright(self) -> tuple[int, Ink, list[Phrase]]:
        """The likeliest way up in which the longest phrases read well, or else the best one."""
        tried = []
        for turns in (1, 3, 0, 2) if lies_sideways(self._shades) else (0, 2, 1, 3):
            ink = without_rules(level(np.ascontiguousarray(np.rot90(self._shades, -turns))))
            phrases = find_phrases(ink)
            longest = sorted(phrases, key=lambda each: (each.upright, each.letters))[-5:]
            guesses = [guess for phrase in longest for guess in self._guess(phrase)]
            score = sum(len(each.text) - 1 for each in guesses if each.confidence >= _SURE)
            tried.append((score, (turns, ink, phrases)))
            letters = sum(each.letters for each in longest)
            if confidence(guesses) >= _SURE and score >= 0.5 * letters:
                break
        score, (turns, ink, phrases) = max(tried, key=lambda each: each[0])
        is_texture = not score and len(phrases) > _MOST_UNPROMISING
        return turns, ink, [] if is_texture else phrases

    def _guess(self, phrase: Phrase) -> list[Guess]:
        key = phrase.shades.tobytes()
        if key not in self._guesses:
            if time.thread_time() > self._deadline:
                raise _OutOfTime
            self._guesses[key] = recognize(phrase.shades, phrase.letters)
        return self._guesses[key]

    def _placed(self, phrase: Phrase, guesses: list[Guess]) -> Iterator[ReadWord]:
        if guesses and not phrase.upright:
            box = phrase.left, phrase.top, phrase.right, phrase.top + phrase.right - phrase.left
            yield ReadWord(" ".join(each.text for each in guesses), *self._in_points(*box))
            return
        for text, left, right, *_ in guesses:
            box = phrase.left + left, phrase.top, phrase.left + right, phrase.bottom
            yield ReadWord(text, *self._in_points(*box))

    def _rules(self, mask: Pixels) -> Iterator[ReadRule]:
        for left, top, width, height in boxes_of(mask):
            yield ReadRule(*self._in_points(left, top, left + width, top + height))

    def _in_points(self, *pixels: int) -> list[float]:
        return [round(float(each) * self._points, 1) for each in pixels]


def _or_omission(phrase: Phrase, guesses: list[Guess]) -> list[Guess]:
    """What can't be trusted leaves a sign, so that a lost amount is not taken for an empty cell."""
    if confidence(guesses) >= _TRUSTED:
        return guesses
    return [Guess(OMISSION, 0, phrase.right - phrase.left, 0, 0)] if phrase.letters > 2 else []


def _is_beyond_doubt(guesses: list[Guess]) -> bool:
    """Among a drawing's strokes, short runs of letters and figures turn up by chance."""
    kinds = str.isalpha, str.isdigit
    longest = max((sum(map(kind, each.text)) for each in guesses for kind in kinds), default=0)
    return longest >= 5 and all(each.confidence >= _SURE for each in guesses)
