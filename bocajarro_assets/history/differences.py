"""What differs between two texts: whole lines, and the words within them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Levenshtein

KEPT, ADDED, REMOVED = "=", "+", "-"
_CONTEXT_WORDS = 12


@dataclass(frozen=True)
class Edit:
    sign: str
    text: str


Passage = list[Edit]
"""Changed words, with some of the unchanged ones around them. Spaces part its pieces."""


def changed_lines(old: Sequence[str], new: Sequence[str]) -> list[Edit]:
    return [
        Edit(sign, line)
        for same, before, after in _runs(old, new)
        if not same
        for sign, lines in ((REMOVED, before), (ADDED, after))
        for line in lines
    ]


def changed_passages(old: Sequence[str], new: Sequence[str]) -> list[Passage]:
    """One for each line that came or went, and for each run of lines that was rewritten."""
    found: list[Passage] = []
    for same, before, after in _runs(old, new):
        if not (before and after):
            found += [[line] for line in changed_lines(before, after)]
        elif not same and " ".join(before) != " ".join(after):
            found.append(changed_words(" ".join(before), " ".join(after)))
    return found


def changed_words(old: str, new: str) -> Passage:
    runs = list(_runs(old.split(), new.split()))
    passage = []
    for place, (same, before, after) in enumerate(runs):
        if not same:
            sides = (REMOVED, before), (ADDED, after)
            passage += [Edit(sign, " ".join(words)) for sign, words in sides if words]
            continue
        head = before[:_CONTEXT_WORDS] if place else []
        tail = before[-_CONTEXT_WORDS:] if place < len(runs) - 1 else []
        shown = [*head, "…", *tail] if len(head) + len(tail) < len(before) else before
        passage.append(Edit(KEPT, " ".join(shown)))
    return passage


def as_text(passage: Passage) -> str:
    """In the notation of `git diff --word-diff`."""
    forms = {KEPT: "{}", REMOVED: "[-{}-]", ADDED: "{{+{}+}}"}
    return " ".join(forms[each.sign].format(each.text) for each in passage)


def _runs(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
    """In turn, what both share and what each has instead. difflib can take cubic time."""
    steps = Levenshtein.opcodes(old, new, score_hint=1)
    for same, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        first, last = run[0], run[-1]
        yield same, old[first.src_start : last.src_end], new[first.dest_start : last.dest_end]
