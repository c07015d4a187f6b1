"""Where an article prints the words of another act."""

import re
from bisect import bisect_right

_MARKS = '«»“”"'
_OPENS_LINE = re.compile(r"(?:\n|: )[ *>\\]{0,6}$")
_AFTER_COLON = re.compile(r":[\s*>\\]{1,12}$")


class Quotations:
    """The stretches between quotation marks. One that is never closed ends with its paragraph."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[tuple[int, int]] = []
        opened: list[int] = []
        marks = (re.finditer(mark, text) for mark in _MARKS if mark in text)
        for at in sorted(found.start() for each in marks for found in each):
            starts_line = _OPENS_LINE.search(text, max(0, at - 8), at) is not None
            is_new = starts_line and _AFTER_COLON.search(text, max(0, at - 13), at) is not None
            if opened and (is_new or self._has_lapsed(opened[0], at)):
                self._close_unfinished(opened)
            if starts_line and opened:
                continue  # Each paragraph of a long quotation may repeat the mark.
            if text[at] in "«“" or (text[at] == '"' and self._opens(at)):
                opened.append(at)
            elif opened:
                start = opened.pop()
                if not opened:
                    self._add(start, at + 1)
        if opened:
            self._close_unfinished(opened)

    def __contains__(self, position: int) -> bool:
        index = bisect_right(self._spans, (position, len(self._text) + 1))
        return index > 0 and position < self._spans[index - 1][1]

    def masked(self) -> str:
        """The text with what is quoted blanked out, and every offset as it was."""
        pieces: list[str] = []
        at = 0
        for start, end in self._spans:
            lines = self._text[start:end].split("\n")
            pieces += self._text[at:start], "\n".join("_" * len(line) for line in lines)
            at = end
        return "".join([*pieces, self._text[at:]])

    def _add(self, start: int, end: int) -> None:
        start = max(start, self._spans[-1][1]) if self._spans else start
        if start < end:
            self._spans.append((start, end))

    def _opens(self, at: int) -> bool:
        return self._text[at - 1 : at] in " \n(*:" and self._text[at + 1 : at + 2] not in " \n.,"

    def _has_lapsed(self, start: int, now: int) -> bool:
        """Only a quotation that starts a paragraph, or follows a colon, runs over several."""
        if _OPENS_LINE.search(self._text, max(0, start - 8), start):
            return False
        return now - start > 5000 or self._text.find("\n\n", start, now) >= 0

    def _close_unfinished(self, opened: list[int]) -> None:
        start = opened[0]
        end = self._text.find("\n", start, start + 5000)
        self._add(start, end if end >= 0 else start + 1)
        opened.clear()
