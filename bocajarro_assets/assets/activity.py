"""How much the gazette publishes, month by month."""

from datetime import date

from sqlalchemy import func, select

from bocajarro_assets.assets.articles import articles
from bocajarro_assets.assets.years import bulletin_links
from bocajarro_assets.engine.assets import FACET, Partition, Rows, derived_asset, optional, required
from bocajarro_assets.engine.partitions import MONTHS, shifted
from bocajarro_assets.store import tables
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

_MONTHS_BEFORE = range(-11, 0)


@derived_asset(
    partitions=MONTHS,
    deps=[
        # Only the year's index can say which bulletins the month has.
        required(bulletin_links, FACET),
        required(articles, FACET),
        optional(articles, FACET, shifts=_MONTHS_BEFORE),
    ],
    tables=[tables.activity],
)
def activity(partition: Partition) -> Rows:
    """Articles by section and issuer, for a month and the twelve months ending in it."""
    month, calendar = partition.key, partition.facts.calendar
    own = calendar.bulletins_in(MONTHS, month)
    trailing = own + [
        key
        for earlier in shifted(MONTHS, month, _MONTHS_BEFORE)
        for key in calendar.bulletins_in(MONTHS, earlier)
    ]
    groups = func.coalesce(article.c.section, ""), func.coalesce(article.c.issuer, "")
    totals = partition.connection.execute(
        select(*groups, func.count().filter(article.c.window_key.in_(own)), func.count())
        .where(article.c.window_key.in_(trailing))
        .group_by(*groups)
    )
    rows: list[Row] = [
        {
            "month": date.fromisoformat(f"{month}-01"),
            "section": section,
            "issuer": issuer,
            "articles": in_month,
            "articles_12m": in_twelve,
            "window_key": month,
        }
        for section, issuer, in_month, in_twelve in sorted(map(tuple, totals))
    ]
    metadata = {
        "bulletins": len(own),
        "articles": sum(row["articles"] for row in rows),
        "articles in twelve months": sum(row["articles_12m"] for row in rows),
    }
    return Rows({tables.activity: rows}, metadata=metadata)
