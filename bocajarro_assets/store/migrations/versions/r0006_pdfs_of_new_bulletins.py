"""An archive that follows new bulletins now takes their PDFs too. Nothing older is asked for."""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Key, UtcTime, now

revision = "0006"
down_revision = "0005"

_LAST_KEY = "~"
_request = sa.table(
    "request",
    *(sa.column(name, Key) for name in ("step", "first_key", "last_key")),
    sa.column("created_at", UtcTime),
)


def upgrade() -> None:
    connection = op.get_bind()
    open_ended = sa.select(_request.c.step, sa.func.min(_request.c.first_key)).where(
        _request.c.last_key == _LAST_KEY
    )
    followed = dict(connection.execute(open_ended.group_by(_request.c.step)).all())
    if "article_pages" not in followed or "pdfs" in followed:
        return
    newest = connection.execute(
        sa.text("SELECT year, number FROM bulletin ORDER BY year DESC, number DESC LIMIT 1")
    ).first()
    # With the rows wiped, the ledger still knows which bulletins there were.
    stored = connection.scalar(
        sa.text("SELECT max(window_key) FROM ledger_head WHERE step = 'bulletin_page'")
    )
    known = max(stored or "", f"{newest.year}-{newest.number:03d}" if newest else "")
    first = max(followed["article_pages"], (known or str(now().year)) + _LAST_KEY)
    row = {"step": "pdfs", "first_key": first, "last_key": _LAST_KEY, "created_at": now()}
    connection.execute(_request.insert(), row)
