"""What users have asked to download. Nothing outside it is ever requested."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.tables import request, unfinished_refresh

REFRESH_RESUMES_WITHIN = timedelta(days=7)


class Request(NamedTuple):
    """A range of a raw asset's partitions. Ending at `LAST_KEY`, it takes what is new."""

    step: str
    first_key: str
    last_key: str


class Requests:
    def __init__(self, requests: Iterable[Request] = ()) -> None:
        self._single: set[tuple[str, str]] = set()
        self._ranges: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for asset, first, last in requests:
            if first == last:
                self._single.add((asset, first))
            else:
                self._ranges[asset].append((first, last))

    def cover(self, asset: str, key: str) -> bool:
        for first, last in self._ranges.get(asset, ()):
            if first <= key <= last:
                return True
        return (asset, key) in self._single

    def follow(self, asset: str) -> bool:
        """Whether the asset's future partitions are asked for."""
        return any(last == LAST_KEY for _, last in self._ranges.get(asset, ()))


_EVERY_KEY = {"first": "", "last": LAST_KEY}
_OVERLAPPING = select(request.c.step, request.c.first_key, request.c.last_key).where(
    request.c.first_key <= bindparam("last"), request.c.last_key >= bindparam("first")
)


def load(connection: Connection, first: str = "", last: str = LAST_KEY) -> Requests:
    rows = connection.execute(_OVERLAPPING, {"first": first, "last": last})
    return Requests(map(Request._make, rows))


def listed(connection: Connection) -> list[Request]:
    return sorted(map(Request._make, connection.execute(_OVERLAPPING, _EVERY_KEY)))


def of_asset(connection: Connection, asset: str) -> list[Request]:
    query = _OVERLAPPING.where(request.c.step == asset)
    return list(map(Request._make, connection.execute(query, _EVERY_KEY)))


def add(connection: Connection, requests: Iterable[Request]) -> None:
    """They share one time, by which they can be withdrawn together."""
    known, moment = load(connection), now()
    rows = [
        wanted._asdict() | {"created_at": moment}
        for wanted in requests
        if wanted.first_key != wanted.last_key or not known.cover(wanted.step, wanted.first_key)
    ]
    if rows:
        connection.execute(upsert(connection, request).on_conflict_do_nothing(), rows)


def begin_refresh(connection: Connection, scope: str) -> datetime:
    """When this refresh began: earlier than now if the same one was interrupted lately."""
    started = unfinished_refresh.c.started_at
    lately = started.between(now() - REFRESH_RESUMES_WITHIN, now())
    connection.execute(unfinished_refresh.delete().where(~lately))
    insert = upsert(connection, unfinished_refresh).on_conflict_do_nothing()
    connection.execute(insert, {"scope": scope, "started_at": now()})
    began: datetime = connection.execute(
        select(started).where(unfinished_refresh.c.scope == scope)
    ).scalar_one()
    return began


def end_refresh(connection: Connection, scope: str) -> None:
    connection.execute(unfinished_refresh.delete().where(unfinished_refresh.c.scope == scope))
