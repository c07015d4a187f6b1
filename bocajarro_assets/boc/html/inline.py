"""One line of styled text as Markdown."""

import re
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.boc.html.page import tidy, without_invisibles
from bocajarro_assets.boc.markdown import (
    BLOCK_STARTS,
    escape_inline,
    escape_start,
    has_inline_syntax,
)


class Style(NamedTuple):
    link: str = ""
    bold: bool = False
    italic: bool = False
    script: str = ""
    """The tag of a subscript or a superscript."""


PLAIN = Style()
Run = tuple[str, Style]

# Control characters, which no text keeps, stand in for the markup while the whole line is escaped:
# what needs escaping depends on the neighbours, and they may come from another element.
_STAR, _OPEN_LINK, _CLOSE_LINK, _LEFT, _RIGHT, _OPEN_TAG = "\x01\x02\x03\x04\x05\x06"
_MARKUP = (
    ("!" + _OPEN_LINK, "\\!["),  # Or the link would be an image.
    (_OPEN_LINK, "["),
    (_STAR, "*"),
    (_LEFT, "\\["),
    (_RIGHT, "\\]"),
    (_OPEN_TAG, "<"),
)
_FIRST_LETTER = re.compile(r"[^\W_]")
_PLAIN_URL = re.compile(r"https://[\w./-]+", re.ASCII)
_ENTITY = re.compile(r"&(?=#?\w+;)")


def link_target(href: str, base: str) -> str:
    """An absolute address that can stand in a Markdown link, or "" if it is unfit for one."""
    href = href.strip()
    if not href or href.startswith("#"):
        return ""
    url = WWW + href if href.startswith("/boc/") and "/." not in href else href
    if _PLAIN_URL.fullmatch(url):
        return url
    try:
        url = urljoin(base, href)
        scheme = urlsplit(url).scheme
    except ValueError:
        return ""
    if scheme not in ("http", "https", "mailto"):
        return ""
    return _ENTITY.sub("%26", quote(url, safe="%/:?#@!$&+,;="))


def render_paragraphs(texts: list[str]) -> str:
    """Paragraphs with no markup, already stripped."""
    texts = [text.replace("\xa0", " ") for text in texts]
    texts = [text if text.isprintable() and "  " not in text else tidy(text) for text in texts]
    if has_inline_syntax("".join(texts)):
        texts = list(map(escape_inline, texts))
    return "\n\n".join(
        [escape_start(text) if text[0] in BLOCK_STARTS else text for text in texts if text]
    )


def render_line(runs: list[Run]) -> str:
    if {style for _, style in runs} <= {PLAIN}:
        return escape_inline(tidy("".join([text for text, _ in runs])))
    pieces, targets = [], []
    for link, group in groupby(runs, lambda run: run[1].link):
        text = _emphasized(list(group))
        if link and text.strip():
            text = _wrap(text.replace("[", _LEFT).replace("]", _RIGHT), _OPEN_LINK, _CLOSE_LINK)
            targets.append(link)
        pieces.append(text)
    line = escape_inline(" ".join("".join(pieces).split()))
    for stand_in, markup in _MARKUP:
        line = line.replace(stand_in, markup)
    first, *rest = line.split(_CLOSE_LINK)
    return first + "".join([f"]({url}){text}" for url, text in zip(targets, rest, strict=True)])


def _emphasized(runs: list[Run]) -> str:
    if len(runs) == 1 and not (runs[0][1].bold or runs[0][1].italic):
        return _scripted(runs[0])
    spans = []
    for (bold, italic), group in groupby(runs, lambda run: (run[1].bold, run[1].italic)):
        if text := "".join(map(_scripted, group)):
            spans.append((text, 2 * bold + italic))
    pieces = []
    before = " "
    for position, (text, stars) in enumerate(spans, 1):
        if stars:
            after = spans[position][0][0] if position < len(spans) else " "
            text = _starred(text, _STAR * stars, before, after)
        pieces.append(text)
        before = text[-1]
    return "".join(pieces)


def _scripted(run: Run) -> str:
    text, tag = without_invisibles(run[0]), run[1].script
    return _wrap(text, f"{_OPEN_TAG}{tag}>", f"{_OPEN_TAG}/{tag}>") if tag else text


def _starred(text: str, stars: str, before: str, after: str) -> str:
    """Emphasis only opens or closes beside a space or a letter, so it may have to shrink."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    tight_start = start == 0 and not before.isspace()
    tight_end = end == len(text) and not after.isspace()
    if tight_start or tight_end:
        first, last = _FIRST_LETTER.search(text), _FIRST_LETTER.search(text[::-1])
        if not first or not last or _OPEN_TAG in text:
            return text
        start = first.start() if tight_start else start
        end = len(text) - last.start() if tight_end else end
    if start >= end or (start == 0 and before == _STAR):
        return text
    return f"{text[:start]}{stars}{text[start:end]}{stars}{text[end:]}"


def _wrap(text: str, opening: str, closing: str) -> str:
    """Put marks around the text, inside any space at its ends."""
    core = text.strip()
    return text.replace(core, opening + core + closing, 1) if core else text
