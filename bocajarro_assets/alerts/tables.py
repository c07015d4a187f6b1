"""Saved searches, and the articles that each matched."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import Column, Connection, Date, Table, Text, select

from bocajarro_assets.store.columns import Key
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.tables import KEPT, metadata

alert = Table(
    "alert",
    metadata,
    Column("name", Key, primary_key=True),
    Column("query", Text, nullable=False),
    Column("section", Text),
    Column("issuer", Text),
    Column("kind", Text),
    Column("since", Date, nullable=False),
    Column("after_bulletin", Key, nullable=False),
    Column("subsection", Text),
    info=KEPT,
)

alert_match = Table(
    "alert_match",
    metadata,
    Column("window_key", Key, primary_key=True),
    Column("alert_key", Key, primary_key=True),
    Column("article_id", Key, primary_key=True),
    Column("excerpt", Text, nullable=False),
)
_ALL = select(alert).order_by(alert.c.name)


class Alert(NamedTuple):
    name: str
    query: str
    section: str | None
    issuer: str | None
    kind: str | None
    since: date
    """The first publication date that it watches."""
    after_bulletin: str
    """The key of the last bulletin that was old news when it was saved, if any."""
    subsection: str | None = None

    @property
    def key(self) -> str:
        """Another search under the same name inherits no matches."""
        # Without a subsection it is as version 0.1.0 made it, so that stored matches keep theirs.
        return fingerprint(self if self.subsection else self[:-1])

    @property
    def filter(self) -> ArticleFilter:
        return ArticleFilter(None, None, self.section, self.issuer, self.kind, self.subsection)


def saved_alerts(connection: Connection) -> list[Alert]:
    return list(map(Alert._make, connection.execute(_ALL)))
