"""What the doctor reports."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """A sync would work, with some loss."""
    PROBLEM = "problem"


@dataclass(frozen=True)
class Diagnosis:
    check: str
    health: Health
    finding: str
    remedy: str | None = None


def ok(check: str, finding: str) -> Diagnosis:
    return Diagnosis(check, Health.OK, finding)


def warning(check: str, finding: str, remedy: str | None = None) -> Diagnosis:
    return Diagnosis(check, Health.WARNING, finding, remedy)


def problem(check: str, finding: str, remedy: str | None) -> Diagnosis:
    return Diagnosis(check, Health.PROBLEM, finding, remedy)
