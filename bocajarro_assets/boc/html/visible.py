"""A second reading of a page, for checking the parsers: it shares only their decoding."""

import re
from html import unescape

from bocajarro_assets.boc.html.page import decode

# The opening lookaheads here and in `_INLINE_TAG` only pass quickly over the commonest tags.
_UNSEEN = re.compile(
    r"<(?=[!stinaSTINA])(?is:!--[^-]*+.*?(?:-->|\Z)"
    r"|(script|style|title|iframe|noscript|template|nav|aside)\b[^<]*+.*?(?:</\1\s*>|\Z))"
)
_TITLE = re.compile(r"(?is)<h3\b(?![^<>]*titboc)[^<]*+.*?(?:</h3\s*>|(?=<p\b)|\Z)")
_TO_LAST_FOOTER = (
    re.compile(r""".*<(?=div\s[^<>]*?id=["']?pie["'\s>])""", re.IGNORECASE | re.DOTALL),
    re.compile(r".*<(?=footer\b)", re.IGNORECASE | re.DOTALL),
)
_SITE_MENU = re.compile(
    r"""<div\s[^<>]*?class=["']?menu\b[^<>]*+>\s*+<ul\b[^<>]*+>"""
    r"(?:\s*+<li\b[^<>]*+>\s*+<a\b[^<>]*+>[^<>]*+</a>\s*+(?:</li>)?)++(?:\s|<[^<>]*+>)*+\Z",
    re.IGNORECASE,
)
_INLINE_TAG = re.compile(
    r"<(?!/?+(?:p|t[dr]))/?(?:a|abbr|acronym|b|big|cite|code|del|em|font|i|ins|mark|nobr|o:p|s"
    r"|small|span|strike|strong|sub|sup|tt|u|wbr)(?:\s[^<>]*+)?/?>",
    re.IGNORECASE,
)
_TAG = re.compile(r"<[a-zA-Z/!?][^<>]*+>")
_UNPRINTED = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff]")
_DOWNLOAD_LINES = re.compile(
    r"(?:(?:\S+ páginas?\.|Formato de archivo en PDF(?:/Adobe Acrobat)?\.|Tamaño: \S+ \S+"
    r"|BOC-A-[\d-]+\.?|Firma electrónica ?-?|Descargar(?: en formato (?:pdf|PDF))?) ?)*"
)
_MOST_DOWNLOAD_WORDS = 40
_BOLD_NUMBER = re.compile(
    r"""(?:<a\s[^<>]*?href=["']?([^\s"'<>]*+)[^<>]*+>|<li\b[^<>]*+>)\s*+"""
    r"<(?:b|strong)>\s*+([\d.]++)\s*+</",
    re.IGNORECASE,
)


def visible_words(content: bytes) -> list[str]:
    """The words that a browser shows between an article's download lines and the footer."""
    return _UNPRINTED.sub("", visible_text(content)).split()


def visible_text(content: bytes) -> str:
    """The same with its spacing and unprinted characters, which is far quicker to give."""
    markup = _markup(content)
    title = _TITLE.search(markup)
    if not title:
        return ""
    body = markup[title.end() :]
    for footer in _TO_LAST_FOOTER:
        if found := footer.match(body):
            body = body[: found.end() - 1]
            break
    if "menu" in body:
        body = _SITE_MENU.sub("", body)
    text = unescape(_TAG.sub(" ", _INLINE_TAG.sub("", body)))
    opening = " ".join(text.split(maxsplit=_MOST_DOWNLOAD_WORDS))
    return _DOWNLOAD_LINES.sub("", opening, count=1)


def count_entries(content: bytes) -> int:
    """The articles in a bulletin's index, counted by the numbers it prints in bold."""
    numbers = _BOLD_NUMBER.finditer(_markup(content))
    return len({found[1].rpartition("/")[2] if found[1] else found.start() for found in numbers})


def _markup(content: bytes) -> str:
    return _UNSEEN.sub("", decode(content))
