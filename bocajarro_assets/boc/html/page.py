"""What all pages share: the content between a heading and the site's footer."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from lxml import etree
from parsel import Selector

from bocajarro_assets.boc.addresses import Address, bulletin_id
from bocajarro_assets.boc.records import Heading, ParseError
from bocajarro_assets.boc.spanish import WEEKDAYS, find_date, fold

Element: TypeAlias = etree._Element

MAX_DEPTH = 2048
"""How deep libxml2 nests elements. It drops the rest of a deeper page without a word."""
UNSEEN_TAGS = frozenset(
    {"script", "style", "title", "iframe", "noscript", "template", "nav", "footer", "aside"}
)

_FOOTER = re.compile(
    r"""<(?i:div\s[^<>]{0,200}?\b(?:id=["']?pie|class=["']?menu)["'\s>]|footer\b)"""
)
_PAGE_END = re.compile(r"</(?i:body|html)\s*>")
# libxml2 ignores an end tag that closes nothing, where a browser parts the text around it,
# and it stops at an early </html>, where a browser reads on.
_RISKY_END_TAG = re.compile(
    r"</(?!p>[ \t\r\n]*+<p)"  # The usual case, ruled out first for speed.
    r"(?i:(p|div|br|center)>(?=\s*+(?:[^<]|<(?:[abiu]|em|font|span|strong)\b))|(?:body|html)\s*>)"
)
_NOT_XML = re.compile("[\x0b\x0c\x1c-\x1f\ufffe\uffff]")
_END_MARK = "end-of-content"
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff]")


def remembering(parse: Callable[[Address, bytes], Any]) -> Callable[[Address, bytes], Any]:
    """A page is judged when it is downloaded, then derived and checked moments later."""
    cached = lru_cache(maxsize=256)(parse)
    return lambda address, content: (cached if len(content) < 2**18 else parse)(address, content)


def heading_pattern(words: str) -> re.Pattern[str]:
    """Matches the markup of a heading whose text starts with `words`."""
    return re.compile(rf"<[hH][1-4]\b[^<>]*+>(?:\s|&nbsp;|<(?![hH/])[^<>]*+>)*+(?i:{words})")


def read_content(address: Address, content: bytes, heading: re.Pattern[str], kind: str) -> Element:
    """An element that holds the page from its heading, the first child, up to its footer.

    Cutting the furniture off as text, and not from the tree, halves the work, and keeps a stray
    `</div>` or an unclosed `<table>` from moving the border.
    """
    text = content.decode("utf-8", "replace").replace("\0", "")
    start = heading.search(text)
    if not start:
        cause = f"it has no heading of {kind}" if text.strip() else "it is empty"
        raise ParseError(address.url, f"not {kind}: {cause}")
    if footer := _FOOTER.search(text, start.end()):
        text = text[start.start() : footer.start()]
    elif _PAGE_END.search(text, start.end()):
        text = text[start.start() :]
    else:
        raise ParseError(address.url, "the page is cut off: it has no footer and no end")
    text = _RISKY_END_TAG.sub(lambda tag: f"{tag[0]}<hr>" if tag[1] else "<hr>", text)
    markup = f"{text}<{_END_MARK}>".encode()
    # Under a plain element, nodes skip the Python call that lxml.html makes to wrap each one.
    holder = etree.Element("html")
    holder.append(Selector(body=markup, type="html").root[-1])
    if next(holder.iter(_END_MARK), None) is None:
        raise ParseError(
            address.url,
            f"text would be lost: tags nest over the limit of {MAX_DEPTH} levels, "
            "or a tag, comment or script is never closed",
        )
    return holder[0]


def detach(element: Element) -> None:
    """Take an element out of the tree, and leave its tail there."""
    parent = element.getparent()
    if parent is not None:
        gap = element.makeelement("br")
        gap.tail, element.tail = _NOT_XML.sub(" ", without_invisibles(element.tail or "")), None
        parent.replace(element, gap)


def without_invisibles(text: str) -> str:
    return _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """One line, with single spaces and no control characters."""
    text = text.strip().replace("\xa0", " ")
    if "  " not in text and text.isprintable():
        return text
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def text_of(element: Element) -> str:
    if not len(element):
        return tidy(element.text or "")
    for line_break in element.iter("br"):
        line_break.text = " "
    return tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


BULLETIN_HEADING = heading_pattern(r"B\.?O\.?C\b")
_HEADING = re.compile(
    r"B\.?O\.?C\b\D*+(?:(?P<year>\d{4})/)?(?P<number>\d{1,3})\b(?P<day>.*?\d\.?\d{3})"
    r"(?:\D*?[-–—]\D*+(?P<article>\d{1,6})\b)?",
    re.IGNORECASE | re.ASCII,
)
_WEEKDAYS = frozenset(WEEKDAYS) | {fold(name) for name in WEEKDAYS}


def read_heading(address: Address, element: Element) -> tuple[Heading, int | None]:
    """The bulletin that a page says it belongs to and, on an article's page, its number."""
    text = text_of(element)[:200]
    if "\ufffd" in text:
        raise ParseError(address.url, f"the page is not in UTF-8: its heading reads {text!r}")
    found = _HEADING.match(text)
    published_on = find_date(found["day"]) if found else None
    if not found or not published_on:
        raise ParseError(address.url, f"the heading {text!r} gives no bulletin number and date")
    year, number = int(found["year"] or published_on.year), int(found["number"])
    if (year, number) != (address.year, address.bulletin):
        raise ParseError(address.url, f"the page belongs to bulletin {bulletin_id(year, number)}")
    words = found["day"].lower().replace(",", " ").replace(".", " ").split()
    weekday = next((word for word in words if word in _WEEKDAYS), None)
    heading = Heading(year, number, published_on, weekday, "extraordinari" in text.lower())
    return heading, int(found["article"]) if found["article"] else None
