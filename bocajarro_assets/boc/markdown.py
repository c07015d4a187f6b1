"""The Markdown that bodies are kept in: CommonMark with tables.

The only HTML in it is `<sub>`, `<sup>` and, inside a table's cell, `<br>`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, zip_longest

_INLINE_SYNTAX = re.compile(
    r"""
      \\(?![^\W_]|[ ])                      # would escape what follows
    | `
    | \*(?:(?<![ ]\*)|(?![ ]))              # harmless between spaces
    | _(?:(?<![^\W_]_)|(?![^\W_]))          # harmless inside a word
    | ~(?=~)
    | <(?=[A-Za-z/!?]|[^\s<>@]*@)           # a tag or an autolink
    | &(?=\#?\w+;)
    | \((?<=\]\()                           # brackets are harmless unless an address follows
    """,
    re.VERBOSE,
)
# The match ends where the backslash goes.
_BLOCK_SYNTAX = re.compile(
    r"[0-9]{1,9}(?=[.)](?:\s|$))|(?=[>|]|[-+](?:\s|$)|#{1,6}(?:\s|$)|[-=:][-=:|\s]*$)"
)
BLOCK_STARTS = frozenset("0123456789>|-+#=:[")
"""The first characters of the lines that `escape_start` may change."""


def escape(text: str) -> str:
    """One paragraph as Markdown that renders to the same characters.

    A printed "3." or "-" never becomes a list, which would renumber the one and swallow the other.
    """
    if "\n" not in text and "\r" not in text:
        return escape_start(escape_inline(text.strip()))
    lines = filter(None, map(str.strip, text.splitlines()))
    return "\n".join(escape_start(escape_inline(line)) for line in lines)


def table_lines(rows: list[list[str]]) -> list[str]:
    """The first row is the head. Each cell is one line of Markdown already."""
    width = max(map(len, rows))
    lines = [_table_row(row + [""] * (width - len(row))) for row in rows]
    return [lines[0], "| --- " * width + "|", *lines[1:]]


def _table_row(cells: list[str]) -> str:
    # A row of dashes must not pass for the rule under the head.
    cells = ["\\" + cell if cell.startswith(("---", ":---")) else cell for cell in cells]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def join_pages(pages: Iterable[str]) -> str:
    """A table that starts a page with the head of the one that ended the last is more of it."""
    blocks: list[list[str]] = []
    for page in filter(None, pages):
        first, *others = (block.split("\n") for block in page.split("\n\n"))
        if blocks and first[0].startswith("|") and first[:2] == blocks[-1][:2]:
            blocks[-1] += first[2:]
        else:
            blocks.append(first)
        blocks += others
    return "\n\n".join(map("\n".join, blocks))


def has_inline_syntax(text: str) -> bool:
    """Whether `escape_inline` may change the text: far quicker than finding out."""
    return (
        "*" in text or "_" in text or "<" in text or "&" in text
        or "]" in text or "\\" in text or "`" in text or "~" in text
    )  # fmt: skip


def escape_inline(text: str) -> str:
    """Escape what would be syntax anywhere in a line."""
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text) if has_inline_syntax(text) else text


def escape_start(line: str) -> str:
    """Escape what is syntax only at the start of a line, in one that is otherwise Markdown."""
    if found := _BLOCK_SYNTAX.match(line):
        return f"{found[0]}\\{line[found.end() :]}"
    if line.startswith("[") and ("]:" in line or "]" not in line):  # It could define a reference.
        label = _LABEL.match(line)
        if not (label and line.startswith("](", label.end())):
            return "\\" + line
    return line


_LABEL = re.compile(r"\[(?:[^\[\]\\]|\\.)*+")
_FENCED = re.compile(r"^(`{3,})\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
_LINE_SYNTAX = re.compile(
    r"\n(?=[- #>|]|[0-9]{1,9}[.)] )"
    r"(?: *+(?:- |[0-9]{1,9}[.)] |>))*+ *+(?:#{1,6} |(?:\| ?:?-{3,}:? ?)++\|$|(\|.*))?",
    re.MULTILINE,
)
_ROW = re.compile(r"(?:[ >]|- |[0-9]{1,9}[.)] )*+\|")
_HEADING = re.compile(r"^#{1,6} ")
_WIDEST_COLUMN = 60
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_INLINE_MARKUP = re.compile(
    r"""
      \\([!-/:-@\[-`{-~])
    | \[((?:[^\[\]\\\n]|\\.)*+)\]\([^\s()]*+\)
    | \*(?:(?<![ ]\*)|(?![ ]))
    | </?su[bp]> | <br>
    """,
    re.VERBOSE,
)


def plain_text(markdown: str) -> str:
    """The text of Markdown that this project wrote. Tabs part a table's cells."""
    return _outside_code(markdown, _plain_prose)


def readable(markdown: str) -> str:
    """As `plain_text`, but for a terminal: lists keep their marks, and tables their columns."""
    return _outside_code(markdown, _readable_prose)


def _outside_code(markdown: str, convert: Callable[[str], str]) -> str:
    if "`" not in markdown:
        return convert(markdown)
    parts = _FENCED.split(markdown)  # Prose, then fence, code and prose for each fenced block.
    parts[::3] = map(convert, parts[::3])
    del parts[1::3]
    return "".join(parts)


def _readable_prose(markdown: str) -> str:
    lines: list[str] = []
    for is_table, group in groupby(markdown.split("\n"), lambda line: bool(_ROW.match(line))):
        if is_table:
            lines += _lined_up([row.split("\t") for row in map(_plain_prose, group) if row])
        else:
            lines += (_plain_line(_HEADING.sub("", each)) for each in group)
    return "\n".join(map(str.rstrip, lines))


def _lined_up(rows: list[list[str]]) -> Iterator[str]:
    columns = zip_longest(*rows, fillvalue="")
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) or 1 for column in columns]
    for place, row in enumerate(rows):
        yield " | ".join(map(str.ljust, row, widths))  # Never wrapped, so that grep finds a row.
        if not place:
            yield "-+-".join("-" * width for width in widths)


def _plain_prose(markdown: str) -> str:
    text = _LINE_SYNTAX.sub(_plain_line_start, "\n" + markdown)[1:]
    if has_inline_syntax(text):
        text = "\n".join([line and _plain_line(line) for line in text.split("\n")])
    return text.replace("  \n", "\n")


def _plain_line(line: str) -> str:
    if "*" in line or "<" in line or "]" in line:
        return _INLINE_MARKUP.sub(_plain_inline, line)
    return "".join(_ESCAPED.split(line)) if "\\" in line else line  # The same, far quicker.


def _plain_line_start(found: re.Match[str]) -> str:
    row = found[1]
    return "\n" + "\t".join(map(str.strip, _CELL_BORDER.split(row)[1:-1])) if row else "\n"


def _plain_inline(found: re.Match[str]) -> str:
    if found[2]:
        return _plain_line(found[2])
    return found[1] or (" " if found[0] == "<br>" else "")
