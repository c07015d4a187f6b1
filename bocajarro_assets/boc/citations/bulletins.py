"""Mentions of bulletins, "B.O.C. nº 162, de 25.11.92", and of CVEs."""

import re
from bisect import bisect_right
from datetime import date

from bocajarro_assets.boc.acts import (
    KIND,
    NUMBER_SIGN,
    date_after,
    full_year,
    kind_of,
)
from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.boc.citations.jurisdiction import CANARIAN_SERIES
from bocajarro_assets.boc.citations.record import Citation, Form
from bocajarro_assets.boc.names import ArticleName, BulletinName, NumberName, parse_name
from bocajarro_assets.boc.spanish import MONTH_NUMBERS, WEEKDAYS

# The single literal at the start lets the engine skip through the text.
_GAZETTE = re.compile(
    r"B(?<![\w/]B)(?:(?P<cve>OC-[AS]-\d{4}-\d{1,3}(?:-\d{1,6})?)"
    r"|\.? ?O\.? ?C(?:\.?A\.?C|AC)?\b\.?"
    r"|(?i:olet[ií]n Oficial de (?:la Comunidad Aut[óo]noma(?: de Canarias)?(?! de[l ](?!\d|fecha))"
    r"|Canarias))(?: \(B\.?O\.?C\.?\))?)"
)
_NUMBER = re.compile(
    rf"[\"”»]?(?:,? \(?| ?)(?:[Ee]xtraordinario,? )?(?:(?P<sign>{NUMBER_SIGN})|(?<= ))"
    r"(?:(?P<key>(?:19|20)\d\d)/)?(?P<number>\d{1,3})(?:/(?P<year>\d{4}|\d\d))?"
    r"(?![./-]?\d| de [a-z]{4,10}\b(?<! fecha))(?:,? [Ee]xtraordinario)?"
)
_DATE = re.compile(
    r"[\"”»]?[,.]?(?: -)? \(?(?:(?:del?|con|en|el|correspondiente al) )?"
    r"(?:fecha(?: de publicación)?:? |día )?"
    rf"(?:(?:{'|'.join(WEEKDAYS)}),? )?(?P<day>\d{{1,2}})"
    r"(?:[./-] ?(?P<digits>\d{1,2})[./-] ?(?P<short>[12]\.?\d{3}|\d\d)(?!\d)"
    rf"| (?:de )?(?P<month>{'|'.join(MONTH_NUMBERS)})(?:,? (?:del? )?(?P<long>[12]\.?\d{{3}})\b)?)",
    re.IGNORECASE,
)
_YEAR = re.compile(r",? del? (?:año )?((?:19|20)\d\d)\b")
_ANOTHER = re.compile(rf"(?:[;,]? y|[;,]) (?=(?:el )?{NUMBER_SIGN}|\d{{1,3}}, de )(?:el )?")
_ACT_BEFORE = re.compile(rf"\b(?=[OoRrAaEe])({KIND})(?= de|, de)")
_OPENING = re.compile(r"\d,? (?:[(-]|\(?publicad[ao] en el )$")
_HIGHEST_NUMBER = 330
_ACT_REACH = 200


def find_bulletins(text: str, acts: list[Citation], published_on: date | None) -> list[Citation]:
    """`acts` are the text's numbered acts, whose dates supply a year that is left out."""
    citations: list[Citation] = []
    for gazette in _GAZETTE.finditer(text):
        position, start = gazette.span()
        if gazette["cve"]:
            name = parse_name(gazette[0])
            if isinstance(name, BulletinName | NumberName):
                citations.append(citation_of(name, position, gazette[0]))
            continue
        if citations and position < citations[-1].end:
            continue
        while citation := _read(text, position, start, acts, published_on):
            citations.append(citation)
            another = _ANOTHER.match(text, citation.end)
            if not another:
                break
            position, start = another.end(), another.end() - 1
    return citations


def citation_of(
    name: BulletinName | ArticleName | NumberName, position: int, text: str
) -> Citation:
    if isinstance(name, BulletinName):
        return Citation(Form.BULLETIN, position, text, year=name.year, bulletin=name.number)
    citation = Citation(Form.ADDRESS, position, text, year=name.year, bulletin=name.bulletin)
    if isinstance(name, ArticleName):
        citation.item = name.item
    else:
        citation.form, citation.number = Form.CVE, name.number
    return citation


def _read(
    text: str, position: int, start: int, acts: list[Citation], published_on: date | None
) -> Citation | None:
    numbered = _NUMBER.match(text, start)
    if numbered and not 0 < int(numbered["number"]) <= _HIGHEST_NUMBER:
        return None
    dated = _DATE.match(text, numbered.end() if numbered else start)
    last = dated or numbered
    if not last:
        return None
    citation = Citation(Form.BULLETIN, position, text[position : last.end()])
    act_date = _act_before(text, citation, acts)
    if dated:
        citation.bulletin_date = _date(dated, act_date, published_on)
        citation.year = citation.bulletin_date.year if citation.bulletin_date else None
    if numbered:
        citation.bulletin = int(numbered["number"])
        if year := numbered["key"] or numbered["year"]:
            citation.year = full_year(year)
        elif not dated and (bare_year := _YEAR.match(text, numbered.end())):
            citation.year, citation.text = int(bare_year[1]), text[position : bare_year.end()]
        elif not dated and act_date:
            # An act of the year's end comes out in one of the next year's first bulletins.
            citation.year = act_date.year + (act_date.month >= 10 and citation.bulletin < 60)
        if not (citation.year or numbered["sign"]):
            return None  # "…en el Boletín Oficial de Canarias, 15 días después"
    if citation.year and citation.year < FIRST_YEAR:
        return None
    return citation if citation.bulletin or citation.bulletin_date else None


def _act_before(text: str, citation: Citation, acts: list[Citation]) -> date | None:
    """The date of the act that this bulletin published, noted in the citation if unnumbered."""
    position = citation.position
    index = bisect_right(acts, position, key=lambda act: act.position)
    act = acts[index - 1] if index else None
    if act and position - act.end <= 3:
        if act.act_kind not in CANARIAN_SERIES and act.act_date:
            citation.act_kind, citation.act_date = act.act_kind, act.act_date
        return act.act_date
    reach = max(0, position - _ACT_REACH, act.end if act else 0)
    if opening := _OPENING.search(text, max(reach, position - 22), position):
        for named in _ACT_BEFORE.finditer(text, reach, position):
            day, end = date_after(text, named.end(), None)
            if day and end == opening.start() + 1:
                citation.act_kind, citation.act_date = kind_of(named[1]), day
                return day
    if act and position - act.end < _ACT_REACH and text[position - 1] == "(":
        between = text[act.end : position]
        return None if re.search(r"[\d;\n]|\. ", between) else act.act_date
    return None


def _date(found: re.Match[str], act_date: date | None, published_on: date | None) -> date | None:
    """With no year printed, the first such day after the act, or the last before the article."""
    day = int(found["day"])
    month = int(found["digits"] or MONTH_NUMBERS.get(found["month"].lower(), 0))
    if printed := found["short"] or found["long"]:
        year = full_year(printed)
    elif act_date:
        year = act_date.year + ((month, day) < (act_date.month, act_date.day))
    elif published_on:
        year = published_on.year - ((month, day) > (published_on.month, published_on.day))
    else:
        return None
    try:
        return date(year, month, day)
    except ValueError:
        return None
