"""Mentions of numbered acts and of bulletins in real articles, against labels."""

import csv
import re
from collections import Counter
from datetime import date
from pathlib import Path
from typing import NamedTuple

from bocajarro_assets.boc.addresses import WWW, article_id, bulletin_key, known_address
from bocajarro_assets.boc.citations import Form, find_citations
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.html.bulletin import parse_bulletin
from bocajarro_assets.boc.pdf.document import parse_pdf
from tests.accuracy.relations import Share
from tests.support.real_pages import SITE

LABELS = Path(__file__).with_name("reference_labels.tsv")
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


def _target(citation):
    if citation.form is Form.ACT:
        return f"{citation.act_kind} {citation.act_number}"
    if citation.year and citation.bulletin:
        return f"bulletin {bulletin_key(citation.year, citation.bulletin)}"
    return f"bulletin {citation.bulletin_date}"


def _found():
    """Each mention's jurisdiction, by its place and target."""
    result = {}
    for text in sample_texts():
        places = {field: list(tokens(getattr(text, field))) for field in ("title", "body")}
        for each in find_citations(text.title, text.body, text.published_on, text.title_links):
            if TOKEN.search(each.text):
                inside = (name for name, at in places[each.field] if at.end() > each.position)
                place = text.id, each.field, next(inside, each.position)
                result[*place, _target(each)] = each.jurisdiction
    return result


def measure():
    """Each figure by its name."""
    with LABELS.open(encoding="utf-8") as file:
        labelled = {tuple(row[:4]): row[4] for row in list(csv.reader(file, delimiter="\t"))[1:]}
    found = _found()
    right = {key for key in found.keys() & labelled if found[key] in (labelled[key], "unknown")}
    foreign = {key for key, whose in labelled.items() if whose in ("state", "european")}
    mistaken = {key for key in foreign if found.get(key) == "canarian"}
    return {
        "Labelled mentions found": Share(right, labelled.keys() - right),
        "Mentions right": Share(right, found.keys() - right),
        "State and European acts not taken for Canarian": Share(foreign - mistaken, mistaken),
    }
