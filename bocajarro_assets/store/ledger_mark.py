"""Telling, at no cost, whether anything read from the ledger or a derived table still holds."""

from sqlalchemy import Connection, func, select

from bocajarro_assets.store.tables import ledger

# Not the highest id alone: on PostgreSQL a lower one may be committed after it.
_NEWEST = select(ledger.c.id).order_by(ledger.c.id.desc()).limit(200).subquery()
LEDGER_MARK = select(func.sum(_NEWEST.c.id))


def ledger_mark(connection: Connection) -> int:
    """Changes with every attempt recorded."""
    return int(connection.scalar(LEDGER_MARK) or 0)
