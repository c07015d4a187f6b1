"""A bulletin's articles, put together from its index and its articles' pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from bocajarro_assets.boc.addresses import Address, article_id
from bocajarro_assets.boc.pdf.readings import Scan
from bocajarro_assets.boc.records import ArticlePage, BulletinIndex, Entry, Heading

LAST_ADDRESSED_BY_POSITION = (2024, 138)
_values_of = attrgetter(*(each.name for each in fields(Entry)))


class TextSource(StrEnum):
    HTML = "html"
    HTML_AND_PDF = "html+pdf"
    PDF = "pdf"
    BULLETIN_PDF = "bulletin_pdf"


class StoredIndex(NamedTuple):
    page_id: int
    record: BulletinIndex


class StoredPage(NamedTuple):
    page_id: int
    address: Address
    record: ArticlePage


class StoredScan(NamedTuple):
    page_id: int
    scan: Scan


@dataclass
class Article:
    id: str
    entry: Entry
    """What the index says, with the page filling in what it doesn't."""
    position: int | None = None
    listed: bool = False
    """Whether the newest index lists it."""
    index_page_id: int | None = None
    page: StoredPage | None = None
    page_id: int | None = None
    body: str | None = None
    text_source: TextSource | None = None
    text_missing: bool = True
    pdf_page_ids: list[int] = field(default_factory=list)
    missing_pdfs: list[Address] = field(default_factory=list)
    """Those that would add text."""
    scans: list[StoredScan] = field(default_factory=list)
    first_page: int | None = None
    last_page: int | None = None
    """As printed."""
    pdf_page: int | None = None
    """Where it starts in its own PDF or, if it has none, in its bulletin's."""
    misprint: str | None = None


@dataclass
class Bulletin:
    year: int
    number: int
    heading: Heading | None = None
    page_id: int | None = None
    """The download that gave the heading."""
    pdf: Address | None = None
    has_index: bool = False
    lists_articles: bool = False
    articles: list[Article] = field(default_factory=list)
    scans: list[StoredScan] = field(default_factory=list)
    """The pages of its wholly scanned PDFs, be they in an article or not."""
    _ids_given: set[str] = field(default_factory=set, init=False)

    def twin_of(self, entry: Entry) -> Article | None:
        """The article that this is another address of. Two series may share a number."""
        for article in self.articles:
            known = article.entry
            if entry.number is not None and known.number == entry.number:
                same_section = entry.section is not None and known.section == entry.section
                if same_section or known.title == entry.title:
                    return article
        return None

    def add(self, item: str | int, entry: Entry, position: int | None) -> Article:
        identifier = article_id(self.year, self.number, item)
        while identifier in self._ids_given:
            identifier += "b"
        self._ids_given.add(identifier)
        self.articles.append(Article(identifier, entry, position))
        return self.articles[-1]


def assemble(
    year: int, number: int, indexes: Sequence[StoredIndex], pages: Iterable[StoredPage]
) -> Bulletin:
    """`indexes` are all the versions, oldest first: an entry that was dropped is kept."""
    bulletin = Bulletin(year, number)
    if indexes:
        page_id, newest = indexes[-1]
        bulletin.heading, bulletin.page_id, bulletin.pdf = newest.heading, page_id, newest.pdf
        bulletin.has_index, bulletin.lists_articles = True, bool(newest.entries)
    for index in reversed(indexes):
        _add_entries(bulletin, index, listed=index is indexes[-1])
    by_id = {article.id: article for article in bulletin.articles if article.entry.address}
    # The best page of each article comes first: the listed address, then the full layout.
    for page in sorted(
        pages, key=lambda page: _preference(page.address, page.address.article_id in by_id)
    ):
        article = by_id.get(page.address.article_id) or bulletin.twin_of(page.record.entry)
        if article is None:
            position = _position_in_address(page.address, page.record.entry)
            article = bulletin.add(page.address.item, page.record.entry, position)
            by_id[article.id] = article
        if article.page is None:
            _add_page(article, page)
        if bulletin.heading is None:
            bulletin.heading, bulletin.page_id = page.record.heading, page.page_id
    return bulletin


def _preference(address: Address, listed: bool) -> tuple[bool, bool, int, str]:
    return not listed, address.text_only, len(address.item), address.url


def _add_entries(bulletin: Bulletin, index: StoredIndex, *, listed: bool) -> None:
    newer = replace(bulletin, articles=list(bulletin.articles))
    addresses = {article.entry.address for article in newer.articles} - {None}
    titles = {(article.entry.number, article.entry.title) for article in newer.articles}
    # Entries with a page go first, so that one without can't take the id of its address.
    entries = sorted(enumerate(index.record.entries, 1), key=lambda pair: not pair[1].address)
    for position, entry in entries:
        if entry.address in addresses or (entry.number, entry.title) in titles:
            continue
        if newer.twin_of(entry):
            continue
        if entry.number is not None:
            titles.add((entry.number, entry.title))
        article = bulletin.add(entry.address.item if entry.address else position, entry, position)
        article.listed, article.index_page_id = listed, index.page_id


def _add_page(article: Article, page: StoredPage) -> None:
    article.entry = fill_in(article.entry, page.record.entry)
    article.page, article.page_id = page, page.page_id
    if page.record.body:
        article.body, article.text_source = page.record.body, TextSource.HTML
        article.text_missing = False


def fill_in(entry: Entry, other: Entry) -> Entry:
    """The entry, with the other's value wherever its own is blank."""
    pairs = zip(_values_of(entry), _values_of(other), strict=True)
    return Entry(*[own or others or own for own, others in pairs])


def _position_in_address(address: Address, entry: Entry) -> int | None:
    if not address.item.isdigit():
        return None
    by_position = (address.year, address.bulletin) <= LAST_ADDRESSED_BY_POSITION
    return int(address.item) if by_position or int(address.item) != entry.number else None
