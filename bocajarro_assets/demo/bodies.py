"""The text of a simulated article."""

from dataclasses import dataclass
from random import Random

from bocajarro_assets.demo import prose
from bocajarro_assets.demo.schedule import Slot
from bocajarro_assets.demo.titles import ANNOUNCEMENTS, GENERAL, Headline
from bocajarro_assets.demo.vocabulary import ORDINALS, PLACES, STATE_LAWS, TOPICS

_LONGEST = 3000
"""Paragraphs: a page of about a megabyte."""


@dataclass(frozen=True, slots=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[str, ...], ...]
    """The first is the header."""


Block = str | Bullets | Table


def _grounds(rng: Random, slot: Slot, headline: Headline) -> list[str]:
    grounds = []
    if act := headline.cited:
        cited = f"{act.mention} ({act.source(slot.electronic)})"
        forms = {
            "cites": f"Es de aplicación lo previsto en {cited}.",
            "modifies": f"La experiencia reunida aconseja dar nueva redacción a {cited}.",
            "repeals": f"Cumplidos sus fines, queda sin vigor {cited}.",
            "corrects": f"Se ha advertido una errata en el texto de {cited}, que aquí se salva.",
        }
        grounds.append(prose.contract(forms[headline.relation]))
    if rng.random() < 0.4:
        law = rng.choice([name for year, name in STATE_LAWS if year < slot.year])
        grounds.append(f"En lo no previsto se estará a la normativa del Estado, y en ella a {law}.")
    return grounds


def _provisions(rng: Random, headline: Headline, count: int) -> list[str]:
    texts = prose.paragraphs(rng, headline.topic, count)
    if headline.section == ANNOUNCEMENTS or headline.relation == "corrects":
        return texts
    if headline.section == GENERAL:
        return [f"Artículo {number}.- {text}" for number, text in enumerate(texts, 1)]
    numbered = [f"{ordinal}.- {text}" for ordinal, text in zip(ORDINALS, texts, strict=False)]
    return ["RESUELVO:", *numbered, *texts[len(numbered) :]]


def _award(rng: Random, year: int) -> tuple[str, str, str]:
    firm = f"{prose.invented_name(rng)}, S.L."
    return firm, prose.pick(rng, PLACES), prose.amount(rng, year)


def write_body(
    rng: Random, slot: Slot, position: int, headline: Headline, long: bool
) -> list[Block]:
    topic = TOPICS[headline.topic]
    count = min(1 + int(rng.lognormvariate(2.6, 1.1)), _LONGEST) if long else 2
    file_number = f"{slot.year}-{slot.number:03d}{position:03d}"  # No two articles are alike.
    blocks: list[Block] = [
        f"El expediente {file_number}, promovido por la asociación {prose.invented_name(rng)}, "
        f"tiene por objeto {prose.purpose(rng, topic)}, con un presupuesto de "
        f"{prose.amount(rng, slot.year)}.",
        *_grounds(rng, slot, headline),
        *_provisions(rng, headline, count),
    ]
    extra = rng.random()
    if extra < 0.15:
        items = tuple(prose.capital(prose.purpose(rng, topic)) + "." for _ in range(3))
        blocks += ["Tendrán preferencia las siguientes actuaciones:", Bullets(items)]
    elif extra < 0.3:
        rows = [_award(rng, slot.year) for _ in range(rng.randint(2, 6))]
        header = ("Entidad", "Municipio", "Importe")
        blocks += ["El crédito se reparte como sigue:", Table((header, *rows))]
    signature = f"{PLACES[position % 2]}, a {prose.long_date(headline.signed_on)}."
    return [*blocks, f"{signature}- La persona titular del órgano."]


def write_annex(rng: Random, slot: Slot) -> list[str]:
    awards = (_award(rng, slot.year) for _ in range(rng.randint(3, 8)))
    return [
        f"Se asigna a {firm}, con domicilio en {place}, la cantidad de {amount}."
        for firm, place, amount in awards
    ]
