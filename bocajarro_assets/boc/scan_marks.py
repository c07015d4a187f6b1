"""The paragraphs of a body that say where a scan stood, and whether a machine has read it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

END_OF_READING = "[Fin del texto leído por máquina]"
_PAGES = r"(?: (?:en|de) las? (?P<unit>página|hoja)s? (?P<first>\d+)(?: a (?P<last>\d+))?)?"
SCAN_MARK = re.compile(
    rf"\[(?:Imagen escaneada|(?P<read>Texto leído por máquina)){_PAGES}(?:, sin texto legible)?\]"
    rf"|{re.escape(END_OF_READING)}"
)


class Pages(NamedTuple):
    first: int
    last: int
    printed: bool = True
    """False where the pages print no number, so that these count the PDF's sheets from 1."""

    @classmethod
    def at(cls, printed_numbers: Sequence[int | None], first: int, last: int) -> "Pages":
        """Of the pages from one index in the PDF to another."""
        start, end = printed_numbers[first], printed_numbers[last]
        return cls(start, end) if start and end else cls(first + 1, last + 1, printed=False)

    @classmethod
    def of_mark(cls, mark: re.Match[str]) -> "Pages | None":
        if not mark["first"]:
            return None
        return cls(int(mark["first"]), int(mark["last"] or mark["first"]), mark["unit"] != "hoja")

    def __str__(self) -> str:
        unit = "página" if self.printed else "hoja"
        if self.first == self.last:
            return f"la {unit} {self.first}"
        return f"las {unit}s {self.first} a {self.last}"


def unread_mark(pages: Pages) -> str:
    return f"[Imagen escaneada en {pages}, sin texto legible]"


def reading_mark(pages: Pages) -> str:
    """It opens a passage, which `END_OF_READING` closes."""
    return f"[Texto leído por máquina de {pages}]"


def with_unread_joined(paragraphs: Iterable[str]) -> list[str]:
    """One mark for each run of pages that are not read."""
    joined: list[str] = []
    run = None
    for paragraph in paragraphs:
        mark = SCAN_MARK.fullmatch(paragraph)
        pages = Pages.of_mark(mark) if mark and not mark["read"] else None
        if run and pages and run.printed == pages.printed and 0 <= pages.first - run.last <= 1:
            run = run._replace(last=pages.last)
            joined[-1] = unread_mark(run)
        else:
            run = pages
            joined.append(paragraph)
    return joined


def with_passages_whole(paragraphs: list[str]) -> list[str]:
    """Each passage read by machine as one item, so that it is kept or dropped with its marks."""
    items: list[list[str]] = []
    inside = False
    for paragraph in paragraphs:
        if not inside:
            items.append([])
        items[-1].append(paragraph)
        if mark := SCAN_MARK.fullmatch(paragraph):
            inside = bool(mark["read"])
    return ["\n\n".join(item) for item in items]
