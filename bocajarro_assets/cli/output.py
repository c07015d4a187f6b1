"""Printing: data to standard output, everything else to standard error, and text as text."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_SHOWN = 20
# Whatever a terminal would obey rather than show.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 200
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def printable(value: object) -> str:
    return "" if value is None else _CONTROLS.sub("\ufffd", str(value))


def say(text: object = "", style: str | None = None) -> None:
    """A line of data."""
    if style and sys.stdout.isatty():
        console().print(printable(text), style=style, soft_wrap=True)
    else:
        print(printable(text))


def say_pieces(pieces: Iterable[tuple[str, str]]) -> None:
    """An indented line of data, with a style for each piece."""
    line = Text(" ").join(Text(printable(text), style) for text, style in pieces)
    console().print(" ", line, soft_wrap=True)


def tell(text: object) -> None:
    """A remark that is not data."""
    print(printable(text), file=sys.stderr)


def print_json(value: object) -> None:
    text = json.dumps(value, default=_plain, ensure_ascii=False, indent=2)
    print(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Columns of integers are aligned to the right."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, title=title, title_justify="left", pad_edge=False)
    for index, header in enumerate(headers):
        numeric = any(isinstance(row[index], int) for row in rows)
        table.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:,}" if type(cell) is int else printable(cell) for cell in row))
    console().print(table)


def print_some(heading: str, lines: list[str]) -> None:
    if lines:
        say(heading, "bold")
        for line in lines[:_SHOWN]:
            say(f"  {line}")
        if len(lines) > _SHOWN:
            say(f"  and {len(lines) - _SHOWN:,} more; --json lists them all")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _plain(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return str(value)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
