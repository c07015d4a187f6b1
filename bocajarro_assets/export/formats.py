"""Writing articles as CSV, JSON lines, Parquet or Markdown, one at a time."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterator
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from bocajarro_assets.boc.markdown import escape_inline
from bocajarro_assets.store.pages import in_batches
from bocajarro_assets.store.tables import ARTICLE_COLUMNS
from bocajarro_assets.store.targets import Row

_OWN = [(column.name, column.type.python_type) for column in ARTICLE_COLUMNS]
_AT = _OWN.index(("text_source", str))
COLUMNS: dict[str, type] = dict([*_OWN[:_AT], ("source_url", str), ("sha256", str), *_OWN[_AT:]])

RowSource = Callable[[], Iterator[Row]]
"""Gives rows with `COLUMNS`, from the start each time it is called."""

CELL = 32_766
"""What a spreadsheet's cell holds, in UTF-16 units, less one for an apostrophe."""
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")
# A spreadsheet that separates by ";", as Spanish ones do, starts cells inside our quoted text.
# There a list's dash is left alone, unless a call follows it.
_INNER_FORMULA = re.compile(r'([;\r\n])(?=[ "]{0,20}+(?:=|[+\-@][^;\r\n]*?(?:\w\(|!)))')
_ROWS_PER_GROUP = 10_000
_CHARACTERS_PER_GROUP = 8 * 2**20


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    PARQUET = "parquet"
    MARKDOWN = "markdown"
    WARC = "warc"


_SUFFIXES = {f".{each}": each for each in Format} | {
    ".md": Format.MARKDOWN,
    ".ndjson": Format.JSONL,
    ".warc.gz": Format.WARC,
}


def format_of(path: Path) -> Format | None:
    return next((each for end, each in _SUFFIXES.items() if path.name.lower().endswith(end)), None)


def write_csv(rows: RowSource, file: BinaryIO) -> int:
    """A body too long for a cell goes on in `body_2` and so on. A first pass counts those."""
    width = max((len(_cells(row["body"])) for row in rows()), default=1)
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow([*COLUMNS, *(f"body_{part}" for part in range(2, width + 1))])
    count = 0
    for row in rows():
        *fields, body = row.values()
        fields = [_inert_inside(each) if isinstance(each, str) else each for each in fields]
        cells = _cells(body)
        writer.writerow(map(_inert, [*fields, *cells, *[""] * (width - len(cells))]))
        count += 1
    return count


def _cells(text: str | None) -> list[str]:
    text = _inert_inside(text or "")
    size = CELL if len(text.encode("utf-16-le")) == 2 * len(text) else CELL // 2
    return [text[start : start + size] for start in range(0, len(text) or 1, size)]


def _inert_inside(text: str) -> str:
    return _INNER_FORMULA.sub(r"\1'", text)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_jsonl(rows: RowSource, file: BinaryIO) -> int:
    count = 0
    for row in rows():
        file.write(f"{_json(row)}\n".encode())
        count += 1
    return count


def write_parquet(rows: RowSource, file: BinaryIO) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), date: pa.date32(), bool: pa.bool_()}
    schema = pa.schema({name: types[kind] for name, kind in COLUMNS.items()})
    count = 0
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in in_batches(
            rows(), lambda row: len(row["body"] or ""), _CHARACTERS_PER_GROUP, _ROWS_PER_GROUP
        ):
            writer.write_table(pa.Table.from_pylist(group, schema))
            count += len(group)
    return count


def write_markdown(rows: RowSource, file: BinaryIO) -> int:
    count = 0
    for row in rows():
        facts = "".join(f"- {name}: {_inline(str(value))}\n" for name, value in _facts(row))
        file.write(f"# {_inline(row['title'])}\n\n{facts}\n{row['body'] or ''}\n\n".encode())
        count += 1
    return count


def write_markdown_folder(rows: RowSource, folder: Path) -> int:
    """A file for each article, at its id, with YAML front matter."""
    folder.mkdir()
    count = 0
    for row in rows():
        path = folder / f"{row['id']}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        pairs = [("title", row["title"]), *_facts(row)]
        facts = "".join(f"{name}: {_json(value)}\n" for name, value in pairs)
        text = f"---\n{facts}---\n\n# {_inline(row['title'])}\n\n{row['body'] or ''}\n"
        path.write_bytes(text.encode())
        count += 1
    return count


def _facts(row: Row) -> list[tuple[str, object]]:
    return [
        pair for pair in row.items() if pair[1] is not None and pair[0] not in ("title", "body")
    ]


def _inline(text: str) -> str:
    return escape_inline(" ".join(text.split()))


def _json(value: object) -> str:
    """On one line for any reader, and valid as YAML."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda at: f"\\u{ord(at[0]):04x}", text)
