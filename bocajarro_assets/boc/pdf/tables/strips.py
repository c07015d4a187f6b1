"""What is printed at one height across a table, and the gaps that part it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import mean, median

from bocajarro_assets.boc.pdf.sheets import LEADER, Line, PrintedTable, PrintedWord

Span = tuple[float, float]
"""A left and a right edge."""

ENUMERATOR = re.compile(
    r"\(?(?:[^\W\d_]|[IVX]{1,4}|[ivx]{1,4}|\d{1,2}(?:\.\d{1,2})*\.?[ºª]?)(?:\)|\.-?|-)|[-–—•·*o]"
)
_DOTS = re.compile(r"[.…·_]{4,}$|^[.…·]+$")
_SPACE, _LOOSEST_SPACE, _WIDE = 0.27, 3.0, 0.9
"""In ems."""


def overlap(one: Span, other: Span) -> float:
    """Negative where they lie apart."""
    return min(one[1], other[1]) - max(one[0], other[0])


def span_of(word: PrintedWord) -> Span:
    return word.left, word.right


def is_figure(text: str) -> bool:
    """An amount, a date or a code: something that a cell holds on one line."""
    digits = sum(map(str.isdigit, text))
    return digits > 0 and 1.5 * digits >= sum(map(str.isalpha, text)) - 4 * text[0].isdigit()


def flows(texts: Sequence[str]) -> bool:
    """Whether a column's lines read as running text."""
    return not texts or (
        mean(text.count(" ") for text in texts) >= 3.5
        and mean(text[0].islower() for text in texts) > 0.3
    )


class Strip:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        if len(lines) == 1:  # As nearly all are.
            self.baseline, size = lines[0].baseline, lines[0].size
            self.words: Sequence[PrintedWord] = lines[0].placed_words
        else:
            self.baseline = median(line.baseline for line in lines)
            size = median(line.size for line in lines)
            words = (word for line in lines for word in line.placed_words)
            self.words = sorted(words, key=lambda word: word.left)
        self.size = max(1.0, size)

    @cached_property
    def pieces(self) -> list[PrintedWord]:
        """Parted wherever more than a space stands, which may be all that a full cell leaves."""
        return self._parted(1.8 * self._space)

    @cached_property
    def phrases(self) -> list[PrintedWord]:
        """Parted only where the gap can't be taken for anything but one between cells."""
        return self._parted(max(_WIDE * self.size, 2.5 * self._space))

    @cached_property
    def gaps(self) -> list[Span]:
        """Between its phrases, but for the one after the letter or number of a list's item."""
        far = (other.left - one.right >= _WIDE * self.size for one, other in pairwise(self.words))
        if not any(far) and not any(LEADER.search(line.text) for line in self.lines):
            return []
        gaps = [(one.right, other.left) for one, other in pairwise(self.phrases)]
        return [] if len(gaps) == 1 and ENUMERATOR.fullmatch(self.phrases[0].text) else gaps

    @cached_property
    def figures(self) -> list[Span]:
        return [span_of(phrase) for phrase in self.phrases if is_figure(phrase.text)]

    @property
    def is_stretched(self) -> bool:
        """It could be a line of so few words that justifying it has left them far apart."""
        widths = [right - left for left, right in self.gaps]
        alike = len(self.phrases) == len(self.words) and max(widths) < 1.1 * min(widths)
        return alike and all(line.full for line in self.lines)

    @cached_property
    def _space(self) -> float:
        """A justified line may have wide spaces, but all alike."""
        gaps = sorted(
            (other.left - one.right) / self.size
            for one, other in pairwise(self.words)
            if not (is_figure(one.text) and is_figure(other.text))
        )
        twins = (low for low, high in pairwise(gaps) if high < min(1.1 * low, _LOOSEST_SPACE))
        usual = next(twins, _SPACE)
        # Words with plain spaces between them show that the line is not stretched.
        plain = any(" " in word.text for word in self.words) or min(gaps, default=0) < 0.6 * usual
        return self.size * (_SPACE if plain else max(_SPACE, usual))

    def _parted(self, gap: float) -> list[PrintedWord]:
        parts: list[PrintedWord] = []
        for word in _without_leaders(self.words):
            if parts and word.left - parts[-1].right < gap:
                last = parts.pop()
                word = PrintedWord(f"{last.text} {word.text}", last.left, word.right)
            parts.append(word)
        return parts


def _without_leaders(words: Sequence[PrintedWord]) -> list[PrintedWord]:
    """The dots that lead the eye to an amount are a gap. Those of a form are left."""
    kept: list[PrintedWord] = []
    leads = False
    for word in reversed(words):
        if leads and (dots := _DOTS.search(word.text)):
            if text := word.text[: dots.start()]:
                share = len(text) / (len(text) + len(dots[0]) / 2)
                kept.append(PrintedWord(text, word.left, word.left + share * word.width))
        else:
            kept.append(word)
            leads = word.text.lstrip("-")[:1].isdigit()
    return kept[::-1]


def strips_of(lines: Iterable[Line]) -> list[Strip]:
    """Top first."""
    levels: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        first = levels[-1][0] if levels else None
        if first and first.baseline - line.baseline < 0.4 * max(first.size, line.size):
            levels[-1].append(line)
        else:
            levels.append([line])
    return list(map(Strip, levels))


def folded(
    lines: Sequence[Line], found: Iterable[tuple[PrintedTable, Sequence[Line]]]
) -> list[Line]:
    """The lines, with each table standing as one line where the first of its own stood."""
    owners: dict[int, Line] = {}
    for table, own in found:
        text = " ".join(part for row in table.rows for cell in row for part in cell)
        bottom, top = min(line.baseline for line in own), max(line.top for line in own)
        left, right = min(line.left for line in own), max(line.right for line in own)
        whole = Line(own[0].page, text, left, right, bottom, top - bottom, turns=own[0].turns)
        whole.table = table
        owners |= dict.fromkeys(map(id, own), whole)
    standing = (owners.get(id(line), line) for line in lines)
    return list({id(line): line for line in standing}.values())
