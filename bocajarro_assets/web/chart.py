"""The geometry of the chart of hits by year."""

from collections.abc import Mapping
from typing import NamedTuple

_TALLEST = 64
_MOST_LABELS = 8


class Bar(NamedTuple):
    """Across, in hundredths of the chart, so that its text keeps its size on any screen."""

    year: int
    hits: int
    left: float
    width: float
    height: float
    """In pixels."""
    labelled: bool


def bars(hits: Mapping[int, int]) -> list[Bar]:
    """One for every year from the first to the last, so that gaps show."""
    if not hits:
        return []
    years, top = range(min(hits), max(hits) + 1), max(hits.values())
    width = 100 / len(years)
    step = next((each for each in (1, 2, 5) if len(years) <= each * _MOST_LABELS), 10)
    return [
        Bar(
            year,
            hits.get(year, 0),
            round(place * width, 3),
            round(width, 3),
            round(max(2, _TALLEST * hits[year] / top), 1) if year in hits else 0,
            year % step == 0,
        )
        for place, year in enumerate(years)
    ]
