"""The sizes of window, and the calendar that relates them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from enum import StrEnum
from functools import cached_property

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.errors import UsageError


class Grain(StrEnum):
    WHOLE = "whole"
    """One window, `all`."""
    YEAR = "year"
    """`2024`"""
    MONTH = "month"
    """`2024-04`, by publication date."""
    DAY = "day"
    """`2024-04-18`, by publication date."""
    BULLETIN = "bulletin"
    """`2024-077`"""


def shifted(grain: Grain, key: str, shifts: Iterable[int]) -> list[str]:
    """The windows that many places after this one or, if negative, before it."""
    if grain is Grain.YEAR:
        return [str(int(key) + shift) for shift in shifts]
    if grain is Grain.MONTH:
        month = int(key[:4]) * 12 + int(key[5:]) - 1
        return [f"{(month + shift) // 12}-{(month + shift) % 12 + 1:02d}" for shift in shifts]
    raise ValueError(f"{grain} windows don't slide")


class Calendar:
    """The known years and bulletins, and which bulletins each coarser window holds."""

    def __init__(self, years: Iterable[str], dates: Mapping[str, date | None]) -> None:
        self.dates = dates
        self.bulletins = sorted(dates)
        self._years = set(years)
        self._groups: dict[Grain, dict[str, list[str]]] = {}

    @cached_property
    def years(self) -> list[str]:
        return sorted(self._years.union(self._grouped(Grain.YEAR)))

    def windows(self, grain: Grain) -> list[str]:
        if grain is Grain.WHOLE:
            return [WHOLE]
        if grain is Grain.BULLETIN:
            return self.bulletins
        return self.years if grain is Grain.YEAR else sorted(self._grouped(grain))

    def bulletins_in(self, grain: Grain, key: str) -> list[str]:
        return self.bulletins if grain is Grain.WHOLE else self._grouped(grain).get(key, [])

    def _grouped(self, grain: Grain) -> dict[str, list[str]]:
        if grain not in self._groups:
            groups = defaultdict(list)
            for key in self.bulletins:
                if grain is Grain.YEAR:
                    groups[key[:4]].append(key)
                # A date further from its bulletin's year is a misprint, which the checks report.
                elif (day := self.dates[key]) and abs(day.year - int(key[:4])) <= 1:
                    groups[day.isoformat()[: 7 if grain is Grain.MONTH else 10]].append(key)
            self._groups[grain] = dict(groups)
        return self._groups[grain]


_KEYS = {
    Grain.WHOLE: WHOLE,
    Grain.YEAR: r"(19|20)\d\d",
    Grain.MONTH: r"(19|20)\d\d-(0[1-9]|1[0-2])",
    Grain.DAY: r"(19|20)\d\d-\d\d-\d\d",
    Grain.BULLETIN: r"(19|20)\d\d-(?!000)\d{3}",
}


def check_window(grain: Grain, key: str) -> None:
    """Anyone can add a partition by hand in the UI."""
    if not re.fullmatch(_KEYS[grain], key, re.ASCII):
        raise UsageError(
            f"{key!r} is not the key of a {grain}. Keys look like 2024, 2024-04, 2024-077."
        )
