"""Model-labelled real scans, and how a reading is scored against them.

The labels hold no text. Each word or number is four digits of its salted digest: enough to tell a
right reading from a wrong one, and too few to recover a name.
"""

import hashlib
import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.pdf.document import parse_pdf
from bocajarro_assets.boc.pdf.pictures import draw_picture
from bocajarro_assets.scans.engine import DPI
from tests.support.real_pages import SITE

LABELS = Path(__file__).parents[1] / "scans" / "labels.tsv"
# A number keeps its sign and separators. Case and accents count.
_TOKEN = re.compile(r"(?:(?<!\S)-(?=\d))?[^\W_]+(?:(?<=\d)[.,/-]\d[^\W_]*)*")


class Label(NamedTuple):
    pdf: str
    page: int
    words: Counter
    numbers: Counter


def tokens(text):
    """The digests of the words, and of all that has a digit."""
    words, numbers = Counter(), Counter()
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", text)):
        digest = hashlib.sha256(f"scan label {token}".encode()).hexdigest()[:4]
        (numbers if any(map(str.isdigit, token)) else words)[digest] += 1
    return words, numbers


def labels():
    rows = (line.split("\t") for line in LABELS.read_text().splitlines()[1:])
    return [
        Label(pdf, int(page), Counter(words.split()), Counter(numbers.split()))
        for pdf, page, words, numbers in rows
    ]


@cache
def _pictures(pdf):
    path = SITE.parent / pdf
    document = parse_pdf(pdf_address(path.name), path.read_bytes())
    pages = (page for article in document.articles for page in article.pages)
    return [scan.picture for page in pages for scan in page.scans]


def pictures_of(label):
    content = (SITE.parent / label.pdf).read_bytes()
    own = (each for each in _pictures(label.pdf) if each.page == label.page - 1)
    return [draw_picture(label.pdf, content, each, DPI) for each in own]


def errors(label, text):
    """Wrong words and wrong numbers, in any order. One that is misread, lost or made up is one."""
    pairs = zip((label.words, label.numbers), tokens(text), strict=True)
    return [max((right - read).total(), (read - right).total()) for right, read in pairs]
