"""Provisions as a sentence names them: "los artículos 4 a 7 y el anexo II", "art. 5"."""

import re

from bocajarro_assets.boc.provisions.numerals import NUMERAL, ONLY, ORDINAL, numeral, rank
from bocajarro_assets.boc.spanish import fold

ANNEX = "anexo"
CLASSES = r"(?i:adicional|transitoria|derogatoria|final)"
"""Of the provisions that close an act."""

_NAMED = re.compile(
    rf"\b(?:(?P<closing>disposici[óo]n(?:es)? |disp\. ?|(?<=y )(?={CLASSES}(?:e?s)? {ORDINAL}))"
    rf"(?P<class>{CLASSES})(?:e?s)?"
    r"|(?P<kind>art[íi]culo|art(?=s?\b)|anexo|base|cl[áa]usula|t[íi]tulo|cap[íi]tulo|pre[áa]mbulo)"
    r"(?:s\b|\b)(?:(?<=art)\.|(?<=arts)\.)?"
    rf"|(?P<point>apartado|resuelvo|dispongo|punto)s?(?= {ORDINAL}\b))",
    re.IGNORECASE,
)
_SUBPART = (
    r"(?:\.(?:\d+|[a-zA-Z]\b)\)?)*"
    r"(?:,? \(?(?:(?:apartado|párrafo|número|punto|letra) \w+\)?"
    r"|(?:apartado|párrafo|número|punto|letra)s \w+\)?(?:, \w+\)?){0,20} (?:y|e|al?) \w+\)?))*"
)
_FIRST = re.compile(rf" ?(?:del |n\.?º ?)?(?P<number>{NUMERAL}){_SUBPART}")
_NEXT = re.compile(
    rf"(?:(?P<range> al? (?:la )?)|(?:[,;]? [ye]|[,;]) (?:del |el |la )?)(?P<number>{NUMERAL})"
    rf"(?!/| de [a-z]+ de \d){_SUBPART}"
)
_WITHIN = re.compile(r"(?:\bdel|\ben el|\bal|\bde la) $", re.IGNORECASE)
_LONGEST_RANGE = 500


def anchor_of(kind: str, number: str | None) -> str:
    """A sole closing provision or annex has one anchor, whether or not it is called "única"."""
    return kind if number is None or (number == ONLY and kind != "articulo") else f"{kind}-{number}"


def named_anchors(text: str) -> list[str]:
    """The provisions that the words name, in order. "Apartado 2 del artículo 5" names article 5."""
    groups: list[list[str]] = []
    points: list[str] = []
    for named in _NAMED.finditer(text):
        kind = _kind(named)
        numbers = _numbers(text, named.end())
        if not numbers and not (named["class"] or kind in (ANNEX, "preambulo")):
            continue
        anchors = [anchor_of(kind, number) for number in numbers] or [kind]
        within = _WITHIN.search(text, max(0, named.start() - 7), named.start())
        if named["point"]:
            points += anchors
        elif within and groups and kind in (ANNEX, "titulo", "capitulo"):
            # Articles are numbered through their titles, but chapters start again in each.
            if kind == ANNEX or (kind == "titulo" and groups[-1][0].startswith("capitulo")):
                groups[-1] = [f"{anchors[0]}-{each}" for each in groups[-1]]
        else:
            groups.append(anchors)
    return list(dict.fromkeys(each for group in groups or [points] for each in group))


def _kind(named: re.Match[str]) -> str:
    if named["class"]:
        return f"disposicion-{named['class'].lower()}"
    kind = fold(named["kind"] or "apartado")
    return "articulo" if kind == "art" else kind


def _numbers(text: str, start: int) -> list[str]:
    numbers: list[str] = []
    found = _FIRST.match(text, start)
    while found:
        number = numeral(found["number"])
        last = rank(numbers[-1]) if numbers else -1
        if numbers and found["range"] and rank(number) - last <= _LONGEST_RANGE:
            numbers += map(str, range(last + 1, rank(number)))
        # Lists ascend, so the 3 of "17.2 y 3" is a paragraph.
        if rank(number) > last or (rank(number) == last and "-" in number):
            numbers.append(number)
        found = _NEXT.match(text, found.end())
    return numbers
