"""Bringing a database to the current schema."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bocajarro_assets.errors import BocajarroError

MIGRATIONS = Path(__file__).with_name("migrations")
REVISION = max(path.name[1:5] for path in MIGRATIONS.glob("versions/r*.py"))
"""The newest migration, by its file's name, so that opening a current archive needs no Alembic."""

# Dagster keeps its own `alembic_version` in the same PostgreSQL database.
VERSION_TABLE = "bocajarro_version"


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return revision


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    found = stored_revision(connection)
    if found is not None and found > REVISION:
        raise BocajarroError(
            f"This archive has schema {found}, and this Bocajarro knows up to {REVISION}. "
            "Upgrade Bocajarro to open it."
        )
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
