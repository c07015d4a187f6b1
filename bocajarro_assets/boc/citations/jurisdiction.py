"""Whose act it is. The State, the Canaries and each other region all number from 1 every year."""

import re
from collections import defaultdict
from datetime import date

from bocajarro_assets.boc.acts import NUMBER_SIGN, Act
from bocajarro_assets.boc.citations.record import Citation, Jurisdiction

GOVERNMENT_DECREES = ("decreto", "decreto ley", "decreto legislativo")
CANARIAN_SERIES = ("ley", *GOVERNMENT_DECREES)
"""The kinds with one series a year. Each department numbers its own orders and resolutions."""

# The first year of each Canarian series, and a number that none has come near in one year.
_BOUNDS = {
    "ley": (1982, 25),
    "decreto": (1978, 999),
    "decreto ley": (2018, 99),
    "decreto legislativo": (1982, 25),
}
# Much-cited State laws whose numbers are low enough to be Canarian.
_STATE_LAWS = {
    (7, date(1985, 4, 2)), (14, date(1986, 4, 25)), (16, date(1987, 7, 30)),
    (22, date(1988, 7, 28)), (4, date(1989, 3, 27)), (20, date(1991, 6, 7)),
    (19, date(1994, 7, 6)), (13, date(1995, 5, 18)), (4, date(1999, 1, 13)),
    (11, date(1999, 4, 21)), (1, date(2000, 1, 7)), (7, date(2007, 4, 12)),
    (11, date(2007, 6, 22)), (19, date(2013, 12, 9)), (21, date(2013, 12, 9)),
    (24, date(2013, 12, 26)), (9, date(2017, 11, 8)), (20, date(2021, 12, 28)),
}  # fmt: skip
# Looked for first, because the State's laws on the islands' tax regime name the Canaries too.
_STATE_NAME = re.compile(
    r"del estado\b|estatal|procedimiento administrativo común|bases del? régimen local"
    r"|contratos de(?:l sector| las administraciones) públic|enjuiciamiento|jurisdicción "
    r"|general (?:tributaria|presupuestaria|de (?:subvenciones|sanidad|telecomunicaciones))"
    r"|régimen económico[ -](?:y )?fiscal|estatuto básico|cortes generales"
)
_CANARIAN_NAME = re.compile(r"(?<!oficial de )(?<!justicia de )(?<!gobierno de )canari[ao]")
_ELSEWHERE = re.compile(
    r"andaluc|aragón|asturias|balear|cantabria|castilla|catalu[ñn]|valencia|extremadura|galicia"
    r"|madrid|murcia|navarra|vasco|euskadi|la rioja|generali[td]a|xunta"
)
_LOCAL_SIGNER = re.compile(
    r"(?:dictado |de la |del |por (?:el|la) )(?:\S+ ){0,4}?"
    r"(?:alcald|concejal|ayuntamiento|cabildo\b|insular\b|(?:de )?est[ae] (?:corporaci|presidenc))"
)
_SIGNED_NUMBER = re.compile(rf" {NUMBER_SIGN}\d")
_OWN_GAZETTE = re.compile(r"\bb\.? ?o\.? ?c\b|boletín oficial de canarias")
_STATE_GAZETTE = re.compile(r"\bb\.? ?o\.? ?e\b|boletín oficial del estado")
# An act's name runs from its date to the end of the phrase, and a gazette may flank it.
_NAME = re.compile(
    r",? ?(?P<before>[(-]b[^()]{0,80}?[)-])?,? ?"
    r"(?P<name>(?:de|del|sobre|para|por|que|general|regulador|básica|canari|dictad)"
    r"(?:[^,;:.()\n/]++|, (?=del? (?!acuerdo|conformidad)))*+)?"
    r",? ?(?P<after>\(b[^()]{0,80})?"
)
_END_OF_NAME = re.compile(
    r" (?:y (?:en|el|al|con|demás|art\w+|l[ao]s? (?:art|disp)\w+)|(?<!que )se|así|ante|al"
    r"|(?<!que se )(?<!que )(?:establece|dispone|atribuye|regula)|corresponde|es|son|será|ha"
    r"|en (?:relación|su|cuanto)|aplicable|resulta|ley|decreto)\b"
)


def judge(kind: str, number: str, day: date | None, qualifier: str, after: str) -> Jurisdiction:
    """What one mention shows, from the words beside its kind and the text after it."""
    if kind.startswith("real ") or kind == "ley orgánica":
        return Jurisdiction.STATE
    if kind in _BOUNDS:
        first_year, highest = _BOUNDS[kind]
        serial = int(number[:-5])
        if int(number[-4:]) < first_year or (kind == "ley" and (serial, day) in _STATE_LAWS):
            return Jurisdiction.STATE
        if serial > highest:
            return Jurisdiction.OTHER if kind == "decreto" else Jurisdiction.STATE
    if qualifier and (stated := _by_qualifier(qualifier)):
        return stated
    found = _NAME.match(after.lower())
    return _by_name(kind, found) if found and found.lastindex else Jurisdiction.UNKNOWN


def jurisdiction_of(own: Act, issuer: str | None) -> Jurisdiction:
    """Whose an article is: the gazette also prints the State's acts, and islands' and towns'."""
    issuer = (issuer or "").lower()
    if re.search("ayuntamiento|cabildo|mancomunidad", issuer):
        return Jurisdiction.OTHER
    is_state = own.kind.startswith("real ") or own.kind == "ley orgánica"
    if is_state or re.search("jefatura del estado|cortes generales|ministerio", issuer):
        return Jurisdiction.STATE
    return Jurisdiction.CANARIAN


def _by_qualifier(qualifier: str) -> Jurisdiction | None:
    if re.search("estatal|estado|ministeri|nacional|básica", qualifier):
        return Jurisdiction.STATE
    if re.search("foral|alcald|cabildo|insular|municipal|concejal", qualifier):
        return Jurisdiction.OTHER
    if _ELSEWHERE.search(qualifier):
        return Jurisdiction.OTHER
    if re.search("territorial|autonómic|canari|regional", qualifier):
        return Jurisdiction.CANARIAN
    return None


def _by_name(kind: str, found: re.Match[str]) -> Jurisdiction:
    if name := found["name"]:
        name = _END_OF_NAME.split(name, 1)[0]
        if kind == "ley" and _STATE_NAME.search(name):
            return Jurisdiction.STATE
        if kind != "ley" and _LOCAL_SIGNER.match(name):
            return Jurisdiction.OTHER
        if "canari" in name and _CANARIAN_NAME.search(name):
            return Jurisdiction.CANARIAN if kind in CANARIAN_SERIES else Jurisdiction.UNKNOWN
        if _ELSEWHERE.search(name):
            return Jurisdiction.OTHER
    if gazettes := found["before"] or (name == found["name"] and found["after"]):
        if _OWN_GAZETTE.search(gazettes):
            return Jurisdiction.CANARIAN if kind in CANARIAN_SERIES else Jurisdiction.UNKNOWN
        if _STATE_GAZETTE.search(gazettes):
            return Jurisdiction.STATE
    return Jurisdiction.UNKNOWN


def share_evidence(acts: list[Citation], citing: Jurisdiction) -> None:
    """Let a bare "Ley 4/1999" take its date and jurisdiction from the article's fuller mentions."""
    namesakes: dict[tuple[str | None, str | None], list[Citation]] = defaultdict(list)
    for act in acts:
        namesakes[act.act_kind, act.act_number].append(act)
    for (kind, number), mentions in namesakes.items():
        if len(mentions) > 1:
            _share(mentions)
        # The State's decrees are "Real", and towns write "Decreto nº" or leave their own undated.
        if kind in GOVERNMENT_DECREES and (f"real {kind}", number) not in namesakes:
            doubted = any(
                act.jurisdiction not in (Jurisdiction.CANARIAN, Jurisdiction.UNKNOWN)
                or _SIGNED_NUMBER.search(act.text)
                or (citing is Jurisdiction.OTHER and kind == "decreto" and not act.act_date)
                for act in mentions
            )
            if not doubted:
                for act in mentions:
                    act.jurisdiction = Jurisdiction.CANARIAN


def _share(mentions: list[Citation]) -> None:
    whose: dict[date | None, set[Jurisdiction]] = defaultdict(set)
    for act in mentions:
        whose[act.act_date].add(act.jurisdiction)
    for shown in whose.values():
        shown.discard(Jurisdiction.UNKNOWN)
    days = [day for day in whose if day]
    everyone = set().union(*whose.values())
    only_day = days[0] if len(days) == 1 and len(everyone) <= 1 else None
    for act in mentions:
        if act.act_date and len(whose[act.act_date]) == 1:
            (act.jurisdiction,) = whose[act.act_date]
        elif len(days) <= 1 and len(everyone) == 1:
            (act.jurisdiction,) = everyone
        act.act_date = act.act_date or only_day
    if mentions[0].act_kind == "ley":
        names = {act.act_date: act.subject for act in reversed(mentions) if act.subject}
        for act in mentions:
            act.subject = act.subject or names.get(act.act_date)
