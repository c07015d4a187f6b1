"""The ledger: every attempt at every partition, and the last of each."""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, select, true

from bocajarro_assets.store.archive import merge
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import ledger, ledger_head

LAST_KEY = "~"
"""Sorts after every partition key."""


class Outcome(StrEnum):
    DONE = "done"
    FAILED = "failed"
    PARTIAL = "partial"
    """Pages were stored, by an import or a download in progress, and more may be lacking."""
    FORGOTTEN = "forgotten"
    CLEARED = "cleared"
    """The partition's rows were removed."""


class Attempt(NamedTuple):
    """A row of the ledger, whose columns call an asset `step` and a partition `window_key`."""

    step: str
    window_key: str
    outcome: str
    input_fingerprint: str = ""
    code_version: str = ""
    output_fingerprint: str | None = None
    """Of what the partition holds after the attempt, even a failed one. None for nothing."""
    facet_fingerprint: str | None = None
    """Of the part of that output which counting depends on."""
    reason: str | None = None
    due_at: datetime | None = None
    """When to look again, even if nothing has changed."""
    streak: int = 0
    """Attempts in a row that left a failure or a gap."""
    known: int = 0
    stored: int = 0
    forbidden: int = 0
    gone: int = 0
    failed: int = 0
    incomplete: int = 0
    """Of those stored, the ones that lack part of their text."""


class LedgerEntry(NamedTuple):
    id: int
    attempt: Attempt
    run_id: str | None
    created_at: datetime
    details: dict[str, Any]


Heads = dict[str, dict[str, Attempt]]
"""The last attempt, by asset and partition."""

_ALL_HEADS = select(*(ledger_head.c[name] for name in Attempt._fields))
_HEADS = _ALL_HEADS.where(ledger_head.c.window_key.between(bindparam("first"), bindparam("last")))
_REPEATED = [
    Attempt._fields.index(name) for name in ("step", "window_key", "outcome", "code_version")
]
_OVERTAKEN = 200
"""The highest id is no mark of progress: on PostgreSQL a lower one may be committed after it."""
_MOST_LISTED = 10_000
_AFTER = (
    select(*ledger.c["id", "step", "window_key"])
    .where(ledger.c.id > bindparam("id"))
    .limit(_MOST_LISTED)
)
_INSERT = ledger.insert().returning(ledger.c.id)


def fingerprint(value: object) -> str:
    """A short digest of anything that JSON can hold, dates included."""
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def rows_fingerprint(tables: Iterable[Iterable[Mapping[str, Any]]]) -> str:
    """The same for rows, whose long texts JSON would spend most of its time escaping."""
    digest = hashlib.sha256()
    for rows in tables:
        for row in rows:
            # No stored text holds a NUL.
            values = ("\1" if value is None else str(value) for value in row.values())
            digest.update("\0".join(values).encode() + b"\0\0")
        digest.update(b"\0\0\0")
    return digest.hexdigest()[:16]


def record(
    connection: Connection,
    attempt: Attempt,
    run_id: str | None = None,
    details: Mapping[str, Any] | None = None,
) -> None:
    """Append an attempt, in the transaction that writes the rows it describes."""
    row = attempt._asdict() | {"outcome": str(attempt.outcome)}
    entry = row | {"run_id": run_id, "created_at": now(), "details": details or {}}
    ledger_id = connection.execute(_INSERT, entry).scalar_one()
    latest = row | {"ledger_id": ledger_id}
    connection.execute(merge(connection, ledger_head, tuple(latest)), latest)


def heads(
    connection: Connection,
    first: str = "",
    last: str = LAST_KEY,
    assets: Collection[str] | None = None,
) -> Heads:
    query = _HEADS if assets is None else _HEADS.where(ledger_head.c.step.in_(assets))
    found: Heads = defaultdict(dict)
    rows = connection.execute(query, {"first": first, "last": last})
    for attempt in chain.from_iterable(map(_attempts, rows.partitions(2000))):
        found[attempt.step][attempt.window_key] = attempt
    return found


def _attempts(rows: Sequence[Sequence[Any]]) -> Iterator[Attempt]:
    """A plan reads 50,000, so they share their repeated strings and cost no call in Python."""
    columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
    for place in _REPEATED:
        columns[place] = map(sys.intern, columns[place])
    return map(partial(tuple.__new__, Attempt), zip(*columns, strict=True))


def heads_at(
    connection: Connection, keys: Collection[str], assets: Collection[str]
) -> list[Attempt]:
    query = _ALL_HEADS.where(ledger_head.c.window_key.in_(keys), ledger_head.c.step.in_(assets))
    return list(map(Attempt._make, connection.execute(query)))


def head(connection: Connection, asset: str, partition: str) -> Attempt | None:
    return heads(connection, partition, partition)[asset].get(partition)


def latest_entry(connection: Connection, asset: str, partition: str) -> LedgerEntry | None:
    row = connection.execute(
        select(ledger)
        .where(ledger.c.window_key == partition, ledger.c.step == asset)
        .order_by(ledger.c.id.desc())
        .limit(1)
    ).first()
    if row is None:
        return None
    attempt = Attempt._make(getattr(row, name) for name in Attempt._fields)
    return LedgerEntry(row.id, attempt, row.run_id, row.created_at, row.details)


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(ledger.c.id))) or 0


def last_ids(connection: Connection) -> dict[str, dict[str, int]]:
    """The last row of each partition that has not been emptied, by asset."""
    columns = ledger_head.c
    query = select(columns.step, columns.window_key, columns.ledger_id)
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for asset, key, row in connection.execute(
        query.where(columns.outcome != Outcome.CLEARED.value)
    ):
        found[asset][key] = row
    return found


def mark_query(apart_from: Collection[str] = ()) -> Select[Any]:
    ids = select(ledger.c.id).where(ledger.c.step.not_in(apart_from) if apart_from else true())
    return select(func.sum(ids.order_by(ledger.c.id.desc()).limit(_OVERTAKEN).subquery().c.id))


def ledger_mark(connection: Connection, apart_from: Collection[str] = ()) -> int:
    """Changes with every attempt recorded, unless it is of one of these assets."""
    return int(connection.scalar(mark_query(apart_from)) or 0)


class Tail(NamedTuple):
    """The ledger's last rows, by which to tell later what has been recorded since."""

    after: int
    rows: frozenset[tuple[int, str, str]]
    """Each one's id, asset and partition."""

    @classmethod
    def read(cls, connection: Connection) -> "Tail":
        after = last_id(connection) - _OVERTAKEN
        return cls(after, frozenset(map(tuple, connection.execute(_AFTER, {"id": after}))))

    def changes(self, connection: Connection) -> set[tuple[str, str]] | None:
        """The assets and partitions recorded since, or None if there are too many to list."""
        rows = set(map(tuple, connection.execute(_AFTER, {"id": self.after})))
        if len(rows) == _MOST_LISTED or rows.isdisjoint(self.rows):
            return None
        return {(asset, key) for _, asset, key in rows ^ self.rows}
