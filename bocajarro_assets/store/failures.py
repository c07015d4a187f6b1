"""Attempts that gave no usable page."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from bocajarro_assets.boc.addresses import Address, PageKind, known_address
from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.columns import INSTANT
from bocajarro_assets.store.pages import Version, Versions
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
    ordered_at: datetime | None = None
    """As a download's."""

    def outlasts(self, versions: Sequence[Version]) -> bool:
        """Whether no download of the page came after it."""
        return not versions or (self.ordered_at or self.created_at) >= last_place(versions)


def place_of(
    moment: datetime, versions: Sequence[Version], last: Failure | None
) -> datetime | None:
    """The `ordered_at` of an answer that comes now: None, unless a clock has been ahead."""
    places = [last_place(versions)] if versions else []
    if last:
        places.append(last.ordered_at or last.created_at)
    return max(places) + INSTANT if places and max(places) >= moment else None


def last_place(versions: Sequence[Version]) -> datetime:
    return versions[-1].captures[-1].rank[1]


PLACE = func.coalesce(failure.c.ordered_at, failure.c.created_at)
"""What failures are ordered by."""
_OF_PARTITION = (
    select(*failure.c["url", "kind", "cause", "created_at", "ordered_at"])
    .where(failure.c.window_key == bindparam("partition"))
    .order_by(PLACE)
)


def append(connection: Connection, failures: Sequence[Failure]) -> None:
    rows = [
        {
            "url": address.url,
            "name": address.kind.value,
            "window_key": address.partition,
            "kind": kind.value,
            "cause": cause.replace("\0", ""),
            "created_at": created_at,
            "ordered_at": ordered_at,
        }
        for address, kind, cause, created_at, ordered_at in failures
    ]
    if rows:
        connection.execute(upsert(connection, failure).on_conflict_do_nothing(), rows)


def standing(
    connection: Connection, partition: str, kinds: Collection[PageKind], versions: Versions
) -> list[Failure]:
    """Those that no download has overcome, by URL."""
    return [
        last
        for url, last in sorted(latest(connection, partition).items())
        if last.address.kind in kinds and last.outlasts(versions.get(url, []))
    ]


def latest(connection: Connection, partition: str) -> dict[str, Failure]:
    """The last failure of each URL in a partition."""
    last = {row.url: row for row in connection.execute(_OF_PARTITION, {"partition": partition})}
    return {
        url: Failure(known_address(url), FailureKind(kind), *rest)
        for url, kind, *rest in last.values()
    }
