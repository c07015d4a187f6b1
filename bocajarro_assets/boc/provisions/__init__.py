"""An article's own parts: "Artículo 5", "Primero", "Base 3.ª", "Disposición final", "Anexo II".

An amending act prints the provisions that it gives another. They are told from its own by their
quotation marks and, where those are missing, because they are out of sequence.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bocajarro_assets.boc.provisions import headings
from bocajarro_assets.boc.provisions.anchors import ANNEX, anchor_of, named_anchors
from bocajarro_assets.boc.provisions.headings import HeadingLine
from bocajarro_assets.boc.provisions.numerals import ONLY, rank
from bocajarro_assets.boc.provisions.quotations import Quotations

_ANNOUNCES_WORDING = re.compile(
    r"modific(?!ación)|añad|redac[tc]|tenor|\bdice\b|\bdecir\b|introduc|adicion[ae]n?\b|sustitu"
    r"|incorpor|literal|siguiente (?:texto|contenido)|se crean? (?:el|la|un|los) (?:art|cap|disp)"
)
_CORRECTS = re.compile(r"(?i)onde dice|debe decir")
_COLON = re.compile(r":[ *]*$", re.MULTILINE)
_DIVISIONS = ("titulo", "capitulo")
_LEVELS = {ANNEX: 0, "titulo": 1, "capitulo": 2}
_LEAF = 3
_LONGEST_HEADING = 200
_VERB_FIRST = re.compile(r"\d|(?:Se|El|La|Los|Las|En|Quedan?|Con|Contra|Por|Que|\w+[aei]r)\b")


@dataclass(slots=True)
class Provision:
    anchor: str
    """Unique in its article: "articulo-5", "disposicion-final-2", "anexo-2-base-3"."""
    label: str
    """As printed: "Artículo 5"."""
    heading: str | None
    start: int
    end: int
    parent: str | None
    """The anchor of the annex, title or chapter that holds it."""


def split_provisions(text: str) -> list[Provision]:
    """In order of `start`. The text is an article's Markdown, or the plain text of that."""
    return provisions_under(list(headings.heading_lines(text)), text, Quotations(text))


def provisions_under(lines: list[HeadingLine], text: str, quoted: Quotations) -> list[Provision]:
    """As `split_provisions`, for a caller that has the text's heading lines and quotations."""
    own = [line for line in lines if line.start not in quoted]
    outline = _Outline(text)
    for line in _without_overview(list(_without_indexes(own))):
        outline.read(line)
    outline.close(0, len(text))
    return outline.provisions


def provision_at(provisions: Sequence[Provision], offset: int) -> Provision | None:
    """The innermost one that holds the offset."""
    index = bisect_right(provisions, offset, key=lambda each: each.start)
    while index and provisions[index - 1].end <= offset:
        if provisions[index - 1].parent is None:
            return None
        index -= 1
    return provisions[index - 1] if index else None


def find_provisions(provisions: Sequence[Provision], anchor: str) -> list[Provision]:
    """Those that a name can mean: "article 5" of a decree may be that of its annexed regulation."""
    if exact := [each for each in provisions if each.anchor == anchor]:
        return exact
    own = anchor.removeprefix(f"{ANNEX}-")
    if not own[:1].isalpha():
        return []
    inner = [each for each in provisions if each.anchor.endswith(f"-{own}")]
    return inner or [each for each in provisions if each.anchor == own]


def _without_indexes(lines: list[HeadingLine]) -> Iterator[HeadingLine]:
    """A table of contents runs until the text repeats its first entry."""
    repeated: dict[int, int] = {}
    following: dict[tuple[str, str | None], int] = {}
    for at in reversed(range(len(lines))):
        name = lines[at].kind, lines[at].number
        repeated[at], following[name] = following.get(name, at), at
    resume = 0
    for at, line in enumerate(lines):
        if line.kind == headings.INDEX:
            resume = max(resume, repeated.get(at + 1, 0))
        elif at >= resume or (line.kind == "preambulo" and repeated[at] == at):
            yield line


def _without_overview(lines: list[HeadingLine]) -> list[HeadingLine]:
    """A preamble may go through the act's titles, each under its heading."""
    first = next((line.start for line in lines if line.kind == "articulo"), 0)
    return [line for line in lines if line.kind not in _DIVISIONS or line.start > first - 900]


class _Open(NamedTuple):
    """A provision whose end has not been reached."""

    provision: Provision
    level: int
    kind: str


class _Outline:
    def __init__(self, text: str) -> None:
        self.provisions: list[Provision] = []
        self._text = text
        self._open: list[_Open] = []
        self._anchors: Counter[str] = Counter()
        self._scope = ""  # What the anchors of an annex's parts start with.
        self._last: dict[str, str] = {}  # The number that each series has reached in the scope.
        self._series: str | None = None  # What a bare "Primera" is, by the rubric above it.
        self._read_to = 0
        self._amending = False  # The open provision has announced another act's wording.

    def read(self, line: HeadingLine) -> None:
        if line.kind == headings.FIGURE and not self._series:
            return  # A numbered paragraph, as most lines of a law are.
        announcement = self._announcement(line)
        if line.kind == headings.SIGNATURE:
            self._end_part(1, line)
        elif line.kind in (headings.RUBRIC, headings.SECTION):
            if line.kind == headings.RUBRIC and not announcement:
                self._rubric(line)
            elif not self._amending:
                self._end_part(_LEAF, line)
        elif kind := self._kind(line):
            number = line.number or ONLY
            named = announcement and named_anchors(announcement)
            if not (named and anchor_of(kind, number) in named) and self._is_next(kind, number):
                self._add(kind, line)

    def close(self, level: int, end: int) -> None:
        while self._open and self._open[-1].level >= level:
            own = self._open.pop().provision
            own.end = own.start + len(self._text[own.start : end].rstrip())

    def _end_part(self, level: int, line: HeadingLine) -> None:
        self.close(level, line.start)
        self._amending = False

    def _announcement(self, line: HeadingLine) -> str | None:
        """The paragraph before the line, if it announces new wording. Notes any earlier one."""
        last = None
        for colon in _COLON.finditer(self._text, self._read_to, line.start):
            paragraph = self._text[self._text.rfind("\n", 0, colon.start()) + 1 : colon.end()]
            if _ANNOUNCES_WORDING.search(paragraph[-250:].lower()) and (
                _CORRECTS.search(paragraph) or named_anchors(paragraph)
            ):
                self._amending = self._leaf() not in (None, "preambulo")
                last = colon.end(), paragraph
        self._read_to = line.start
        return last[1] if last and not self._text[last[0] : line.start].strip() else None

    def _leaf(self) -> str | None:
        return self._open[-1].kind if self._open and self._open[-1].level == _LEAF else None

    def _rubric(self, line: HeadingLine) -> None:
        series = line.number or ""
        if "articulo" in self._last and self._open and not series.startswith("disposicion"):
            return
        self._end_part(1, line)
        self._series = series
        self._last.pop(series, None)

    def _kind(self, line: HeadingLine) -> str | None:
        leaf = self._leaf()
        if line.kind == headings.FIGURE:
            return self._series if self._is_numbered(line) else None
        if line.kind == headings.POINT:
            if self._series and leaf in (None, self._series):
                return self._series
            return headings.OPERATIVE if leaf in (None, "preambulo", headings.OPERATIVE) else None
        if line.kind == "preambulo" and self._last:
            return None
        return line.kind

    def _is_numbered(self, line: HeadingLine) -> bool:
        """Whether a "2.ª" or "2.º" is one of the rubric's series, and no item inside one."""
        series, sign = self._series or "", line.label[-1]
        if series == "base":
            return sign == "ª" or (sign != "º" and _heading(line.rest) is not None)
        if self._leaf() and not re.search(r"\d\.?[ªº]$", self.provisions[-1].label):
            return False
        return sign == "º" if series == headings.OPERATIVE else sign == "ª" and "dispos" in series

    def _is_next(self, kind: str, number: str) -> bool:
        if kind == ANNEX:
            return not self._amending
        last, place = self._last.get(kind), rank(number)
        if kind == "articulo" and number == "1" and (last or self._has_closed()):
            if self._amending:
                return False
            self._start_scope(ANNEX)  # An approved regulation, printed with no "ANEXO" above it.
            return True
        if last is None:
            if kind == "articulo" and self._has_closed():
                return False
            is_strict = self._amending or not kind.startswith(("articulo", "disposicion"))
            return place <= 1 or not is_strict
        if last == ONLY or number == last:
            return False
        step = place - rank(last)
        if step == 0:
            return "-" in number and not self._amending
        return step == 1 or (1 < step <= (20 if kind == "articulo" else 2) and not self._amending)

    def _has_closed(self) -> bool:
        return any(kind.startswith("disposicion") for kind in self._last)

    def _start_scope(self, scope: str) -> None:
        self._scope, self._series = f"{scope}-", None
        self._last.clear()

    def _add(self, kind: str, line: HeadingLine) -> None:
        level = _LEVELS.get(kind, _LEAF)
        self._end_part(1 if kind.startswith("disposicion") else level, line)
        anchor = anchor_of(kind, line.number)
        parent = self._open[-1].provision.anchor if self._open else None
        if kind == "capitulo" and self._open and self._open[-1].kind == "titulo":
            anchor = f"{parent}-{anchor}"
        elif kind != ANNEX:
            anchor = self._scope + anchor
        self._anchors[anchor] += 1
        if self._anchors[anchor] > 1:
            anchor += f"_{self._anchors[anchor]}"
        self._note(kind, line, anchor)
        label = line.label
        if line.kind in (headings.POINT, headings.FIGURE) and kind != headings.OPERATIVE:
            noun = kind.replace("cion-", "ción ").replace("clau", "cláu")
            # "Segunda" under "Consideraciones" is no "Fundamento".
            if not (noun.endswith(("o", "e")) and noun != "base" and label.lower().endswith("a")):
                label = f"{noun} {label}".capitalize()
        heading = _heading(line.rest or (self._line_after(line) if level < _LEAF else ""))
        self.provisions.append(Provision(anchor, label, heading, line.start, line.end, parent))
        self._open.append(_Open(self.provisions[-1], level, kind))

    def _note(self, kind: str, line: HeadingLine, anchor: str) -> None:
        if kind == ANNEX:
            self._start_scope(anchor)
        elif kind != "preambulo":
            self._last[kind] = line.number or ONLY
        if kind == "titulo":
            self._last.pop("capitulo", None)

    def _line_after(self, line: HeadingLine) -> str:
        following = self._text[line.end : line.end + 2 * _LONGEST_HEADING].lstrip().split("\n")[0]
        is_heading = any(headings.heading_lines(following)) and not following.startswith("BASES")
        return "" if is_heading or following[:1] in "|[" else re.sub(r"[*\\#]", "", following)


def _heading(words: str) -> str | None:
    """The words after a label, if they are a title and not the start of the text."""
    words = words.strip()
    is_sentence = _VERB_FIRST.match(words) and (len(words) > 45 or words.startswith(("Se", "Q")))
    if is_sentence or not 0 < len(words) <= _LONGEST_HEADING or words.endswith(":"):
        return None
    return None if re.search(r"[a-z]{3}\. [A-Z]", words) else words.rstrip(".")
