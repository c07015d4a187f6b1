"""What the index holds of an article. The text itself stays in the database."""

from datetime import date
from pathlib import Path
from typing import Any

from sqlalchemy import Row
from tantivy import Document, Index, SchemaBuilder

from bocajarro_assets.search.analysis import SPANISH, searchable
from bocajarro_assets.store.tables import article

COLUMNS = article.c[
    "id",
    "bulletin",
    "position",
    "published_on",
    "section",
    "issuer",
    "unit",
    "kind",
    "title",
    "body",
]
_PLACES_IN_A_DAY = 10**7

_builder = SchemaBuilder()
_builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
for _name in ("stamp", "kind", "issued_by"):
    _builder.add_text_field(_name, tokenizer_name="raw", index_option="basic")
for _name in ("section", "issuer"):
    _builder.add_text_field(_name, fast=True, tokenizer_name="raw", index_option="basic")
for _name in ("year", "order"):
    _builder.add_unsigned_field(_name, fast=True)
# `text` holds the title too, so that one field decides what matches. `title` only adds weight.
for _name in ("title", "text"):
    _builder.add_text_field(_name, tokenizer_name="spanish")
SCHEMA = _builder.build()


def open_index(folder: Path | None) -> Index:
    """Created if it is not there. With no folder, in memory."""
    index = Index(SCHEMA, str(folder) if folder else None)
    index.config_reader("manual")
    index.register_tokenizer("spanish", SPANISH)
    return index


def order_of(day: date, bulletin: int = 0, position: int = 0) -> int:
    """Sorts as the gazette prints."""
    return day.toordinal() * _PLACES_IN_A_DAY + bulletin * 10_000 + min(position, 9_999)


def last_order_of(day: date) -> int:
    return order_of(day) + _PLACES_IN_A_DAY - 1


def document(row: Row[Any], stamp: str = "") -> Document:
    """`row` has `COLUMNS`."""
    made = Document()
    made.add_text("stamp", stamp)
    for name in ("id", "kind", "section", "issuer", "title"):
        if value := getattr(row, name):
            made.add_text(name, value)
    for name in filter(None, (row.issuer, row.unit)):
        made.add_text("issued_by", name)
    for text in (row.title, row.issuer, searchable(row.body)):
        if text:
            made.add_text("text", text)
    made.add_unsigned("year", row.published_on.year)
    made.add_unsigned("order", order_of(row.published_on, row.bulletin, row.position or 0))
    return made
