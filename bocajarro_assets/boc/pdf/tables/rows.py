"""Which printed lines make one row, where no rule says so."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bocajarro_assets.boc.pdf.hyphens import ends_mid_word
from bocajarro_assets.boc.pdf.sheets import LEADING, PrintedRule, TableRow
from bocajarro_assets.boc.pdf.tables.strips import ENUMERATOR, is_figure

_OPEN_ENDING = re.compile(r"(?:,|\b(?:de|del|el|la|los|las|y|e|a|al|en|por|para|con))$", re.I)


class SplitLine(NamedTuple):
    """A printed line of a table, as the text that it has in each column."""

    texts: list[str]
    baseline: float
    size: float

    @property
    def filled(self) -> list[int]:
        return [column for column, text in enumerate(self.texts) if text]


def row_of(lines: Sequence[SplitLine]) -> TableRow:
    columns = zip(*(line.texts for line in lines), strict=True)
    return [[text for text in column if text] for column in columns]


def texts_by_column(rows: Sequence[TableRow]) -> list[list[str]]:
    return [[text for cell in column for text in cell] for column in zip(*rows, strict=True)]


def figure_columns(lines: Sequence[SplitLine]) -> set[int]:
    """Figures don't wrap, so a line with something in one of these columns has its own row."""
    found = set()
    for column, texts in enumerate(row_of(lines)):
        figures = [is_figure(text) for text in texts]
        body = figures[min(3, figures.index(True)) :] if any(figures) else [False]
        if sum(body) >= 0.75 * len(body) and (sum(body) > 1 or len(lines) < 5):
            found.add(column)
    return found


def rows_of(lines: Sequence[SplitLine], rules: Sequence[PrintedRule] = ()) -> list[TableRow]:
    keys = figure_columns(lines)
    groups = _set_apart(lines, rules)
    spaced = len(groups) > 2 and len(groups) > len(lines) / 4
    head = _head(groups[0], keys, alone=len(groups) > 1)
    rows = [head] if head else []
    groups[0] = groups[0][len(head) :]
    for group in filter(None, groups):
        rows += [group] if spaced and not keys else _split(group, keys)
    return list(map(row_of, rows))


def _set_apart(lines: Sequence[SplitLine], rules: Sequence[PrintedRule]) -> list[list[SplitLine]]:
    """The runs of lines between rules and wider spaces."""
    drops = [(one.baseline - other.baseline) / other.size for one, other in pairwise(lines)]
    widest = min(LEADING, 0.3 + min((drop for drop in drops if drop > 0.9), default=1))
    groups = [[lines[0]]]
    for (above, line), drop in zip(pairwise(lines), drops, strict=True):
        if drop > widest or any(line.baseline < rule.top < above.baseline for rule in rules):
            groups.append([])
        groups[-1].append(line)
    return groups


def _head(first: list[SplitLine], keys: set[int], alone: bool) -> list[SplitLine]:
    """The lines that have words over the figures, or a few that stand apart above the rest."""
    count = 0
    for place, line in enumerate(first, 1):
        over_figures = [line.texts[column] for column in keys if line.texts[column]]
        if any(map(is_figure, over_figures)):
            return first[:count]
        count = place if over_figures else count
    return first if alone and len(first) <= 3 else first[:count]


def _split(lines: list[SplitLine], keys: set[int]) -> Iterator[list[SplitLine]]:
    """A row has one main line. The lines between two of these go with either, or alone."""
    mains = [place for place, line in enumerate(lines) if _is_main(line, lines[:place][-1:], keys)]
    starts = {0}
    for before, main in pairwise([-1, *mains]):
        start = main
        while start > before + 1 and _leads_into(lines[start - 1], lines[start]):
            start -= 1
        if before >= 0 or not _is_centred(lines, main):
            starts.add(start)
    for place in range(1, len(lines)):
        if place not in mains and _is_subheading(lines[place], lines[place - 1]):
            starts.add(place)
    for start, end in pairwise([*sorted(starts), len(lines)]):
        yield lines[start:end]


def _is_main(line: SplitLine, above: list[SplitLine], keys: set[int]) -> bool:
    if keys:
        figures = [column for column in line.filled if column in keys]
        # A figure may wrap after all, if it is a long code, or be followed by its unit.
        return any(is_figure(line.texts[each]) for each in figures) or (
            bool(figures) and len(line.filled) > len(line.texts) / 2
        )
    runs_on = any(_leads_into(each, line) for each in above)
    return len(line.filled) > 1 and bool(line.texts[0]) and not runs_on


def _leads_into(above: SplitLine, line: SplitLine) -> bool:
    if above.baseline - line.baseline < 0.8 * line.size:  # Cells centred on their row's height.
        return True
    pairs = [pair for pair in zip(above.texts, line.texts, strict=True) if all(pair)]
    return bool(pairs) and runs_on(*pairs[0])


def runs_on(text: str, following: str) -> bool:
    lower = following[0].islower() and not _is_item(following)
    return lower or ends_mid_word(text) or bool(_OPEN_ENDING.search(text[-6:]))


def _is_item(text: str) -> bool:
    return " " in text and bool(ENUMERATOR.fullmatch(text.partition(" ")[0]))


def _is_centred(lines: list[SplitLine], main: int) -> bool:
    """Whether a row's main line has as many of its lines above it as below."""
    return len(lines) == 2 * main + 1


def _is_subheading(line: SplitLine, above: SplitLine) -> bool:
    column = line.filled[0]
    text, over = line.texts[column], above.texts[column]
    if not over or _leads_into(above, line):
        return False
    capitals = text.isupper() and not over.isupper() and not text.endswith((".", ")"))
    opens_group = not column and (capitals or text.endswith(":"))
    return opens_group or (_is_item(text) and _is_item(over))
