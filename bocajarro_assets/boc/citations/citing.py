"""How to cite an article, and where an act that is not the gazette's can be read."""

import re
from datetime import date

from bocajarro_assets.boc.acts import KIND, OTHER, date_after, read_act, split_unit
from bocajarro_assets.boc.citations.record import Jurisdiction
from bocajarro_assets.boc.spanish import MONTHS

_KIND = re.compile(KIND)
_LAST_BULLETIN = re.compile(r" ?\(B\.? ?O\.? ?C[^()]*\)$")
_SIGNED = re.compile(r",? (?:del|de la) [A-Z]")
_FEMININE = re.compile(r"(?:\w+(?:ción|ría|ncia)|Academia)\b")
_MASCULINE = re.compile(r"(?:Servicio|Instituto|Consejo|Consorcio|Organismo)\b")
_STATE_KINDS = {
    "ley": "l", "ley orgánica": "lo", "real decreto": "rd", "real decreto ley": "rdl",
    "real decreto legislativo": "rdlg", "decreto": "d", "decreto ley": "dl", "orden": "o",
}  # fmt: skip
_EUROPEAN_KINDS = {"reglamento": "reg", "directiva": "dir", "decisión": "dec"}
_YEAR_FIRST_SINCE = 2015


def citation_text(title: str, bulletin: int, published_on: date) -> str:
    """As the gazette cites: "Decreto 29/2020, de 26 de marzo, … (BOC n.º 62, de 27.3.2020)"."""
    title = " ".join(title.split())
    unit, start = split_unit(title)
    words = _LAST_BULLETIN.sub("", re.sub(r"(?<![A-Z])\.$", "", title[start:]))
    if kind := _KIND.match(words):
        printed = kind[0].title() if kind[0].isupper() else kind[0]
        words = printed + words[kind.end() :]
        day, end = date_after(words, kind.end(), None)
        if day and unit and not read_act(title).number and not _SIGNED.match(words, end):
            words = words[:end] + _signer(unit) + words[end:]
    day = published_on
    return f"{words} (BOC n.º {bulletin}, de {day.day}.{day.month}.{day.year})"


def short_name(kind: str, number: str | None, day: date | None) -> str | None:
    """As "Ley 4/2021" or "Orden de 9 de junio de 2021"."""
    if kind == OTHER:
        return None
    dated = day and f"de {day.day} de {MONTHS[day.month - 1]} de {day.year}"
    return f"{kind.capitalize()} {number or dated or ''}".rstrip()


def _signer(unit: str) -> str:
    """Nothing where the unit's gender is not known."""
    unit = unit.rpartition(". ")[2]
    if _FEMININE.match(unit):
        return f", de la {unit}"
    return f", del {unit}" if _MASCULINE.match(unit) else ""


def eli_url(
    whose: Jurisdiction, kind: str | None, number: str | None, day: date | None, printed: str
) -> str | None:
    """The European Legislation Identifier of a State or European act, if the words determine it."""
    if not (kind and number):
        return None
    if whose is Jurisdiction.EUROPEAN and kind in _EUROPEAN_KINDS:
        return _european_url(kind, number, printed.lower())
    *ministry, serial, year = number.split("/")
    is_named = kind in _STATE_KINDS and bool(ministry) == (kind == "orden")
    if whose is not Jurisdiction.STATE or not is_named or not day or day.year != int(year):
        return None
    code = "".join(ministry).lower() + serial
    return f"https://www.boe.es/eli/es/{_STATE_KINDS[kind]}/{day:%Y/%m/%d}/{code}"


def _european_url(kind: str, number: str, printed: str) -> str | None:
    """Regulations had their number first until 2015, and so did decisions with "n.º"."""
    first, second = number.split("/")
    is_signed = re.search(r"\bn\W{0,2}[º°oú]", printed) is not None
    readings = []
    if (year := _year(first)) and (kind != "reglamento" or year >= _YEAR_FIRST_SINCE):
        readings.append((year, int(second)))
    may_end_in_year = kind == "reglamento" or (kind == "decisión" and is_signed)
    if may_end_in_year and (year := _year(second)) and year < _YEAR_FIRST_SINCE:
        readings.append((year, int(first)))
    if len(readings) > 1 and re.search(r"\bc\.?e", printed):
        del readings[0]  # The Community was gone by 2015.
    elif len(readings) > 1 and readings[1][0] < 2009 and re.search(r"\bu\.?e\b", printed):
        del readings[1]
    if len(readings) != 1:
        return None
    rank = "_del" if "delegad" in printed else "_impl" if "ejecución" in printed else ""
    year, serial = readings[0]
    return f"https://data.europa.eu/eli/{_EUROPEAN_KINDS[kind]}{rank}/{year}/{serial}/oj"


def _year(printed: str) -> int | None:
    year = int(printed) + (1900 if len(printed) == 2 else 0)
    return year if 1952 <= year <= 2099 else None
