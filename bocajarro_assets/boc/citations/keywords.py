"""The words that tell an act with no number from the others of its kind and day."""

import re
from collections.abc import Mapping
from typing import TypeVar

from bocajarro_assets.boc.spanish import fold

T = TypeVar("T")

STEM = 6
"""Letters kept of each word, so that "convocatoria" finds "convocan"."""
MOST = 30

_WORD = re.compile(r"[^\W\d_]{4,}|\b[A-Z]{2,3}\b|\b[A-Z]?\d{1,6}\b")
_COMMON = re.compile(
    "para|sobre|como|est[eao]s?|dich[oa]|entre|desde|hasta|cual(es)?|ante|segun|mediante"
    "|relativ[oa]|fecha|citad[oa]|administracion|public[oa]s?|comunidad|autonoma|canarias"
)
# A body is named in one place and its head in another: "Dirección General", "Director General".
_OFFICE = re.compile(
    r"(?:vice)?consejer|direc|genera|secretar|tecnic|presiden|gobierno|canari|departament|centro"
    r"|excm|ilm|organ|servicio$|instituto$|titular"
)


def keywords(words: str | None, *, of_issuer: bool = False) -> list[str]:
    """Their stems, in lower case and in order."""
    kept = (
        word.lower()[:STEM]
        for word in _WORD.findall(words or "")
        if not (_COMMON.fullmatch(fold(word)) or (of_issuer and _OFFICE.match(fold(word))))
    )
    return list(dict.fromkeys(kept))[:MOST]


def best_described(typed: str, texts: Mapping[T, str]) -> list[T]:
    """Those with the most of what someone typed, if that is more than half of it."""
    wanted = [fold(each) for each in keywords(typed)]
    found = {key: sum(map(fold(text).__contains__, wanted)) for key, text in texts.items()}
    most = max(found.values(), default=0)
    return [key for key in found if not wanted or found[key] == most > len(wanted) / 2]
