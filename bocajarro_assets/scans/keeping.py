"""Keeping what was read, and finding it again by a picture's digest."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from bocajarro_assets.boc.pdf.readings import (
    Legibility,
    PictureReading,
    Readings,
    ReadRule,
    ReadWord,
    no_readings,
)
from bocajarro_assets.scans.tables import picture, reading, reading_pass
from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY

_TICK = timedelta(microseconds=1)


def keep_reading(connection: Connection, digest: str, found: PictureReading) -> None:
    row = {
        "digest": digest,
        "engine_version": found.engine_version,
        "created_at": now(),
        "legibility": found.legibility.value,
        "cause": found.cause,
        "turns": found.turns,
        "words": found.words,
        "rules": found.rules,
    }
    connection.execute(upsert(connection, reading).on_conflict_do_nothing(), row)


def end_pass(connection: Connection, key: str) -> None:
    """Hand the bulletin's articles the readings that they don't use yet, if there are any."""
    unused = (reading.c.digest == picture.c.digest) & (
        reading.c.engine_version > picture.c.engine_version
    )
    query = select(func.max(reading.c.created_at)).where(picture.c.window_key == key, unused)
    if newest := connection.scalar(query):
        # After all that came before, even by a clock that was ahead.
        later = (each + _TICK for each in last_passes(connection, key, key).values())
        row = {"window_key": key, "created_at": max(now(), newest, *later)}
        connection.execute(reading_pass.insert(), row)


def last_passes(
    connection: Connection, first: str = "", last: str = LAST_KEY, as_of: datetime | None = None
) -> dict[str, datetime]:
    key, moment = reading_pass.c.window_key, reading_pass.c.created_at
    query = select(key, func.max(moment)).where(key.between(first, last)).group_by(key)
    return dict(connection.execute(query.where(moment <= as_of) if as_of else query).all())


def readings_until(connection: Connection, moment: datetime | None) -> Readings:
    """Of each picture, that of the newest engine that had read it by the end of a pass."""

    def look_up(digest: str) -> PictureReading | None:
        query = select(reading).where(reading.c.digest == digest, reading.c.created_at <= moment)
        row = connection.execute(query.order_by(reading.c.engine_version.desc())).first()
        if row is None:
            return None
        words, rules = tuple(map(ReadWord._make, row.words)), tuple(map(ReadRule._make, row.rules))
        legibility = Legibility(row.legibility)
        return PictureReading(legibility, words, rules, row.turns, row.cause, row.engine_version)

    return look_up if moment else no_readings


def readings_as_of(connection: Connection, key: str, as_of: datetime | None) -> Readings:
    """Those that a bulletin's articles used at some time, or use now."""
    return readings_until(connection, last_passes(connection, key, key, as_of).get(key))
