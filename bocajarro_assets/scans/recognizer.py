"""From a phrase's pixels to its words."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np

from bocajarro_assets.scans.ink import INKED, Pixels
from bocajarro_assets.scans.model import CHARACTERS, STRIDE, character_odds

_QUICK_HEIGHT, _FULL_HEIGHT = 32, 48
_MARGIN = 4
# The model's time goes by the width it is given. The quick reading gets the most of: this share of
# the natural width, so many pixels for each letter, and so many for each stroke through the middle.
_NARROW, _PITCH, _STROKE = 0.52, 16, 8.8
_ROOMY = 1.25
_SURE = 0.9
_THIN = [CHARACTERS.index(each) for each in "Iilrt1"]
_AMOUNT = re.compile(r"(-?\d{1,3}(?:[.,]\d{3})+)[.,](\d\d)")
_LIST_OF_NUMBERS = re.compile(r"\d, ?\d\d?, ?\d")
_DEGREE_AS_ORDINAL = re.compile(r"(?<=[Nn])°|(?<=\d)°(?![C\d])")


class Guess(NamedTuple):
    text: str
    left: int
    right: int
    """In the phrase's own pixels."""
    confidence: float
    weakest: float
    """The lowest margin of its letters."""


class _Letter(NamedTuple):
    text: str
    place: float
    confidence: float
    margin: float
    """Its confidence, or less if another character nearly came after it."""


def recognize(shades: Pixels, letters: int) -> list[Guess]:
    """Read squeezed, which is quick, and then each doubtful stretch again with more room."""
    height, width = shades.shape
    natural = width * _FULL_HEIGHT / height
    strokes = _count_runs(shades[round(0.58 * height)] > INKED)
    room = max(_NARROW * natural, _PITCH * letters, _STROKE * strokes)
    quick = _read(shades, min(natural, room), _QUICK_HEIGHT)
    guesses: list[Guess] = []
    for doubtful, run in groupby(quick, key=lambda guess: _is_doubtful(guess, shades)):
        words = list(run)
        if doubtful:
            left, right = words[0].left, words[-1].right
            room = _ROOMY * natural * (right - left) / width
            again = _read(shades[:, left:right], room, _FULL_HEIGHT)
            if confidence(again) >= min(_SURE, confidence(words)):
                words = [
                    each._replace(left=left + each.left, right=left + each.right) for each in again
                ]
        guesses += words
    return [each._replace(text=_mended(each.text)) for each in guesses]


def confidence(guesses: list[Guess]) -> float:
    letters = sum(len(each.text) for each in guesses)
    return sum(len(each.text) * each.confidence for each in guesses) / letters if letters else 0


def _is_doubtful(guess: Guess, shades: Pixels) -> bool:
    """Narrow letters side by side may come out as one, which leaves more ink than letters."""
    apart = _count_runs(shades[:, guess.left : guess.right].max(axis=0) > INKED)
    return guess.right > guess.left and (guess.weakest < _SURE or apart > len(guess.text))


def _count_runs(ink: Pixels) -> int:
    return int(np.count_nonzero(ink[1:] > ink[:-1]) + ink[:1].sum())


def _mended(text: str) -> str:
    """A comma and a stop differ by a few pixels, but an amount's shape tells which is which."""
    if amount := _AMOUNT.fullmatch(text):
        return f"{amount[1].replace(',', '.')},{amount[2]}"
    return _DEGREE_AS_ORDINAL.sub("º", text)


def _read(shades: Pixels, room: float, height: int) -> list[Guess]:
    width, narrow = shades.shape[1], max(4, round(room))
    line = np.zeros((height, -(-(narrow + 2 * _MARGIN) // STRIDE) * STRIDE), np.uint8)
    line[:, _MARGIN : _MARGIN + narrow] = cv2.resize(
        shades, (narrow, height), interpolation=cv2.INTER_AREA
    )
    odds = character_odds(line)
    best = odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(odds.max(axis=1), starts)
    # How nearly each stride gave a character that is not in the reading.
    for near in (best, np.roll(best, 1), np.roll(best, -1), 0, -1):
        odds[np.arange(len(best)), near] = 0
    rivals = odds.max(axis=1)
    steps = starts[best[starts] > 0]
    if not len(steps):
        return []
    sure = 1 - np.maximum.reduceat(rivals, [0, *steps[1:]])
    # A thin letter that takes two strides may be two letters.
    sure[np.isin(best[steps], _THIN) & (np.append(best, 0)[steps + 1] == best[steps])] = 0
    places = ((steps + 0.5) * STRIDE - _MARGIN) * width / narrow
    characters = (CHARACTERS[each] for each in best[steps])
    peaks = peaks[best[starts] > 0]
    letters = map(_Letter, characters, places.tolist(), peaks.tolist(), np.minimum(sure, peaks))
    return list(_words(list(letters), shades))


def _words(letters: list[_Letter], shades: Pixels) -> Iterator[Guess]:
    """Parted where the model saw a space or the paper has a wide one, at the widest gap there."""
    height, width = shades.shape
    paper = np.flatnonzero(np.diff((shades > INKED).any(axis=0), prepend=True, append=True))
    gaps = paper.reshape(-1, 2)
    middles, sizes = gaps.mean(axis=1), gaps[:, 1] - gaps[:, 0]
    word: list[_Letter] = []
    left, spaced = 0, False
    is_list = bool(_LIST_OF_NUMBERS.search("".join(letter.text for letter in letters)))
    for letter in letters:
        if word and letter.text != " ":
            before = word[-1]
            between = np.flatnonzero((middles > before.place) & (middles < letter.place))
            middle = round((before.place + letter.place) / 2)
            start, end = gaps[between[sizes[between].argmax()]] if len(between) else (middle,) * 2
            if spaced or end - start > (0.2 if is_list and before.text == "," else 0.5) * height:
                yield _guess(word, left, int(start))
                word, left = [], int(end)
        spaced = letter.text == " "
        if not spaced:
            word.append(letter)
    if word:
        yield _guess(word, left, width)


def _guess(word: list[_Letter], left: int, right: int) -> Guess:
    text = "".join(letter.text for letter in word)
    mean = fmean(letter.confidence for letter in word)
    return Guess(text, left, right, mean, min(letter.margin for letter in word))
