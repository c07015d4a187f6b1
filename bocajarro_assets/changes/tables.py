"""When each article's exported row last changed, noted in the transaction that changes it."""

import zlib
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Boolean, Column, Connection, Index, Table, Text, func, select

from bocajarro_assets.store.archive import merge
from bocajarro_assets.store.columns import Key, UtcTime, now
from bocajarro_assets.store.ledger import LAST_KEY, rows_fingerprint
from bocajarro_assets.store.tables import ARTICLE_COLUMNS, metadata
from bocajarro_assets.store.targets import PartitionRows, Row

article_change = Table(
    "article_change",
    metadata,
    Column("id", Key, primary_key=True),
    Column("changed_at", UtcTime, nullable=False),
    Column("digest", Text),  # Null once the article is withdrawn.
    Column("revised", Boolean, nullable=False, default=False),
    Column("withheld", Boolean, nullable=False, default=False),
    Index("article_change_by_time", "changed_at"),
    Index("article_change_by_withheld", "withheld"),
)
LAST_CHANGE = select(func.max(article_change.c.changed_at))
_TICK = timedelta(microseconds=1)


def take_turn(connection: Connection) -> None:
    """Until the commit, so that changes become visible in the order of their times."""
    if connection.dialect.name == "postgresql":  # SQLite has one writer anyway.
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(b"article_change"))))


def note(connection: Connection, changes: Sequence[Row]) -> None:
    """Each gets a time of its own, later than all before it even if the clock has gone back."""
    if changes:
        take_turn(connection)
        start = max(filter(None, (now(), connection.scalar(LAST_CHANGE))))
        rows = [row | {"changed_at": start + _TICK * at} for at, row in enumerate(changes, 1)]
        connection.execute(merge(connection, article_change, tuple(rows[0])), rows)


class NotedArticles(PartitionRows):
    """The rows of `article`. A wipe is not noted, so neither is deriving the same rows again."""

    def replace(self, connection: Connection, partition: str, rows: Sequence[Row]) -> None:
        super().replace(connection, partition, rows)
        start, noted = partition.replace("-", "/"), article_change.c
        query = select(noted.id, noted.digest).where(noted.id.between(start, start + LAST_KEY))
        before = {row.id: row.digest for row in connection.execute(query)}
        after = dict.fromkeys(before) | {row["id"]: _digest(row) for row in rows}
        changes = [
            {"id": identifier, "digest": digest, "revised": identifier in before}
            for identifier, digest in after.items()
            if digest != before.get(identifier)
        ]
        note(connection, changes)

    def clear(self, connection: Connection, partition: str) -> None:
        super().replace(connection, partition, [])


def _digest(row: Row) -> str:
    """The page's id stands for the `source_url` and `sha256` that an export adds."""
    own = {column.name: row[column.name] for column in ARTICLE_COLUMNS}
    return rows_fingerprint([[own | {"source": row["page_id"] or row["index_page_id"]}]])
