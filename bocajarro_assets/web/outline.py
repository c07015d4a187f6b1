"""An article's provisions in its page: an anchor on each, and a note of what changed it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from markdown_it.token import Token
from markupsafe import Markup

from bocajarro_assets.acts.amendments import Amendment
from bocajarro_assets.boc.provisions import Provision

_BLOCKS = ("paragraph_open", "heading_open", "table_open", "code_block", "fence")


class Outline:
    def __init__(
        self, markdown: str, provisions: Sequence[Provision], amendments: Sequence[Amendment]
    ) -> None:
        self.within: dict[str | None, list[Provision]] = defaultdict(list)
        """By the anchor of the part that holds them."""
        self.touched: dict[str, list[Amendment]] = defaultdict(list)
        self._lines: list[tuple[int, str]] = []
        line = offset = 0
        for own in provisions:
            self.within[own.parent].append(own)
            line, offset = line + markdown.count("\n", offset, own.start), own.start
            self._lines.append((line, own.anchor))
        clauses = {(a, e.by, e.passage): e for e in amendments for a in e.provisions}
        for (anchor, *_), each in clauses.items():
            self.touched[anchor].append(each)

    def marked(
        self, note: Callable[[Amendment], Markup], tokens: Sequence[Token]
    ) -> Iterator[Token]:
        """The Markdown's tokens. A provision's notes follow its first block."""
        waiting, notes = deque(self._lines), list[Amendment]()
        for token in tokens:
            while waiting and token.type in _BLOCKS and token.map and waiting[0][0] < token.map[1]:
                anchor = waiting.popleft()[1]
                notes += self.touched.get(anchor, ())
                if token.hidden or "id" in token.attrs:
                    yield _html(Markup('<span id="{}"></span>').format(anchor))
                else:
                    token.attrs["id"] = anchor
            yield token
            if token.level == 0 and token.nesting < 1:
                yield from (_html(note(each)) for each in notes)
                notes = []


def _html(content: Markup) -> Token:
    return Token("html_block", "", 0, content=str(content))
