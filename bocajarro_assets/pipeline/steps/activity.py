"""Articles by section and issuer, for a month and for the twelve months ending in it."""

from datetime import date

from sqlalchemy import func, select

from bocajarro_assets.pipeline.contracts import Derivation, Source
from bocajarro_assets.pipeline.windows import Grain, shifted
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

TRAILING_MONTHS = 12


def activity(source: Source) -> Derivation:
    month, calendar = source.window, source.facts.calendar
    own = calendar.bulletins_in(Grain.MONTH, month)
    trailing = own + [
        key
        for earlier in shifted(Grain.MONTH, month, range(1 - TRAILING_MONTHS, 0))
        for key in calendar.bulletins_in(Grain.MONTH, earlier)
    ]
    groups = func.coalesce(article.c.section, ""), func.coalesce(article.c.issuer, "")
    totals = source.connection.execute(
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
    details = {
        "bulletins": len(own),
        "articles": sum(row["articles"] for row in rows),
        "articles in twelve months": sum(row["articles_12m"] for row in rows),
    }
    return Derivation([rows], details=details)
