"""What one article says about another, before anything is looked up."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from operator import attrgetter


class Form(StrEnum):
    """How the target is named."""

    ACT = "act"
    BULLETIN = "bulletin"
    ADDRESS = "address"
    CVE = "cve"


class Relation(StrEnum):
    """The gravest first."""

    REPEALS = "repeals"
    """The whole act, with no exception."""
    REPEALS_PART = "repeals_part"
    MODIFIES = "modifies"
    CORRECTS = "corrects"
    CITES = "cites"


class Jurisdiction(StrEnum):
    CANARIAN = "canarian"
    STATE = "state"
    EUROPEAN = "european"
    OTHER = "other"
    """Another region's, an island's or a town's."""
    UNKNOWN = "unknown"


@dataclass(slots=True, eq=False)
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
    """The words that tell the act from others of its day, or a law from the State's namesake."""
    issuer: str | None = None
    """Who issued an act with no number, as printed."""
    field: str = "body"
    relation: Relation = Relation.CITES
    provisions: tuple[str, ...] = ()
    """The anchors of the target's provisions that the relation touches."""
    annexed: bool = False
    """The clause is about the regulation or consolidated text that the target approved."""
    passage: str | None = None
    """The anchor of the article's own provision that states the relation."""
    wording: str | None = None
    """The sentence that states it, or its start."""
    follows: bool = False
    """The article is a later step in the target's procedure, as a list is in a call's."""

    @property
    def end(self) -> int:
        return self.position + len(self.text)

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for the mentions of one act in one article."""
        if self.act_kind:
            return self.act_kind, self.act_number or self.act_date
        return self.year, self.bulletin, self.item, self.number


POSITION = attrgetter("position")
