"""The verbs by which a sentence repeals, amends or corrects, where they are its own."""

import re
from dataclasses import dataclass

from bocajarro_assets.boc.citations.record import Relation

_STEMS = (
    "erog", "EROG", "odific", "ODIFIC", "sin efecto", "sin vig", "ñad", "uprim", "redac", "orregi",
    "orrig", "ectific", "ubsan", "dvertid", "etectad", "bservad", "e adicion", "e introduc",
    "e incorpor", "e sustitu", "e agreg", "e inserta", "pasa a", "pasan a", "pasará",
    "sin contenido", "como sigue", "tenor", "vigencia", "onde dice", "e crea ", "e crean ",
    "Adición", "Supresión", "eforma", "e elimina", "e incluy", "e numera", "enumera", "brog",
)  # fmt: skip
_NEW_WORDING = re.compile(r"qued\w+ (?:así|del? (?:la )?(?:sig|form|man|modo)|con |en los sig)")
_STAYS = r"qued(?:an?|arán?|arían?|ando)(?: \w+mente| asimismo| también|, [^,]{1,80},)?"
_NOUN = r"(?:^(?:de (?:la )?)?|(?<=objeto )la |(?<=probar )la |(?<=aprueba )la |(?<=procede a )la )"
_VERB = re.compile(
    r"\b(?=[a-z])"
    rf"(?:(?P<repeals>{_STAYS} (?:\w+ y )?(?:(?:de|ab)rogad[oa]s?|sin (?:efectos?|vigor|vigencia))"
    r"(?: y sin \w+)?|se (?:derogan?|dejan? sin efectos?|derogarán?"
    r"|(?:declaran?|entenderán?|entienden?|consideran?) (?:\w+mente )?derogad[oa]s?)"
    r"|derogar|dejar sin efectos?|derogándose|(?:(?<=ley )|(?<=decreto )|(?<=orden ))deroga"
    rf"|(?:perderán?|pierden?) su vigencia|{_NOUN}derogación)"
    rf"|(?P<modifies>se modifican?|modificar|{_STAYS} modificad[oa]s?"
    r"|(?:se da|dar|se establece|se dota de) (?:una |la )?(?:nueva|siguiente) redacción"
    rf"|{_NOUN}(?:modificaci[óo]n(?:es)?|nueva redacción)|^reforma)"
    r"|(?P<edits>se (?:añade|adiciona|introduce|incorpora|agrega|inserta|suprime|sustituye|elimina"
    r"|crea|incluye|(?:re)?numera|reforma|redacta|amplía|completa)n?|se dejan? sin contenido"
    r"|añadir|suprimir|adicionar|sustituir|introducir|^(?:adición|supresión)"
    rf"|{_STAYS} (?:(?:redactad|suprimid|sustituid|establecid)[oa]s?|sin contenido|como sigue|así"
    r"|del? (?:la )?(?:forma |manera |modo |tenor )?siguiente|con (?:el|la) (?:siguiente"
    r"|redacción)|en los (?:siguientes términos|términos siguientes))"
    r"|pasa(?:n|rán?)? a (?:tener|ser|decir|denominarse|estar|quedar|redactarse|numerarse)"
    r"|(?:tendrá|recibirá|recibe)n? (?:la|el) (?:siguiente (?:redacción|tenor|texto)|redacción))"
    r"|(?P<corrects>se (?:corrige|rectifica|subsana)n?|corregir|rectificar|subsanar|donde dice"
    r"|^(?:habiéndose )?(?:advertid|detectad|observad|apreciad|padecid)[oa]s?(?=.{0,30} err)))\b"
)
"""For text in lower case, which is searched three times as fast as any case."""
_SUBORDINATE = re.compile(
    r"(?i)\b(?:(?<!por lo )que|cual(?:es)?|no|ni|si|cuando|donde|mientras|tampoco|porque)"
    r"(?: no)?(?: \w+mente)? $"
)
_BEFORE_INFINITIVE = re.compile(
    r"(?i)(?:^|objeto(?: de [^,]{1,40} es)? |(?:procede|resuelvo|dispongo|acuerda"
    r"|resuelve)(?: a)?:? )$"
)
_HYPOTHETICAL = re.compile(
    r"(?i)(?<!que )(?<!se )\b(?:establec|dispon|señal|determin|prev|dic|indic|declar)"
    r"(?:e|a|é|ía|ió|ó)n?,? (?:que|lo siguiente)\b"
    r"|^(?:cuando|en (?:el )?(?:caso|supuesto)|si|hasta|en tanto|mientras|de no)\b"
    r"|\b(?:podrán?|se (?:autoriza|faculta|habilita))\b"
)
ANNOUNCES_WORDING = re.compile(r"(?i)\b(?:redac[tc]\w+|tenor|dicen?|decir|texto)\b[^:]{0,40}: ?$")
_INTRODUCTION = re.compile(r"(?i)sin perjuicio|de (?:acuerdo|conformidad)|con |a |en ")
_SINGULAR = re.compile(r"(?i)(?:queda(?:rá)?|se \w+[aeá])\b")


@dataclass(frozen=True, slots=True)
class Verb:
    relation: Relation
    start: int
    end: int
    is_plural: bool
    needs_part: bool
    """"Se añade" amends an act only when it is said of an article, a paragraph or the like."""
    is_noun: bool


def may_change(text: str) -> bool:
    """Far quicker than finding the verbs, and false of most of the gazette."""
    return any(stem in text for stem in _STEMS) or _NEW_WORDING.search(text) is not None


def own_verbs(sentence: str, acts: list[tuple[int, int]]) -> list[Verb]:
    """Not those of a quoted title or a subordinate clause. `acts` are where acts are named."""
    verbs: list[Verb] = []
    for found in _VERB.finditer(sentence.replace("İ", "I").lower()):  # "İ" would become two.
        before = sentence[: found.start()]
        if _SUBORDINATE.search(before[-40:]):
            continue
        if ANNOUNCES_WORDING.search(before[-60:]):
            break
        if not verbs and _HYPOTHETICAL.search(before):
            return []
        if _is_own(found, before, acts, follows_another=bool(verbs)):
            relation = Relation.MODIFIES if found["edits"] else Relation(found.lastgroup or "")
            is_plural, is_noun = not _SINGULAR.match(found[0]), found[0].endswith(("ón", "nes"))
            verbs.append(Verb(relation, *found.span(), is_plural, bool(found["edits"]), is_noun))
    return verbs


def _is_own(
    verb: re.Match[str], before: str, acts: list[tuple[int, int]], *, follows_another: bool
) -> bool:
    first = verb[0].split(" ")[0]
    if first.endswith(("ar", "ir")):
        is_joined = follows_another and before.endswith(" y ")
        return is_joined or _BEFORE_INFINITIVE.search(before[-70:]) is not None
    if first == "deroga":
        return re.search(r"(?i)(?:est[ae]|presente) \w+ $", before) is not None
    if first == "se" and acts and re.search(r"\bque\b", before[acts[0][1] :]):
        # A quoted title has begun, and lasts until a comma or a semicolon closes it.
        if follows_another:
            return before.endswith((", y ", "; ", "; y "))
        has_object = acts[-1][0] > verb.start()
        is_closed = before.endswith((", ", "; ", ", y "))
        return is_closed and (not has_object or _INTRODUCTION.match(before) is not None)
    # "Se modifica el artículo 5, quedando redactado así" says one thing twice.
    is_echo = follows_another and first.startswith(("qued", "pasa", "tendr", "recib"))
    return bool(verb["repeals"]) or not is_echo
