"""Tables, from the places of words and rules. Printed pages and read scans go the same way.

`ruled` and `aligned` find them on a page, `rows` joins wrapped cells, and `writing` joins pages.
"""

from collections.abc import Sequence

from bocajarro_assets.boc.pdf.sheets import Line, PrintedRule
from bocajarro_assets.boc.pdf.tables.aligned import with_aligned_tables
from bocajarro_assets.boc.pdf.tables.ruled import with_ruled_tables


def with_tables(lines: Sequence[Line], rules: Sequence[PrintedRule]) -> list[Line]:
    """One column's lines, in the order given, with each table's folded into one."""
    return with_aligned_tables(with_ruled_tables(lines, rules), rules)
