"""What one clause does, and to which of the acts that it names.

A clause quotes the title of each act it names, verbs and all. In "se deroga la Ley A, por la que se
modifica la Ley B" the second verb is A's, so A is repealed and B is merely cited. Where the words
can be read two ways, the weaker relation is taken.
"""

import re
from dataclasses import dataclass, field

from bocajarro_assets.boc.citations.limits import (
    ADJECTIVES,
    ARTICLE,
    EXCEPTION,
    PART,
    WITHOUT_PREJUDICE,
    has_exception,
    has_predicate,
    is_limited,
)
from bocajarro_assets.boc.citations.record import Citation, Relation
from bocajarro_assets.boc.provisions.anchors import ANNEX, named_anchors

_WHOLE_TEXT = r"(?:reglamento|texto (?:refundido|articulado)|estatutos?)\b"
_ADVERBS = (
    r"[\s,:]*(?:(?:\w+mente|asimismo|también|además|en (?:su (?:totalidad|integridad)|parte"
    r"|todos sus (?:términos|extremos))|a todos los efectos"
    r"|(?:por|(?:a|desde|con|a partir de) la entrada en vigor de) (?:esta|este|(?:el|la) presente)"
    r" (?:ley|decreto|orden)|en (?:particular|especial|concreto|todo caso)"
    r"|de (?:forma|manera|modo) \w+|parcial|puntual"
    r"|y (?:se )?(?:amplía|completa|complementa|actualiza|adapta|desarrolla|prorroga)n?"
    r"|(?:en el ámbito|en (?:todo )?(?:lo|cuanto|aquello)|a partir|a la entrada|desde|con efectos"
    r"|sin perjuicio|salvo|excepto|(?:con|a) (?:la )?excepción|para (?:el|l[ao]s?)|respecto"
    r"|por lo que)[^,]{0,200}(?=,))\b[ ,]*){0,4}"
)
_BEFORE_NOUN = _ADVERBS + ARTICLE + ADJECTIVES
_BARE = re.compile(_BEFORE_NOUN, re.IGNORECASE)
_WORDS_IN = re.compile(
    r"(?i)^ ?(?:lo (?:dispuesto|establecido|previsto)|(?:el|l[ao]s?|una?) (?:texto|tenor|frases?"
    r"|expresi[óo]n(?:es)?|palabras?|términos?|menci[óo]n|referencias?|cuantías?|importes?)"
    r"(?: literal| al final| (?:por )?_+,?){0,3}) (?:en|del?)(?= )"
)
"""What may come before "el artículo 5" without being another thing. Quotations are masked."""
_PART_FIRST = re.compile(rf"(?i){_BEFORE_NOUN}(?:{PART}|disposiciones del? )")
_ANNOUNCEMENT = re.compile(
    r"(?i) ?(?:l[ao]s )?(?:siguientes(?: \w+)?|\w+ siguientes): (?:[a1]\) )?(?=$|el |la |l[ao]s )"
)
_TEXT_FIRST = re.compile(rf"(?i){_BEFORE_NOUN}{_WHOLE_TEXT}")
_OPENING = re.compile(_ADVERBS, re.IGNORECASE)
_MORE_PARTS = re.compile(r"\d[\d.,y ]*(?:bis )?del? (?:la )?")
_HAS_TEXT = re.compile(rf"(?i)\b{_WHOLE_TEXT}")
_HAS_PART = re.compile(rf"(?i)\b{PART}")
_OF = re.compile(rf"(?i)\b(?:del?|al?|en) (?:el |la |los |las )?{ADJECTIVES}$")
_APPROVED_BY = re.compile(
    r"(?i)(?:(?:aprob|efectu|realiz|design|nombr|convoc|conced)[ai]d[oa]s?(?: \w+mente)?,?"
    r" (?:por|mediante|en(?: virtud del?)?)(?: el artículo \w+ del?)?(?: el| la)? |\()$"
)
_DETOUR = re.compile(
    r"\b(?:que|para|por|mediante|según|conforme|como|amparo|virtud|marco|acuerdo|relativ\w+"
    r"|\w{3,}(?<!apart)(?<!advert)(?<!observ)(?<!detect)(?<!determin)(?<!produc)(?<!padec)"
    r"(?<!articul)(?<!asign)(?<!conten)(?<!cit)(?<!refer)(?<!mencion)(?<!refund)[ai]d[oa]s?"
    r"|previst\w+|dispuesto|aplicación|ejecución|cumplimiento|desarrollo|adaptación|suspensión"
    r"|contrari\w+)\b"
)
_ASIDE = re.compile(r", (?:sobre|relativ[oa]s?|referid[oa]s?|que regula)\b[^,]*,| ?\([^()]*\)")
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:(?:previst|establecid|dispuest|regulad|señalad|cread|recogid|derivad)[oa]s? (?:en"
    r"|por)"
    r"|conforme a|acuerdo con|conformidad con|amparo|virtud|refiere|efectos? de|ejecución del?"
    r"|cumplimiento|adapta\w+|redacción dada|relación con|est[ae] (?:ley|decreto|orden)|presente)"
    r"[^,]{0,70}$"
)
_TERM_SET_IN = re.compile(
    r" ?(?:el|l[ao]s?) (?:plazo|fecha|crédito|importe|cuantía)s? [^,]{0,120}?"
    rf"(?:establecid|previst|fijad|señalad|asignad)[oa]s? en (?:el|la) (?:{PART}.{{1,30}}? del? )?"
    r"(?:la )?"
)
_GENERAL = (
    r"(?:cuant[oa]s|cual(?:es)?quiera?|tod[oa]s?|(?:las |el resto de (?:las )?)?(?:demás|restantes)"
    r"|(?:las|aquellas)(?: otras)? (?:disposiciones|normas)(?= (?:de igual|que|del mismo)))\b"
)
_IN_PARTICULAR = re.compile(
    r"(?i)\b(?:en (?:particular|especial|concreto)|de (?:forma|manera|modo) (?:expres|espec"
    r"|part)\w+"
    r"|(?:expresa|especial|específica|concreta|singular|particular|señalada)mente"
    r"|así como(?= (?:el|la) $))\b[,:]? ?"
)
_STARTS_GENERAL = re.compile(rf"(?i){_ADVERBS}{_GENERAL}")
_THEN_GENERAL = re.compile(rf"(?i)(?:\by|así como|;),? (?:en general,? )?{_GENERAL}")
_SEPARATOR = re.compile(r"(?:[.,;]|,? y) [b-z]\) |(?:[,;]? (?:y|e|así como)|[,;]),? ")
_ITS_PARTS = re.compile(
    r"(?i)(?:\ben|\bañad\w+|mente|[,(:]) ?"
    rf"(?=(?:el |la |los |las |sus? |una? (?:nuev[oa] )?)?{PART})"
)
_THEN_PARTS = re.compile(rf"(?i)[,(;–—-] ?(?:el |la |los |las )?{PART}|:")
_ANOTHER_CLAUSE = re.compile(r",? (?:y|pero|aunque|si bien|sin|salvo|excepto)\b|[;(]")
_NEW_WORDING = re.compile(r",? (?:que|quedando|con (?:el|la)|en los|del siguiente|para|a fin)\b|:")
_ENTRY_ENDS = re.compile(r";|\b[b-z]\) $")
_THE_LATTER = re.compile(r"\b[eé]st[ae] últim[oa]\b")
_CLAUSE = re.compile(r"\b(?:que|cual)\b")
_PLURAL_VERB = re.compile(r"\b\w+[ae]n (?:\w+mente )?(?:el|la|los|las|determinad\w+) [^;]*$")


@dataclass(slots=True)
class Effect:
    """What a clause does to one act."""

    act: Citation
    relation: Relation
    lead: str
    """The words between the verb, or the act before, and this one."""
    tail: str = ""
    provisions: list[str] = field(default_factory=list)


def is_bare(lead: str) -> bool:
    return _BARE.fullmatch(lead) is not None


def names_part(lead: str) -> bool:
    return _PART_FIRST.match(lead) is not None


def has_part(words: str) -> bool:
    return _HAS_PART.search(words) is not None


def after_generalities(lead: str) -> str | None:
    """What "cuantas normas se opongan y, en particular, la…" singles out, if anything."""
    if not _STARTS_GENERAL.match(lead):
        return lead
    particulars = list(_IN_PARTICULAR.finditer(lead))
    if particulars and not has_exception(lead):
        return lead[particulars[-1].end() :]
    return None


def particulars_start(sentence: str) -> int | None:
    """Where "En particular, la Ley…" goes on to name them."""
    found = _IN_PARTICULAR.match(sentence)
    return found.end() if found else None


def provisions_in(lead: str, *, annexed: bool = False) -> list[str]:
    """Those of a regulation are in the annex of the decree that approved it."""
    lead = EXCEPTION.split(lead, 1)[0]
    text = _HAS_TEXT.search(lead)
    anchors = named_anchors(_ASIDE.sub("", lead[: text.start()] if text else lead))
    if not (text or annexed):
        return anchors
    return [each if each.startswith(ANNEX) else f"{ANNEX}-{each}" for each in anchors]


def its_provisions(tail: str) -> list[str]:
    """Those named after their act: "la Ley…, en sus artículos 4 y 5"."""
    tail = WITHOUT_PREJUDICE.sub("", tail)
    its = _ITS_PARTS.search(tail)
    return named_anchors(own_words(tail[its.end() :])) if its else []


def own_words(clause: str) -> str:
    """A clause up to where it starts to give the new wording, or its reasons."""
    return _NEW_WORDING.split(clause, 1)[0] if " y se " not in clause else clause


class Objects:
    """Goes through the acts that follow one verb, and keeps those that it governs."""

    def __init__(
        self, relation: Relation, *, plural: bool, loose: bool = False, item: bool = False
    ) -> None:
        """A `loose` verb's first object may be anything in an act, as a tribunal or a budget."""
        self.effects: list[Effect] = []
        self._relation, self._plural, self._loose, self._item = relation, plural, loose, item
        self._seen = 0
        self._awaited: str | None = None  # "El Reglamento de…", until its decree comes.
        self._quoted = ""  # What led to the last act that was part of another's title.
        self._excepted: set[object] = set()  # The acts that an exception names.

    def read(self, gap: str, act: Citation) -> None:
        """`gap` is the text since the verb or the act before."""
        lead = self._next_lead(gap) if self._seen else _first_lead(gap)
        if self._seen and self.effects:
            own = gap if lead is None else gap[: len(gap) - len(lead)]
            self.effects[-1].tail += own
        is_first, self._seen = not self._seen, self._seen + 1
        if lead is not None and self._governs(lead, is_first):
            self._add(act, lead)
        elif lead is not None and _HAS_TEXT.search(lead) and starts_object(lead):
            self._awaited = lead
        elif self._awaited and _APPROVED_BY.search(gap):
            self._add(act, self._awaited)
        else:
            self._quoted = gap
            if self._excepted or has_exception(gap):
                self._excepted.add(act.identity)

    def finish(self, rest: str, preface: str) -> list[Effect]:
        """`rest` follows the last act, and `preface` is what else the sentence says."""
        if self.effects:
            self.effects[-1].tail += rest
        for index, effect in enumerate(self.effects[1:], 1):
            # "Se deroga la Ley A, y la Ley B recobra su vigencia"
            if has_predicate(_ANOTHER_CLAUSE.split(effect.tail, 1)[0]):
                del self.effects[index:]
                break
        tails = [_THEN_GENERAL.split(effect.tail, 1)[0] for effect in self.effects]
        shared = is_limited(preface) or (bool(tails) and self._limits_all(tails[-1]))
        for effect, tail in zip(self.effects, tails, strict=True):
            effect.provisions = provisions_in(effect.lead)
            if not effect.provisions and not has_exception(tail):
                effect.provisions = its_provisions(tail)
            if effect.relation is Relation.REPEALS:
                whole = _is_whole(effect.lead) and not _THEN_PARTS.search(tail)
                whole = whole and not (self._item and re.match(r"(?i)del? ", effect.lead))
                if shared or not whole or is_limited(tail) or effect.act.identity in self._excepted:
                    effect.relation = Relation.REPEALS_PART
        return self.effects

    def _limits_all(self, last_tail: str) -> bool:
        """A condition or an exception at either end of a list may hold for all of it."""
        opening = _OPENING.match(self.effects[0].lead)
        if opening and is_limited(opening[0]):
            return True
        if is_limited(last_tail) and not has_exception(last_tail):
            return True
        # An exception holds for one act where it says which, or is in an entry of its own.
        exception = EXCEPTION.search(tail := self.effects[-1].tail)
        if not exception or _THE_LATTER.search(tail, exception.end()):
            return False
        if exception.start() >= len(last_tail):  # "…y cuantas se opongan, salvo su artículo 3"
            return not self._excepted and has_part(tail[exception.end() :])
        is_apart = any(_ENTRY_ENDS.search(each.tail) for each in self.effects[-2:-1])
        return not is_apart and self._excepted.isdisjoint(e.act.identity for e in self.effects)

    def _add(self, act: Citation, lead: str) -> None:
        if not lead and self.effects and act.text[0].isdigit():  # "los Decretos 1/2020 y 2/2020"
            lead = self.effects[-1].lead
        elif self.effects and names_part(self.effects[-1].lead):
            if _MORE_PARTS.fullmatch(lead):  # "los artículos 4 de la Ley A y 5 de la Ley B"
                lead = f"artículo {lead}"
            elif re.fullmatch("del? (?:la )?", lead):
                lead = self.effects[-1].lead
        act.annexed = _HAS_TEXT.search(lead) is not None
        self.effects.append(Effect(act, self._relation, lead))
        self._awaited, self._quoted = None, ""

    def _next_lead(self, gap: str) -> str | None:
        """The end of the gap, if another object of the verb starts there."""
        if self._excepted and ";" not in gap:
            return None
        if not self.effects and not self._awaited and not self._loose:
            return None
        if general := _THEN_GENERAL.search(gap):
            return after_generalities(
                gap[general.start() :].lstrip("y;, ").removeprefix("así como ")
            )
        outside = _ASIDE.sub("", gap)
        for separator in _SEPARATOR.finditer(gap):
            lead, mark = gap[separator.end() :], separator[0]
            is_strong = ";" in mark or ")" in mark or "así como" in mark
            if "y" in mark and self._adds_parts(lead):
                return lead
            if not starts_object(lead) or (mark == ", " and not _opens_with_article(lead)):
                continue
            if has_exception(outside) and not (is_strong or (is_bare(lead) and "," in mark)):
                continue
            if is_strong or self._resumes(gap[: separator.start()], mark, lead):
                return lead
        return None

    def _adds_parts(self, lead: str) -> bool:
        follows_parts = self.effects and "artículos" in self.effects[0].lead.lower()
        return bool(follows_parts and _MORE_PARTS.fullmatch(lead))

    def _resumes(self, before: str, mark: str, lead: str) -> bool:
        """Whether an "y" or a comma leads back from a quoted title to the verb's own list."""
        if self._quoted and not _APPROVED_BY.search(self._quoted):
            # The quoted title has an object already, and this may be its second.
            is_its = _PLURAL_VERB.search(self._quoted) or lead.startswith(("de ", "del "))
            if is_its or self._item or not self._plural:
                return False
            return self._relation is not Relation.REPEALS or len(self.effects) == 1
        if lead.startswith(("de ", "del ")) and _CLAUSE.search(before) and "," not in mark:
            return False
        return self._plural or "," in mark or not _CLAUSE.search(before)

    def _governs(self, lead: str, is_first: bool) -> bool:
        if is_bare(lead) or self._adds_parts(lead):
            return True
        if _APPROVED_BY.search(lead):
            return starts_object(lead) or (self._loose and is_first)
        if _HAS_TEXT.search(lead) and not re.search(r"(?i)anexo|contenid[oa]", lead):
            return False  # "El Reglamento de la Ley 3/2001" is not that law.
        if names_part(lead):
            return bool(_OF.search(lead)) and not _POINTS_ELSEWHERE.search(_ASIDE.sub("", lead))
        if self._relation is Relation.CORRECTS and "err" in lead[:30].lower():
            return not _CLAUSE.search(lead) and not re.search(r"convocad|previst|amparo", lead)
        if self._relation is Relation.MODIFIES and is_first and _TERM_SET_IN.fullmatch(lead):
            return True
        is_within = self._loose or (self._item and _HAS_PART.search(lead))
        return bool(is_first and is_within and _OF.search(lead) and not _DETOUR.search(lead))


def _first_lead(gap: str) -> str | None:
    if announced := _ANNOUNCEMENT.match(gap):  # "las siguientes normas: la Ley…"
        return None if has_part(announced[0]) else gap[announced.end() :]
    provided = _WORDS_IN.sub("", gap)
    return provided if names_part(provided) else after_generalities(gap)


def starts_object(lead: str) -> bool:
    return is_bare(lead) or names_part(lead) or _TEXT_FIRST.match(lead) is not None


def _opens_with_article(lead: str) -> bool:
    """After a bare comma, "de la Ley…" goes on with the phrase before it."""
    return not lead or re.match(r"(?i)(?:el|la|los|las) ", lead) is not None


def _is_whole(lead: str) -> bool:
    if is_limited(lead if is_bare(lead) else lead[:40]) or has_exception(lead):
        return False
    if is_bare(lead):
        return not re.search(r"(?i)\b(?:en|aquell\w+) (?:el |la )?$", lead)
    return _TEXT_FIRST.match(lead) is not None and not _HAS_PART.search(lead)
