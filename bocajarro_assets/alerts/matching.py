"""Matching one day's articles against the saved searches."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from bocajarro_assets.alerts.tables import Alert
from bocajarro_assets.search.analysis import searchable
from bocajarro_assets.search.documents import COLUMNS, documents, open_index
from bocajarro_assets.search.excerpts import Marker, Sought
from bocajarro_assets.search.matching import Matcher
from bocajarro_assets.search.query import parse_query
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

_HEAP_BYTES = 32 * 2**20


def match_day(
    connection: Connection, day: str, bulletins: Sequence[str], alerts: Sequence[Alert]
) -> list[Row]:
    """In a small index of its own, so that any machine can do it whatever the main one holds."""
    query = select(article.c.window_key, *COLUMNS).where(article.c.window_key.in_(bulletins))
    articles = {row.id: row for row in connection.execute(query)}
    index = open_index(None)
    with index.writer(_HEAP_BYTES, 1) as writer:
        for made in documents(articles.values()):
            writer.add_document(made.article)
    index.reload()
    matcher = Matcher(index.searcher())
    matches: list[Row] = []
    for alert in alerts:
        parsed = parse_query(alert.query)
        marker = Marker([Sought(group) for group in parsed.wanted])
        matches += (
            {
                "window_key": day,
                "alert_key": alert.key,
                "article_id": found,
                "excerpt": marker.excerpt(searchable(articles[found].body))[0].text,
            }
            for found in matcher.all_ids(matcher.query(parsed, alert.filter))
            if articles[found].window_key > alert.after_bulletin
        )
    return matches
