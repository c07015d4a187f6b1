"""Where the text is: runs of letters on one line, with no rule or wide gap between them.

A neural detector would take as long as all the rest of the reading. Print needs none.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from bocajarro_assets.scans.ink import (
    INKED,
    SMALLEST_LETTER,
    Ink,
    Marks,
    Pixels,
    find_marks,
    grown,
    inked,
)

_LARGEST_LETTER = 220
_MOST_LETTERS = 40_000
"""More than small print puts on an A3 sheet: these are the grains of a photograph."""
_REACH = 0.7
"""How far a letter reaches for its neighbour, in letter heights."""


class Phrase(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    letters: int
    """How many marks of a letter's size it has."""
    shades: Pixels
    """Its own ink and no other line's, from `left` to `right`, with a margin above and below."""
    upright: bool = True
    """False for a label that runs up the side of a form. Its `shades` are turned to be read."""


def find_phrases(ink: Ink) -> list[Phrase]:
    marks = find_marks(inked(ink.shades))
    letters = _letters(marks, ink)
    if not 0 < len(letters) <= _MOST_LETTERS:
        return []
    usual = _quantile(marks.height[letters], 0.7)
    pieces = np.array(
        [piece for index in letters for piece in _pieces(marks, index, letters, usual)]
    )
    groups = _without_stops(_grouped(pieces, marks, usual, ink.down))
    # For each mark, the phrase it belongs to: 0 for dots and accents, and -1 if lines share it.
    owner = np.zeros(len(marks.left) + 1, np.int32)
    for number, group in enumerate(groups, 1):
        own = group[:, 4] + 1
        owner[own] = np.where(np.isin(owner[own], (0, number)), number, -1)
    phrases = [
        _cut(ink, marks, owner, number, group)
        for number, group in enumerate(groups, 1)
        if len(group) > 2 or _tall(group) > 0.55 * usual  # Or else it is dirt.
    ]
    return _with_labels_turned([each for each in phrases if each], ink, usual)


def _letters(marks: Marks, ink: Ink) -> Pixels:
    """The indexes of the marks that may be letters: not specks, nor what is left of a rule."""
    sized = (marks.height >= SMALLEST_LETTER) & (marks.height <= _LARGEST_LETTER)
    sized &= (marks.area >= 22) & (marks.area > 0.08 * marks.width * marks.height)
    slivers = np.flatnonzero(sized & (marks.width <= 5))
    x = marks.left[slivers] + marks.width[slivers] // 2
    y = marks.top[slivers] + marks.height[slivers] // 2
    sized[slivers[grown(ink.down[::4], 7, 21)[y // 4, x] > 0]] = False
    sized &= marks.height < 16 * marks.width
    return np.flatnonzero(sized)


def _pieces(marks: Marks, index: int, letters: Pixels, usual: float) -> Iterator[tuple[int, ...]]:
    """A mark's box and index. A tail that touches the line below makes one mark of two letters."""
    left, top, width, height = (int(side[index]) for side in marks[1:5])
    if height > 1.6 * usual:
        tops, bottoms = marks.top[letters], marks.top[letters] + marks.height[letters]
        near = (abs(marks.left[letters] - left) < width + 2 * height) & (
            marks.height[letters] > 0.2 * height
        )
        middle, slack = top + height // 2, 0.12 * height
        above = near & (bottoms > top + slack) & (bottoms < middle + slack)
        below = near & (tops > middle - slack) & (tops < top + height - slack)
        if above.sum() > 1 and below.sum() > 1:
            yield left, top, left + width, int(np.median(bottoms[above])), index
            yield left, int(np.median(tops[below])), left + width, top + height, index
            return
    yield left, top, left + width, top + height, index


def _grouped(pieces: Pixels, marks: Marks, usual: float, down: Pixels) -> list[Pixels]:
    """Letters join where the bands through their middles meet. Drawn at half size, for speed."""
    walls = down[::2, ::2]
    bands = np.zeros(walls.shape, np.uint8)
    for left, top, right, bottom, _ in pieces.tolist():
        height = bottom - top
        reach = round(_REACH * max(height, min(usual, 1.5 * height)))
        middle, half = (top + bottom) // 4, max(1, round(0.09 * height))
        _paint(bands, walls, middle, half, left, right, reach)
    dashes = (marks.height < SMALLEST_LETTER) & (marks.width > 1.5 * marks.height)
    for index in np.flatnonzero(dashes & (marks.width > 0.25 * usual) & (marks.height > 1)):
        left, middle = marks.left[index], (marks.top[index] + marks.height[index] // 2) // 2
        _paint(bands, walls, middle, 0, left, left + marks.width[index], round(0.2 * usual))
    labels = cv2.connectedComponents(bands, connectivity=4)[1]
    of_piece = labels[(pieces[:, 1] + pieces[:, 3]) // 4, (pieces[:, 0] + pieces[:, 2]) // 4]
    order = np.argsort(of_piece, kind="stable")
    return np.split(pieces[order], np.flatnonzero(np.diff(of_piece[order])) + 1)


def _without_stops(groups: list[Pixels]) -> list[Pixels]:
    """Commas, quotes and accents miss their line's middle, but are no phrases of their own."""
    left, top = np.array([group[:, :2].min(axis=0) for group in groups]).T
    right, bottom = np.array([group[:, 2:4].max(axis=0) for group in groups]).T
    tall = np.array([_tall(group) for group in groups])
    size = np.array([len(group) for group in groups])

    def is_stop(index: int) -> bool:
        middle = (top[index] + bottom[index]) / 2
        beside = (left[index] > left - 0.7 * tall) & (right[index] < right + 0.7 * tall)
        level = (middle > top - 0.3 * tall) & (middle < bottom + 0.2 * tall)
        hosts = (tall[index] < 0.75 * tall) & (size >= size[index])
        return bool((beside & level & hosts).any())

    return [group for index, group in enumerate(groups) if not is_stop(index)]


def _tall(group: Pixels) -> int:
    """The height of its capitals and figures."""
    return _quantile(group[:, 3] - group[:, 1], 0.85)


def _quantile(values: Pixels, share: float) -> int:
    return int(sorted(values.tolist())[int(share * len(values))])


def _paint(
    bands: Pixels, walls: Pixels, row: int, half: int, left: int, right: int, reach: int
) -> None:
    start, end = _clear_span(walls[row], left // 2, right // 2 + 1, reach // 2)
    bands[max(0, row - half) : row + half + 1, start:end] = 1


def _clear_span(walls: Pixels, left: int, right: int, reach: int) -> tuple[int, int]:
    """A span widened by the reach on each side, but not as far as a rule."""
    start = max(0, left - reach)
    before, after = walls[start:left].tobytes(), walls[right : right + reach].tobytes()
    wall = after.find(255)
    return start + before.rfind(255) + 1, right + (len(after) if wall < 0 else wall)


def _cut(ink: Ink, marks: Marks, owner: Pixels, number: int, group: Pixels) -> Phrase | None:
    left, top = group[:, :2].min(axis=0).tolist()
    right, bottom = group[:, 2:4].max(axis=0).tolist()
    height = bottom - top
    if height < SMALLEST_LETTER + 3 or height > 6 * (right - left):
        return None
    # Room for a sign before, a stop after, and the accent on a capital.
    left, right = _clear_span(ink.down[(top + bottom) // 2], left, right, round(0.7 * height))
    tall = _tall(group)
    baseline = _quantile(group[:, 3], 0.4)
    rows = slice(
        max(0, min(top, baseline - round(1.3 * tall))), max(bottom, baseline + round(0.3 * tall))
    )
    labels = marks.labels[rows, left:right]
    owners = owner[labels]
    foreign = ((owners > 0) & (owners != number)).astype(np.uint8)
    shades = np.where(grown(foreign, 3, 3), 0, ink.shades[rows, left:right]).astype(np.uint8)
    core = slice(top - rows.start, None)
    columns = np.flatnonzero(np.count_nonzero(shades[core] > INKED, axis=0) > 1)
    if not len(columns):
        return None
    start, end = int(columns[0]), int(columns[-1]) + 1
    top = baseline - max(1, tall)
    return Phrase(left + start, top, left + end, baseline, len(group), shades[:, start:end])


def _with_labels_turned(phrases: list[Phrase], ink: Ink, usual: float) -> list[Phrase]:
    """Lone letters stacked with next to no gap are a label that is printed sideways."""
    stacks: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda each: each.top):
        width = phrase.right - phrase.left
        if phrase.letters <= 2 and 0.4 * usual < width < 2.5 * usual:
            for stack in stacks[-40:]:
                last = stack[-1]
                gap = (phrase.top - last.bottom) / max(width, last.right - last.left)
                widest_gap = 0.9 if len(stack) > 2 else 0.3
                if abs(phrase.right - last.right) < 0.5 * width and gap < widest_gap:
                    stack.append(phrase)
                    break
            else:
                stacks.append([phrase])
    labels = []
    for stack in (each for each in stacks if len(each) >= 4):
        left, right = min(each.left for each in stack), max(each.right for each in stack)
        top, bottom = _extent(ink, left, right, stack[0].top, stack[-1].bottom)
        shades = np.pad(np.rot90(ink.shades[top:bottom, left:right], -1), ((8, 8), (0, 0)))
        labels.append(Phrase(left, top, right, bottom, len(stack), shades, upright=False))
    return labels + [each for each in phrases if not any(_within(each, label) for label in labels)]


def _extent(ink: Ink, left: int, right: int, top: int, bottom: int) -> tuple[int, int]:
    """A label goes on, up and down, until a gap wider than a space."""
    rows = np.flatnonzero((ink.shades[:, left:right] > INKED).sum(axis=1) > 2)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 0.8 * (right - left)) + 1)
    own = [run for run in runs if len(run) and run[0] <= bottom and top <= run[-1]]
    return (int(own[0][0]), int(own[-1][-1]) + 1) if own else (max(0, top), bottom)


def _within(phrase: Phrase, label: Phrase) -> bool:
    middle = (phrase.top + phrase.bottom) / 2
    return label.left <= phrase.left < phrase.right <= label.right and (
        label.top <= middle <= label.bottom
    )
