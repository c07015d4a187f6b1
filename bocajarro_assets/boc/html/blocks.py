"""Markdown blocks laid one after another, inside the lists and quotations that are open."""

from dataclasses import dataclass

MAX_NESTING = 8
"""Deeper lists go on at this level: Markdown renderers drop what is nested much further."""


@dataclass(slots=True, eq=False)
class Container:
    """A list's item, or a quotation."""

    mark: str
    """"-", ">", or the "." or ")" after a number."""
    number: int | None = None

    @property
    def opening(self) -> str:
        return f"{'' if self.number is None else self.number}{self.mark} "

    @property
    def indent(self) -> str:
        return "> " if self.mark == ">" else " " * len(self.opening)


class Blocks:
    def __init__(self) -> None:
        self.open: list[Container] = []
        self._last: list[Container] = []
        self._pieces: list[str] = []

    def add(self, block: str) -> None:
        if not self.open:
            self._pieces += ("\n\n", block)
            self._last = []
            return
        containers = self.open[: MAX_NESTING - 1] + self.open[MAX_NESTING - 1 :][-1:]
        shared = 0
        while containers[shared : shared + 1] == self._last[shared : shared + 1] != []:
            shared += 1
        kept, new = containers[:shared], containers[shared:]
        margin = "".join(container.indent for container in kept)
        tight = bool(new) and self._continues_list(new[0], shared)
        self._pieces.append("\n" if tight else f"\n{margin.rstrip()}\n")
        indent = margin + "".join(container.indent for container in new)
        opening = margin + "".join(container.opening for container in new)
        self._pieces.append(opening + block.replace("\n", "\n" + indent))
        self._last = containers

    def _continues_list(self, item: Container, depth: int) -> bool:
        """Whether the item can follow with no blank line. Keeps its number from being changed."""
        if depth == len(self._last):
            return depth > 0 and item.mark != ">" and item.number in (None, 1)
        above = self._last[depth]
        if item.number is None or above.number is None:
            return item.mark == above.mark == "-"
        in_sequence = item.number == above.number + 1
        # A renderer counts on from the first number, until a change of mark starts another list.
        item.mark = above.mark if in_sequence else {".": ")", ")": "."}[above.mark]
        return in_sequence

    def markdown(self) -> str:
        return "".join(self._pieces[1:])
