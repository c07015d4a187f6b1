"""An article's body as Markdown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase

from bocajarro_assets.boc.addresses import FIRST_ELECTRONIC_YEAR, Address
from bocajarro_assets.boc.html.blocks import MAX_COLUMNS, Blocks, Container, Grid, holds_data
from bocajarro_assets.boc.html.inline import (
    PLAIN,
    Run,
    Style,
    link_target,
    render_line,
    render_paragraphs,
)
from bocajarro_assets.boc.html.layouts import paragraph_ends, split_paragraphs
from bocajarro_assets.boc.html.page import UNSEEN_TAGS, Element, tidy, without_invisibles
from bocajarro_assets.boc.markdown import escape_start

_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_LISTS = ("ul", "ol", "dir", "menu")
_BLOCK_TAGS = frozenset({
    "address", "article", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main",
    "option", "p", "pre", "section", "summary", "table", "td", "textarea", "th", "tr", *_HEADINGS,
    *_LISTS,
})  # fmt: skip
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def to_markdown(flow: Iterable[Element | str], page: Address) -> str:
    """Convert a run of bare text and of elements, each with its tail."""
    writer = _Writer(page)
    bare_paragraphs = writer.bare_paragraphs
    plain: list[str] = []  # Nearly all of the gazette is plain paragraphs, which go in batches.
    for node in flow:
        if not isinstance(node, str) and node.tag == "p" and not len(node):
            text, tail = (node.text or "").strip(), node.tail
            if not tail or tail.isspace():
                if bare_paragraphs and "\n" in text:
                    plain += split_paragraphs(text)
                else:
                    plain.append(text)
                continue
        if plain:
            writer.add_plain_paragraphs(plain)
            plain = []
        if isinstance(node, str):
            writer.write(node, PLAIN)
        else:
            writer.walk(node)
    writer.add_plain_paragraphs(plain)
    return writer.blocks.markdown()


@dataclass(slots=True)
class _List:
    numbering: str
    """The `type` of an ordered list, or "" for bullets."""
    next_number: int


class _Writer:
    """Walks with a stack of its own: unclosed tags nest deeper than Python recurses."""

    def __init__(self, page: Address) -> None:
        self.blocks = Blocks()
        self.bare_paragraphs = page.year < FIRST_ELECTRONIC_YEAR
        self._base = page.url
        self._runs: list[Run] = []
        self._lines: list[str] = []
        self._lists: list[_List] = []
        self._label = ""
        self._heading = ""
        self._preformatted = 0
        self._grid: Grid | None = None

    def add_plain_paragraphs(self, texts: list[str]) -> None:
        self.end_paragraph()
        if markdown := render_paragraphs(texts):
            self.blocks.add(markdown)

    def write(self, text: str | None, style: Style) -> None:
        if text and (self._runs or self._preformatted or not text.isspace()):
            self._runs.append((text, style))

    def walk(self, root: Element) -> None:
        pending = [(root, PLAIN, True)]
        while pending:
            element, style, entering = pending.pop()
            tag = element.tag
            if entering and isinstance(tag, str) and tag not in UNSEEN_TAGS:
                pending.append((element, style, False))
                if tag in _BLOCK_TAGS:
                    self._open_block(element, tag)
                else:
                    style = self._open_inline(element, tag, style)
                self.write(element.text, style)
                pending += [(child, style, True) for child in reversed(element)]
                continue
            if tag in _BLOCK_TAGS:
                self._close_block(element, tag)
            self.write(element.tail, style)

    def _open_inline(self, element: Element, tag: str, style: Style) -> Style:
        if tag == "br":
            self._break_line()
        elif tag == "a":
            return Style(link_target(element.get("href", ""), self._base), *style[1:])
        elif tag in ("b", "strong"):
            return style._replace(bold=True)
        elif tag in ("i", "em"):
            return style._replace(italic=True)
        elif tag in ("sub", "sup"):
            return style._replace(script=tag)
        elif tag == "img" and element.get("class") != "icon_pdf":
            link = link_target(element.get("src", ""), self._base)
            label = tidy(element.get("alt", "")) or ("Imagen" if link else "")
            self.write(f" {label} ", Style(link=style.link or link))
        return style

    def _open_block(self, element: Element, tag: str) -> None:
        self._end_block(tag)
        if grid := self._grid:
            if tag == "table":
                grid.inner_tables += 1
            elif tag == "tr" and not grid.inner_tables:
                grid.rows.append([])
            elif tag in ("td", "th") and not grid.inner_tables:
                grid.start_cell(element)
        elif tag == "table" and holds_data(element):
            self._grid = Grid(element)
        elif tag == "blockquote":
            self.blocks.open.append(Container(">"))
        elif tag == "pre":
            self._preformatted += 1
        elif tag in _HEADINGS:
            self._heading = _HEADINGS[tag]
        if tag in _LISTS:
            numbering = element.get("type", "1") if tag == "ol" else ""
            self._lists.append(_List(numbering, _number(element, "start", 1)))
        elif tag == "li":
            self._open_item(element)

    def _open_item(self, item: Element) -> None:
        owner = self._lists[-1] if self._lists else _List("", 1)
        number = _number(item, "value", owner.next_number)
        owner.next_number = number + 1
        label = _item_label(owner.numbering, number)
        # Markdown counts only in figures, and has no lists inside a table.
        counted = label.isdigit() and not self._grid
        self._label = f"{label}. " if label and not counted else ""
        if not self._grid:
            self.blocks.open.append(Container(".", number) if counted else Container("-"))

    def _close_block(self, element: Element, tag: str) -> None:
        self._end_block(tag)
        if tag in _LISTS:
            self._lists.pop()
        elif tag == "li":
            self._label = ""
        if grid := self._grid:
            if element is grid.table:
                self._end_table(grid)
            elif tag == "table":
                grid.inner_tables -= 1
            elif tag in ("td", "th") and not grid.inner_tables:
                grid.cell = None
        elif tag in ("li", "blockquote"):
            self.blocks.open.pop()
        elif tag == "pre":
            self._preformatted -= 1
        elif tag in _HEADINGS:
            self._heading = ""

    def _end_block(self, tag: str) -> None:
        if self._grid and self._grid.inner_tables and tag in ("td", "th"):
            self.write(" ", PLAIN)  # A row of a table inside a cell becomes one line of the cell.
        else:
            self.end_paragraph()

    def _end_table(self, grid: Grid) -> None:
        self._grid = None
        if any(len(row) > MAX_COLUMNS for row in grid.rows):
            for row in filter(any, grid.rows):
                self.blocks.add(escape_start(" ".join(line for cell in row for line in cell)))
        elif lines := grid.lines():
            self.blocks.add("\n".join(lines))

    def _break_line(self) -> None:
        if self._preformatted:
            self.write("\n", PLAIN)
        elif self._runs:
            self._end_line()
        else:
            self.end_paragraph()  # Two breaks in a row.

    def _end_line(self) -> None:
        """Render the gathered text, starting a paragraph at each line end that means one."""
        runs, self._runs = self._runs, []
        text = "".join([text for text, _ in runs])
        if self._preformatted:
            ends = iter([True] * text.count("\n"))
        elif self.bare_paragraphs and "\n" in text.strip() and not self._heading:
            ends = iter(paragraph_ends(text))
        else:
            self._add_line(runs)
            return
        line: list[Run] = []
        for text, style in runs:
            first, *others = text.split("\n")
            line.append((first, style))
            for other in others:
                if next(ends):
                    self._add_line(line)
                    line = []
                    if not self._preformatted:
                        self._add_paragraph()
                line.append((" " + other, style))
        self._add_line(line)

    def _add_line(self, runs: list[Run]) -> None:
        if line := render_line(runs):
            self._lines.append(self._label + line)
            self._label = ""

    def end_paragraph(self) -> None:
        if self._preformatted and self._fits_a_fence():
            self._add_fence()
        if self._runs:
            self._end_line()
        if self._lines:
            self._add_paragraph()

    def _add_paragraph(self) -> None:
        lines, self._lines = self._lines, []
        if not lines:
            return
        if self._grid and self._grid.cell is not None:
            self._grid.cell += lines
        elif self._heading:
            text = " ".join(lines)
            if text.endswith("#"):  # Closing hashes would be dropped.
                text = text[:-1] + "\\#"
            self.blocks.add(f"{self._heading} {text}")
        else:
            self.blocks.add("  \n".join(map(escape_start, lines)))

    def _fits_a_fence(self) -> bool:
        nested = self._grid or self.blocks.open
        return not nested and not any(style.link for _, style in self._runs)

    def _add_fence(self) -> None:
        text = without_invisibles("".join([text for text, _ in self._runs]))
        self._runs = []
        if code := "\n".join(map(str.rstrip, text.splitlines())).strip("\n"):
            fence = "`" * max([2, *map(len, re.findall("`+", code))]) + "`"
            self.blocks.add(f"{fence}\n{code}\n{fence}")


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 8 else default


def _item_label(numbering: str, number: int) -> str:
    """What a browser prints before the item of an ordered list."""
    if numbering in ("a", "A") and 1 <= number <= len(ascii_lowercase):
        label = ascii_lowercase[number - 1]
    elif numbering in ("i", "I") and 1 <= number < 40:
        label = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    else:
        return str(number) if numbering else ""
    return label.upper() if numbering.isupper() else label
