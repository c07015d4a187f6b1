"""The whole archive's account: each year's and bulletin's standing, the tallies and the gaps."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property, reduce
from operator import ior
from typing import NamedTuple

from bocajarro_assets.coverage.progress import Tally, YearProgress, total_of
from bocajarro_assets.coverage.standing import Presence, Standing

_MOST_URGENT_FIRST = (
    *(Presence.FAILED, Presence.GONE, Presence.FORBIDDEN),
    *(Presence.PENDING, Presence.NOT_ASKED),
)


class GapKind(StrEnum):
    YEAR = "year"
    BULLETIN = "bulletin"
    ARTICLE = "article"


class Gap(NamedTuple):
    subject: str
    """A year, or the id of a bulletin or an article."""
    standing: Standing
    size: int = 1
    """The articles of a bulletin that have not been tried yet make one gap, named after it."""


class Cause(NamedTuple):
    kind: GapKind
    status: Presence
    held: bool
    """The archive has an earlier copy of these."""
    gaps: list[Gap]

    @property
    def size(self) -> int:
        return sum(each.size for each in self.gaps)


class BulletinHolding(NamedTuple):
    key: str
    day: date | None
    first_day: date
    last_day: date
    """An undated bulletin may be of any day in its year."""
    archived: bool
    standing: Standing
    articles: Tally
    incomplete: int
    """Of the articles stored, those that lack part of their text."""
    gaps: Sequence[Gap]
    """Of its articles."""


class PeriodHolding(NamedTuple):
    """Of the bulletins that may have been published in some period."""

    bulletins_known: int
    bulletins_archived: int
    bulletins_in_part: int
    """Of the others, those of which some article is archived."""
    articles_known: int
    articles_archived: int
    articles_incomplete: int
    up_to: date | None
    """The day of the newest archived bulletin."""

    @classmethod
    def of(cls, bulletins: Collection[BulletinHolding]) -> "PeriodHolding":
        return cls(
            len(bulletins),
            sum(each.archived for each in bulletins),
            sum(bool(each.articles.stored) for each in bulletins if not each.archived),
            sum(each.articles.known for each in bulletins),
            sum(each.articles.stored for each in bulletins),
            sum(each.incomplete for each in bulletins),
            max((each.day for each in bulletins if each.archived and each.day), default=None),
        )


class YearHolding:
    """One year's part of the account, added up, so that a sync costs only the years it reaches."""

    def __init__(self, year: int, standing: Standing, bulletins: Iterable[BulletinHolding]) -> None:
        self.standing, self.by_key = standing, {each.key: each for each in bulletins}
        own = self.by_key.values()
        self.whole, self.progress = PeriodHolding.of(own), YearProgress()
        self.first_day = min((each.first_day for each in own), default=date.max)
        self.last_day = max((each.last_day for each in own), default=date.min)
        self.gaps: dict[tuple[GapKind, Presence, bool], list[Gap]] = defaultdict(list)
        self._note(GapKind.YEAR, Gap(str(year), standing))
        for each in own:
            self.progress.bulletins.add(1, each.archived, refusals_of([each.standing]))
            self.progress.articles += each.articles
            self._note(GapKind.BULLETIN, Gap(each.key.replace("-", "/"), each.standing))
            for gap in each.gaps:
                self._note(GapKind.ARTICLE, gap)

    def _note(self, kind: GapKind, gap: Gap) -> None:
        self.gaps[kind, gap.standing.status, gap.standing.held].append(gap)

    def between(self, first: date, last: date) -> PeriodHolding:
        if first <= self.first_day and self.last_day <= last:
            return self.whole
        own = self.by_key.values()
        return PeriodHolding.of([e for e in own if e.first_day <= last and first <= e.last_day])


@dataclass(frozen=True, eq=False)
class Holdings:
    parts: Mapping[int, YearHolding]

    @cached_property
    def years(self) -> dict[int, Standing]:
        return {year: part.standing for year, part in self.parts.items()}

    @cached_property
    def by_key(self) -> dict[str, BulletinHolding]:
        return reduce(ior, (part.by_key for part in self.parts.values()), {})

    @cached_property
    def bulletins(self) -> Sequence[BulletinHolding]:
        return list(self.by_key.values())

    @cached_property
    def years_unread(self) -> list[int]:
        """Whatever the cause, their indexes have given no bulletins."""
        return [year for year, standing in self.years.items() if not standing.held]

    @property
    def by_year(self) -> dict[int, YearProgress]:
        return {year: part.progress for year, part in self.parts.items() if part.by_key}

    @property
    def total(self) -> YearProgress:
        return total_of(self.by_year.values())

    @property
    def incomplete(self) -> int:
        return self.between().articles_incomplete

    def between(self, first: date = date.min, last: date = date.max) -> PeriodHolding:
        reached = (e for e in self.parts.values() if e.first_day <= last and first <= e.last_day)
        periods = [PeriodHolding.of([]), *(each.between(first, last) for each in reached)]
        *counts, days = zip(*periods, strict=True)
        return PeriodHolding._make([*map(sum, counts), max(filter(None, days), default=None)])

    @property
    def only_in_pdfs(self) -> list[str]:
        """Bulletins that list no articles, and whose PDF nobody has asked for."""
        return [
            each.key
            for each in self.bulletins
            if each.standing.status is Presence.NOT_ASKED and each.standing.is_of_a_pdf
        ]

    @cached_property
    def causes(self) -> list[Cause]:
        """All that is missing or no longer served, with what was lost before what is awaited."""
        found: dict[tuple[GapKind, Presence, bool], list[Gap]] = defaultdict(list)
        for part in self.parts.values():
            for cause, own in part.gaps.items():
                found[cause] += own
        return [
            Cause(kind, status, held, gaps)
            for held in (False, True)
            for status in _MOST_URGENT_FIRST
            for kind in GapKind
            if (gaps := found[kind, status, held])
        ]


def refusals_of(standings: Sequence[Standing]) -> list[tuple[str, bool]]:
    return [(each.status.value, each.held) for each in standings if each.is_refusal]
