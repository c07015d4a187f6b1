"""What a backup adds to a standard WARC. Other readers ignore it."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, Table

from bocajarro_assets.store.pages import Provenance
from bocajarro_assets.store.targets import Row

BACKUP = "Bocajarro-Backup"
"""`start` on the first record and `end` on the last, so that a cut between records shows."""
INVENTED = "Bocajarro-Invented"
"""On every record of the demo's archive."""
DOWNLOAD = "Bocajarro-Download"
"""A `Served`, as JSON."""
TABLE = "Bocajarro-Table"
"""Names the table whose rows the record holds, as JSON."""


class Served(NamedTuple):
    """As the archive recorded it. The record's HTTP headers describe the decoded bytes instead."""

    source: Provenance
    status: int
    headers: list[tuple[str, str]]


_SERVED = TypeAdapter(Served)


def read_served(text: str) -> Served:
    return _SERVED.validate_python(json.loads(text))


def dump_rows(rows: Sequence[Row]) -> bytes:
    return json.dumps(rows, default=_isoformat).encode()


def load_rows(table: Table, content: bytes) -> list[Row]:
    """Raises `ValueError` unless the rows fit the table."""
    rows = TypeAdapter(list[Row]).validate_python(json.loads(content))
    types = {column.name: TypeAdapter(_python_type(column)) for column in table.c}
    if unknown := {name for row in rows for name in row}.difference(types):
        raise ValueError(f"{table.name} has no column {min(unknown)}: upgrade Bocajarro")
    return [{name: types[name].validate_python(row[name]) for name in row} for row in rows]


def _isoformat(value: date) -> str:
    return value.isoformat()


def _python_type(column: Column[Any]) -> Any:
    kind = getattr(column.type, "impl_instance", column.type)
    if isinstance(kind, JSON):
        return Any
    return kind.python_type | None if column.nullable else kind.python_type
