"""The rows of an export: articles, their changes or their references, less what is withheld."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import bulletin_key_of_id
from bocajarro_assets.changes.feed import ChangeFeed, noted_snapshot
from bocajarro_assets.datasets.freezing import dataset_rows
from bocajarro_assets.errors import UsageError
from bocajarro_assets.export.formats import COLUMNS, Columns
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.references.tables import Reference, cites_of_all
from bocajarro_assets.search.index import index_folder
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import page
from bocajarro_assets.store.targets import Row
from bocajarro_assets.store.times import spell_time

CHANGE_COLUMNS: Columns = {"id": str, "removed": bool} | COLUMNS
REFERENCE_COLUMNS: Columns = {
    "source_id": str,
    "field": str,
    "position": int,
    "relation": str,
    "text": str,
    "jurisdiction": str,
    "status": str,
    "target_article_id": str,
    "target_bulletin": str,
    "provisions": str,
    "passage": str,
    "eli": str,
}


@dataclass(frozen=True)
class Choice:
    """Which articles, and whether they or what they cite is wanted."""

    query: str | None = None
    filter: ArticleFilter = ArticleFilter()  # noqa: RUF009 (it is frozen)
    dataset: str | None = None
    changed_since: datetime | None = None
    references: bool = False
    bulletin: str | None = None

    def __post_init__(self) -> None:
        searched, changes = self.query is not None, self.changed_since is not None
        if self.dataset is not None and (searched or self.filter or changes or self.references):
            raise UsageError("A dataset is exported whole: it takes no other choice.")
        if changes and searched:
            raise UsageError("Changes take the filters, and no query: the index may lag behind.")
        if changes and self.references:
            raise UsageError("References are resolved as they are read: export them whole.")

    @property
    def columns(self) -> Columns:
        if self.references:
            return REFERENCE_COLUMNS
        return COLUMNS if self.changed_since is None else CHANGE_COLUMNS


@contextmanager
def listing(archive: Archive, choice: Choice) -> Iterator["ExportSource"]:
    """Of one moment, whatever a sync does meanwhile."""
    with noted_snapshot(archive) if choice.changed_since else archive.snapshot() as connection:
        yield ExportSource(archive, connection, choice)


class ExportSource:
    def __init__(self, archive: Archive, connection: Connection, choice: Choice) -> None:
        self._connection, self._choice = connection, choice
        self._ids: frozenset[str] | None = None
        self._left_out: set[str] = set()
        self._feed = choice.changed_since and ChangeFeed(connection, choice.changed_since)
        self.next_since = spell_time(self._feed.next_since) if self._feed else None
        self.bulletins_behind = 0
        """Those that the search index has yet to take in, if it chose the articles."""
        if choice.query is not None:
            from bocajarro_assets.search.searcher import Searcher

            searcher = Searcher(index_folder(archive.settings))
            self._ids = frozenset(searcher.all_ids(connection, choice.query, choice.filter))
            found = searcher.search(connection, choice.query, limit=0)
            self.bulletins_behind = found.bulletins_behind

    def rows(self) -> Iterator[Row]:
        if self._feed:
            return change_rows(self._connection, self._feed, self._choice.filter)
        if self._choice.references:
            return map(_reference_row, self.references())
        return (row for rows in self._shown() for row in with_sources(self._connection, rows))

    def references(self) -> Iterator[Reference]:
        hidden = withheld(self._connection)
        for rows in self._shown():
            yield from hidden.references(cites_of_all(self._connection, [e["id"] for e in rows]))

    def count_withheld(self) -> int:
        """In the dataset, or else in the period, whether or not they would have been chosen."""
        if self._choice.dataset is not None:
            return len(self._left_out)
        chosen = self._choice.filter
        return withheld(self._connection).count(chosen.first_day, chosen.last_day)

    def _shown(self) -> Iterator[list[Row]]:
        rule = withheld(self._connection).rule
        for _, bulletin in groupby(self._chosen(), lambda row: row["window_key"]):
            rows = list(bulletin)
            hidden = rule.among(self._connection, rows)
            self._left_out.update(hidden)
            yield [row for row in rows if row["id"] not in hidden]

    def _chosen(self) -> Iterator[Row]:
        connection, choice, ids = self._connection, self._choice, self._ids
        if choice.dataset is not None:
            return dataset_rows(connection, choice.dataset)
        if ids is None:
            return choice.filter.rows(connection, [choice.bulletin] if choice.bulletin else None)
        rows = choice.filter.rows(connection, set(map(bulletin_key_of_id, ids)))
        return (row for row in rows if row["id"] in ids)


def _reference_row(reference: Reference) -> Row:
    row = {name: getattr(reference, name) for name in REFERENCE_COLUMNS}
    return row | {"provisions": " ".join(reference.provisions) or None}


def change_rows(connection: Connection, feed: ChangeFeed, chosen: ArticleFilter) -> Iterator[Row]:
    for rows, gone in feed.batches(chosen):
        yield from ({"id": each, "removed": True} for each in gone)
        for row in with_sources(connection, rows):
            yield {"id": row["id"], "removed": False} | row


def with_sources(connection: Connection, rows: list[Row]) -> Iterator[Row]:
    """The download that gave the text, or the index if the title is all there is."""
    ids = [row["page_id"] or row["index_page_id"] for row in rows]
    query = select(page.c.id, page.c.url, page.c.sha256).where(page.c.id.in_(ids))
    pages = {found.id: found for found in connection.execute(query)}
    for row, page_id in zip(rows, ids, strict=True):
        full = row | {"source_url": pages[page_id].url, "sha256": pages[page_id].sha256}
        yield {name: full[name] for name in COLUMNS}
