"""Where a derived partition keeps its rows, and how they are replaced."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, and_, bindparam, select

from bocajarro_assets.boc.addresses import split_bulletin_key
from bocajarro_assets.store.archive import merge
from bocajarro_assets.store.tables import bulletin

Row = dict[str, Any]

_WITHIN = and_(
    bulletin.c.year == bindparam("in_year"),
    bulletin.c.number.between(bindparam("first"), bindparam("last")),
)
_BLANK = bulletin.update().where(_WITHIN)
_DROP_UNKNOWN = bulletin.delete().where(
    _WITHIN, bulletin.c.listing_page_id.is_(None), bulletin.c.page_id.is_(None)
)


class Target(ABC):
    table: Table

    @abstractmethod
    def stored(self, connection: Connection, partition: str) -> list[Row]:
        """The partition's rows, in the form that `replace` takes."""

    @abstractmethod
    def replace(self, connection: Connection, partition: str, rows: Sequence[Row]) -> None: ...

    def clear(self, connection: Connection, partition: str) -> None:
        self.replace(connection, partition, [])


@dataclass(frozen=True)
class PartitionRows(Target):
    """The rows of a table whose `window_key` is the partition."""

    table: Table

    def stored(self, connection: Connection, partition: str) -> list[Row]:
        query = select(self.table).where(self.table.c.window_key == partition)
        return [row._asdict() for row in connection.execute(query)]

    def replace(self, connection: Connection, partition: str, rows: Sequence[Row]) -> None:
        connection.execute(self.table.delete().where(self.table.c.window_key == partition))
        if rows:
            connection.execute(self.table.insert(), rows)


@dataclass(frozen=True)
class BulletinColumns(Target):
    """One asset's columns of `bulletin`. The first, a page id, says whether it knows the row."""

    columns: tuple[str, ...]
    table: Table = bulletin

    def stored(self, connection: Connection, partition: str) -> list[Row]:
        query = select(*bulletin.c[("year", "number", *self.columns)]).where(
            _WITHIN, bulletin.c[self.columns[0]].is_not(None)
        )
        return [row._asdict() for row in connection.execute(query, _bounds(partition))]

    def replace(self, connection: Connection, partition: str, rows: Sequence[Row]) -> None:
        bounds = _bounds(partition)
        connection.execute(_BLANK, dict.fromkeys(self.columns) | bounds)
        if rows:
            connection.execute(merge(connection, bulletin, self.columns), rows)
        connection.execute(_DROP_UNKNOWN, bounds)


LISTED_BULLETINS = BulletinColumns(("listing_page_id", "listed_on", "listed_pdf_url"))
PRINTED_BULLETIN = BulletinColumns(("page_id", "printed_on", "printed_pdf_url", "extraordinary"))


def _bounds(partition: str) -> dict[str, int]:
    if partition.isdigit():
        return {"in_year": int(partition), "first": 0, "last": 999}
    year, number = split_bulletin_key(partition)
    return {"in_year": year, "first": number, "last": number}
