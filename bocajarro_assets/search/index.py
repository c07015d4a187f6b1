"""The index on disk, and bringing it up to date.

Each document carries a stamp: its bulletin, and the fingerprint of the rows it came from. So the
index itself says what it holds, and no commit can leave that untrue.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select
from tantivy import Index, Query, Searcher

from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.search.documents import COLUMNS, document, open_index
from bocajarro_assets.search.seal import META, is_damaged, write_seal
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.tables import article, ledger_head

_HEAP_BYTES = 160 * 2**20
_THREADS = 2
_CHARACTERS_PER_COMMIT = 128 * 2**20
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
    .where(ledger_head.c.window_key == bindparam("window"))
)


class IndexUnavailableError(BocajarroError):
    def __init__(self, state: str) -> None:
        super().__init__(
            f"The search index is {state}. `bocajarro sync --offline` builds it from the archive."
        )


class Update(NamedTuple):
    contents: str
    """A fingerprint of what the index now holds."""
    articles: int
    bulletins_indexed: int


def window_of_stamp(stamp: str) -> str:
    return stamp.partition(" ")[0]


def current_stamps(connection: Connection) -> set[str]:
    return {f"{window} {output}" for window, output in connection.execute(_HEADS)}


def held_stamps(searcher: Searcher) -> dict[str, int]:
    """With how many articles each has."""
    counts = searcher.terms_with_prefix("stamp", "", filter_query=Query.all_query())
    return {stamp: count for stamp, count in counts if count}


def open_existing(folder: Path) -> tuple[Index, dict[str, int]]:
    """The index and its `held_stamps`."""
    if not (folder / META).exists():
        raise IndexUnavailableError("missing, or was made by another version")
    try:
        if not is_damaged(folder):
            index = open_index(folder)
            return index, held_stamps(index.searcher())
    except (ValueError, OSError) as error:
        raise IndexUnavailableError(f"damaged ({error})") from error
    raise IndexUnavailableError("damaged")


def update_index(connection: Connection, folder: Path) -> Update:
    """The caller is the only writer. Other versions' folders, beside this one, are removed."""
    try:
        index, held = open_existing(folder)
    except IndexUnavailableError:
        remove_index(folder)
        folder.mkdir(parents=True)
        index, held = open_index(folder), {}
    wanted = current_stamps(connection)
    outdated = {window_of_stamp(stamp): stamp for stamp in held.keys() - wanted}
    new = sorted(map(window_of_stamp, wanted - held.keys()))
    if outdated or new:
        _write(connection, index, outdated, new)
        index.reload()
        held = held_stamps(index.searcher())
    contents = sorted(held)
    write_seal(folder, fingerprint(contents))
    return Update(fingerprint(contents), sum(held.values()), len(new))


def remove_index(folder: Path) -> None:
    if folder.parent.exists():
        shutil.rmtree(folder.parent)


def _write(
    connection: Connection, index: Index, outdated: dict[str, str], new: Iterable[str]
) -> None:
    writer = index.writer(_HEAP_BYTES, _THREADS)
    try:
        waiting = 0
        for window in sorted({*outdated, *new}):
            if window in outdated:
                writer.delete_documents_by_term("stamp", outdated[window])
            for row in connection.execute(_BULLETIN, {"window": window}):
                writer.add_document(document(row, f"{window} {row.output_fingerprint}"))
                waiting += len(row.body or "") + len(row.title)
            if waiting > _CHARACTERS_PER_COMMIT:
                writer.commit()
                waiting = 0
        writer.commit()
    finally:
        writer.wait_merging_threads()  # Also gives up its lock.
