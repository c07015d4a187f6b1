"""Changing an archive behind its back, as a bad disk or a careless hand would."""

from sqlalchemy import text


def tamper(archive, statement, **values):
    with archive.write() as connection:
        if archive.settings.database_url:
            connection.execute(text("ALTER TABLE page DISABLE TRIGGER ALL"))
        else:
            triggers = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'page'"
            for name in connection.scalars(text(triggers)).all():
                connection.execute(text(f"DROP TRIGGER {name}"))
        connection.execute(text(statement), values)
