"""Articles by month, section and issuer: the figures, their chart and their export."""

from io import BytesIO
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, Query, Response

from bocajarro_assets import trends as counting
from bocajarro_assets.boc.sections import SECTIONS
from bocajarro_assets.export.formats import WRITERS, Format
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.trends import Trends
from bocajarro_assets.web.exporting import XLSX
from bocajarro_assets.web.finding import FirstDay, IssuerName, LastDay, SectionName, read_chosen
from bocajarro_assets.web.visit import Visit

_MOST_LABELS = 6


def _filter(
    visit: Visit,
    first: FirstDay = "",
    last: LastDay = "",
    section: SectionName = "",
    issuer: IssuerName = "",
) -> ArticleFilter:
    return read_chosen(visit, first, last, section, issuer=issuer)


Chosen = Annotated[ArticleFilter, Depends(_filter)]


def trends(visit: Visit, chosen: Chosen) -> Trends:
    """Articles by month, by section and by issuer. The period takes whole months."""
    return counting.trends(visit.connection, chosen)


def export(
    visit: Visit,
    chosen: Chosen,
    form: Annotated[Literal["csv", "xlsx"], Query(alias="format")] = "csv",
) -> Response:
    """A row for each month, section and issuer."""
    rows, file = counting.trend_rows(visit.connection, chosen), BytesIO()
    WRITERS[Format(form)](lambda: iter(rows), file, counting.COLUMNS)
    headers = {"Content-Disposition": f'attachment; filename="boc-trends.{form}"'}
    return Response(
        file.getvalue(), headers=headers, media_type=XLSX if form == "xlsx" else "text/csv"
    )


class Slab(NamedTuple):
    """One section's part of a month's column, in articles."""

    colour: int
    base: int
    size: int


class MonthChart(NamedTuple):
    top: int
    columns: list[list[Slab]]
    labels: dict[int, str]
    """By the month's place."""
    colours: dict[str, int]


def chart(found: Trends) -> MonthChart:
    """Each of the gazette's sections keeps its colour, and any others share the last."""
    colours = {name: (*SECTIONS, name).index(name) for name in found.sections}
    columns = []
    for month in found.months:
        slabs, base = [], 0
        for name in sorted(month.sections, key=colours.__getitem__):
            slabs.append(Slab(colours[name], base, month.sections[name]))
            base += month.sections[name]
        columns.append(slabs)
    count = len(found.months)
    step = next((n for n in (1, 2, 3, 6, 12, 24, 60) if count <= n * _MOST_LABELS), 120)
    labels = {
        place: each.month[: 4 if step >= 12 else 7]
        for place, each in enumerate(found.months)
        if (int(each.month[:4]) * 12 + int(each.month[5:]) - 1) % step == 0
    }
    top = max([1, *(each.articles or 0 for each in found.months)])
    return MonthChart(top, columns, labels, dict(sorted(colours.items(), key=lambda pair: pair[1])))
