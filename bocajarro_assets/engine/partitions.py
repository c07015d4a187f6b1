"""The sizes of partition, the calendar that relates them, and choices of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cached_property

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.errors import UsageError


class Partitioning(StrEnum):
    """Each value names a partitions definition in Dagster. Months and days are of publication."""

    UNPARTITIONED = "whole"
    YEARS = "year"
    MONTHS = "month"
    DAYS = "day"
    BULLETINS = "bulletin"


UNPARTITIONED, YEARS, MONTHS, DAYS, BULLETINS = Partitioning
KEY_LENGTH = {YEARS: len("2024"), MONTHS: len("2024-04"), DAYS: len("2024-04-18")}
"""For the periods of the calendar, whose keys start with those of the periods that hold them."""
IN_A_YEAR = {YEARS: 1, MONTHS: 12, DAYS: 365}

_KEYS = {
    UNPARTITIONED: WHOLE,
    YEARS: r"(19|20)\d\d",
    MONTHS: r"(19|20)\d\d-(0[1-9]|1[0-2])",
    DAYS: r"(19|20)\d\d-\d\d-\d\d",
    BULLETINS: r"(19|20)\d\d-(?!000)\d{3}",
}


def is_key(size: Partitioning, key: str) -> bool:
    return bool(re.fullmatch(_KEYS[size], key, re.ASCII))


def check_key(size: Partitioning, key: str) -> None:
    """Anyone can add a partition by hand in the UI."""
    if not is_key(size, key):
        raise UsageError(
            f"{key!r} is not the key of a {size}. Keys look like 2024, 2024-04, 2024-077."
        )


def shifted(size: Partitioning, key: str, shifts: Iterable[int]) -> list[str]:
    """The partitions that many places after this one or, if negative, before it."""
    if size is YEARS:
        return [str(int(key) + shift) for shift in shifts]
    if size is MONTHS:
        month = int(key[:4]) * 12 + int(key[5:]) - 1
        return [f"{(month + shift) // 12}-{(month + shift) % 12 + 1:02d}" for shift in shifts]
    if size is DAYS:
        return [str(date.fromisoformat(key) + timedelta(shift)) for shift in shifts]
    raise ValueError(f"Only years, months and days can be shifted, not {size} partitions.")


class Calendar:
    """The known years and bulletins, and which bulletins each period holds."""

    def __init__(self, years: Iterable[str], dates: Mapping[str, date | None]) -> None:
        self.dates = dates
        self.bulletins = sorted(dates)
        self._years = set(years)
        self._groups: dict[Partitioning, dict[str, list[str]]] = {}

    @cached_property
    def years(self) -> list[str]:
        return sorted(self._years.union(self._grouped(YEARS)))

    def keys(self, size: Partitioning) -> list[str]:
        if size is UNPARTITIONED:
            return [WHOLE]
        if size is BULLETINS:
            return self.bulletins
        return self.years if size is YEARS else sorted(self._grouped(size))

    def bulletins_in(self, size: Partitioning, key: str) -> list[str]:
        return self.bulletins if size is UNPARTITIONED else self._grouped(size).get(key, [])

    def period_of(self, size: Partitioning, bulletin: str) -> str | None:
        if size is YEARS:
            return bulletin[:4]
        day = self.dates.get(bulletin)
        # A date further from its bulletin's year is a misprint, which the checks report.
        plausible = day and abs(day.year - int(bulletin[:4])) <= 1
        return str(day)[: KEY_LENGTH[size]] if plausible else None

    def _grouped(self, size: Partitioning) -> dict[str, list[str]]:
        if size not in self._groups:
            groups = defaultdict(list)
            for key in self.bulletins:
                if period := self.period_of(size, key):
                    groups[period].append(key)
            self._groups[size] = dict(groups)
        return self._groups[size]


@dataclass(frozen=True)
class Scope:
    """Some years and some bulletins. With neither, everything."""

    years: frozenset[str] = frozenset()
    bulletins: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.years or self.bulletins)

    @property
    def all_years(self) -> list[str]:
        return sorted(self.years | {key[:4] for key in self.bulletins})

    def holds(self, size: Partitioning, key: str, calendar: Calendar) -> bool:
        """A period is in scope when one of its bulletins is."""
        if not self or key == WHOLE or key[:4] in self.years:
            return True
        if size is BULLETINS:
            return key in self.bulletins
        if size is YEARS:
            return key in self.all_years
        return not self.bulletins.isdisjoint(calendar.bulletins_in(size, key))


EVERYWHERE = Scope()
