"""Days, months and years as people type them. Spain puts no month before its day."""

import calendar
import re
from datetime import date
from typing import NamedTuple

from bocajarro_assets.boc.acts import full_year
from bocajarro_assets.boc.spanish import MONTH_NUMBERS, WEEKDAYS, fold

_MONTHS = MONTH_NUMBERS | {name[:3]: number for name, number in MONTH_NUMBERS.items()} | {"sept": 9}
_MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))
_OF = r"(?:,? del? |,? |[-/])"
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<y>\d{4})(?:[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?)?",
        r"(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.](?P<y>\d{4}|\d\d)",
        r"(?P<m>\d\d?)[-/.](?P<y>\d{4})",
        rf"(?:(?P<d>\d\d?)\.?[º°]?{_OF})?(?P<m>{_MONTH})\.?{_OF}(?P<y>[12]\.?\d{{3}})",
        rf"(?P<d>\d\d?)[-/](?P<m>{_MONTH})\.?[-/](?P<y>\d\d)",  # As a spreadsheet shows it.
    )
]
_WEEKDAY = re.compile(rf"^(?:{fold('|'.join(WEEKDAYS))}),? ")

AMONG_WORDS = (
    rf"(?i:(?:\d\d?[º°]? (?:de )?)?(?:{'|'.join(MONTH_NUMBERS)}) (?:del? )?[12]\.?\d{{3}})"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d{4}-\d\d-\d\d"
)
"""The spellings that can be nothing but a date. "1.2.10" may be a clause, and "3/2020" an act."""


class Period(NamedTuple):
    first: date
    last: date


def read_period(text: str) -> Period | None:
    """None unless the whole text is a day, a month or a year that exists."""
    text = _WEEKDAY.sub("", " ".join(fold(text).split()))
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if not found:
        return None
    day, month = found.groupdict().get("d"), _MONTHS.get(found["m"], found["m"])
    try:
        year = full_year(found["y"]) if len(found["y"]) != 4 else int(found["y"])
        first = date(year, int(month or 1), int(day or 1))
    except ValueError:
        return None
    last_month = int(month or 12)
    days = calendar.monthrange(first.year, last_month)[1]
    return Period(first, date(first.year, last_month, int(day or days)))
