"""What a title says that its article does to the acts it names.

A title quotes the title of each act it names, verbs and all. In "corrige error en la Orden X, que
modifica el Decreto Y" the second verb is X's, so only X is corrected and Y is merely cited.
"""

import re
from dataclasses import dataclass
from datetime import date

from bocajarro_assets.boc.acts import CORRECTION, KIND, date_after, kind_of
from bocajarro_assets.boc.citations.jurisdiction import CANARIAN_SERIES
from bocajarro_assets.boc.citations.record import Citation, Form, Relation

_NOUN = r"(?:(?:, de|sobre|procede a la|(?:aprueba|acuerda|dispone|relativ[ao] a) la)(?: \w+a)? )"
_VERB = re.compile(
    r"\b(?:(?P<corrects>corrigen?|rectifican?|subsanan?|(?:correcci|rectificaci|subsanaci)[óo]n"
    rf"(?:es)? del? err\w+|{_NOUN}(?:correcci|rectificaci)[óo]n|^correcci[óo]n)"
    rf"|(?P<modifies>modifican?|{_NOUN}(?:modificaci[óo]n|reforma))"
    rf"|(?P<repeals>derogan?|dejan? sin efectos?|{_NOUN}derogaci[óo]n))\b",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"\b({KIND})")
_DOCUMENTS = ("orden", "resolución", "decreto", "anuncio", "edicto", "acuerdo", "extracto")
_DETERMINER = re.compile(r"\b(?:el|la|al|del|en|de)(?: anterior)? $", re.IGNORECASE)
# Between a verb and its object: "el artículo 20 del", or "el Reglamento…, aprobado por".
_APPROVED_BY = re.compile(
    r"(?:aprob|efectu|realiz|design|nombr)ad[oa]s? (?:por|mediante|en) (?:el |la )?$"
)
_DETOUR = re.compile(
    r"\b(?:que|para|por|mediante|según|conforme|como|amparo|virtud|marco|acuerdo|relativ\w+"
    r"|\w{3,}(?<!apart)(?<!advert)(?<!observ)(?<!detect)(?<!determin)(?<!produc)(?<!padec)"
    r"(?<!articul)[ai]d[oa]s?|previst\w+|dispuesto|aplicación|ejecución|cumplimiento|desarrollo"
    r"|adaptación)\b"
)
_AND_VERB = re.compile(r"(?P<comma>[,;] )?(?:y |así como )?(?:por (?:el|la) que (?=se))?se $")
_AND_ACT = re.compile(
    r"(?:(?P<comma>[,;] )(?:y |así como )?| y )(?:(?:de |en |a )?(?:el|la)|del) $"
)
# Before a verb: it tells what a draft would do, or what is not done.
_NOT_DONE = re.compile(
    r"\b(?:anteproyecto|borrador|pro(?:yecto|puesta) de (?:ley|decreto|orden|reglamento|resolución)"
    r"|(?:información|consulta) pública)\b(?!.* y se $)|\bno (?:se )?$",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\bque\b")
_DESCRIPTION = re.compile(
    r"[, ]*(?:del? [^,]{1,90}, )?(?:(?:por (?:el|la) )?que (?:se )?\w+ |relativ[oa] |sobre )?"
)
_LONGEST_TITLE = 4000


@dataclass(slots=True)
class _Mention:
    start: int
    end: int
    kind: str | None
    day: date | None
    numbered: Citation | None = None
    relation: Relation = Relation.CITES


def relate(title: str, start: int, acts: list[Citation], bulletins: list[Citation]) -> None:
    """Set the relations of a title's citations. The article's own name starts at `start`."""
    title = title[:_LONGEST_TITLE]
    mentions = _mentions(title, start, acts)
    _assign_verbs(title, start, mentions)
    for mention in mentions:
        if mention.numbered:
            mention.numbered.relation = mention.relation
    if bulletins and not mentions:
        verb = _VERB.search(title, start) or _VERB.match(title[start:])
        if verb and verb["corrects"]:
            bulletins[-1].relation = Relation.CORRECTS
    for bulletin in bulletins:
        if bulletin.position <= _LONGEST_TITLE + 1 and (
            published := _published_in(bulletin, mentions, bulletin is bulletins[-1])
        ):
            mentions.remove(published)
            _describe(bulletin, published, title)


def _mentions(title: str, start: int, acts: list[Citation]) -> list[_Mention]:
    """The other acts that the title names, with or without a number."""
    mentions = [
        _Mention(act.position, act.end, act.act_kind, act.act_date, act)
        for act in acts
        if act.position < len(title)
    ]
    taken = {offset for mention in mentions for offset in range(mention.start, mention.end)}
    for named in _NAMED.finditer(title, start + 4):
        if named.start() in taken:
            continue
        kind = kind_of(named[1])
        day, end = date_after(title, named.end(), None)
        determined = _DETERMINER.search(title, max(0, named.start() - 14), named.start())
        if kind != CORRECTION and (day or (kind in _DOCUMENTS and determined)):
            mentions.append(_Mention(named.start(), end, kind, day))
    return sorted(mentions, key=lambda mention: mention.start)


def _assign_verbs(title: str, start: int, mentions: list[_Mention]) -> None:
    own = Relation.CITES  # The last thing the article itself was said to do.
    quoting = False  # Whether the title of an act named earlier has begun.
    for index, mention in enumerate(mentions):
        gap = title[start : mention.start]
        start = mention.end
        verbs = list(_VERB.finditer(gap))
        verb = verbs[-1] if verbs else None
        lead = gap[: verb.start()] if verb else gap
        joined = (_AND_VERB if verb else _AND_ACT).search(lead[-30:])
        clause_end = len(lead) - len(joined[0]) if joined and joined["comma"] else len(lead)
        quoting = quoting or (index > 0 and _CLAUSE.search(lead, 0, clause_end) is not None)
        # Once a quoted title has begun, only a comma returns to the article's own clause.
        resumed = joined is not None and (bool(joined["comma"]) or not quoting)
        if verb:
            # A correction does nothing else, so any later verb is the corrected act's.
            is_own = index == 0 or (
                resumed
                and own is not Relation.CORRECTS
                and (own is not Relation.CITES or not quoting)
            )
            if index == 0 and any(each["corrects"] for each in verbs):
                verb = next(each for each in verbs if each["corrects"])
            is_own = is_own and not _NOT_DONE.search(gap[: verb.start()])
            if is_own and _is_object(gap[verb.end() :], bool(verb["corrects"])):
                own = mention.relation = Relation(verb.lastgroup or "")
        elif index and (resumed or _follows_in_list(mention, gap)):
            if not (quoting and own is Relation.CORRECTS):
                mention.relation = mentions[index - 1].relation
        elif index and mentions[index - 1].day is None and _APPROVED_BY.search(gap):
            previous = mentions[index - 1]
            if not previous.numbered and not quoting:
                mention.relation, previous.relation = previous.relation, Relation.CITES


def _follows_in_list(mention: _Mention, gap: str) -> bool:
    """Whether this is the bare second number of "los Decretos 1/2020 y 2/2020"."""
    return mention.numbered is not None and mention.numbered.text[0].isdigit()


def _is_object(between: str, corrects: bool) -> bool:
    if corrects and "err" in between[:30].lower() and not _CLAUSE.search(between):
        return not re.search(r"convocad|previst|amparo", between)
    return _APPROVED_BY.search(between) is not None or _DETOUR.search(between) is None


def _published_in(bulletin: Citation, mentions: list[_Mention], last: bool) -> _Mention | None:
    """The act that a bulletin in a title published: the latest one that it can have."""
    earlier = [mention for mention in mentions if mention.end <= bulletin.position]
    affected = [mention for mention in earlier if mention.relation is not Relation.CITES]
    if last and affected and not (affected[0].day and bulletin.bulletin_date):
        return affected[0]
    limit = bulletin.bulletin_date or date.max
    possible = [mention for mention in earlier if mention.day and mention.day <= limit]
    if possible:
        return max(possible, key=lambda mention: mention.day or limit)
    return affected[0] if last and affected else None


def _describe(bulletin: Citation, act: _Mention, title: str) -> None:
    if act.numbered and (act.kind in CANARIAN_SERIES or not act.day):
        return  # Its number finds it, and its own citation carries the relation.
    bulletin.relation = act.relation
    if bulletin.form is Form.BULLETIN:
        bulletin.act_kind, bulletin.act_date = act.kind, act.day
        opening = _DESCRIPTION.match(title, act.end, bulletin.position)
        words = title[opening.end() if opening else act.end : bulletin.position]
        words = re.sub(r",? publicad[oa] en el $", "", words).strip(" (,.-")
        bulletin.subject = words if len(words) >= 12 else None
