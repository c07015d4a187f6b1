"""What is particular to each layout of bulletins and articles.

- Print, to 2009: a title links to its page, and bare line ends may part paragraphs.
- Electronic, from 2010: a title links to its signed PDF, and "Versión HTML" to its page.
- Text-only, an article's twin under `pda/`: it has no meta tags, and its menu follows the text.

A parser reads its kind of page by meaning, so that it survives a layout that is not named here.
"""

import re
from itertools import pairwise

DETAIL_CLASSES = frozenset({"document_info", "cve", "msg_no_oficial"})
"""Where the electronic layout prints an article's size, CVE and downloads."""
_WRAP_WIDTHS = range(55, 121)
_ENUMERATOR = re.compile(r"(?:[a-zñ]|[0-9]{1,2})(?:\)|\.-?) ")
_OPEN_ENDING = re.compile(r"(?:,|\b(?:de|del|el|la|los|las|y|a|al|en|por|con|que|D\.|Dña\.))$")


def split_paragraphs(text: str) -> list[str]:
    lines = zip(text.split("\n"), [*paragraph_ends(text), False], strict=True)
    marked = "".join([line + ("\n" if ends else " ") for line, ends in lines])
    return [paragraph.strip() for paragraph in marked.split("\n")]


def paragraph_ends(text: str) -> list[bool]:
    """For each line end in the print layout, whether it ends a paragraph or only wraps a line."""
    lines = text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    joints = [(lines[above], lines[below]) for above, below in pairwise(filled)]
    mid_sentence = [_is_mid_sentence(above.strip(), below.strip()) for above, below in joints]
    spaced = [above[-1].isspace() or below[0].isspace() for above, below in joints]
    widths = [len(lines[number].strip()) for number in filled]
    wrapped = max(widths, default=0) < _WRAP_WIDTHS.stop and (
        any(mid_sentence) or all(width in _WRAP_WIDTHS for width in widths[:-1])
    )
    # A browser that saves a page wraps at a space and keeps it, so bare ends are the page's own.
    by_browser = any(spaced) and all(s for s, mid in zip(spaced, mid_sentence, strict=True) if mid)
    ends = [False] * (len(lines) - 1)
    for joint, (above, below) in enumerate(joints):
        if wrapped:
            ends[filled[joint]] = by_browser and not spaced[joint]
        elif not mid_sentence[joint]:
            closed = above.rstrip().endswith((".", ":", ";")) or _ENUMERATOR.match(below.lstrip())
            ends[filled[joint]] = bool(closed) or not spaced[joint]
    return ends


def _is_mid_sentence(above: str, below: str) -> bool:
    if _ENUMERATOR.match(below):
        return False
    return below[0].islower() or below[0] in ",.;:)" or bool(_OPEN_ENDING.search(above[-6:]))
