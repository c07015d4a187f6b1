"""The tables marked `KEPT`, whose rows travel between archives."""

import pkgutil
from collections.abc import Iterator, Sequence
from importlib import import_module

from sqlalchemy import ColumnElement, Connection, Table, select

from bocajarro_assets import store
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive, upsert
from bocajarro_assets.store.tables import KEPT, metadata
from bocajarro_assets.store.targets import Row

_ROWS_PER_BATCH = 1000


def kept_tables() -> dict[str, Table]:
    """By name, each after those it refers to."""
    # A table joins the metadata when its module is imported.
    for module in pkgutil.iter_modules(store.__path__):
        import_module(f"{store.__name__}.{module.name}")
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


def merge(archive: Archive, table: Table, rows: Sequence[Row]) -> None:
    """Where both have a row with one key, the archive's own stays."""
    if rows:
        with archive.write() as connection:
            connection.execute(upsert(connection, table).on_conflict_do_nothing(), rows)


def restore_issuers_file(archive: Archive) -> None:
    """Give a home that has no `issuers.toml` the one that its archive last accepted."""
    with archive.read() as connection:
        text = issuers.accepted_text(connection)
    path = archive.settings.issuers_file
    if text and not path.exists():
        draft = path.with_suffix(".partial")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
