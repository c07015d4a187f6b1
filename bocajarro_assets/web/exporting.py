"""The change feed, and a search as a spreadsheet."""

from dataclasses import dataclass
from io import BytesIO
from typing import Annotated, Any

from fastapi import Query, Response

from bocajarro_assets.changes.feed import ChangeFeed, noted_snapshot
from bocajarro_assets.errors import UsageError
from bocajarro_assets.export.formats import Format
from bocajarro_assets.export.listings import Choice, change_rows
from bocajarro_assets.export.writing import export_to_stream
from bocajarro_assets.store.times import read_since, spell_time
from bocajarro_assets.web.finding import Asked, Chosen
from bocajarro_assets.web.visit import Visit

MOST_DOWNLOADED = 2000
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class ChangesPage:
    changes: list[dict[str, Any]]
    next_since: str
    more: bool


def changes(
    visit: Visit,
    since: Annotated[str, Query(max_length=60, description="An ISO time, or `next_since`.")],
    chosen: Chosen,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> ChangesPage:
    """Each article that changed, with an export's columns, or a bare id that is `removed`."""
    with noted_snapshot(visit.library.archive) as connection:
        feed = ChangeFeed(connection, read_since(since), limit)
        rows = list(change_rows(connection, feed, chosen))
    return ChangesPage(rows, spell_time(feed.next_since), feed.more)


def spreadsheet(visit: Visit, query: Asked, chosen: Chosen) -> Response:
    """All that a search finds, as an Excel file."""
    total = visit.library.search.search(query, chosen, limit=0).total
    if total > MOST_DOWNLOADED:
        raise UsageError(
            f"A download holds {MOST_DOWNLOADED:,} articles, and these are {total:,}.",
            f"Una descarga admite {MOST_DOWNLOADED} artículos, y estos son {total}.",
        )
    file = BytesIO()
    export_to_stream(visit.library.archive, Choice(query, chosen), Format.XLSX, file)
    headers = {"Content-Disposition": 'attachment; filename="boc.xlsx"'}
    return Response(file.getvalue(), media_type=XLSX, headers=headers)
