"""The rows that a backup carries beside the pages: those of the tables marked `KEPT`."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from importlib import import_module
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Table, select

from bocajarro_assets.store.archive import Archive, upsert
from bocajarro_assets.store.columns import python_type
from bocajarro_assets.store.tables import KEPT, metadata
from bocajarro_assets.store.targets import Row

_PACKAGE = Path(__file__).parents[1]
_ROWS_PER_BATCH = 1000


def kept_tables() -> dict[str, Table]:
    """By name, each after those it refers to."""
    # A table joins the metadata when its feature's `tables.py` is imported.
    for path in _PACKAGE.glob("*/tables.py"):
        import_module(f"{_PACKAGE.name}.{path.parent.name}.tables")
    return {
        table.name: table for table in metadata.sorted_tables if KEPT.items() <= table.info.items()
    }


def batches(
    connection: Connection, table: Table, *conditions: ColumnElement[bool]
) -> Iterator[list[Row]]:
    query = select(table).where(*conditions).order_by(*table.primary_key)
    with connection.execute(query.execution_options(yield_per=_ROWS_PER_BATCH)) as result:
        for rows in result.partitions():
            yield [row._asdict() for row in rows]


def merge_rows(archive: Archive, table: Table, rows: Sequence[Row]) -> None:
    """Where both have a row with one key, the archive's own stays."""
    if rows:
        with archive.write() as connection:
            connection.execute(upsert(connection, table).on_conflict_do_nothing(), rows)


def dump_rows(rows: Sequence[Row]) -> bytes:
    return json.dumps(rows, default=_isoformat).encode()


def load_rows(table: Table, content: bytes) -> list[Row]:
    """Raises `ValueError` unless the rows fit the table."""
    rows = TypeAdapter(list[Row]).validate_python(json.loads(content))
    types = {column.name: TypeAdapter(python_type(column)) for column in table.c}
    if unknown := {name for row in rows for name in row}.difference(types):
        raise ValueError(f"{table.name} has no column {min(unknown)}: upgrade Bocajarro")
    return [{name: types[name].validate_python(row[name]) for name in row} for row in rows]


def _isoformat(value: date) -> str:
    return value.isoformat()
