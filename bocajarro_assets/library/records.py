"""What the Python API gives: typed rows, one at a time or as Arrow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from datetime import date
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from bocajarro_assets.export.formats import arrow_reader
from bocajarro_assets.export.listings import Choice, ExportSource, listing
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.targets import Row

if TYPE_CHECKING:
    import pyarrow

T = TypeVar("T", covariant=True)


@dataclass(frozen=True, slots=True)
class ArticleRecord:
    """The columns of an export. `body` is Markdown, and None until the text is in hand."""

    id: str
    year: int
    bulletin: int
    position: int | None
    number: int | None
    published_on: date
    section: str | None
    subsection: str | None
    issuer: str | None
    unit: str | None
    kind: str
    act_number: str | None
    act_date: date | None
    cve: str | None
    title: str
    url: str | None
    pdf_url: str | None
    source_url: str
    sha256: str
    text_source: str | None
    text_missing: bool
    machine_read: bool
    first_page: int | None
    last_page: int | None
    pdf_page: int | None
    body: str | None = field(repr=False)

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(*(row[each.name] for each in fields(cls)))


@dataclass(frozen=True, slots=True)
class RemovedArticle:
    """An article that was withheld or withdrawn, or that no longer fits the filters."""

    id: str


class Stream(Generic[T]):
    """Each pass reads the archive again, as it is at one moment, in bounded memory."""

    def __init__(
        self, archive: Archive, choice: Choice, read: Callable[[ExportSource], Iterator[T]]
    ) -> None:
        self._archive, self._choice, self._read = archive, choice, read

    def __iter__(self) -> Iterator[T]:
        with listing(self._archive, self._choice) as source:
            yield from self._read(source)

    def to_arrow(self) -> "pyarrow.Table":
        """All the rows, in memory."""
        return self._reader().read_all()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """How pandas, Polars and DuckDB take the rows."""
        return self._reader().__arrow_c_stream__(requested_schema)

    def _reader(self) -> "pyarrow.RecordBatchReader":
        rows = Stream(self._archive, self._choice, ExportSource.rows)
        return arrow_reader(iter(rows), self._choice.columns)


class ChangeStream(Stream[ArticleRecord | RemovedArticle]):
    def __init__(self, archive: Archive, choice: Choice) -> None:
        super().__init__(archive, choice, lambda source: map(_change, source.rows()))
        with listing(archive, choice) as source:
            self.next_since = str(source.next_since)
            """What to ask from next time. It is fixed now, so a later pass can miss nothing."""


def _change(row: Row) -> ArticleRecord | RemovedArticle:
    return RemovedArticle(row["id"]) if row["removed"] else ArticleRecord.of(row)
