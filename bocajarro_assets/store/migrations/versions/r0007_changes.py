"""When each article last changed."""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Key, UtcTime

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "article_change",
        sa.Column("id", Key, primary_key=True),
        sa.Column("changed_at", UtcTime, nullable=False),
        sa.Column("digest", sa.Text),
        sa.Column("revised", sa.Boolean, nullable=False),
        sa.Column("withheld", sa.Boolean, nullable=False),
    )
    op.create_index("article_change_by_time", "article_change", ["changed_at"])
    op.create_index("article_change_by_withheld", "article_change", ["withheld"])
    # All that is known of an existing article is when its bulletin was last derived.
    op.execute(
        """INSERT INTO article_change (id, changed_at, digest, revised, withheld)
        SELECT a.id, l.created_at, '', FALSE, FALSE FROM article a
        JOIN ledger_head h ON h.window_key = a.window_key AND h.step = 'articles'
        JOIN ledger l ON l.id = h.ledger_id"""
    )
