"""Invented administrative Spanish, with a few very common words and a long tail of rare ones."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from math import prod
from random import Random
from typing import TypeVar

from bocajarro_assets.boc.spanish import MONTHS
from bocajarro_assets.demo import vocabulary as words

T = TypeVar("T")
SENTENCES_PER_TOPIC = 3000
_NAME_COUNT = prod(len(parts) for parts in words.NAME_PARTS)


def pick(rng: Random, options: Sequence[T]) -> T:
    """One of the options, favouring the first."""
    return options[int(len(options) * rng.random() ** 2)]


def invented_name(rng: Random) -> str:
    """A name whose frequency is inverse to its rank, as Zipf's law has it."""
    rank = int(_NAME_COUNT ** rng.random())
    code = rank * 7919  # A prime, so that neighbouring ranks don't sound alike.
    name = ""
    for parts in words.NAME_PARTS:
        code, index = divmod(code, len(parts))
        name += parts[index]
    return name


def day_and_month(day: date) -> str:
    return f"{day.day} de {MONTHS[day.month - 1]}"


def long_date(day: date) -> str:
    return f"{day_and_month(day)} de {day.year}"


def amount(rng: Random, year: int) -> str:
    figure = f"{int(500 * 400 ** rng.random()):,}".replace(",", ".")
    return f"{figure} {'euros' if year >= 2002 else 'pesetas'}"


def contract(text: str) -> str:
    return text.replace(" de el ", " del ").replace(" a el ", " al ")


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def purpose(rng: Random, topic: words.Topic) -> str:
    """Such as "la recuperación de viñedos en Güímar"."""
    return f"{pick(rng, topic.aims)} de {pick(rng, topic.things)} en {pick(rng, words.PLACES)}"


def _noun_phrase(rng: Random) -> str:
    adjective = pick(rng, words.ADJECTIVES)
    if rng.random() < 0.5:
        return f"el {pick(rng, words.MASCULINE)} {adjective}"
    feminine = adjective[:-1] + "a" if adjective.endswith("o") else adjective
    return f"la {pick(rng, words.FEMININE)} {feminine}"


@cache
def _sentence(topic: int, index: int) -> str:
    rng = Random(topic * SENTENCES_PER_TOPIC + index)
    field = words.TOPICS[topic]
    actor, verb = pick(rng, words.ACTORS), pick(rng, words.VERBS)
    first, second = _noun_phrase(rng), _noun_phrase(rng)
    opening, ending = pick(rng, words.OPENINGS), pick(rng, words.ENDINGS)
    things, name = pick(rng, field.things), invented_name(rng)
    forms = (
        f"{opening}, {actor} deberá {verb} {first} y {second} {ending}.",
        f"{actor} {verb}á {first} para {purpose(rng, field)}, {ending}.",
        f"Corresponde a {actor} {verb} {first}, así como {second} en materia de {things}.",
        f"{opening}, se {verb}á {first} cuando {second} afecte a {things} de la zona de {name}.",
        f"{first} no exime de {verb} {second}, que {actor} {pick(rng, words.VERBS)}á {ending}.",
        f"Las subvenciones para {things} exigen {verb} {first} {ending}.",
        f"En el paraje de {name}, {actor} podrá {verb} {first} si lo aconseja {second}.",
    )
    return capital(contract(rng.choice(forms)))


def paragraphs(rng: Random, topic: int, count: int) -> list[str]:
    """Paragraphs of three sentences, drawn from a bounded stock: writing each anew is too slow."""
    draw = rng.random
    stock = [_sentence(topic, int(SENTENCES_PER_TOPIC * draw())) for _ in range(3 * count)]
    return [" ".join(stock[start : start + 3]) for start in range(0, len(stock), 3)]
