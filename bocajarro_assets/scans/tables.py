"""The pictures in the articles, and what was read in them."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, Table, Text

from bocajarro_assets.boc.assembly import Bulletin
from bocajarro_assets.store.columns import Id, Key, UtcTime
from bocajarro_assets.store.tables import KEPT, metadata
from bocajarro_assets.store.targets import Row

# Written by `articles`, so that pictures are counted even where nothing can read them.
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
    Column("engine_version", Integer, nullable=False),
    Column("legibility", Text),
    Column("turns", Integer, nullable=False),
    Index("picture_by_engine", "engine_version", "window_key"),
)

# No asset owns the next two, so nothing that rebuilds or wipes an asset removes their rows.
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

# When a bulletin's scans were all read. Its articles use only the readings made by then, so they
# are derived again once, and not after each page.
reading_pass = Table(
    "reading_pass",
    metadata,
    Column("window_key", Key, primary_key=True),
    Column("created_at", UtcTime, primary_key=True),
    info=KEPT,
)


def picture_rows(key: str, bulletin: Bulletin) -> list[Row]:
    articles = sorted(bulletin.articles, key=lambda article: article.id)
    owned = [(article.id, each) for article in articles for each in article.scans]
    taken = {(each.page_id, each.scan.picture) for _, each in owned}
    loose = [
        (None, each) for each in bulletin.scans if (each.page_id, each.scan.picture) not in taken
    ]
    return [
        {
            "window_key": key,
            "position": position,
            "article_id": article_id,
            "page_id": page_id,
            "pdf_page": found.page + 1,
            "printed_page": printed_page,
            "box": list(found.box),
            "digest": found.digest,
            "engine_version": read.engine_version if read else 0,
            "legibility": read.legibility.value if read else None,
            "turns": read.turns if read else 0,
        }
        for position, (article_id, (page_id, (found, printed_page, read))) in enumerate(
            [*owned, *loose], 1
        )
    ]
