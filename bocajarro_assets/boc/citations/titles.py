"""What a title says that its article does to the acts it names."""

import re
from datetime import date
from itertools import pairwise

from bocajarro_assets.boc.acts import KIND, kind_of, split_unit
from bocajarro_assets.boc.citations.bulletins import can_have_published, give_to, note_bulletin
from bocajarro_assets.boc.citations.clauses import Objects
from bocajarro_assets.boc.citations.dated_acts import describe
from bocajarro_assets.boc.citations.jurisdiction import CANARIAN_SERIES
from bocajarro_assets.boc.citations.record import POSITION, Citation, Form, Relation

LONGEST_TITLE = 4000

_NOUN = (
    r"(?:(?:(?:,| y|^) de|sobre|para la|procede a la|(?:aprueba|acuerda|dispone|relativ[ao] a) la)"
    r"(?: \w+a)? )"
)
_VERB = re.compile(
    r"(?:\b(?P<corrects>corrigen?|rectifican?|subsanan?|(?:correcci|rectificaci|subsanaci)[óo]n"
    rf"(?:es)?(?= del? err))|(?P<correction>{_NOUN}(?:correcci|rectificaci)[óo]n"
    r"|^(?:correcci|rectificaci)[óo]n)"
    rf"|(?P<modifies>\bmodifican?|{_NOUN}(?:modificaci[óo]n|reforma)|\bda nueva redacción"
    r"|\b(?:añade|suprime|adiciona|introduce)n?(?= (?:\w+ ){1,2}(?:art|apart|dispos|anex|modif)))"
    rf"|(?P<repeals>\bderogan?|\bdejan?(?: (?P<partly>parcialmente|en parte))? sin efectos?"
    rf"|{_NOUN}derogaci[óo]n))\b",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"\b({KIND})")
_DOCUMENTS = (
    "orden", "resolución", "decreto", "anuncio", "edicto", "acuerdo", "extracto", "sentencia",
    "auto",
)  # fmt: skip
_DETERMINER = re.compile(r"\b(?:el|la|al|del|en|de)(?: anterior)? $", re.IGNORECASE)
_AND_VERB = re.compile(
    r"(?:(?P<comma>[,;] )(?:y |así como )?| y )(?:por (?:el|la) que (?=se))?se $"
)
_NOT_DONE = re.compile(
    r"\b(?:anteproyecto|borrador|pro(?:yecto|puesta|posición) de (?:ley|decreto|orden|reglamento"
    r"|resolución)|(?:información|consulta) pública|recurso de inconstitucionalidad"
    r"|proyecto por|(?:trámite de|somete a) audiencia"
    r"|in(?:icia|coa) (?:el )?(?:procedimiento|expediente))\b(?!.* y se $)|\bno (?:se )?$",
    re.IGNORECASE,
)
_REPORTS = re.compile(
    r"(?i)\b(?:sentencia|fallo|emplaz\w+|convalidación|dictamen|notificación|inconstitucionalidad"
    r"|comisión bilateral)\b"
)
_CALLS = re.compile(
    r"(?i)\bconvocan?\b|\b(?:(?:efectúa|realiza|aprueba|anuncia|publica|hace pública|abre|dispone"
    r"|procede a|relativ[oa] a|establece)n?(?: \w+mente)?,?(?: [^,]{3,50},)?|bases y|regir(?:án)?)"
    r" (?:la |las |una )?(?:\w+ )?convocatorias?\b|\banuncia (?:\w+ ){0,2}(?:concurso|provisión)"
)
_FOLLOWS = re.compile(
    r"(?i)^extracto|\b(?:correcci|corrig|rectific|modific|ampl[ií]|resuelve|lista|relación"
    r"|tribunal|nombra|adjudica|concede|sin efecto|emplaz|ejecución de|desiert|suspend)"
    r"|\b(?:la|el|del) (?:orden|resolución|decreto|anuncio),? del? "
)
_CLAUSE = re.compile(r"\bque\b")
_ISSUED = re.compile(
    r"(?i)\b(?:aprob|efectu|realiz|convoc)ad[oa]s? (?:por|mediante|en) (?:el |la )?$"
)


def only_reports(title: str) -> bool:
    """Whether the article prints a draft, a ruling or a summons, whose verbs are not its own."""
    named = re.search(r"\d/\d|, y se ", title[40:])
    opening = title[: 40 + named.start()] if named else title
    return bool(_NOT_DONE.search(opening + ".") or _REPORTS.search(opening))


def is_call(title: str) -> bool:
    """Whether the article itself calls for applications, and is no later step of a call."""
    start = split_unit(title)[1]
    calls = _CALLS.search(title, start)
    return bool(calls and not _FOLLOWS.search(title, start, calls.start()))


def relate(title: str, start: int, acts: list[Citation], bulletins: list[Citation]) -> None:
    """Set the relations of a title's citations. The article's own name starts at `start`.

    An act with no number leaves `acts` when one of the bulletins comes to carry it.
    """
    title = title[:LONGEST_TITLE]
    is_extract = title[start : start + 8].lower() == "extracto"
    if not (bulletins or is_extract or _VERB.search(title[start:])):
        return
    mentions = _with_undated(title, start, [act for act in acts if act.end <= len(title)])
    governed = mentions
    if mentions and is_extract:
        # An extract speaks for the act that it is taken from.
        mentions[0].follows, start, governed = True, mentions[0].end, mentions[1:]
    _assign_verbs(title, start, governed)
    if bulletins and not mentions:
        verb = _VERB.search(title[start:])
        if verb and _relation(verb) is Relation.CORRECTS:
            bulletins[-1].relation = Relation.CORRECTS
    for bulletin in bulletins:
        last = bulletin is bulletins[-1]
        if bulletin.position <= LONGEST_TITLE + 1 and (act := _published(bulletin, mentions, last)):
            mentions.remove(act)
            if not act.act_number or (act.act_kind not in CANARIAN_SERIES and act.act_date):
                give_to(bulletin, act)
                if not act.act_number and act in acts:
                    acts.remove(act)
            else:
                note_bulletin(bulletin, act)


def _with_undated(title: str, start: int, acts: list[Citation]) -> list[Citation]:
    """Also "el anuncio relativo a…", which only a bulletin can turn into a reference."""
    mentions = list(acts)
    taken = {offset for act in acts for offset in range(act.position, act.end)}
    for named in _NAMED.finditer(title, start + 4):
        kind = kind_of(named[1])
        determined = _DETERMINER.search(title, max(0, named.start() - 14), named.start())
        is_phrase = title.startswith(("acuerdo con", "orden de prel"), named.start())
        if named.start() not in taken and kind in _DOCUMENTS and determined and not is_phrase:
            mentions.append(Citation(Form.ACT, named.start(), named[1], act_kind=kind))
            describe(mentions[-1], title, len(title), is_title=True)
    return sorted(mentions, key=POSITION)


def _relation(verb: re.Match[str]) -> Relation:
    if verb["partly"]:
        return Relation.REPEALS_PART
    return Relation.CORRECTS if verb["correction"] else Relation(verb.lastgroup or "")


def _assign_verbs(title: str, start: int, mentions: list[Citation]) -> None:
    objects: Objects | None = None
    relation = Relation.CITES  # The last thing the article itself was said to do.
    quoting = False  # Whether the title of an act named earlier has begun.
    for index, mention in enumerate(mentions):
        gap = title[start : mention.position]
        verb = _own_verb(gap, index, relation, quoting)
        quoting = quoting or (index > 0 and _CLAUSE.search(gap) is not None)
        if verb:
            if objects:
                _apply(objects, gap[: verb.start()])
            relation = _relation(verb)
            is_plural = verb[0].endswith(("an", "en", "ón")) or "an sin" in verb[0]
            objects = Objects(relation, plural=is_plural, loose=True)
            objects.read(gap[verb.end() :], mention)
        elif objects and not (quoting and relation is Relation.CORRECTS and ", y" not in gap):
            objects.read(gap, mention)
        start = mention.end
    if objects:
        _apply(objects, title[start:])
    for mention, following in pairwise(mentions):
        # "El anuncio de las bases aprobadas por Orden de…" finds its target by the order.
        is_undated = not (mention.act_date or mention.act_number)
        between = title[mention.end : following.position]
        if is_undated and _ISSUED.search(between) and not _CLAUSE.search(between):
            following.relation, mention.relation = mention.relation, Relation.CITES


def _own_verb(gap: str, index: int, relation: Relation, quoting: bool) -> re.Match[str] | None:
    verbs = list(_VERB.finditer(gap))
    if not verbs or (index and relation is Relation.CORRECTS):
        return None  # A correction does nothing else, so any later verb is the corrected act's.
    corrections = [each for each in verbs if _relation(each) is Relation.CORRECTS]
    verb = corrections[0] if corrections and not index else verbs[-1]
    before = gap[: verb.start()]
    if _NOT_DONE.search(before):
        return None
    if not index:
        return verb
    if verb[0].startswith(" y de"):
        is_resumed = before.endswith(",") and relation is not Relation.CITES
        return verb if is_resumed and not quoting and not _CLAUSE.search(before) else None
    joined = _AND_VERB.search(before[-30:])
    if not joined:
        return None
    is_quoted = quoting or _CLAUSE.search(before[: -len(joined[0])]) is not None
    if "que" in joined[0] and " y " not in joined[0] and ";" not in joined[0]:
        return None  # The start of the title of the act before.
    # Once a quoted title has begun, only a comma returns to the article's own clause.
    return verb if not is_quoted or (joined["comma"] and relation is not Relation.CITES) else None


def _apply(objects: Objects, rest: str) -> None:
    for effect in objects.finish(rest, ""):
        effect.act.relation, effect.act.provisions = effect.relation, tuple(effect.provisions)


def _published(bulletin: Citation, mentions: list[Citation], last: bool) -> Citation | None:
    """The act that a bulletin in a title published: the latest one that it can have."""
    earlier = [mention for mention in mentions if mention.end <= bulletin.position]
    affected = [mention for mention in earlier if mention.relation is not Relation.CITES]
    if last and affected and not (affected[0].act_date and bulletin.bulletin_date):
        return affected[0]
    possible = [each for each in earlier if each.act_date and can_have_published(bulletin, each)]
    if possible:
        return max(possible, key=lambda mention: mention.act_date or date.min)
    return affected[0] if last and affected else None
