"""Where an article from a PDF is printed, and what its bulletin's contents misprint about it."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for name in ("first_page", "last_page", "pdf_page"):
        op.add_column("article", sa.Column(name, sa.Integer))
    op.add_column("article", sa.Column("misprint", sa.Text))
