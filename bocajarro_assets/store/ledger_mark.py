"""Telling, at no cost, whether anything read from the ledger or a derived table still holds."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from bocajarro_assets.store.tables import ledger


def _mark(*conditions: ColumnElement[bool]) -> Select[Any]:
    # Not the highest id alone: on PostgreSQL a lower one may be committed after it.
    ids = select(ledger.c.id).where(*conditions)
    return select(func.sum(ids.order_by(ledger.c.id.desc()).limit(200).subquery().c.id))


LEDGER_MARK = _mark()


def ledger_mark(connection: Connection, apart_from: Collection[str] = ()) -> int:
    """Changes with every attempt recorded, unless it is of one of these steps."""
    query = _mark(ledger.c.step.not_in(apart_from)) if apart_from else LEDGER_MARK
    return int(connection.scalar(query) or 0)
