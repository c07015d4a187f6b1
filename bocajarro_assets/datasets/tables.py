"""Datasets: which versions of which articles belong to a study. No text is copied."""

from typing import Any
from unicodedata import normalize

from sqlalchemy import JSON, Column, Connection, Integer, Row, Table, Text, select

from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.columns import Key, UtcTime
from bocajarro_assets.store.tables import KEPT, metadata

dataset = Table(
    "dataset",
    metadata,
    Column("name", Key, primary_key=True),
    Column("created_at", UtcTime, nullable=False),
    Column("parent", Text),
    Column("filters", JSON, nullable=False),
    Column("articles", Integer, nullable=False),
    Column("with_text", Integer, nullable=False),
    Column("parser", Text, nullable=False),
    Column("issuers", Text, nullable=False),
    info=KEPT,
)

# `members` has a `Member` for each article's id; `pages`, the digests of each URL's versions.
dataset_bulletin = Table(
    "dataset_bulletin",
    metadata,
    Column("dataset", Key, primary_key=True),
    Column("window_key", Key, primary_key=True),
    Column("members", JSON, nullable=False),
    Column("pages", JSON, nullable=False),
    info=KEPT,
)

# The totals of the last `check --dataset`, for `status`.
dataset_result = Table(
    "dataset_result",
    metadata,
    Column("dataset", Key, primary_key=True),
    Column("checked_at", UtcTime, nullable=False),
    Column("levels", JSON, nullable=False),
)


def dataset_name(typed: str) -> str:
    """Names are alike in any letter case, and however their accents are encoded."""
    return normalize("NFC", typed.strip().lower())


def find_dataset(connection: Connection, name: str) -> Row[Any]:
    """Raises `UsageError`."""
    names = list(connection.scalars(select(dataset.c.name).order_by(dataset.c.name)))
    if (wanted := dataset_name(name)) not in names:
        others = f"There are: {', '.join(names)}." if names else "See `bocajarro dataset create`."
        raise UsageError(f"There is no dataset named {name!r}. {others}")
    return connection.execute(select(dataset).where(dataset.c.name == wanted)).one()


def list_datasets(connection: Connection) -> list[dict[str, Any]]:
    """Each with the totals of its last check, if it has had one."""
    own = dataset.c["name", "created_at", "parent", "filters", "articles", "with_text"]
    query = select(*own, dataset_result.c.checked_at, dataset_result.c.levels).outerjoin(
        dataset_result, dataset_result.c.dataset == dataset.c.name
    )
    return [row._asdict() for row in connection.execute(query.order_by(dataset.c.name))]


def dataset_partitions(connection: Connection, name: str) -> list[str]:
    own = dataset_bulletin.c
    query = select(own.window_key).where(own.dataset == name).order_by(own.window_key)
    return list(connection.scalars(query))


def remove_dataset(connection: Connection, name: str) -> str:
    found: str = find_dataset(connection, name).name
    for column in (dataset_result.c.dataset, dataset_bulletin.c.dataset, dataset.c.name):
        connection.execute(column.table.delete().where(column == found))
    return found
