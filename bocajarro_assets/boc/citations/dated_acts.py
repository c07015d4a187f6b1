"""Mentions of acts with no number: "la Orden de 4 de marzo de 2019, que regula el alumbrado"."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from bocajarro_assets.boc.acts import date_after, kind_of, read_act
from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.boc.citations.record import POSITION, Citation, Form, Jurisdiction

# A search skips quickly to a pattern whose every branch starts with a plain letter.
_KIND = re.compile(
    r"(?:Orden|orden|Órden|órden|ORDEN|ÓRDEN|Resoluci[óo]n|resoluci[óo]n|RESOLUCI[ÓO]N"
    r"|Real [Dd]ecreto|real [Dd]ecreto|Decreto|decreto|DECRETO|Acuerdo|acuerdo|Anuncio|anuncio"
    r"|Edicto|edicto|Instrucci[óo]n|Circular|Ley)(?P<plural>es)?"
    r"(?: (?P<qualifier>[Mm]inisterial))?(?=,? (?:de|[nN]|conj|\d))"
)
_FULL_DATE = re.compile(
    r"[0-9](?i:[º°]? (?:de )?[a-z]{4,10}(?:,? del?)? [12]\.?\d{3}|[./-]\d\d?[./-][\d.]{2})"
)
_ELLIPSIS = re.compile(
    r"(?:modifica|corrige|rectifica|deroga|efecto|error(?:es)?)(?: \w+){0,3} (la|el)(?= de \d)"
)
_NOT_AN_ACT = re.compile(r"(?i)(?:\w|(?:propuesta|proyecto|número|nº) de )$")
_ANOTHER = re.compile(r"(?:,? y|[,;])(?: la)?(?= (?:de )?\d)")
_DATE_START = re.compile(r",? ?(?:del?(?: fecha| día)? )?\d\d?\b(?:[º°]? |[./-]\d\d?[./-])")
_SIGNER = re.compile(r"(?<= )[A-Z][^º.].*")
_ISSUER = re.compile(
    r",? (?:dictad[oa] por (?:el|la)|del|de (?:la|este|esta)) (?=[A-Z])"
    r"(?P<name>(?:[^\s,;:().]++|, (?=[A-Z])| (?!(?:por|que|se|sobre|en|para|relativ[oa]"
    r"|y (?:l?[ae]l?|se|del?)|Ley|Decreto|Orden|Resolución)\b))+)(?<![ ,])"
)
_GAZETTE = re.compile(r",? ?\([^()]{0,80}\)")
_OPENING = re.compile(
    r",? ?(?:(?:(?:por|mediante|en) (?:el|la) (?:que|cual)|que) (?:se )?\w+ |relativ[oa] al? "
    r"|sobre |(?=reguladora? )|(?<!,)de (?!acuerdo|conformidad|l[ao]s? |est|\d))"
)
_SUBJECT_END = re.compile(
    r"[;:\n]|\.(?: [A-Z]|-|\s*$)|,? ?\(B\.? ?O|, (?:y|así como|salvo|excepto|publicad[oa]|queda\w*"
    r"|en los (?:sigu|térm)\w+|modificad[oa]|convocad[oa]s?) |,? publicad[oa] en "
)
# In running text nothing else marks where a quoted title stops.
_PHRASE_END = re.compile(r",(?! [A-Z])| y (?:en|el|la|del?) ")
_CALL = r"(?i:(?:pruebas|proce\w+|concurso\S*) selectiv|convocatoria|concurso|subvenci|ayuda|beca)"
_CALLED_BY = re.compile(
    r"(?:convocad[oa]s?|(?:efectu|realiz|aprob|anunci|conced|design|nombr)[ai]d[oa]s?),?"
    r" (?:por|mediante|en(?: virtud de)?) (?:el |la )?$"
)
_CALL_NAMED = re.compile(rf"{_CALL}\w*")
_STATE = re.compile(r"Minist|Secretar\w+ de Estado|Estatal|Jefatura del Estado")
_EUROPEAN = re.compile(r"Europe[oa]")
_LOCAL = re.compile(r"Alcald|Ayuntamiento|Cabildo|Insular|Concejal|Pleno|Junta de Gobierno")
_OWN = re.compile(r"Consejer|Viceconsejer|Canari")
_REACH = 700


def find_dated_acts(text: str, numbered: list[Citation], *, is_title: bool) -> list[Citation]:
    """`numbered` are the text's numbered acts, in order."""
    acts: list[Citation] = []
    for named in _kinds(text):
        position, start = named.span()
        day, end = date_after(text, start, None)
        if not day or _NOT_AN_ACT.search(text, max(0, position - 14), position):
            continue
        index = bisect_left(numbered, end, key=POSITION)
        if (acts and position < acts[-1].end) or (index and numbered[index - 1].end > position):
            continue
        kind = kind_of(named[0].split(" ")[0].removesuffix("es") if named["plural"] else named[0])
        kind = "orden" if named["qualifier"] else kind
        while day:
            act = Citation(Form.ACT, position, text[position:end], act_kind=kind, act_date=day)
            signer = _SIGNER.search(_DATE_START.split(text[start:end], 1)[0])
            act.issuer = signer[0] if signer and kind != "ley" else None
            acts.append(act)
            another = named["plural"] and _ANOTHER.match(text, end)
            if not another:
                break
            position, start = another.end() + 1, another.end()
            day, end = date_after(text, start, None)
    if is_title:
        acts += _of_own_kind(text, acts + numbered)
    starts = sorted(act.position for act in acts + numbered)
    for act in acts + [each for each in numbered if _is_departmental(each)]:
        index = bisect_right(starts, act.position)
        limit = min(starts[index] if index < len(starts) else len(text), act.end + _REACH)
        describe(act, text, limit, is_title=is_title)
    return acts


def _of_own_kind(title: str, named: list[Citation]) -> Iterator[Citation]:
    """ "ORDEN… por la que se modifica la de 4 de marzo de 2019", if that is the first it names."""
    found = _ELLIPSIS.search(title)
    if found and sum(each.position < found.end() for each in named) <= 1:
        own, (day, end) = read_act(title), date_after(title, found.end(), None)
        if day and own.date and (found[1] == "la") == (own.kind in ("orden", "resolución")):
            start = found.end() + 1
            yield Citation(
                Form.ACT, start, title[start:end], Jurisdiction.UNKNOWN, own.kind, None, day
            )


def _kinds(text: str) -> Iterator[re.Match[str]]:
    """Those that a date with a year follows on the same line. Such dates are few."""
    reached = 0
    for day in _FULL_DATE.finditer(text):
        start = max(reached, day.start() - _REACH)
        start = max(start, text.rfind("\n", start, day.start()))
        yield from _KIND.finditer(text, start, day.end())
        reached = day.end()


def _is_departmental(act: Citation) -> bool:
    """The gazette prints most orders without the number that their department gave them."""
    is_open = act.jurisdiction is Jurisdiction.UNKNOWN and act.act_date is not None
    return is_open and act.act_kind in ("orden", "resolución")


def is_sought_by_date(act: Citation) -> bool:
    is_foreign = act.jurisdiction in (Jurisdiction.STATE, Jurisdiction.EUROPEAN)
    return act.form is Form.ACT and not is_foreign and (not act.act_number or _is_departmental(act))


def describe(act: Citation, text: str, limit: int, *, is_title: bool) -> None:
    """Note who issued the act and what it is about, from the words up to `limit`."""
    at = act.end
    gazette = _GAZETTE.match(text, at, limit)
    at = gazette.end() if gazette else at
    if issuer := _ISSUER.match(text, at, limit):
        act.issuer, at = issuer["name"], issuer.end()
        gazette = gazette or _GAZETTE.match(text, at, limit)
        at = max(at, gazette.end()) if gazette else at
    if opening := _OPENING.match(text, at, limit):
        words = _SUBJECT_END.split(text[opening.end() : limit], 1)[0]
        if not is_title and (end := _PHRASE_END.search(words, 25)):
            words = words[: end.start()]
        act.subject = words.strip(" (,.-") or None
    act.follows = _is_call(act, text)
    if not act.act_number:
        act.jurisdiction = _whose(act, gazette[0] if gazette else "")


def _is_call(act: Citation, text: str) -> bool:
    """A call is described before it is named: "las pruebas de X, convocadas por Orden de…"."""
    start = max(0, act.position - _REACH)
    start = max(start, text.rfind("\n", start, act.position), text.rfind(". ", start, act.position))
    link = _CALLED_BY.search(text, max(start, act.position - 40), act.position)
    named = link and _CALL_NAMED.search(text, start, link.start())
    if link and named and not act.subject:
        act.subject = text[named.end() : link.start()].strip(" ,") or None
    calls = re.search(r"que (?:se )?(?:\w+ (?:la )?)?convoc", text[act.end : act.end + 160])
    return bool(named or calls or (link and link[0].startswith("convocad")))


def _whose(act: Citation, gazette: str) -> Jurisdiction:
    words = f"{act.text} {act.issuer or ''}"
    is_early = act.act_date is not None and act.act_date.year < FIRST_YEAR - 2
    if _EUROPEAN.search(words) and not _OWN.search(words):
        return Jurisdiction.EUROPEAN
    if is_early or act.act_kind == "real decreto" or re.search(r"(?i)ministerial", act.text):
        return Jurisdiction.STATE
    if _STATE.search(words) or re.match(r",? ?\(B\.? ?O\.? ?E\b", gazette):
        return Jurisdiction.STATE
    if _LOCAL.search(words):
        return Jurisdiction.OTHER
    return Jurisdiction.CANARIAN if _OWN.search(words) else Jurisdiction.UNKNOWN


def share_descriptions(citations: list[Citation]) -> None:
    """Let a bare "la Orden de 4 de marzo de 2019" mean the one that the article describes."""
    namesakes: dict[tuple[str | None, date], list[Citation]] = defaultdict(list)
    for each in citations:
        if each.act_date and (not each.act_number or each.act_kind in ("orden", "resolución")):
            namesakes[each.act_kind, each.act_date].append(each)
    for mentions in namesakes.values():
        fuller = [each for each in mentions if each.subject or each.issuer or each.bulletin]
        if len({(each.subject or "")[:25] for each in fuller} - {""}) > 1:
            continue
        if len({each.bulletin for each in fuller} - {None}) > 1:
            continue
        subject = next((each.subject for each in fuller if each.subject), None)
        issuer = next((each.issuer for each in fuller if each.issuer), None)
        whose = {each.jurisdiction for each in fuller} - {Jurisdiction.UNKNOWN}
        printed = next((each for each in fuller if each.bulletin and each.year), None)
        for each in mentions:
            each.subject, each.issuer = each.subject or subject, each.issuer or issuer
            if len(whose) == 1 and not each.act_number:
                (each.jurisdiction,) = whose
            if printed and each.form is Form.ACT and not each.act_number:
                each.form, each.jurisdiction = Form.BULLETIN, Jurisdiction.CANARIAN
                each.year, each.bulletin = printed.year, printed.bulletin
                each.bulletin_date = printed.bulletin_date
