"""The pictures in the articles, and what was read in them."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    case,
    exists,
    func,
    select,
)

from bocajarro_assets.boc.pdf.readings import Legibility, Reading, Readings, ReadRule, ReadWord
from bocajarro_assets.store.archive import upsert
from bocajarro_assets.store.columns import Id, Key, UtcTime, now
from bocajarro_assets.store.tables import KEPT, metadata

ENGINE_VERSION = 1
"""Raise it only when reading gets enough better to repay reading every scan again."""
TYPICAL_SECONDS = 1.5
_DIGESTS_PER_QUERY = 500

# No asset owns these rows, so nothing that rebuilds or wipes an asset removes them.
reading = Table(
    "reading",
    metadata,
    Column("digest", Key, primary_key=True),
    Column("engine_version", Integer, primary_key=True),
    Column("created_at", UtcTime, nullable=False),
    Column("legibility", Text, nullable=False),
    Column("cause", Text),
    Column("turns", Integer, nullable=False),
    Column("words", JSON, nullable=False),
    Column("rules", JSON, nullable=False),
    info=KEPT,
)

# The readings that a bulletin's articles use. Written by `scans`.
scan = Table(
    "scan",
    metadata,
    Column("window_key", Key, primary_key=True),
    Column("digest", Key, primary_key=True),
    Column("engine_version", Integer, nullable=False),
)

# Written by `articles`, so that pictures are counted before anything can read them.
picture = Table(
    "picture",
    metadata,
    Column("window_key", Key, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("article_id", Key),
    Column("page_id", Id, ForeignKey("page.id"), nullable=False),
    Column("pdf_page", Integer, nullable=False),
    Column("printed_page", Integer),
    Column("box", JSON, nullable=False),
    Column("digest", Key, nullable=False),
    Column("legibility", Text),
    Column("turns", Integer, nullable=False),
    Index("picture_by_article", "article_id"),
)


class ScannedPages(NamedTuple):
    """A page with several pictures counts once, under the first of these that fits one."""

    unread: int = 0
    illegible: int = 0
    partly_read: int = 0
    read: int = 0


def keep_reading(connection: Connection, digest: str, found: Reading) -> None:
    row = {
        "digest": digest,
        "engine_version": ENGINE_VERSION,
        "created_at": now(),
        "legibility": found.legibility.value,
        "cause": found.cause,
        "turns": found.turns,
        "words": found.words,
        "rules": found.rules,
    }
    connection.execute(upsert(connection, reading).on_conflict_do_nothing(), row)


def newest_versions(connection: Connection, digests: Collection[str]) -> dict[str, int]:
    """For each of these pictures that has been read, the newest engine that read it."""
    ordered, found = sorted(digests), dict[str, int]()
    for start in range(0, len(ordered), _DIGESTS_PER_QUERY):
        query = (
            select(reading.c.digest, func.max(reading.c.engine_version))
            .where(reading.c.digest.in_(ordered[start : start + _DIGESTS_PER_QUERY]))
            .group_by(reading.c.digest)
        )
        found.update(connection.execute(query).tuples().all())
    return found


def readings_in_use(connection: Connection, key: str) -> Readings:
    """Only those that `scans` has recorded for the bulletin, so that the ledger knows of each."""
    used = select(reading).join(
        scan,
        (scan.c.digest == reading.c.digest) & (scan.c.engine_version == reading.c.engine_version),
    )

    def look_up(digest: str) -> Reading | None:
        query = used.where(scan.c.window_key == key, scan.c.digest == digest)
        if (row := connection.execute(query).first()) is None:
            return None
        words, rules = map(ReadWord._make, row.words), map(ReadRule._make, row.rules)
        return Reading(Legibility(row.legibility), tuple(words), tuple(rules), row.turns, row.cause)

    return look_up


def scanned_pages(connection: Connection) -> ScannedPages:
    rank = case(
        (picture.c.legibility.is_(None), 0),
        (picture.c.legibility == Legibility.ILLEGIBLE.value, 1),
        (picture.c.legibility == Legibility.PARTLY_READ.value, 2),
        else_=3,
    )
    pages = select(func.min(rank).label("rank")).group_by(picture.c.page_id, picture.c.pdf_page)
    ranks = pages.subquery().c.rank
    counts = dict(connection.execute(select(ranks, func.count()).group_by(ranks)).tuples().all())
    return ScannedPages(*(counts.get(each, 0) for each in range(len(ScannedPages._fields))))


def pictures_to_read(connection: Connection, keys: Collection[str]) -> int:
    """Of these bulletins, as far as their articles have been derived."""
    is_read = exists().where(
        reading.c.digest == picture.c.digest, reading.c.engine_version >= ENGINE_VERSION
    )
    query = select(picture.c.window_key, func.count(picture.c.digest.distinct())).where(~is_read)
    wanted = set(keys)
    counts = connection.execute(query.group_by(picture.c.window_key))
    return sum(count for key, count in counts if key in wanted)
