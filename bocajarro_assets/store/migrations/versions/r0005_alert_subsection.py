"""An alert can watch a subsection."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("alert", sa.Column("subsection", sa.Text))
