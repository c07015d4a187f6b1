"""Model-labelled real tables, and how those that a reader finds are scored against them.

The labels hold no text. A cell is four digits of the salted digest of its letters and figures.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.spanish import only_letters
from tests.support.real_pages import SITE

LABELS = Path(__file__).parents[1] / "boc" / "pdf" / "table_labels.tsv"


class LabelledTable(NamedTuple):
    pdf: Path
    scanned: bool
    boxes: dict
    """For each of its pages, from 1: its left, top, right and bottom, unless it is scanned."""
    rows: list

    @property
    def cells(self):
        return sum(bool(cell) for row in self.rows for cell in row)

    def __str__(self):
        return f"{self.pdf.stem} p. {min(self.boxes)}"


def digest(text):
    letters = only_letters((text or "").replace("º", "").replace("°", "").replace("²", "2"))
    return letters and hashlib.sha256(f"table label {letters}".encode()).hexdigest()[:4]


def labelled_tables(scanned=False):
    tables = []
    for line in LABELS.read_text().splitlines()[1:]:
        pdf, kind, places, rows = line.split("\t")
        boxes = {
            int(page): tuple(map(int, filter(None, box.split(","))))
            for page, _, box in (place.partition(":") for place in places.split())
        }
        cells = [row.split(",") for row in rows.split()]
        tables.append(LabelledTable(SITE.parent / pdf, kind == "scanned", boxes, cells))
    return [table for table in tables if table.scanned == scanned]


def tables_in(markdown):
    blocks = (block for block in markdown.split("\n\n") if block.startswith("| "))
    return [[row.split("\t") for row in plain_text(block).split("\n") if row] for block in blocks]


def right_cells(label, tables):
    """How many of its cells the best one of these tables has whole, in their row and column.

    Blank rows and columns cost nothing, and nor does a row too many.
    """
    return max((_score(label.rows, table) for table in tables), default=0)


def _score(wanted, table):
    columns = [list(map(digest, column)) for column in zip(*table, strict=True)]
    rows = list(zip(*filter(any, columns), strict=True))
    best = [0] * (len(rows) + 1)
    for labelled in wanted:  # The best pairing of rows that keeps their order.
        before = best[:]
        for place, row in enumerate(rows, 1):
            same = sum(
                bool(one) and one == other for one, other in zip(labelled, row, strict=False)
            )
            best[place] = max(before[place], best[place - 1], before[place - 1] + same)
    return best[-1]
