"""Mentions of numbered acts.

Every such number has a slash, and few other things do, so the text is scanned for slashes and
only the words around each are read.
"""

import re
from collections import defaultdict
from dataclasses import replace

from bocajarro_assets.boc.acts import (
    ABBREVIATED_KIND,
    ACT_NUMBER,
    NUMBER_SIGN,
    act_number,
    date_after,
    kind_of,
)
from bocajarro_assets.boc.citations.jurisdiction import judge
from bocajarro_assets.boc.citations.record import Citation, Form, Jurisdiction

_SLASH = re.compile(r"/(?:(?<=\d/)|(?<=\d /)) ?\d")
_NUMBER = re.compile(ACT_NUMBER)
_EUROPEAN_NUMBER = re.compile(r"(\d\.?\d{0,3} ?/ ?\d{1,4})(?:/(?:CEE?|UE|CECA|Euratom)\b)?")
_EUROPEAN_KINDS = {"reg": "reglamento", "dir": "directiva", "dec": "decisión"}
_LOOK_BACK = 64
_LOOK_AHEAD = 260
_LIST_REACH = 500
_NEXT_TO = 12
_HYPHEN = r"[\s\-‐‑–]{1,3}"
_RANK = rf"(?:{_HYPHEN}(?:ley(?:es)?|legislativos?))?"
# Matched against lower-case text that ends where the number starts.
_LEAD = re.compile(
    rf"\b(?:(?P<kind>(?:real(?:es)?{_HYPHEN})?decretos?{_RANK}|ley(?:es)?(?: org[áa]nicas?)?"
    r"|[óo]rden(?:es)?|(?:resoluci|instrucci)(?:[óo]n|ones)|circular(?:es)?)"
    r"(?P<qualifier>(?: (?:territorial|estatal|foral|ministerial|departamental|nacional|regional"
    r"|municipal|insular|presidencial)(?:es)?| (?:autonómic|canari|básic)[ao]s?)?"
    r"| del?(?: la)? (?:estado|alcaldía|presidencia|presidente|(?:gobierno|parlamento) de \w+"
    r"|comunidad autónoma de \w+|canarias))"
    rf"|(?P<short>{ABBREVIATED_KIND})"
    r"|(?P<european>reglamentos?|directivas?|decisi[óo]n)"
    r"(?: delegad[oa]| de ejecución| del consejo| de la comisión| comunitari[oa])?"
    r"(?P<union> ?\(?(?:c\.?e\.?(?:e\.?)?|u\.?e\.?)(?:, euratom)?\)?)?"
    rf"),? ?{NUMBER_SIGN}?(?P<ministry>(?<= )[a-z]{{3}}/)?$"
)
_LISTED = re.compile(rf"(?:[;,]| [ye]) (?:(?:el|la) )?(?:\(\w+\) )?{NUMBER_SIGN}?$")
_PLURAL = re.compile(r"(?<=decreto)s|(?<=orgánica)s|(?<=legislativo)s|(?<=[lynr])es\b")
_FULL_STOP = re.compile(r"\n|[a-zñ)]{3}\. [A-Z]")
_NAME = r"((?:del?|sobre|[Rr]eguladora|Canaria) [^,.;:()\n\d]{4,160})"
_LAW_NAME = re.compile(rf",? {_NAME}(?=[,.;:]| \()")
# Only capitals tell a law's name from the rest of the sentence: "…, de aplicación al caso".
_PROPER_NAME = re.compile(
    r",? (?:del?|sobre|[Rr]eguladora del?)"
    r"((?:(?: (?:y|e|del?|la|los|las)){0,2} [A-ZÁÉÍÓÚ][a-záéíóúñ]\w*){1,12})"
)
_NAMED_LAW = re.compile(rf"Ley (?=({_NAME[1:-1]}))")
_NAME_GOES_ON = re.compile(
    r" (?:(?:y|e|del?|la|los|las) )*(?!Ley|Decreto)[A-Z]|,? (?:de )?\d|, aprobad"
)
# "Recurso de casación en interés de la Ley 1/2000" numbers a lawsuit, "número de orden" a file.
_NOT_AN_ACT = ("interés de la ", "interés de ", "número de ", "nº de ", "n.º de ")


def find_numbered_acts(text: str) -> list[Citation]:
    acts: list[Citation] = []
    listing: re.Match[str] | None = None  # The lead of "Decretos 60/1988, … y 152/1994".
    reached = 0
    for slash in _SLASH.finditer(text):
        start = slash.start()
        if start < reached:
            continue
        before = text[max(reached, start - _LOOK_BACK) : start].rstrip(" ")
        if len(words := before.rstrip("0123456789")) > 1 and words[-2:-1].isdigit():
            words = words[:-2] if words[-1] == "." else words  # A thousands point.
        start = max(reached, start - _LOOK_BACK) + len(words)
        # Lower-casing "İ" adds a character, which would shift every offset.
        words = words.replace("İ", "I").lower()
        if lead := _find_lead(words):
            if words.endswith(_NOT_AN_ACT, 0, lead.start()):
                continue
            act = _read(text, start - len(lead[0]), start, lead)
            listing = lead if act else None
        elif listing and _continues_list(text, reached, start, words, listing):
            act = _read(text, start, start, listing)
            if act and not act.act_date and start - reached >= _NEXT_TO:
                continue
        else:
            continue
        if act:
            acts.append(act)
            reached = act.end
    return acts


def find_named_acts(text: str, numbered: list[Citation]) -> list[Citation]:
    """ "La Ley de Faros", where the text elsewhere says "Ley 6/1999, de 15 de marzo, de Faros"."""
    laws: dict[str, dict[str | None, Citation]] = defaultdict(dict)
    for act in numbered:
        if act.act_kind == "ley" and (name := _LAW_NAME.match(text, act.end)):
            laws[name[1].lower()].setdefault(act.act_number, act)
    acts = []
    for found in _NAMED_LAW.finditer(text) if laws else ():
        words = found[1].lower().split(" ")
        names = (" ".join(words[:length]) for length in range(len(words), 1, -1))
        name_known = next((each for each in names if each in laws), "")
        # More capitals make it another law's name: "de Faros y Boyas".
        end = found.start(1) + len(name_known)
        if len(laws.get(name_known, ())) == 1 and not _NAME_GOES_ON.match(text, end):
            (law,) = laws[name_known].values()
            acts.append(replace(law, position=found.start(), text=text[found.start() : end]))
    return acts


def _find_lead(words: str) -> re.Match[str] | None:
    # Searching costs by the character, and most leads are short.
    if words.endswith(" la ley "):
        return _LEAD.match(words, len(words) - 4)
    if words.endswith(("el decreto ", "el real decreto ")):
        return _LEAD.match(words, words.rindex("el ") + 3)
    return _LEAD.search(words)


def _continues_list(text: str, reached: int, start: int, words: str, lead: re.Match[str]) -> bool:
    plural = (lead["kind"] or lead["european"] or "").split(" ")[0].endswith("s")
    return (
        start - reached < (_LIST_REACH if plural else _NEXT_TO)
        and _LISTED.search(words) is not None
        and _FULL_STOP.search(text, reached, start) is None
    )


def _read(text: str, position: int, start: int, lead: re.Match[str]) -> Citation | None:
    """The act whose name starts at `position` and whose number starts at `start`."""
    if lead["european"]:
        return _read_european(text, position, start, lead)
    found = _NUMBER.match(text, start)
    if not found:
        return None
    kind, number = kind_of(_PLURAL.sub("", lead["kind"] or lead["short"])), act_number(found)
    day, end = date_after(text, found.end(), number)
    if lead["ministry"]:  # "Orden HAP/1234/2014"
        if kind != "orden":
            return None
        whose, number = Jurisdiction.STATE, lead["ministry"].upper() + number
    else:
        after = text[end : end + _LOOK_AHEAD]
        whose = judge(kind, number, day, lead["qualifier"] or "", after)
    act = Citation(Form.ACT, position, text[position:end], whose, kind, number, day)
    if kind == "ley" and whose is Jurisdiction.UNKNOWN and (name := _PROPER_NAME.match(text, end)):
        act.subject = name[1].lstrip()
    return act


def _read_european(text: str, position: int, start: int, lead: re.Match[str]) -> Citation | None:
    """The Union has put the year first and last, so its numbers are kept as printed."""
    found = _EUROPEAN_NUMBER.match(text, start)
    if not found:
        return None
    kind = _EUROPEAN_KINDS[lead["european"][:3]]
    number = found[1].replace(".", "").replace(" ", "")
    printed = text[position : found.end()]
    return Citation(Form.ACT, position, printed, Jurisdiction.EUROPEAN, kind, number)
