"""Mentions of bulletins, "B.O.C. nº 162, de 25.11.92", and of CVEs."""

import re
from bisect import bisect_right
from datetime import date, timedelta

from bocajarro_assets.boc.acts import NUMBER_SIGN, full_year
from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.boc.citations.jurisdiction import CANARIAN_SERIES
from bocajarro_assets.boc.citations.record import POSITION, Citation, Form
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
_OPENING = re.compile(r"(?:\(|publicad[ao] en el )$")
_NUMBERED_END = re.compile(r"[\d;\n]|\. ")
_DATED_END = re.compile(r"[;\n]|[a-z]{3}\. [A-Z]|B\.?O\.?C|modificad|corregid")
_TITLE_REACH = 600
_HIGHEST_NUMBER = 330
_ACT_REACH = 200
_LONGEST_DELAY = timedelta(days=270)


def find_bulletins(text: str, acts: list[Citation], published_on: date | None) -> list[Citation]:
    """`acts` are the text's acts, whose dates supply a year that is left out."""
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
    act = _act_before(text, position, acts)
    act_date = act.act_date if act else None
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


def join_bulletins(text: str, acts: list[Citation], bulletins: list[Citation]) -> list[Citation]:
    """Both lists as one, less each act with no number that the bulletin after it published."""
    carried = set()
    for bulletin in bulletins:
        act = _act_before(text, bulletin.position, acts)
        if not act or act in carried or bulletin.form is not Form.BULLETIN:
            continue
        if act.act_number and act.act_kind in CANARIAN_SERIES:
            note_bulletin(bulletin, act)
        elif act.act_date and (
            bulletin.position - act.end <= 3 or can_have_published(bulletin, act)
        ):
            give_to(bulletin, act)
            if not act.act_number:
                carried.add(act)
    return [act for act in acts if act not in carried] + bulletins


def _act_before(text: str, position: int, acts: list[Citation]) -> Citation | None:
    """The act that a bulletin named at this position is said to have published."""
    index = bisect_right(acts, position, key=POSITION)
    act = acts[index - 1] if index else None
    if act is None or position - act.end <= 3:
        return None if act and "\n" in text[act.end : position] else act
    if position - act.end > (_ACT_REACH if act.act_number else _TITLE_REACH):
        return None
    between = text[act.end : position]
    ended = _NUMBERED_END if act.act_number else _DATED_END
    return act if _OPENING.search(between[-25:]) and not ended.search(between) else None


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


def can_have_published(bulletin: Citation, act: Citation) -> bool:
    if act.act_date is None or bulletin.bulletin_date is None:
        return act.act_date is None or bulletin.year in (None, act.act_date.year)
    return timedelta(0) <= bulletin.bulletin_date - act.act_date <= _LONGEST_DELAY


def note_bulletin(bulletin: Citation, act: Citation) -> None:
    """Its number finds the act, but its bulletin says where to look if it is not archived."""
    own_year = int((act.act_number or "")[-4:])
    if bulletin.year in (own_year, own_year + 1) and can_have_published(bulletin, act):
        act.year, act.bulletin = bulletin.year, bulletin.bulletin


def give_to(bulletin: Citation, act: Citation) -> None:
    """An act and the bulletin that published it are one reference, which the bulletin carries."""
    bulletin.relation, bulletin.provisions = act.relation, act.provisions
    bulletin.passage, bulletin.wording, bulletin.follows = act.passage, act.wording, act.follows
    if bulletin.form is Form.BULLETIN:
        bulletin.act_kind, bulletin.act_date = act.act_kind, act.act_date
        bulletin.subject, bulletin.issuer = act.subject, act.issuer
