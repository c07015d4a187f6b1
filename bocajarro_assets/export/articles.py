"""Exporting articles: everything, a search or a dataset, without what is withheld."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, select

from bocajarro_assets.datasets.freezing import dataset_rows
from bocajarro_assets.errors import UsageError
from bocajarro_assets.export import formats
from bocajarro_assets.export.formats import Format, format_of
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.search.folder import index_folder
from bocajarro_assets.search.results import window_of_id
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.files import destination, replacing
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import page
from bocajarro_assets.store.targets import Row

_WRITERS = {
    Format.CSV: formats.write_csv,
    Format.JSONL: formats.write_jsonl,
    Format.PARQUET: formats.write_parquet,
    Format.MARKDOWN: formats.write_markdown,
}


@dataclass(frozen=True)
class Choice:
    """Which articles. A dataset is exported whole."""

    query: str | None = None
    filter: ArticleFilter = ArticleFilter()  # noqa: RUF009 (it is frozen)
    dataset: str | None = None


@dataclass(frozen=True)
class Exported:
    articles: int
    withheld: int
    """In the dataset, or else in the period, whether or not they would have been chosen."""
    bulletins_behind: int
    """Bulletins that the search index has yet to take in, if it chose the articles."""


def export_to_stream(archive: Archive, choice: Choice, form: Format, file: BinaryIO) -> Exported:
    with archive.snapshot() as connection:
        source = _Articles(archive, connection, choice)
        return source.report(_WRITERS[form](source.rows, file))


def export_to_path(archive: Archive, choice: Choice, form: Format, path: Path) -> Exported:
    """Whatever is at the path stays until the export is whole."""
    is_folder = form is Format.MARKDOWN and format_of(path) is not Format.MARKDOWN
    with replacing(destination(archive.settings, path, is_folder=is_folder)) as draft:
        if not is_folder:
            with draft.open("wb") as file:
                return export_to_stream(archive, choice, form, file)
        with archive.snapshot() as connection:
            source = _Articles(archive, connection, choice)
            return source.report(formats.write_markdown_folder(source.rows, draft))


class _Articles:
    def __init__(self, archive: Archive, connection: Connection, choice: Choice) -> None:
        if choice.dataset is not None and (choice.query is not None or choice.filter):
            raise UsageError("A dataset is exported whole: leave out --query and the filters.")
        self._archive, self._connection, self._choice = archive, connection, choice
        self._ids: frozenset[str] | None = None
        self._behind = 0
        self._left_out: set[str] = set()
        if choice.query is not None:
            from bocajarro_assets.search.searcher import Searcher

            searcher = Searcher(index_folder(archive.settings))
            self._ids = frozenset(searcher.all_ids(connection, choice.query, choice.filter))
            self._behind = searcher.search(connection, choice.query, limit=0).bulletins_behind

    def report(self, count: int) -> Exported:
        if self._choice.dataset is not None:
            return Exported(count, len(self._left_out), 0)
        period = self._choice.filter.first_day, self._choice.filter.last_day
        return Exported(count, withheld(self._connection).count(*period), self._behind)

    def rows(self) -> Iterator[Row]:
        rule = withheld(self._connection).rule
        for _, bulletin in groupby(self._chosen(), lambda row: row["window_key"]):
            rows = list(bulletin)
            hidden = rule.among(self._connection, rows)
            self._left_out.update(hidden)
            yield from self._with_sources([row for row in rows if row["id"] not in hidden])

    def _chosen(self) -> Iterator[Row]:
        connection, choice, ids = self._connection, self._choice, self._ids
        if choice.dataset is not None:
            return dataset_rows(connection, choice.dataset)
        if ids is None:
            return choice.filter.rows(connection)
        rows = choice.filter.rows(connection, set(map(window_of_id, ids)))
        return (row for row in rows if row["id"] in ids)

    def _with_sources(self, rows: list[Row]) -> Iterator[Row]:
        """The download that gave the text, or the index if the title is all there is."""
        ids = [row["page_id"] or row["index_page_id"] for row in rows]
        query = select(page.c.id, page.c.url, page.c.sha256).where(page.c.id.in_(ids))
        pages = {found.id: found for found in self._connection.execute(query)}
        for row, page_id in zip(rows, ids, strict=True):
            full = row | {"source_url": pages[page_id].url, "sha256": pages[page_id].sha256}
            yield {name: full[name] for name in formats.COLUMNS}
