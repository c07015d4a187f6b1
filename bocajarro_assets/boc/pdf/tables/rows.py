"""Which printed lines make one row, where no rule says so."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bocajarro_assets.boc.pdf.hyphens import ends_mid_word
from bocajarro_assets.boc.pdf.sheets import LEADING, PrintedRule, TableRow
from bocajarro_assets.boc.pdf.tables.strips import ENUMERATOR, Strip, is_figure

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
    spaced = len(groups) > 2 and len(groups) > len(lines) / 5
    mains = _main_lines(lines, keys)
    head = _head(groups[0], keys, alone=len(groups) > 1)
    rows = [head] if head else []
    groups[0] = groups[0][len(head) :]
    for group in filter(None, groups):
        rows += [group] if spaced and not keys else _split(group, mains)
    return list(map(row_of, rows))


def _set_apart(lines: Sequence[SplitLine], rules: Sequence[PrintedRule]) -> list[list[SplitLine]]:
    """The runs of lines between rules and wider spaces."""
    drops = [(one.baseline - other.baseline) / other.size for one, other in pairwise(lines)]
    widest = min(LEADING, 0.22 + min((drop for drop in drops if drop > 0.9), default=1))
    groups = [[lines[0]]]
    for (above, line), drop in zip(pairwise(lines), drops, strict=True):
        wraps = all(line.texts[column][0].islower() for column in line.filled)
        ruled = any(line.baseline < rule.top < above.baseline for rule in rules)
        if ruled or drop > (LEADING if wraps else widest):
            groups.append([])
        groups[-1].append(line)
    return groups


def _head(first: list[SplitLine], keys: set[int], alone: bool) -> list[SplitLine]:
    """The lines that have words over the figures, or a few that stand apart above the rest."""
    count = 0
    for place, line in enumerate(first, 1):
        over_figures = [line.texts[column] for column in keys if line.texts[column]]
        # Unless it only numbers a few of the heads over it.
        is_row = not count or line.texts[0] or 2 * len(line.filled) > len(line.texts)
        if is_row and any(map(is_figure, over_figures)):
            return first[:count]
        count = place if over_figures else count
    return first if alone and len(first) <= 3 else first[:count]


def _split(lines: list[SplitLine], main_lines: set[int]) -> Iterator[list[SplitLine]]:
    """A row has one main line. The lines between two of these go with either, or alone."""
    mains = [place for place, line in enumerate(lines) if id(line) in main_lines]
    starts = {0}
    for before, main in pairwise([-1, *mains]):
        start = main
        while start > before + 1 and _leads_into(lines[start - 1], lines[start]):
            start -= 1
        # A lone main line with as many above it as below is centred on its row.
        if mains[1:] or len(lines) != 2 * main + 1:
            starts.add(start)
    for place in range(1, len(lines)):
        if place not in mains and _is_subheading(lines[place], lines[place - 1]):
            starts.add(place)
    for start, end in pairwise([*sorted(starts), len(lines)]):
        yield lines[start:end]


def _main_lines(lines: Sequence[SplitLine], keys: set[int]) -> set[int]:
    """The identities of those that hold a row's figures or, with none, start all its cells."""
    width = len(lines[0].texts)
    capitalized = [sum(text[0].isupper() for text in texts) > 1 for texts in row_of(lines)]
    fullest = width if 4 * sum(all(line.texts) for line in lines) > len(lines) else 2
    mains, above = set(), [" "] * width
    for line in lines:
        texts, filled = line.texts, line.filled
        if keys:
            # A long code may wrap after all, and an amount be followed by its unit.
            own = [texts[each] for each in filled if each in keys and not _is_cut(above[each])]
            is_main = any(map(is_figure, own)) or (bool(own) and len(filled) > width / 2)
        else:
            wraps = any(runs_on(above[each], texts[each]) for each in filled if capitalized[each])
            is_main = len(filled) >= fullest and bool(texts[0]) and not wraps
        if is_main:
            mains.add(id(line))
        above = [text or earlier for text, earlier in zip(texts, above, strict=True)]
    return mains


def _is_cut(code: str) -> bool:
    return code.endswith("/") or ends_mid_word(code)


def are_level(above: Strip | SplitLine, line: Strip | SplitLine) -> bool:
    """Cells centred on their row's height have lines half a line apart."""
    return above.baseline - line.baseline < 0.8 * line.size


def _leads_into(above: SplitLine, line: SplitLine) -> bool:
    if are_level(above, line):
        return True
    pairs = [pair for pair in zip(above.texts, line.texts, strict=True) if all(pair)]
    return bool(pairs) and runs_on(*pairs[0])


def runs_on(text: str, following: str) -> bool:
    lower = following[0].islower() and not _is_item(following)
    return lower or ends_mid_word(text) or bool(_OPEN_ENDING.search(text[-6:]))


def _is_item(text: str) -> bool:
    return " " in text and bool(ENUMERATOR.fullmatch(text.partition(" ")[0]))


def _is_subheading(line: SplitLine, above: SplitLine) -> bool:
    column = line.filled[0]
    text, over = line.texts[column], above.texts[column]
    if not over or _leads_into(above, line):
        return False
    capitals = text.isupper() and not over.isupper() and not text.endswith((".", ")"))
    opens_group = not column and (capitals or text.endswith(":"))
    return opens_group or (_is_item(text) and _is_item(over))
