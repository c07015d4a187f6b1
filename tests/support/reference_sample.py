"""The real texts in which references were labelled, and how a label finds its place in them."""

import re
from collections import Counter
from datetime import date
from typing import NamedTuple

from bocajarro_assets.boc.addresses import WWW, article_id, known_address
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.html.bulletin import parse_bulletin
from bocajarro_assets.boc.pdf.document import parse_pdf
from tests.support.real_pages import SITE

INDEXES = ("2020/062/index.html", "2026/209/index.html", "2026/212/index.html")
PAGES = ("2009/037/008.html", "2025/068/1352.html")
PDFS = (
    "2001/121/boc-2001-121.pdf",
    "2002/084/boc-2002-084.pdf",
    "2006/071/boc-2006-071.pdf",
    "boc-a-2019-229-5624.pdf",
)
# Whatever could be part of a reference: a number with a slash, or a name of the gazette.
TOKEN = re.compile(
    r"(?P<number>(?<!\d)(?<!\d/)\d[\d.]* ?/ ?\d+)"
    r"|\bB\.? ?O\.? ?C|Bolet[ií]n Oficial de (?:Can|la Com)",
    re.IGNORECASE,
)


class Text(NamedTuple):
    id: str
    title: str
    body: str
    published_on: date
    title_links: tuple


def sample_texts():
    for path in INDEXES + PAGES + PDFS:
        address = known_address(f"{WWW}/boc/{path}")
        content = (SITE / "boc" / path).read_bytes()
        if path in INDEXES:
            parsed = parse_bulletin(address, content)
            found = [(entry.address.item, entry, "") for entry in parsed.entries]
        elif path in PAGES:
            parsed = parse_article(address, content)
            found = [(address.item, parsed.entry, parsed.body)]
        else:
            parsed = parse_pdf(address, content)
            found = [
                (address.item or position, each.entry, each.body)
                for position, each in enumerate(parsed.articles, 1)
            ]
        for item, entry, body in found:
            name = article_id(address.year, address.bulletin, item)
            yield Text(name, entry.title, body, parsed.heading.published_on, entry.title_links)


def tokens(text):
    """Each token with its name, such as "30/1992#2": the second 30/1992 of the text."""
    seen = Counter()
    for found in TOKEN.finditer(text):
        word = re.sub("[ .]", "", found["number"]) if found["number"] else "BOC"
        seen[word] += 1
        yield f"{word}#{seen[word]}", found
