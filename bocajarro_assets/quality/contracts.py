"""What a check is, and what running one gives."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from textwrap import shorten
from typing import Any, NamedTuple

from bocajarro_assets.history.differences import changed_words
from bocajarro_assets.store.ledger import fingerprint

_PIECES, _PIECE = 7, 240
ONLY_IN_ENGLISH = ("{0}", "")
"""A `says` for the words of a parser or of Python."""


class Words(NamedTuple):
    en: str
    es: str

    def say(self, language: str) -> str:
        return self.es if language == "es" else self.en


class Level(StrEnum):
    FIELD = "field"
    RECORD = "record"
    DATASET = "dataset"
    TIME = "time"


class Severity(StrEnum):
    ERROR = "error"
    """The archive or a parser is wrong."""
    WARNING = "warning"
    """The source is odd."""


class CheckOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_APPLICABLE = "not applicable"
    CRASHED = "crashed"


class Skip(Enum):
    """Why a check does not apply to something."""

    NOTHING = Words("there is nothing to examine", "no hay nada que examinar")
    LAYOUT = Words("that layout has no such field", "ese formato no tiene el campo")
    BLANK = Words("the field is blank", "el campo está vacío")
    NO_PAGE = Words("the article's HTML page is not in hand", "no se tiene su página HTML")
    NO_INDEX = Words("the index is not in hand", "no se tiene el índice")
    NO_ANNEX = Words("the text leaves nothing out", "el texto no omite nada")
    PENDING = Words("the page has not been downloaded yet", "la página aún no se ha descargado")
    PARTIAL = Words("the year is only partly in hand", "solo se tiene parte del año")
    FEW = Words("the year is too small to compare", "el año es demasiado pequeño para compararlo")
    NO_NEIGHBOUR = Words("no neighbouring year is comparable", "ningún año vecino es comparable")
    ONE_VERSION = Words("only one version is stored", "solo se guarda una versión")
    ONE_PARSER = Words(
        "only one parser has read these bytes", "un solo analizador ha leído estos bytes"
    )
    NO_ROBOTS = Words("no robots.txt is stored", "no se guarda ningún robots.txt")
    NOT_FOLLOWING = Words(
        "the archive does not follow the gazette", "el archivo no sigue el boletín"
    )
    SELECTION = Words("a dataset is only a selection", "un conjunto de datos es solo una selección")


class Observation(NamedTuple):
    subject: str
    """An article's id, a bulletin's key, a year or a URL."""
    ok: bool
    seen: tuple[Any, ...] = ()
    """The values that fill in the check's `says`."""
    place: tuple[tuple[str, str], ...] = ()
    """Where two texts differ, as signs and words. It is shown in place of the first two values."""

    @property
    def digest(self) -> str:
        return fingerprint(self.seen)


Observations = Iterable[Observation | Skip]


def observe(subject: str, ok: object, *seen: str | int) -> Observation:
    return Observation(subject, bool(ok), seen)


def observe_change(subject: str, old: str, new: str, *seen: str) -> Observation:
    pieces = changed_words(old, new)[:_PIECES]
    place = tuple((each.sign, shorten(each.text, _PIECE, placeholder=" …")) for each in pieces)
    return Observation(subject, False, seen, place)


@dataclass(frozen=True)
class Check:
    name: str
    level: Level
    severity: Severity
    version: int
    title: Words
    rule: Words
    says: Words
    """A format for what was seen, passing or failing."""
    examine: Callable[[Any], Observations]


@dataclass
class CheckRun:
    """One check on one partition. What a crash interrupted is dropped."""

    check: Check
    passed: int = 0
    example: Observation | None = None
    """The first that passed."""
    failures: list[Observation] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)
    """By the name of the `Skip`."""
    crash: str | None = None


class Checks(list[Check]):
    """The checks that examine one kind of evidence."""

    def add(
        self,
        level: Level,
        severity: Severity,
        *,
        title: tuple[str, str],
        regla: str,
        says: tuple[str, str] = ("{0}", "{0}"),
        version: int = 1,
    ) -> Callable[[Callable[[Any], Observations]], Check]:
        """The function's name is the check's, and its docstring is the rule: `regla` in Spanish."""

        def register(examine: Callable[[Any], Observations]) -> Check:
            rule = Words(" ".join((inspect.getdoc(examine) or "").split()), regla)
            name = examine.__name__
            self.append(
                Check(name, level, severity, version, Words(*title), rule, Words(*says), examine)
            )
            return self[-1]

        return register


def run_check(check: Check, evidence: object) -> CheckRun:
    run = CheckRun(check)
    try:
        for found in check.examine(evidence):
            if isinstance(found, Skip):
                run.skipped[found.name] = run.skipped.get(found.name, 0) + 1
            elif found.ok:
                run.passed += 1
                run.example = run.example or found
            else:
                run.failures.append(found)
    except Exception as error:
        return CheckRun(check, crash=f"{type(error).__name__}: {error}"[:300])
    run.failures = list(dict.fromkeys(run.failures))
    return run
