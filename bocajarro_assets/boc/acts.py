"""Acts as the gazette names them: "Decreto 29/2020, de 26 de marzo", "Orden de 3 de mayo…"."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache

from bocajarro_assets.boc.spanish import MONTH_NUMBERS, fold

CORRECTION = "corrección"
OTHER = "otro"
KINDS = (
    "ley", "ley orgánica", "decreto", "decreto ley", "decreto legislativo",
    "real decreto", "real decreto ley", "real decreto legislativo",
    "orden", "resolución", "acuerdo", "instrucción", "circular", "reglamento", "convenio",
    "anuncio", "extracto", "notificación", "edicto", "cédula", "requisitoria",
    "sentencia", "auto", "providencia", CORRECTION, OTHER,
)  # fmt: skip

NUMBER_SIGN = r"(?:[nN](?:\.? ?[º°ª]\.?|\.?o\.?|\.|[úuÚU][mM](?:\.|ero|ERO)?) ?)"
"""Every way of abbreviating "número"."""
ACT_NUMBER = r"(?P<serial>\d\.\d{3}|\d{1,5}) ?/ ?(?P<year>[12]\.?\d{3}|\d\d)(?![\d/])"
"""Read a match with `act_number`."""

_ACCENTED = str.maketrans({"á": "[áa]", "é": "[ée]", "ó": "[óo]", " ": r"[ \-‐‑–]{1,3}"})
_KINDS_BY_LETTERS = {fold(kind).replace(" ", ""): kind for kind in KINDS}
_LONGEST_FIRST = sorted(KINDS[:-1], key=len, reverse=True)

KIND = rf"(?i:{'|'.join(kind.translate(_ACCENTED) for kind in _LONGEST_FIRST)})\b"
"""In any case, with or without accents and hyphens. Read a match with `kind_of`."""
ABBREVIATED_KIND = (
    r"r\.? ?d(?:to)?\.?(?:[ -]?(?:l\.?|ley|leg\.?|legislativo))?|r\. decreto"
    r"|l\.? ?o\.?|d\.? ?l\.?|d\. ?leg\.?|dto\."
)
"""In lower case. `kind_of` reads these too."""
TYPED_ABBREVIATION = rf"{ABBREVIATED_KIND}|[dlo]\.|res(?:ol)?\."
"""Also those that the gazette's own text uses for other things, as "D." for "Don"."""
_ABBREVIATIONS = {
    "d": "decreto", "l": "ley", "o": "orden", "res": "resolución", "resol": "resolución",
    "rd": "real decreto", "rdto": "real decreto", "rdecreto": "real decreto",
    "lo": "ley orgánica", "dto": "decreto",
    "dl": "decreto legislativo", "dleg": "decreto legislativo",
}  # fmt: skip

_OWN_KIND = re.compile(rf"\W{{0,3}}({KIND})")
_UNIT_END = re.compile(r"\. ?[-–—] ?")
_FILE_NUMBER = re.compile(r"(?i:exp(?:te|ediente|\.)|ref)")
_OWN_NUMBER = re.compile(
    rf"(?i: territorial| conjunta)?(?:,? ?{NUMBER_SIGN}?(?P<ministry>[A-Za-z]{{3}}/)?{ACT_NUMBER})?"
)
_DATE = re.compile(
    r"(?:(?:, ?| )del?(?: fecha| día)? |, ?| (?=\d\d? (?:de )?[a-z]+ (?:del? )?\d|\d\d?[./-]))"
    r"(?P<day>\d{1,2})(?:[º°]? (?:de )?(?P<month>[a-z]{4,10})\b"
    r"(?:(?:,? del?)? (?P<year>[12]\.?\d{3})\b)?"
    r"|[./-](?P<digits>\d{1,2})[./-](?P<short>[12]\.?\d{3}|\d\d)(?![\d/]))",
    re.IGNORECASE,
)
# "Resolución del Director, de 7 de agosto", stopping short of any other act or clause.
_SIGNER = re.compile(
    rf"(?:,? {NUMBER_SIGN}[\d.]{{1,6}})?(?: de notificaci[óo]n| conjunta| departamental"
    rf"|,? del?(?: (?!{KIND}|(?:por|que|sobre|relativ[ao]|fecha|para|mediante|contra|se)\b)"
    r"[^\s,;:()\d]{1,30}(?:,(?= [A-Z]))?){1,20}?)?(?=,? de(?: fecha)? \d)"
)


@dataclass(frozen=True, slots=True)
class Act:
    """What an article is, by its title."""

    kind: str
    number: str | None
    """With no thousands point and a full year: "3393/1981"."""
    date: datetime.date | None
    unit: str | None
    """The issuing unit that precedes ".-"."""


def read_act(title: str) -> Act:
    """The article's own act, never one that the title goes on to mention."""
    title = " ".join(title.split())
    unit, start = split_unit(title)
    named = _OWN_KIND.match(title, start)
    if not named:
        return Act(OTHER, None, None, unit)
    numbered = _OWN_NUMBER.match(title, named.end())
    number = None
    if numbered and numbered["serial"]:
        number = (numbered["ministry"] or "").upper() + act_number(numbered)
    end = (numbered or named).end()
    return Act(kind_of(named[1]), number, date_after(title, end, number)[0], unit)


def split_unit(title: str) -> tuple[str | None, int]:
    """The issuing unit, if any, and where the act's own name starts."""
    if _OWN_KIND.match(title):
        return None, 0
    ends = list(_UNIT_END.finditer(title, 0, 400))
    for end in ends:
        if _OWN_KIND.match(title, end.end()):
            return title[: end.start()].strip() or None, end.end()
    # ".-" also comes before a file number at the end of a title.
    if ends and ends[0].start() <= 120 and not _FILE_NUMBER.match(title, ends[0].end()):
        return title[: ends[0].start()].strip() or None, ends[0].end()
    return None, 0


@lru_cache(maxsize=256)
def kind_of(printed: str) -> str:
    letters = "".join(filter(str.isalpha, fold(printed)))
    if kind := _KINDS_BY_LETTERS.get(letters) or _ABBREVIATIONS.get(letters):
        return kind
    if letters.startswith("rd"):
        return "real decreto legislativo" if "leg" in letters else "real decreto ley"
    return OTHER


def full_year(printed: str) -> int:
    year = int(printed.replace(".", ""))
    return year if year >= 100 else year + (1900 if year >= 50 else 2000)


def act_number(found: re.Match[str]) -> str:
    return f"{int(found['serial'].replace('.', ''))}/{full_year(found['year'])}"


def date_after(text: str, start: int, number: str | None) -> tuple[datetime.date | None, int]:
    """The date that follows an act's kind or number, and where it ends.

    A numbered act's date leaves out the year, which is the number's.
    """
    found = _DATE.match(text, start)
    if not found and not number and (signer := _SIGNER.match(text, start)):
        found = _DATE.match(text, signer.end())
    if not found or not (year := found["year"] or found["short"] or (number or "")[-4:]):
        return None, start
    try:
        month = int(found["digits"] or MONTH_NUMBERS[found["month"].lower()])
        day = datetime.date(full_year(year), month, int(found["day"]))
    except (KeyError, ValueError):
        return None, start
    return day, found.end()
