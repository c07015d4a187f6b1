"""The lines that look like the start of a provision, whoever's it is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bocajarro_assets.boc.provisions.anchors import ANNEX, CLASSES
from bocajarro_assets.boc.provisions.numerals import NUMERAL, ORDINAL, numeral
from bocajarro_assets.boc.spanish import MONTH_NUMBERS, only_letters

# What a line is when it has no word for its kind, and so takes that of the rubric above it.
POINT, FIGURE = "point", "figure"
# Lines that start no provision.
RUBRIC, SECTION, SIGNATURE, INDEX = "rubric", "section", "signature", "index"
OPERATIVE = "apartado"


def _spaced(*words: str) -> str:
    """The gazette used to stress a word by spacing its letters."""
    return "|".join(" ?".join(word).replace("O", "[OÓ]") for word in words)


_ENACTS = _spaced(
    "DISPONGO", "DISPONE", "RESUELVO", "RESUELVE", "RESUELTO", "ACUERDO", "ACUERDA", "DECRETO",
    "ORDENO",
)  # fmt: skip
_RUBRICS = {
    "antecedente": rf"(?:{_spaced('ANTECEDENTES', 'ANTECEDENTE', 'HECHOS')})(?: +DE +HECHO)?",
    "fundamento": rf"(?:{_spaced('FUNDAMENTOS', 'FUNDAMENTO', 'CONSIDERACIONES')})[\w ]{{0,30}}",
    "exponendo": _spaced("EXPONEN", "MANIFIESTAN"),
    "clausula": _spaced("CLÁUSULAS", "CLAUSULAS", "ESTIPULACIONES"),
    "base": rf"(?:{_spaced('BASES')})(?-i:[^a-z\n]{{0,400}}| [a-z ]{{0,30}})",
    OPERATIVE: rf"(?:[^\n]{{0,400}}[ ,])?(?-i:{_ENACTS})|(?:{_ENACTS})(?=:)",
}
_RUBRIC = re.compile(
    r"(?:[IVX]{1,4}\.-? )?(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _RUBRICS.items())
    + rf"|disposiciones (?P<class>{CLASSES})e?s"
    + rf"|(?P<{INDEX}>{_spaced('ÍNDICE', 'INDICE', 'SUMARIO')})(?: \w+)?"
    + rf"|(?P<preambulo>{_spaced('PREÁMBULO', 'PREAMBULO')}|exposici[óo]n de motivos)) ?[.:]?",
    re.IGNORECASE,
)
_HEADING = re.compile(
    rf"(?P<label>(?P<kind>(?i:art[íi]culo|art\.|base|cl[áa]usula|t[íi]tulo|cap[íi]tulo|secci[óo]n))"
    rf" ?(?P<number>{NUMERAL})"
    rf"|(?i:disposici[óo]n) (?P<class>{CLASSES})(?: (?P<class_number>{NUMERAL}))?"
    rf"|(?i:{_spaced('ANEXO')})(?: {{1,3}}(?:[Nn]\.?º ?)?"
    rf"(?P<annex>[IVX](?: [IVX])+\b|(?:{NUMERAL}|[A-Z]\b)(?:[ .-]{{1,2}}[A-Z](?=\)?\.?$))?))?"
    rf"|(?P<point>{ORDINAL}(?: bis)?)(?= ?[.:\-–—])|(?P<figure>\d\d?(?:\.?[ªº]|(?=\.-? ))))"
    r"(?: ?[.:\-–—)]+(?!\d) ?|$| (?=[A-ZÁÉÍÓÚ(]))(?P<rest>.*)"
)
_SIGNATURE = re.compile(
    r"(?:Dad[oa] en |Por tanto, (?:ordeno|mando)|(?:En )?[A-Z][\w ]{3,40}, (?:a )?\d\d? de "
    rf"(?:{'|'.join(MONTH_NUMBERS)}) de \d\.?\d{{3}}(?:\.? ?[-–—]|\.?$))"
)
_LINE = re.compile(r"\n([ #*]{0,9}[A-ZÁÉÍÚ\d].*)")
_MARKS = re.compile(r"[*\\]|</?sup>")
_READ = 450


class HeadingLine(NamedTuple):
    start: int
    end: int
    kind: str
    """As an anchor starts, or one of this module's constants."""
    number: str | None = None
    """For a rubric, the kind of the points below it."""
    label: str = ""
    rest: str = ""


def heading_lines(text: str) -> Iterator[HeadingLine]:
    for found in _LINE.finditer("\n" + text):  # A line break is far quicker to look for than "^".
        span = found.start(), found.end() - 1
        line = found[1][:_READ].replace("\xa0", " ").strip(" #\r")
        if "*" in line or "\\" in line or "<" in line:
            line = _MARKS.sub("", line.replace("<sup>a<", "ª<").replace("<sup>o<", "º<")).strip()
        if heading := _HEADING.match(line):
            yield _heading(span, heading)
        elif _may_be_rubric(line) and (rubric := _RUBRIC.fullmatch(line)):
            kind = rubric.lastgroup or ""
            if kind in (INDEX, "preambulo"):
                yield HeadingLine(*span, kind, label=_unspaced(line.rstrip(".: ")))
            else:
                series = f"disposicion-{rubric['class'].lower()}" if rubric["class"] else kind
                yield HeadingLine(*span, RUBRIC, series)
        elif _SIGNATURE.match(line):
            yield HeadingLine(*span, SIGNATURE)


def _may_be_rubric(line: str) -> bool:
    return len(line) < 45 or line.rstrip(".: ")[-1:].isupper() or line.startswith("BASES")


def _heading(span: tuple[int, int], found: re.Match[str]) -> HeadingLine:
    printed = found["number"] or found["class_number"] or found["point"] or found["figure"]
    number = numeral(printed) if printed else None
    if found["kind"]:
        kind = _kind(found["kind"])
    elif found["class"]:
        kind = f"disposicion-{found['class'].lower()}"
    elif printed:
        kind = POINT if found["point"] else FIGURE
    else:
        kind, number = ANNEX, _annex_number(found["annex"])
    return HeadingLine(*span, kind, number, _unspaced(found["label"]), found["rest"].strip())


@lru_cache(maxsize=64)
def _kind(printed: str) -> str:
    kind = only_letters(printed)
    return {"art": "articulo", "seccion": SECTION}.get(kind, kind)


def _annex_number(printed: str | None) -> str | None:
    if not printed:
        return None
    printed = re.sub(r"(?<=\b[IVX]) (?=[IVX]\b)", "", printed)
    figure = re.match(NUMERAL, printed)
    letter = only_letters(printed[figure.end() if figure else 0 :])
    return "-".join(filter(None, (figure and numeral(figure[0]), letter)))


def _unspaced(label: str) -> str:
    if label[1:2] != " ":
        return label
    return re.sub(r"(?i)^anexo(?=.)", r"\g<0> ", label.replace(" ", ""))
