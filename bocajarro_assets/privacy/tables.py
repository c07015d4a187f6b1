"""The articles and bulletins that the operator withheld by hand."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Column, Connection, Table, Text, select

from bocajarro_assets.boc.addresses import article_id, bulletin_id
from bocajarro_assets.boc.names import (
    ActName,
    ArticleName,
    BulletinName,
    Name,
    NumberName,
    parse_name,
)
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.columns import Key, UtcTime, now
from bocajarro_assets.store.lookup import find_articles
from bocajarro_assets.store.tables import KEPT, metadata

withholding = Table(
    "withholding",
    metadata,
    Column("name", Key, primary_key=True),
    Column("note", Text),
    Column("created_at", UtcTime, nullable=False),
    info=KEPT,
)
_NAMES = select(withholding.c.name).order_by(withholding.c.name)


class WithheldName(NamedTuple):
    name: str
    note: str | None
    created_at: datetime


def names(connection: Connection) -> tuple[str, ...]:
    return tuple(connection.scalars(_NAMES))


def entries(connection: Connection) -> list[WithheldName]:
    rows = connection.execute(select(withholding).order_by(withholding.c.name))
    return list(map(WithheldName._make, rows))


def read(stored: str) -> BulletinName | ArticleName | NumberName:
    name = parse_name(stored)
    if name is None or isinstance(name, ActName):
        raise BocajarroError(f"The table `withholding` holds {stored!r}, which names nothing.")
    return name


def add(connection: Connection, name: Name, note: str | None = None) -> str:
    """Returns the name as it is kept. It need not be archived yet, unless it is an act's."""
    kept = _spelling(connection, name)
    insert = upsert(connection, withholding).values(name=kept, note=note, created_at=now())
    connection.execute(
        insert.on_conflict_do_update(index_elements=["name"], set_={"note": note})
        if note
        else insert.on_conflict_do_nothing()
    )
    return kept


def remove(connection: Connection, name: Name) -> list[str]:
    """Returns the entries removed: an article may have been withheld under several names."""
    kept, ids = _spelling(connection, name), set(find_articles(connection, name))
    found = [
        each
        for each in names(connection)
        if each == kept or ids.intersection(find_articles(connection, read(each)))
    ]
    connection.execute(withholding.delete().where(withholding.c.name.in_(found)))
    return found


def _spelling(connection: Connection, name: Name) -> str:
    match name:
        case BulletinName(year, number):
            return bulletin_id(year, number)
        case NumberName(year, bulletin, number):
            return f"BOC-A-{year}-{bulletin:03d}-{number}"
        case ArticleName(year, bulletin, item):
            return article_id(year, bulletin, item)
    found = find_articles(connection, name)
    if len(found) != 1:
        fits = f"fits {', '.join(found)}" if found else "is not in the archive"
        raise BocajarroError(f"That act {fits}. Name the article by its id, URL or CVE.")
    return found[0]
