"""The index on disk, and bringing it up to date.

Each document carries a stamp: its bulletin, and the fingerprint of the rows it came from. So the
index itself says what it holds, and no commit can leave that untrue.
"""

import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select
from tantivy import Index, Query

from bocajarro_assets.engine import code_versions
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.search.documents import COLUMNS, PASSAGES, documents, open_index
from bocajarro_assets.search.seal import META, is_damaged, write_seal
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.tables import article, ledger_head

_PASSAGES = "passages"
_HEAP_BYTES = 64 * 2**20
"""For each part's one thread."""
_CHARACTERS_PER_COMMIT = 64 * 2**20
"""Bounds what waits in the writer's queue, and what a killed writer loses."""

_HEADS = select(ledger_head.c.window_key, ledger_head.c.output_fingerprint).where(
    ledger_head.c.step == "articles",
    ledger_head.c.output_fingerprint.is_not(None),
    ledger_head.c.known > 0,
)
# One statement, so that the rows and their fingerprint are of the same moment.
_BULLETIN = (
    _HEADS.add_columns(*COLUMNS)
    .join(article, article.c.window_key == ledger_head.c.window_key)
    .where(ledger_head.c.window_key == bindparam("key"))
)


class IndexUnavailableError(BocajarroError):
    def __init__(self, state: str) -> None:
        super().__init__(
            f"The search index is {state}. `bocajarro sync --offline` builds it from the archive."
        )


@dataclass
class Part:
    index: Index

    @cached_property
    def stamps(self) -> dict[str, int]:
        """With how many documents each has."""
        counts = self.index.searcher().terms_with_prefix("stamp", "", Query.all_query())
        return {stamp: count for stamp, count in counts if count}


class Parts(NamedTuple):
    articles: Part
    passages: Part


class Update(NamedTuple):
    contents: str
    """A fingerprint of what the index now holds."""
    articles: int
    bulletins_indexed: int


@cache
def index_folder(settings: Settings) -> Path:
    """Named for the code that wrote it: other code may make other terms."""
    return settings.home / "search" / code_versions.of_function(update_index)


def bulletin_of_stamp(stamp: str) -> str:
    return stamp.partition(" ")[0]


def current_stamps(connection: Connection) -> set[str]:
    return {f"{bulletin} {output}" for bulletin, output in connection.execute(_HEADS)}


def open_existing(folder: Path) -> Parts:
    if not (folder / META).exists():
        raise IndexUnavailableError("missing, or was made by another version")
    try:
        if not is_damaged(folder):
            return _open(folder)
    except (ValueError, OSError) as error:
        raise IndexUnavailableError(f"damaged ({error})") from error
    raise IndexUnavailableError("damaged")


def update_index(connection: Connection, folder: Path) -> Update:
    """The caller is the only writer. Other versions' folders, beside this one, are removed."""
    try:
        parts = open_existing(folder)
    except IndexUnavailableError:
        remove_index(folder)
        folder.parent.mkdir(0o700, parents=True)  # It holds withheld articles too.
        (folder / _PASSAGES).mkdir(parents=True)
        parts = _open(folder)
    wanted = current_stamps(connection)
    # A writer killed between its two commits leaves a bulletin in one part alone.
    differing = {stamp for part in parts for stamp in part.stamps.keys() ^ wanted}
    if differing:
        _write(connection, parts, differing)
        parts = _open(folder)
    held = parts.articles.stamps
    contents = fingerprint(sorted(held))
    write_seal(folder, contents)
    return Update(contents, sum(held.values()), len(differing & wanted))


def remove_index(folder: Path) -> None:
    if folder.parent.exists():
        shutil.rmtree(folder.parent)


def _open(folder: Path) -> Parts:
    # Passages are made and committed first, so articles are never without theirs.
    passages, articles = open_index(folder / _PASSAGES, PASSAGES), open_index(folder)
    return Parts(Part(articles), Part(passages))


def _write(connection: Connection, parts: Parts, differing: set[str]) -> None:
    """Newest first, which is what people look for while the rest is being indexed."""
    with ExitStack() as stack:
        articles, passages = writers = [part.index.writer(_HEAP_BYTES, 1) for part in parts]
        for writer in writers:
            stack.callback(writer.wait_merging_threads)  # Also gives up its lock.
        waiting = 0
        for bulletin, stamps in groupby(sorted(differing, reverse=True), bulletin_of_stamp):
            for stamp, writer in product(stamps, writers):
                writer.delete_documents_by_term("stamp", stamp)
            rows = connection.execute(_BULLETIN, {"key": bulletin}).all()
            for made in documents(rows, f"{bulletin} {rows[0].output_fingerprint}") if rows else ():
                articles.add_document(made.article)
                for passage in made.passages:
                    passages.add_document(passage)
            waiting += sum(len(row.body or "") + len(row.title) for row in rows)
            if waiting > _CHARACTERS_PER_COMMIT:
                passages.commit()
                articles.commit()
                waiting = 0
        passages.commit()
        articles.commit()
