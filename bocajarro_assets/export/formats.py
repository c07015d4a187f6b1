"""Writing rows as CSV, Excel, JSON lines, Parquet or Markdown, one at a time."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterator
from datetime import date
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO

from bocajarro_assets.boc.markdown import escape_inline
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.pages import in_batches
from bocajarro_assets.store.tables import ARTICLE_COLUMNS
from bocajarro_assets.store.targets import Row

if TYPE_CHECKING:
    import pyarrow

Columns = dict[str, type]
"""Each is `str`, `int`, `bool` or `date`. A `body` comes last."""

_OWN = [(column.name, column.type.python_type) for column in ARTICLE_COLUMNS]
_AT = _OWN.index(("text_source", str))
COLUMNS: Columns = dict([*_OWN[:_AT], ("source_url", str), ("sha256", str), *_OWN[_AT:]])

RowSource = Callable[[], Iterator[Row]]
"""Gives rows from the start each time it is called. A column that a row lacks is null."""

CELL = 32_766
"""What a spreadsheet's cell holds, in UTF-16 units, less one for an apostrophe."""
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")
# A spreadsheet that separates by ";", as Spanish ones do, starts cells inside our quoted text.
# There a list's dash is left alone, unless a call follows it.
_INNER_FORMULA = re.compile(r'([;\r\n])(?=[ "]{0,20}+(?:=|[+\-@][^;\r\n]*?(?:\w\(|!)))')
_ROWS_PER_SHEET = 2**20 - 1
_FIRST_EXCEL_DAY = date(1900, 3, 1)
_WIDTHS = {"title": 80, "text": 60, "issuer": 40, "section": 28}
_ROWS_PER_GROUP = 10_000
_CHARACTERS_PER_GROUP = 8 * 2**20


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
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


def write_csv(rows: RowSource, file: BinaryIO, columns: Columns = COLUMNS) -> int:
    def defused() -> Iterator[Row]:
        for row in rows():
            yield {k: _inert_inside(v) if isinstance(v, str) else v for k, v in row.items()}

    header, count = _measure(defused, columns)
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(header)
    writer.writerows(map(_inert, _cells(row, header)) for row in defused())
    return count


def write_xlsx(rows: RowSource, file: BinaryIO, columns: Columns = COLUMNS) -> int:
    """Each cell has its type, so no locale reads 3/2020 as a date, or a dash as a formula."""
    from xlsxwriter import Workbook

    header, count = _measure(rows, columns)
    if count > _ROWS_PER_SHEET:
        raise UsageError(f"A sheet holds {_ROWS_PER_SHEET:,} rows, and these are {count:,}.")
    options = {"constant_memory": True, "use_zip64": True}
    with TemporaryDirectory() as folder, Workbook(file, options | {"tmpdir": folder}) as book:
        sheet = book.add_worksheet("BOC")
        # Excel's own short date, which follows the reader's locale, and its "Text".
        day, text = book.add_format({"num_format": 14}), book.add_format({"num_format": 49})
        for place, name in enumerate(header):
            sheet.set_column(place, place, _WIDTHS.get(name, 15))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, count, len(header) - 1)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for line, row in enumerate(rows(), 1):
            for place, value in enumerate(_cells(row, header)):
                if isinstance(value, date) and value >= _FIRST_EXCEL_DAY:
                    sheet.write_datetime(line, place, value, day)
                elif isinstance(value, int):
                    sheet.write(line, place, value)
                elif value:
                    # As "Text", a cell of over 255 characters shows as #### in some versions.
                    short = len(str(value)) <= 255
                    sheet.write_string(line, place, str(value), text if short else None)
    return count


def _measure(rows: RowSource, columns: Columns) -> tuple[list[str], int]:
    """The header, where a body too long for a cell goes on in `body_2`, and the rows' number."""
    widths = [len(_pieces(row.get("body"))) for row in rows()]
    more = (f"body_{part}" for part in range(2, max(widths, default=1) + 1))
    return [*columns, *more], len(widths)


def _cells(row: Row, header: list[str]) -> list[object]:
    first, *others = _pieces(row.get("body"))
    split = row | {"body": first} | {f"body_{part}": each for part, each in enumerate(others, 2)}
    return list(map(split.get, header))


def _pieces(text: str | None) -> list[str]:
    text = text or ""
    size = CELL if len(text.encode("utf-16-le")) == 2 * len(text) else CELL // 2
    return [text[start : start + size] for start in range(0, len(text) or 1, size)]


def _inert_inside(text: str) -> str:
    return _INNER_FORMULA.sub(r"\1'", text)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_jsonl(rows: RowSource, file: BinaryIO, columns: Columns = COLUMNS) -> int:
    count = 0
    for row in rows():
        file.write(f"{_json(row)}\n".encode())
        count += 1
    return count


def write_parquet(rows: RowSource, file: BinaryIO, columns: Columns = COLUMNS) -> int:
    import pyarrow.parquet as pq

    batches, count = arrow_reader(rows(), columns), 0
    with pq.ParquetWriter(file, batches.schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
            count += len(batch)
    return count


def arrow_reader(rows: Iterator[Row], columns: Columns) -> "pyarrow.RecordBatchReader":
    import pyarrow as pa

    types = {str: pa.string(), int: pa.int64(), date: pa.date32(), bool: pa.bool_()}
    schema = pa.schema({name: types[kind] for name, kind in columns.items()})
    groups = in_batches(
        rows, lambda row: len(row.get("body") or ""), _CHARACTERS_PER_GROUP, _ROWS_PER_GROUP
    )
    batches = (pa.RecordBatch.from_pylist(group, schema) for group in groups)
    return pa.RecordBatchReader.from_batches(schema, batches)


def write_markdown(rows: RowSource, file: BinaryIO, columns: Columns = COLUMNS) -> int:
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


WRITERS = {
    Format.CSV: write_csv,
    Format.XLSX: write_xlsx,
    Format.JSONL: write_jsonl,
    Format.PARQUET: write_parquet,
    Format.MARKDOWN: write_markdown,
}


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
