"""Attempts that gave no usable page."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.addresses import Address, known_address
from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.pages import Version
from bocajarro_assets.store.tables import failure


class FailureKind(StrEnum):
    FORBIDDEN = "forbidden"
    GONE = "gone"
    FAILED = "failed"


class Failure(NamedTuple):
    address: Address
    kind: FailureKind
    cause: str
    created_at: datetime

    def outlasts(self, versions: Sequence[Version]) -> bool:
        """Whether no download of the page came after it."""
        return not versions or self.created_at >= versions[-1].last_seen


_OF_PARTITION = (
    select(failure.c.url, failure.c.kind, failure.c.cause, failure.c.created_at)
    .where(failure.c.window_key == bindparam("partition"))
    .order_by(failure.c.created_at)
)


def append(connection: Connection, failures: Sequence[Failure]) -> None:
    rows = [
        {
            "url": address.url,
            "name": address.kind.value,
            "window_key": address.window,
            "kind": kind.value,
            "cause": cause.replace("\0", ""),
            "created_at": created_at,
        }
        for address, kind, cause, created_at in failures
    ]
    if rows:
        connection.execute(upsert(connection, failure).on_conflict_do_nothing(), rows)


def latest(connection: Connection, partition: str) -> dict[str, Failure]:
    """The last failure of each URL in a partition."""
    return {
        url: Failure(known_address(url), FailureKind(kind), cause, created_at)
        for url, kind, cause, created_at in connection.execute(
            _OF_PARTITION, {"partition": partition}
        )
    }
