"""Check results and datasets."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Key, UtcTime

revision = "0003"
down_revision = "0002"


def _keys(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, Key, primary_key=True) for name in names]


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def upgrade() -> None:
    levels = ("field", "record", "dataset", "time")
    examined = {f"{level}_examined": sa.Integer for level in levels}
    defect = ("window_key", "check_name", "subject", "digest")
    op.create_table("check_result", *_keys("window_key"), *_required(**examined, counts=sa.JSON))
    op.create_table(
        "finding",
        *_keys(*defect),
        *_required(level=sa.Text, severity=sa.Text, crashed=sa.Boolean, seen=sa.JSON),
    )
    op.create_table("acceptance", *_keys(*defect), *_required(reason=sa.Text, created_at=UtcTime))
    op.create_table(
        "status_snapshot", sa.Column("day", sa.Date, primary_key=True), *_required(totals=sa.JSON)
    )
    op.create_table(
        "dataset",
        *_keys("name"),
        *_required(created_at=UtcTime),
        sa.Column("parent", sa.Text),
        *_required(filters=sa.JSON, articles=sa.Integer, with_text=sa.Integer),
        *_required(parser=sa.Text, issuers=sa.Text),
    )
    op.create_table(
        "dataset_bulletin",
        *_keys("dataset", "window_key"),
        *_required(members=sa.JSON, pages=sa.JSON),
    )
    op.create_table(
        "dataset_result", *_keys("dataset"), *_required(checked_at=UtcTime, levels=sa.JSON)
    )
