"""What the index holds of an article. The text itself stays in the database.

It has two parts. That of articles decides what matches, and that of passages only helps to rank.
They are apart because BM25 takes its average length from all the documents of an index.
"""

import os
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlalchemy import Row
from tantivy import Document, Index, Schema, SchemaBuilder

from bocajarro_assets.boc.sections import subsection_name
from bocajarro_assets.search.analysis import compounds, folded, passages, searchable, spaced
from bocajarro_assets.store.tables import article

COLUMNS = article.c[
    "id",
    "bulletin",
    "position",
    "published_on",
    "section",
    "subsection",
    "issuer",
    "unit",
    "kind",
    "title",
    "body",
]
_PLACES_IN_A_DAY = 10**7
_WORDS = "whitespace"
"""Text comes `folded`, because Tantivy's own filters make indexing half as slow again."""


def _shared_fields() -> SchemaBuilder:
    builder = SchemaBuilder()
    builder.add_text_field("stamp", tokenizer_name="raw", index_option="basic")
    return builder.add_unsigned_field("order", indexed=True, fast=True)


def _article_schema() -> Schema:
    builder = _shared_fields()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in ("kind", "unit"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("section", "subsection", "issuer"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("year", fast=True)
    # `text` holds the title too, so that one field decides what matches.
    for name in ("title", "text"):
        builder.add_text_field(name, tokenizer_name=_WORDS)
        builder.add_text_field(f"{name}_compounds", tokenizer_name=_WORDS, index_option="basic")
    return builder.build()


ARTICLES = _article_schema()
PASSAGES = (
    _shared_fields().add_text_field("text", tokenizer_name=_WORDS, index_option="freq").build()
)


class Documents(NamedTuple):
    article: Document
    passages: list[Document]


def open_index(folder: Path | None, schema: Schema = ARTICLES) -> Index:
    """Created if it is not there. With no folder, in memory."""
    if folder and not os.access(folder, os.W_OK):
        # Tantivy writes a lock even to read. Once it has mapped the files, the links can go.
        with TemporaryDirectory(prefix="bocajarro-index-") as links:
            for path in folder.iterdir():
                if path.suffix != ".lock":
                    Path(links, path.name).symlink_to(path)
            return open_index(Path(links), schema)
    index = Index(schema, str(folder) if folder else None)
    index.config_reader("manual")
    return index


def order_of(day: date, bulletin: int = 0, place: int = 0) -> int:
    """Sorts as the gazette prints."""
    return day.toordinal() * _PLACES_IN_A_DAY + bulletin * 10_000 + min(place, 9_999)


def last_order_of(day: date) -> int:
    return order_of(day) + _PLACES_IN_A_DAY - 1


def documents(rows: Iterable[Row[Any]], stamp: str = "") -> Iterator[Documents]:
    """Of whole bulletins, with `COLUMNS`. No two get one `order`, so it is a passage's key too."""
    for place, row in enumerate(sorted(rows, key=lambda row: (row.position or 0, row.id))):
        order = order_of(row.published_on, row.bulletin, place)
        title, body = spaced(row.title), spaced(searchable(row.body))
        made = _document(stamp, order, title, spaced(row.issuer or ""), body)
        made.add_text("title", folded(title))
        whole = f"{title}\n{body}"
        for field, text in (("title", title), ("text", whole)):
            joined = " ".join(each.text for each in compounds(text))
            made.add_text(f"{field}_compounds", folded(joined))
        _add_filters(made, row)
        yield Documents(made, [_document(stamp, order, text) for _, text in passages(whole)])


def _document(stamp: str, order: int, *texts: str) -> Document:
    made = Document()
    made.add_text("stamp", stamp)
    made.add_unsigned("order", order)
    for text in texts:
        made.add_text("text", folded(text))
    return made


def _add_filters(made: Document, row: Row[Any]) -> None:
    for name in ("id", "kind", "section", "issuer"):
        if value := getattr(row, name):
            made.add_text(name, value)
    if row.subsection:
        made.add_text("subsection", subsection_name(row.subsection))
    if row.unit and row.unit != row.issuer:
        made.add_text("unit", row.unit)
    made.add_unsigned("year", row.published_on.year)
