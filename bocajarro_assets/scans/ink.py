"""A picture made ready to read: dark on white, level, and with its ruled lines taken out.

Lengths are in pixels at `DPI`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

DPI = 300
SMALLEST_LETTER = 9
INKED = 110
"""The shade over which a pixel is ink, and not paper."""
Pixels = NDArray[Any]

_LONG_RULE, _SHORT_RULE, _THICKEST_RULE = 111, 37, 27
_SLANTS = np.radians(np.arange(-40, 41) / 10)
_COARSE = 8


class Marks(NamedTuple):
    """The blots of connected ink: letters, dots and specks."""

    labels: Pixels
    """For each pixel, the index of its mark plus one, or 0 for paper."""
    left: Pixels
    top: Pixels
    width: Pixels
    height: Pixels
    area: Pixels


class Ink(NamedTuple):
    shades: Pixels
    """0 for paper and 255 for full ink."""
    across: Pixels
    down: Pixels
    """The masks of the rules that were taken out of it."""


def find_marks(mask: Pixels) -> Marks:
    _, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(
        mask, 8, cv2.CV_32S, cv2.CCL_SPAGHETTI
    )
    return Marks(labels, *stats[1:].T)


def boxes_of(mask: Pixels) -> list[Sequence[int]]:
    """The left, top, width and height of each blot. Quicker than `find_marks` if they are few."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(outline) for outline in outlines]


def inked(shades: Pixels, least: int = INKED) -> Pixels:
    return cv2.threshold(shades, least, 255, cv2.THRESH_BINARY)[1]


def grown(mask: Pixels, width: int, height: int) -> Pixels:
    return cv2.dilate(mask, np.ones((height, width), np.uint8))


def shades_of(grey: Pixels) -> Pixels:
    """How much darker than its paper each pixel is, be the paper white, yellowed or shaded."""
    grey = np.pad(grey, 4 * _COARSE, constant_values=255)
    _invert_dark_bands(grey)
    paper = cv2.morphologyEx(_shrunk(grey, 4), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    paper = cv2.resize(np.maximum(paper, 120), grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    shades = cv2.bitwise_not(cv2.divide(grey, paper, scale=255))
    sample = shades[::5, ::5]
    strong = sample[sample > 60]
    darkest = float(np.percentile(strong, 90)) if strong.size else 255
    return cv2.convertScaleAbs(shades, alpha=255 / darkest)


def _invert_dark_bands(grey: Pixels) -> None:
    """A table's heading is often white on black."""
    dark = cv2.bitwise_not(inked(_shrunk(grey, 4), 100))
    bands = find_marks(dark & grown(_runs(dark, 41, 1), 1, 25))
    for left, top, width, height, area in zip(*bands[1:], strict=True):
        if height >= 9 and width >= 3 * height and area > 0.6 * width * height:
            band = grey[4 * top : 4 * (top + height), 4 * left : 4 * (left + width)]
            band[:] = 255 - band


def _shrunk(pixels: Pixels, times: int) -> Pixels:
    return cv2.resize(pixels, None, fx=1 / times, fy=1 / times, interpolation=cv2.INTER_AREA)


def lies_sideways(shades: Pixels) -> bool:
    """Letters stand closer along their line than lines do to each other."""
    mask = inked(_shrunk(shades, 2), 80)
    mask &= ~grown(_runs(mask, 41, 1) | _runs(mask, 1, 41), 3, 3)
    lengths = []
    for reach in ((7, 1), (1, 7)):
        _, _, width, height = np.reshape(boxes_of(grown(mask, *reach)), (-1, 4)).T
        along, thick = (width, height) if reach[0] > 1 else (height, width)
        lengths.append(along[(thick >= 6) & (thick < 60) & (along > 2.5 * thick)].sum())
    return bool(lengths[1] > lengths[0])


def level(shades: Pixels) -> Pixels:
    """Turned by the slant at which its lines of text and its rules are sharpest."""
    ys, xs = np.nonzero(shades[::2, ::_COARSE] > INKED)
    if not len(ys):
        return shades
    step = 1 + len(ys) // 40_000
    down, across = ys[::step], xs[::step] * (_COARSE / 2)

    def sharpness(slant: float) -> float:
        rows = np.rint(down - across * slant).astype(np.int32)
        return float(np.square(np.bincount(rows - rows.min())).sum())

    slant = max(sorted(_SLANTS, key=abs), key=sharpness)
    if not slant:
        return shades
    height, width = shades.shape
    size = round(width + height * abs(slant)), round(height + width * abs(slant))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(slant), 1)
    turn[:, 2] += ((size[0] - width) / 2, (size[1] - height) / 2)
    return cv2.warpAffine(shades, turn, size)


def without_rules(shades: Pixels) -> Ink:
    mask = inked(shades, 80)
    across = _runs(grown(mask, 1, 3), _LONG_RULE, 1)
    across &= ~_runs(across, 1, _THICKEST_RULE)
    wide = grown(mask, 3, 1)
    down = _runs(wide, 1, _SHORT_RULE)
    for left, top, width, height in boxes_of(down):
        # A short stroke is a letter's stem, unless it joins two rules as a cell's side does.
        columns = slice(left, left + width)
        ends = (across[row, columns].any() for row in (top + 2, top + height - 3))
        if not (height >= _LONG_RULE and width < 0.15 * height) and not all(ends):
            down[top : top + height, columns] = 0
    return Ink(shades & ~(across | down), across, down)


def _runs(mask: Pixels, width: int, height: int) -> Pixels:
    """The ink in which a block of this size fits."""
    block = np.ones((height, width), np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, block, borderValue=0)
