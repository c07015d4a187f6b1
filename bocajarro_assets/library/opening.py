"""The Python API: an archive, open for reading."""

from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Self, TypedDict, Unpack

from bocajarro_assets.boc.addresses import bulletin_key
from bocajarro_assets.boc.names import BulletinName, parse_name
from bocajarro_assets.errors import UsageError
from bocajarro_assets.export.listings import Choice, ExportSource, with_sources
from bocajarro_assets.library.records import ArticleRecord, ChangeStream, Stream
from bocajarro_assets.privacy.lookup import shown_article
from bocajarro_assets.references.tables import Reference
from bocajarro_assets.search.answers import Answer, ArchiveSearch
from bocajarro_assets.search.results import Order
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive, existing_archive
from bocajarro_assets.store.filters import ArticleFilter, read_filter
from bocajarro_assets.store.times import read_since


class Filters(TypedDict, total=False):
    """As the commands take them. `first` and `last` are `--from` and `--to`."""

    first: date | int | str | None
    last: date | int | str | None
    section: str | None
    subsection: str | None
    issuer: str | None
    kind: str | None


class OpenArchive:
    """Threads can share it. It follows the archive, and gives nothing that is withheld."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._search = archive, ArchiveSearch(archive)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._archive.close()

    def search(
        self,
        query: str = "",
        *,
        order: Order | str = Order.RELEVANCE,
        offset: int = 0,
        limit: int = 10,
        **filters: Unpack[Filters],
    ) -> Answer:
        """A page of results, counts of all that match, and how much was there to search."""
        chosen = _read(filters)
        return self._search.search(query, chosen, order=Order(order), offset=offset, limit=limit)

    def article(self, ref: str) -> ArticleRecord:
        """By its id, URL or CVE, or as an act: "Decreto 29/2020"."""
        with self._archive.snapshot() as connection:
            return ArticleRecord.of(*with_sources(connection, [shown_article(connection, ref)]))

    def bulletin(self, key: str) -> list[ArticleRecord]:
        """The articles of one bulletin, such as "2024-077"."""
        name = parse_name(key)
        if not isinstance(name, BulletinName):
            raise UsageError(f"{key!r} is not a bulletin. One looks like 2024-077 or 2024/77.")
        choice = Choice(bulletin=bulletin_key(name.year, name.number))
        return list(Stream(self._archive, choice, lambda each: map(ArticleRecord.of, each.rows())))

    def articles(
        self, query: str | None = None, *, dataset: str | None = None, **filters: Unpack[Filters]
    ) -> Stream[ArticleRecord]:
        """All that are chosen, in id order."""
        choice = Choice(query, _read(filters), dataset)
        return Stream(self._archive, choice, lambda source: map(ArticleRecord.of, source.rows()))

    def references(self, query: str | None = None, **filters: Unpack[Filters]) -> Stream[Reference]:
        """What the chosen articles cite, each target once for each article."""
        choice = Choice(query, _read(filters), references=True)
        return Stream(self._archive, choice, ExportSource.references)

    def changes(self, since: datetime | date | str, **filters: Unpack[Filters]) -> ChangeStream:
        """The articles that changed or were removed after a time, which is UTC unless it says."""
        choice = Choice(filter=_read(filters), changed_since=read_since(str(since)))
        return ChangeStream(self._archive, choice)


def open_archive(home: str | PathLike[str] | None = None) -> OpenArchive:
    """The archive that the `BOCAJARRO_*` variables name. `home` stands for `BOCAJARRO_HOME`."""
    settings = load_settings()
    if home is not None:
        settings = settings.model_copy(update={"home": Path(home).expanduser().resolve()})
    return OpenArchive(existing_archive(settings))


def _read(filters: Filters) -> ArticleFilter:
    if unknown := filters.keys() - Filters.__optional_keys__:
        names = ", ".join(Filters.__annotations__)
        raise UsageError(f"{min(unknown)!r} is not a filter. Choose from: {names}.")
    given = {k: v.date() if isinstance(v, datetime) else v for k, v in filters.items()}
    return read_filter(**{name: str(value) for name, value in given.items() if value is not None})
