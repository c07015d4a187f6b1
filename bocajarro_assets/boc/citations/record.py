"""What one article says about another, before anything is looked up."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class Form(StrEnum):
    """How the target is named."""

    ACT = "act"
    BULLETIN = "bulletin"
    ADDRESS = "address"
    CVE = "cve"


class Relation(StrEnum):
    CITES = "cites"
    CORRECTS = "corrects"
    MODIFIES = "modifies"
    REPEALS = "repeals"


class Jurisdiction(StrEnum):
    CANARIAN = "canarian"
    STATE = "state"
    EUROPEAN = "european"
    OTHER = "other"
    """Another region's, an island's or a town's."""
    UNKNOWN = "unknown"


@dataclass(slots=True)
class Citation:
    """One mention. Later passes fill in what its title or its neighbours add."""

    form: Form
    position: int
    """Where `text` starts in the title or in the Markdown body."""
    text: str
    jurisdiction: Jurisdiction = Jurisdiction.CANARIAN
    act_kind: str | None = None
    act_number: str | None = None
    act_date: date | None = None
    year: int | None = None
    bulletin: int | None = None
    bulletin_date: date | None = None
    item: str | None = None
    """As in the target's address."""
    number: int | None = None
    """The target's printed number."""
    subject: str | None = None
    """The words that describe an act with no number, to tell it from others of its day."""
    field: str = "body"
    relation: Relation = Relation.CITES

    @property
    def end(self) -> int:
        return self.position + len(self.text)
