"""An order that survives a wrong clock, and indexes that pass over repeated downloads."""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import UtcTime

revision = "0008"
down_revision = "0007"

_LANDMARK = sa.text(
    "(shared_content_with_page_id IS NULL OR source = 'import' OR ordered_at IS NOT NULL)"
)
_REPEAT = sa.text("shared_content_with_page_id IS NOT NULL")
# A saved file used to outrank an earlier download. The next sync takes stock of these again.
_REORDERED = """
UPDATE ledger_head SET outcome = 'partial'
WHERE code_version = '1' AND window_key IN (
    SELECT saved.window_key FROM page saved
    JOIN page served ON served.window_key = saved.window_key AND served.url = saved.url
    WHERE saved.source = 'import' AND CAST(saved.headers AS TEXT) = '[]'
      AND served.created_at < saved.created_at AND CAST(served.headers AS TEXT) != '[]'
)
"""


def upgrade() -> None:
    for table in ("page", "failure"):
        op.add_column(table, sa.Column("ordered_at", UtcTime))
    for name, columns, where in (
        ("page_landmarks", ["window_key"], _LANDMARK),
        ("page_repeats", ["shared_content_with_page_id", "status", "created_at"], _REPEAT),
    ):
        op.create_index(name, "page", columns, sqlite_where=where, postgresql_where=where)
    op.execute(_REORDERED)
