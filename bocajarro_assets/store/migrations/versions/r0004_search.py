"""Alerts and withheld articles."""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Key, UtcTime

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "withholding",
        sa.Column("name", Key, primary_key=True),
        sa.Column("note", sa.Text),
        sa.Column("created_at", UtcTime, nullable=False),
    )
    op.create_table(
        "alert",
        sa.Column("name", Key, primary_key=True),
        sa.Column("query", sa.Text, nullable=False),
        sa.Column("section", sa.Text),
        sa.Column("issuer", sa.Text),
        sa.Column("kind", sa.Text),
        sa.Column("since", sa.Date, nullable=False),
        sa.Column("after_bulletin", Key, nullable=False),
    )
    op.create_table(
        "alert_match",
        sa.Column("window_key", Key, primary_key=True),
        sa.Column("alert_key", Key, primary_key=True),
        sa.Column("article_id", Key, primary_key=True),
        sa.Column("excerpt", sa.Text, nullable=False),
    )
