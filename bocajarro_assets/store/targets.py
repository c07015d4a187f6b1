"""Where a derived window keeps its rows, and how they are replaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import ColumnElement, Connection, Table, and_, select

from bocajarro_assets.boc.addresses import split_bulletin_key
from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.tables import bulletin

Row = dict[str, Any]


class Target(Protocol):
    @property
    def table(self) -> Table: ...

    def stored(self, connection: Connection, window: str) -> list[Row]:
        """The window's rows, in the form that `replace` takes."""

    def replace(self, connection: Connection, window: str, rows: Sequence[Row]) -> None: ...


@dataclass(frozen=True)
class WindowRows:
    """The rows of a table whose `window_key` is the window."""

    table: Table

    def stored(self, connection: Connection, window: str) -> list[Row]:
        query = select(self.table).where(self.table.c.window_key == window)
        return [row._asdict() for row in connection.execute(query)]

    def replace(self, connection: Connection, window: str, rows: Sequence[Row]) -> None:
        connection.execute(self.table.delete().where(self.table.c.window_key == window))
        if rows:
            connection.execute(self.table.insert(), rows)


@dataclass(frozen=True)
class BulletinColumns:
    """One step's columns of `bulletin`. The first, a page id, says whether it knows the row."""

    columns: tuple[str, ...]
    table: Table = bulletin

    def stored(self, connection: Connection, window: str) -> list[Row]:
        query = select(*bulletin.c[("year", "number", *self.columns)]).where(
            _within(window), bulletin.c[self.columns[0]].is_not(None)
        )
        return [row._asdict() for row in connection.execute(query)]

    def replace(self, connection: Connection, window: str, rows: Sequence[Row]) -> None:
        blank = dict.fromkeys(self.columns)
        connection.execute(bulletin.update().where(_within(window)).values(blank))
        if rows:
            insert = upsert(connection, bulletin)
            own = {name: insert.excluded[name] for name in self.columns}
            merge = insert.on_conflict_do_update(index_elements=["year", "number"], set_=own)
            connection.execute(merge, rows)
        unknown = and_(bulletin.c.listing_page_id.is_(None), bulletin.c.page_id.is_(None))
        connection.execute(bulletin.delete().where(_within(window), unknown))


LISTED_BULLETINS = BulletinColumns(("listing_page_id", "listed_on", "listed_pdf_url"))
PRINTED_BULLETIN = BulletinColumns(("page_id", "printed_on", "printed_pdf_url", "extraordinary"))


def _within(window: str) -> ColumnElement[bool]:
    if window.isdigit():
        return bulletin.c.year == int(window)
    year, number = split_bulletin_key(window)
    return and_(bulletin.c.year == year, bulletin.c.number == number)
