"""When the simulated bulletins come out, and how their articles are numbered."""

from dataclasses import dataclass
from datetime import date, timedelta

from bocajarro_assets.boc.addresses import FIRST_ELECTRONIC_YEAR, FIRST_YEAR, bulletin_key

LAST_ADDRESSED_BY_POSITION = (2024, 138)
TWO_SERIES_YEARS = range(1993, 2010)
_EARLY_COUNTS = {1980: 4, 1981: 30, 1982: 40, 1983: 50, 1984: 135, 1985: 157}


@dataclass(frozen=True, slots=True)
class Slot:
    """A bulletin before anything is written in it."""

    year: int
    number: int
    published_on: date
    extraordinary: bool
    size: int
    articles_before: int
    announcements_before: int

    @property
    def key(self) -> str:
        return bulletin_key(self.year, self.number)

    @property
    def electronic(self) -> bool:
        """Whether it has CVEs, and PDFs on the sede host."""
        return self.year >= FIRST_ELECTRONIC_YEAR

    @property
    def announcements(self) -> int:
        """How many of its last articles are announcements."""
        return self.size * (3 if self.size >= 8 else 2) // 5

    def article_number(self, position: int) -> int:
        if self.year not in TWO_SERIES_YEARS:
            return self.articles_before + position
        others = self.size - self.announcements
        if position > others:
            return self.announcements_before + position - others
        return self.articles_before - self.announcements_before + position

    def article_stem(self, position: int) -> str:
        by_position = (self.year, self.number) <= LAST_ADDRESSED_BY_POSITION
        return f"{position if by_position else self.article_number(position):03d}"


def real_bulletin_count(year: int) -> int:
    """About as many bulletins as the real gazette had that year."""
    return _EARLY_COUNTS.get(year, (166 if year < 2005 else 252) + year % 3)


def year_dates(year: int, count: int) -> list[date]:
    """Working days spread over the year. A repeated date is an extraordinary bulletin."""
    days = (date(year, 1, 2) + timedelta(offset) for offset in range(363))
    working_days = [day for day in days if day.weekday() < 5]
    repeats = [number % 40 == 4 for number in range(1, count + 1)]
    ordinary = repeats.count(False)
    dates: list[date] = []
    turn = -1
    for repeat in repeats:
        turn += not repeat
        dates.append(working_days[turn * len(working_days) // ordinary])
    return dates


def first_date(year: int) -> date:
    if not FIRST_YEAR <= year <= 2099:
        raise ValueError(f"The gazette's years run from {FIRST_YEAR} to 2099, not {year}")
    return next_date(date(year, 1, 1))


def next_date(last: date) -> date:
    """The next working day, or the year's last day if there is none."""
    following = last + timedelta({4: 3, 5: 2}.get(last.weekday(), 1))
    return min(following, date(last.year, 12, 31))


def next_slot(last: Slot | None, day: date, size: int) -> Slot:
    if last is None:
        return Slot(day.year, 1, day, False, size, 0, 0)
    return Slot(
        last.year,
        last.number + 1,
        day,
        day == last.published_on,
        size,
        last.articles_before + last.size,
        last.announcements_before + last.announcements,
    )
