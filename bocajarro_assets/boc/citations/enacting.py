"""The few parts of a text that may change another act, so that the rest need not be read."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from bocajarro_assets.boc.citations.record import Citation
from bocajarro_assets.boc.provisions import Provision, provision_at, provisions_under
from bocajarro_assets.boc.provisions.headings import OPERATIVE, RUBRIC, heading_lines
from bocajarro_assets.boc.provisions.quotations import Quotations

PARAGRAPH = re.compile(r"[^\n]+(?:(?<![.:;])\n(?=[a-záéíóú(]{2}|\d+/)[^\n]+)*")
_AFTER_LABEL = re.compile(r"[.:)\-–—ºª] *$")
_RECITALS = ("preambulo", "antecedente", "fundamento", "exponendo")


def reach_of(text: str, acts: list[Citation]) -> int:
    """The offset by which a verb must have come: it stands beside its act, or above it in a list.

    Only an act that heads a provision, "Artículo 3. Ley 2/1999", may have its verb further down.
    """
    if any(_AFTER_LABEL.search(text, max(0, act.position - 5), act.position) for act in acts):
        return len(text)
    last = PARAGRAPH.search(text, acts[-1].position) if acts else None
    return last.end() if last else 0


def enacting_parts(
    text: str, quoted: Quotations, acts: list[Citation] | None
) -> Iterator[tuple[Provision | None, int, int]]:
    """The stretches of one provision each. With `acts`, only those that name one of them."""
    lines = list(heading_lines(text))
    provisions = provisions_under(lines, text, quoted)
    own = (each.start for each in provisions if each.anchor.startswith(("articulo", "disposicion")))
    formulas = (line.end for line in lines if line.kind == RUBRIC and line.number == OPERATIVE)
    first = next(own, next(formulas, 0))
    edges = {first, len(text), *(edge for each in provisions for edge in (each.start, each.end))}
    cuts = sorted(edge for edge in edges if edge >= first)
    named = {bisect_right(cuts, act.position) for act in acts or ()}
    for index in range(1, len(cuts)) if acts is None else sorted(named - {0}):
        provision = provision_at(provisions, cuts[index - 1])
        anchor = provision.anchor if provision else ""
        # An annex changes other acts only where it is a regulation with closing provisions.
        if not anchor.startswith((*_RECITALS, "anexo")) or "disposicion" in anchor:
            yield provision, cuts[index - 1], cuts[index]
