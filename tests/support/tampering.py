"""Changing an archive behind its back, as a bad disk or a careless hand would."""

from contextlib import suppress

import zstandard
from sqlalchemy import select, text

from bocajarro_assets.store.tables import page


def tamper(archive, statement, **values):
    with archive.write() as connection:
        if archive.settings.database_url:
            connection.execute(text("ALTER TABLE page DISABLE TRIGGER ALL"))
        else:
            triggers = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'page'"
            for name in connection.scalars(text(triggers)).all():
                connection.execute(text(f"DROP TRIGGER {name}"))
        connection.execute(text(statement), values)


def flip_a_bit(archive, url_ending):
    """In the newest stored copy of a page, where it still decompresses without an error."""
    query = select(page).where(page.c.url.endswith(url_ending), page.c.content.is_not(None))
    with archive.read() as connection:
        row = connection.execute(query.order_by(page.c.id.desc())).first()
    sound = zstandard.decompress(row.content)
    for place in reversed(range(len(row.content) // 2)):
        frame = bytearray(row.content)
        frame[place] ^= 1
        with suppress(zstandard.ZstdError):
            if zstandard.decompress(frame) != sound:
                break
    statement = "UPDATE page SET content = :frame WHERE id = :id"
    tamper(archive, statement, frame=bytes(frame), id=row.id)
