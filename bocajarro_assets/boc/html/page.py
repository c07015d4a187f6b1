"""What all pages share: the content between a heading and the site's footer."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any, TypeAlias

from lxml import etree
from w3lib.encoding import html_body_declared_encoding, read_bom, to_unicode

from bocajarro_assets.boc.addresses import PDF_KINDS, Address, bulletin_id, parse_address
from bocajarro_assets.boc.records import Heading, ParseError, falls_in
from bocajarro_assets.boc.spanish import WEEKDAYS, find_date, fold

Element: TypeAlias = etree._Element

MAX_DEPTH = 2048
"""How deep libxml2 nests elements. It drops the rest of a deeper page without a word."""
UNSEEN_TAGS = frozenset(
    {"script", "style", "title", "iframe", "noscript", "template", "nav", "aside"}
)

_FOOTER = re.compile(
    r"""<(?=[dDfF])(?i:div\s[^<>]{0,200}?\b"""
    r"""(?:id=["']?(?P<pie>pie)|class=["']?(?P<menu>menu))["'\s>]|footer\b)"""
)
_LINK_OR_TAG = re.compile(r"<a\b[^<>]*+>[^<]*+|<[^<>]*+>", re.IGNORECASE)
_PAGE_END = re.compile(r"</(?i:body|html)\s*>")
# libxml2 ignores an end tag that closes nothing, where a browser parts the text around it,
# and it stops at an early </html>, where a browser reads on.
_RISKY_END_TAG = re.compile(
    r"</(?!p>[ \t\r\n]*+<p)"  # The usual case, ruled out first for speed.
    r"(?i:(p|div|br|center)>(?=\s*+(?:[^<]|<(?:[abiu]|em|font|span|strong)\b))|(?:body|html)\s*>)"
)
_NESTABLE_TAG = re.compile(
    r"<(?P<end>/?)(?:(?P<inline>font|span|b|i|u|s|em|strong|small|big|tt|sub|sup|nobr|o:p)"
    r"|(?P<block>div|center|blockquote))(?:\s[^<>]*+)?>",
    re.IGNORECASE,
)
_DEEPEST_REPEAT = 32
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
    text = decode(content).replace("\0", "")
    if _lost_letters(text) > 1 and _PAGE_END.search(text):
        raise ParseError(address.url, "the page is not in UTF-8, and declares no other charset")
    start = heading.search(text)
    if not start:
        cause = f"it has no heading of {kind}" if text.strip() else "it is empty"
        raise ParseError(address.url, f"not {kind}: {cause}")
    text = text[start.start() :]
    end = _footer_start(text)
    if end is None and not _PAGE_END.search(text):
        raise ParseError(address.url, "the page is cut off: it has no footer and no end")
    text = text[:end]
    tree = _whole_tree(text)
    if tree is None and (tree := _whole_tree(_flattened(text))) is None:
        raise ParseError(
            address.url,
            f"text would be lost: tables or lists nest over the limit of {MAX_DEPTH} levels, "
            "or a tag, comment or script is never closed",
        )
    return tree


def decode(content: bytes) -> str:
    """In UTF-8 or, if the bytes are not that, in the charset that the page declares."""
    text = content.decode("utf-8", "replace")
    marked, _ = read_bom(content)
    if marked or _lost_letters(text):
        return to_unicode(content, marked or html_body_declared_encoding(content) or "utf-8")
    return text


def _lost_letters(text: str) -> int:
    """How many bytes were unreadable, unless they are strays among accents that were read."""
    if "\ufffd" not in text:
        return 0
    lost = text.count("\ufffd")
    return lost if 2 * lost > len(text) - len(text.encode("ascii", "ignore")) else 0


def _footer_start(text: str) -> int | None:
    """The text itself may have a menu or a footer, so the site's are known by coming last."""
    marks = list(_FOOTER.finditer(text))
    footers = [mark for mark in marks if mark["pie"]] or [m for m in marks if not m["menu"]]
    end = footers[-1].start() if footers else None
    above = next((mark for mark in reversed(marks) if end is None or mark.start() < end), None)
    if above is None or above["pie"]:
        return end
    between = text[above.start() : end].lower()
    if above["menu"]:  # The text-only layout's is nothing but links to other pages.
        has_words = _LINK_OR_TAG.sub("", between).strip(" \t\r\n|-")
        is_furniture = "href" in between and ".pdf" not in between and not has_words
    else:  # A <footer> around the site's own.
        is_furniture = "</footer" not in between
    return above.start() if is_furniture else end


def _whole_tree(text: str) -> Element | None:
    text = _RISKY_END_TAG.sub(lambda tag: f"{tag[0]}<hr>" if tag[1] else "<hr>", text)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    body = etree.fromstring(f"{text}<{_END_MARK}>".encode(), parser)[-1]
    return None if next(body.iter(_END_MARK), None) is None else body


def _flattened(text: str) -> str:
    """Without the tags that lie deep inside others of their name, as unclosed ones come to."""
    depths = Counter[str]()

    def shallow(tag: re.Match[str]) -> str:
        name, closes = (tag["inline"] or tag["block"]).lower(), bool(tag["end"])
        depth = depths[name] + (not closes)
        depths[name] = max(0, depth - closes)
        return tag[0] if depth <= _DEEPEST_REPEAT else "<hr>" if tag["block"] else ""

    return _NESTABLE_TAG.sub(shallow, text)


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
    r"B\.?O\.?C\b\D*+(?:(?P<year>\d{4})/)?(?P<number>\d{1,4})\b"
    r"(?P<day>.*?(?:\bdel?\s+|(?=\d\.?\d{3}))(?P<in>\d(?:\.?\d)*+)|[^-–—]*+)"
    r"(?:\D*?[-–—]\D*+(?P<article>\d{1,6})\b)?",
    re.IGNORECASE | re.ASCII,
)
_WEEKDAYS = frozenset(WEEKDAYS) | {fold(name) for name in WEEKDAYS}


def read_heading(address: Address, page: Element) -> tuple[Heading, int | None]:
    """The bulletin that a page belongs to and, on an article's page, its number."""
    text = text_of(page[0])[:200]
    if "\ufffd" in text:
        raise ParseError(address.url, f"the page is not in UTF-8: its heading reads {text!r}")
    if not (found := _HEADING.match(text)):
        raise ParseError(address.url, f"the heading {text!r} gives no bulletin number and date")
    year, number = int(found["year"] or (found["in"] or "0").replace(".", "")), int(found["number"])
    words = found["day"].lower().replace(",", " ").replace(".", " ").split()
    weekday = next((word for word in words if word in _WEEKDAYS), None)
    day = find_date(found["day"])
    misdated = not (day and falls_in(day, address.year))
    if day and day.year != address.year and weekday and not _is_a(day, weekday):
        misdated = True  # The last bulletin of 2009 is not of 31 December 2008.
    only_its_year_is_wrong = False
    if misdated:
        # A wrong year is mended only where the weekday bears the right one out.
        printed = day
        day = find_date(found["day"].removesuffix(found["in"] or "") + str(address.year))
        day = day if _is_a(day, weekday) else None
        only_its_year_is_wrong = bool(day) and not (found["year"] or _is_a(printed, weekday))
    names_another = (year, number) != (address.year, address.bulletin)
    is_ours = not names_another or (only_its_year_is_wrong and number == address.bulletin)
    if not is_ours and not _links_to_its_own_pdf(address, page):
        cause = f"the page belongs to bulletin {bulletin_id(year, number)}"
        raise ParseError(address.url, cause if year else f"the heading {text!r} gives no date")
    misprint = text if names_another or misdated else None
    extraordinary = "extraordinari" in text.lower()
    heading = Heading(address.year, address.bulletin, day, weekday, extraordinary, misprint)
    return heading, int(found["article"]) if found["article"] else None


def _is_a(day: date | None, weekday: str | None) -> bool:
    return bool(day and weekday and fold(weekday) == fold(WEEKDAYS[day.weekday()]))


def _links_to_its_own_pdf(address: Address, page: Element) -> bool:
    """A PDF's name holds its bulletin, which tells a misprint from a page served for another."""
    links = (parse_address(link.get("href", ""), address.url) for link in page.iter("a"))
    pdf = next((link for link in links if link and link.kind in PDF_KINDS), None)
    return pdf is not None and pdf.partition == address.partition
