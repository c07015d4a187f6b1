"""What each simulated article is: its section, its issuer, its title and the act that it cites."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Literal, NamedTuple

from bocajarro_assets.boc.sections import SECTIONS
from bocajarro_assets.demo import prose
from bocajarro_assets.demo.schedule import Slot
from bocajarro_assets.demo.vocabulary import PLACES, TOPICS

Relation = Literal["cites", "modifies", "repeals", "corrects"]
GENERAL, STAFF, OTHER, _, ANNOUNCEMENTS = SECTIONS
LOCAL = "Administración Local"
PRESIDENCY = "Presidencia del Gobierno"
_AMENDMENTS: tuple[Relation, ...] = ("modifies", "corrects", "repeals")


@dataclass(frozen=True, slots=True)
class InventedAct:
    """The law or decree that opens a bulletin, which later articles cite."""

    slot: Slot
    kind: str
    number: int
    signed_on: date
    topic: int
    subject: str

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}/{self.slot.year}"

    @property
    def dated_name(self) -> str:
        return f"{self.name}, de {prose.day_and_month(self.signed_on)}"

    @property
    def mention(self) -> str:
        return f"{'la' if self.kind == 'Ley' else 'el'} {self.dated_name}, {self.subject}"

    def source(self, electronic: bool) -> str:
        """Its bulletin, as an article of either era cites it."""
        day = self.slot.published_on
        if electronic:
            return f"BOC n.º {self.slot.number}, de {day.day}.{day.month}.{day.year}"
        return f"B.O.C. nº {self.slot.number}, de {day.day}.{day.month}.{day:%y}"


class Headline(NamedTuple):
    section: str
    subsection: str | None
    issuer: str
    title: str
    topic: int
    signed_on: date
    act_name: str | None = None
    cited: InventedAct | None = None
    relation: Relation = "cites"


class _Matter(NamedTuple):
    section: str
    subsection: str | None
    title: str


_RESOLUTION = "{unit}.- Resolución de {date}, por la que se "
_DECISIONS = (
    _Matter(STAFF, "Nombramientos, situaciones e incidencias",
            "ORDEN de {date}, por la que se adjudica un puesto de {staff} en {place}."),
    _Matter(STAFF, "Oposiciones y concursos",
            _RESOLUTION + "convocan oposiciones a {count} plazas de {staff} en {place}."),
    _Matter(STAFF, "Oposiciones y concursos",
            _RESOLUTION + "publica la lista de admitidos al concurso de {staff} de {place}."),
    _Matter(OTHER, None, "ORDEN de {date}, por la que se convocan subvenciones para {purpose}."),
    _Matter(OTHER, None, _RESOLUTION + "conceden ayudas para {purpose}."),
    _Matter(OTHER, None, _RESOLUTION + "publica un convenio con {name}, S.A. para {purpose}."),
)  # fmt: skip
_NOTICES = (
    _Matter(ANNOUNCEMENTS, "Anuncios de contratación",
            "ANUNCIO de {date}, por el que se licita un contrato para {purpose}."),
    _Matter(ANNOUNCEMENTS, "Otros anuncios",
            "{unit}.- Anuncio de {date}, por el que se somete a información pública el proyecto "
            "{name}, para {purpose}."),
    _Matter(ANNOUNCEMENTS, "Otros anuncios",
            "{unit}.- Anuncio de {date}, relativo a la solicitud de {name}, S.L. para {purpose}."),
    _Matter(ANNOUNCEMENTS, LOCAL,
            "EDICTO de {date}, relativo a la aprobación del plan parcial {name}, en {place}."),
)  # fmt: skip
_RULES = ("se regulan las ayudas para", "se aprueba el plan para", "se dictan normas para")


def _signing_date(rng: Random, slot: Slot) -> date:
    return max(slot.published_on - timedelta(3 + int(12 * rng.random())), date(slot.year, 1, 1))


def _department(topic: int, slot: Slot) -> str:
    """Now and then a whole bulletin abbreviates its departments, as old real ones do."""
    abbreviated = not slot.electronic and slot.number % 7 == 5
    return ("C." if abbreviated else "Consejería de ") + TOPICS[topic].department


def opening_act(seed: int, slot: Slot) -> InventedAct:
    """Depends on no other act, so that citing it never starts a chain."""
    rng = Random(f"{seed} act {slot.key}")
    topic = rng.randrange(len(TOPICS))
    purpose, signed_on = prose.purpose(rng, TOPICS[topic]), _signing_date(rng, slot)
    if slot.number % 20 == 3:
        return InventedAct(slot, "Ley", slot.number // 20 + 1, signed_on, topic, f"para {purpose}")
    subject = f"por el que {rng.choice(_RULES)} {purpose}"
    return InventedAct(slot, "Decreto", 2 * slot.number - 1, signed_on, topic, subject)


def _opening(act: InventedAct, cited: InventedAct | None) -> Headline:
    title = f"{act.dated_name.replace(act.kind, act.kind.upper())}, {act.subject}."
    issuer = PRESIDENCY if act.kind == "Ley" else _department(act.topic, act.slot)
    return Headline(GENERAL, None, issuer, title, act.topic, act.signed_on, act.name, cited)


def _amendment(rng: Random, slot: Slot, target: InventedAct) -> Headline:
    relation = _AMENDMENTS[(slot.year + slot.number // 2) % 3]
    if target.kind == "Ley":
        relation = "corrects"  # A decree can't change a law.
    signed_on = max(_signing_date(rng, slot), target.slot.published_on)
    cited = f"{target.mention} ({target.source(slot.electronic)})."
    if relation == "corrects":
        name, title = None, prose.contract(f"CORRECCIÓN de errores de {cited}")
    else:
        name = f"Decreto {2 * slot.number}/{slot.year}"
        verb = "modifica" if relation == "modifies" else "deroga"
        title = f"{name.upper()}, de {prose.day_and_month(signed_on)}, por el que se {verb} {cited}"
    issuer = _department(target.topic, slot)
    return Headline(GENERAL, None, issuer, title, target.topic, signed_on, name, target, relation)


def _routine(
    rng: Random, slot: Slot, matters: tuple[_Matter, ...], count: int, earlier: list[InventedAct]
) -> list[Headline]:
    drawn = [(rng.randrange(len(matters)), int(len(TOPICS) * rng.random())) for _ in range(count)]
    headlines = []
    for index, topic in sorted(drawn):
        matter, field = matters[index], TOPICS[topic]
        place, signed_on = prose.pick(rng, PLACES), _signing_date(rng, slot)
        title = matter.title.format(
            unit=field.unit,
            date=prose.long_date(signed_on),
            staff=prose.pick(rng, field.staff),
            count=2 + int(90 * rng.random()),
            place=place,
            name=prose.invented_name(rng),
            purpose=prose.purpose(rng, field),
        )
        local = matter.subsection == LOCAL
        issuer = f"Ayuntamiento de {place}" if local else _department(topic, slot)
        cited = prose.pick(rng, earlier) if earlier and rng.random() < 0.6 else None
        headlines.append(
            Headline(
                matter.section, matter.subsection, issuer, title, topic, signed_on, None, cited
            )
        )
    return headlines


def headlines(seed: int, slot: Slot, earlier: list[InventedAct]) -> list[Headline]:
    """A bulletin's articles, in order. They may cite the `earlier` acts, and amend the first."""
    rng = Random(f"{seed} headlines {slot.key}")
    general = [_opening(opening_act(seed, slot), earlier[-1] if earlier else None)]
    room = slot.size - slot.announcements
    if earlier and room > 1 and slot.number % 2 == 0:
        general.append(_amendment(rng, slot, earlier[0]))
    return [
        *general,
        *_routine(rng, slot, _DECISIONS, room - len(general), earlier),
        *_routine(rng, slot, _NOTICES, slot.announcements, earlier),
    ]
