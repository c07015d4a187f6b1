"""`issuers.toml`: one name for an issuer's spellings, between two dates."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from bocajarro_assets.boc.spanish import only_letters

_KEYS = ("name", "spellings", "from", "until")
_HEADER = re.compile(r"""\s*\[\[\s*["']?issuer["']?\s*\]\]""")


class IssuersError(ValueError):
    """A mistake in the file, with its place."""


class Rule(NamedTuple):
    spelling: str
    name: str
    first_day: date
    last_day: date


class Issuers(NamedTuple):
    rules: list[Rule]

    def names_on(self, day: date) -> dict[str, str]:
        """Look an issuer up by its `spelling_key`."""
        return {
            rule.spelling: rule.name
            for rule in self.rules
            if rule.first_day <= day <= rule.last_day
        }


@lru_cache(maxsize=4096)
def spelling_key(issuer: str) -> str:
    """Case, accents, spaces and punctuation don't make another spelling."""
    return only_letters(issuer)


@lru_cache(maxsize=4)
def parse_issuers(text: str) -> Issuers:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise IssuersError(str(error)) from None
    tables = document.pop("issuer", [])
    if document or not isinstance(tables, list):
        stray = next(iter(document), "issuer")
        line = next((n for n, each in enumerate(text.split("\n"), 1) if stray in each), 1)
        raise IssuersError(
            f'line {line}: "{stray}" is out of place; start each entry with [[issuer]]'
        )
    lines = [n for n, line in enumerate(text.split("\n"), 1) if _HEADER.match(line)]
    seen: dict[str, list[tuple[Rule, str]]] = {}
    for index, table in enumerate(tables):
        place = f"the entry at line {lines[index]}" if index < len(lines) else f"entry {index + 1}"
        for rule in _rules(table, place):
            for other, other_place in seen.setdefault(rule.spelling, []):
                overlap = rule.first_day <= other.last_day and other.first_day <= rule.last_day
                if overlap and rule.name != other.name:
                    raise IssuersError(
                        f'{place} names an issuer "{rule.name}" on days when {other_place} '
                        f'names it "{other.name}"'
                    )
            seen[rule.spelling].append((rule, place))
    return Issuers(sorted(rule for rules in seen.values() for rule, _ in rules))


def _rules(table: Any, place: str) -> Iterator[Rule]:
    if not isinstance(table, dict):
        raise IssuersError(f"{place} must be an [[issuer]] table")
    if unknown := [key for key in table if key not in _KEYS]:
        raise IssuersError(f'{place} has the key "{unknown[0]}"; the keys are {", ".join(_KEYS)}')
    name, spellings = table.get("name"), table.get("spellings")
    spellings = [spellings] if isinstance(spellings, str) else spellings
    if not _is_words(name):
        raise IssuersError(f'{place} needs name = "…"')
    if not isinstance(spellings, list) or not spellings or not all(map(_is_words, spellings)):
        raise IssuersError(f'{place} needs spellings = ["…"]')
    first = _day(table, "from", date.min, place)
    last = _day(table, "until", date.max, place)
    if first > last:
        raise IssuersError(f"{place} ends ({last}) before it starts ({first})")
    for spelling in spellings:
        yield Rule(
            spelling_key(spelling), normalize("NFC", " ".join(str(name).split())), first, last
        )


def _is_words(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value and bool(spelling_key(value))


def _day(table: dict[str, Any], key: str, default: date, place: str) -> date:
    value = table.get(key, default)
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    with suppress(TypeError, ValueError, AttributeError):
        return date.fromisoformat(value.strip())
    raise IssuersError(f"{place} has {key} = {value!r}; write a date as 1995-07-31")
