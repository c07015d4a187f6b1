"""The pictures in PDFs, what a machine read in them, and the articles that hold such text."""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Id, Key, UtcTime

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column(
        "article", sa.Column("machine_read", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "picture",
        sa.Column("window_key", Key, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("article_id", Key),
        sa.Column("page_id", Id, sa.ForeignKey("page.id"), nullable=False),
        sa.Column("pdf_page", sa.Integer, nullable=False),
        sa.Column("printed_page", sa.Integer),
        sa.Column("box", sa.JSON, nullable=False),
        sa.Column("digest", Key, nullable=False),
        sa.Column("engine_version", sa.Integer, nullable=False),
        sa.Column("legibility", sa.Text),
        sa.Column("turns", sa.Integer, nullable=False),
    )
    op.create_index("picture_by_engine", "picture", ["engine_version", "window_key"])
    op.create_table(
        "reading",
        sa.Column("digest", Key, primary_key=True),
        sa.Column("engine_version", sa.Integer, primary_key=True),
        sa.Column("created_at", UtcTime, nullable=False),
        sa.Column("legibility", sa.Text, nullable=False),
        sa.Column("cause", sa.Text),
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("words", sa.JSON, nullable=False),
        sa.Column("rules", sa.JSON, nullable=False),
    )
    op.create_table(
        "reading_pass",
        sa.Column("window_key", Key, primary_key=True),
        sa.Column("created_at", UtcTime, primary_key=True),
    )
