"""A few pages from across the gazette's years, and what they say of the whole."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any, NamedTuple, TypeVar

from bocajarro_assets.assets.bulletins import pdfs
from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.boc.assembly import StoredPage, assemble
from bocajarro_assets.boc.pages import parse_page
from bocajarro_assets.boc.records import ArticlePage, ParseError
from bocajarro_assets.boc.supplements import supplement
from bocajarro_assets.download.client import Downloader
from bocajarro_assets.download.connections import CONNECTIONS
from bocajarro_assets.download.errors import FetchError, ForbiddenError, GoneError
from bocajarro_assets.store.pages import Download

T = TypeVar("T")
YEARS = 12
BULLETINS_A_YEAR = 2
ARTICLES_A_BULLETIN = 2
# Rough costs of the rows, their indexes and the search index, on SQLite.
_DISK_PER_TEXT_BYTE = 1.5
_DISK_PER_PAGE = 2500


class Mishap(NamedTuple):
    address: Address
    cause: str
    content: bytes | None = None
    """The page, if it came and was not understood."""
    is_gap: bool = False
    """The site says that it lacks this page of a bulletin, which costs no other."""


class Estimate(NamedTuple):
    """Of a sync of every year."""

    bulletins: int
    articles: int
    pdfs: int
    requests: int
    hours: float
    download_gigabytes: float
    disk_gigabytes: float


@dataclass
class Sample:
    downloader: Downloader
    years: Sequence[Address] = ()
    read: dict[PageKind, list[tuple[Download, Any]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    mishaps: list[Mishap] = field(default_factory=list)
    forbidden: list[Address] = field(default_factory=list)
    _seconds: list[float] = field(default_factory=list)

    def take(self, address: Address) -> Any:
        """The page's record. With none, the reason is noted."""
        started = time.monotonic()
        try:
            download = self.downloader.fetch(address)
            self._seconds.append(time.monotonic() - started)
            record = parse_page(address, download.content)
        except ForbiddenError:
            self.forbidden.append(address)
        except FetchError as error:
            is_gap = isinstance(error, GoneError) and bool(address.bulletin)
            self.mishaps.append(Mishap(address, str(error), is_gap=is_gap))
        except ParseError as error:
            self.mishaps.append(Mishap(address, error.cause, download.content))
        else:
            self.read[address.kind].append((download, record))
            return record
        return None

    def take_year(self, year: Address) -> None:
        for listing in inside(self.take(year) or (), BULLETINS_A_YEAR):
            index = self.take(listing.address)
            pages = [entry.address for entry in index.entries if entry.address] if index else []
            for page in inside(pages, ARTICLES_A_BULLETIN):
                self.take(page)

    def pdfs(self) -> list[Address]:
        """One article's for each host."""
        entries = (e for _, index in self.read[PageKind.BULLETIN_INDEX] for e in index.entries)
        return list({entry.pdf.origin: entry.pdf for entry in entries if entry.pdf}.values())

    def estimate(self, gap_seconds: float, takes_pdf: Callable[[Address], bool]) -> Estimate | None:
        """Each year is taken to be like the nearest that was sampled."""
        indexes, texts = self.read[PageKind.BULLETIN_INDEX], self.read[PageKind.BULLETIN_ARTICLE]
        if not texts:
            return None
        listed = {page.address.year: len(found) for page, found in self.read[PageKind.YEAR_INDEX]}
        sizes = defaultdict(list)
        for page, index in indexes:
            sizes[page.address.year].append(len(index.entries))
        last = max(each.year for each in self.years)  # It is not over, so it stands for no other.
        bulletins = articles = 0.0
        for year in (each.year for each in self.years):
            like = min(sizes, key=lambda known: (known == last != year, abs(known - year)))
            count = listed.get(year, listed[like])
            bulletins, articles = bulletins + count, articles + count * fmean(sizes[like])
        annexes = articles * fmean(sum(map(takes_pdf, _pdfs_needed(*each))) for each in texts)
        requests = round(len(self.years) + bulletins + articles + annexes)
        pace = max(gap_seconds, median(self._seconds) / CONNECTIONS)
        kinds = [(bulletins, indexes), (articles, texts)]
        served = sum(n * fmean(len(page.content) for page, _ in pages) for n, pages in kinds)
        stored = sum(n * fmean(len(page.frame) for page, _ in pages) for n, pages in kinds)
        text = articles * fmean(len(record.body.encode()) for _, record in texts)
        disk = stored + text * _DISK_PER_TEXT_BYTE + requests * _DISK_PER_PAGE
        served, disk = ((size + annexes * pdfs.typical_bytes) / 1e9 for size in (served, disk))
        counts = round(bulletins), round(articles), round(annexes)
        return Estimate(*counts, requests, requests * pace / 3600, served, disk)


def _pdfs_needed(download: Download, record: ArticlePage) -> list[Address]:
    address = download.address
    bulletin = assemble(address.year, address.bulletin, [], [StoredPage(0, address, record)])
    supplement(bulletin, [], lambda _: None)
    return bulletin.articles[0].missing_pdfs


def inside(items: Sequence[T], count: int) -> list[T]:
    """Evenly spaced, and away from the ends, where the gazette is least like itself."""
    places = {(2 * n + 1) * len(items) // (2 * count) for n in range(count)}
    return [items[place] for place in sorted(places)] if items else []


def across(years: Sequence[Address]) -> Iterator[Address]:
    """The first, the last, and each time the farthest from those, so that few already span all."""
    left = sorted(years, key=lambda address: -address.year)
    taken: list[int] = []
    while left and len(taken) < YEARS:
        farthest = max(left, key=lambda each: min((abs(each.year - y) for y in taken), default=0))
        left.remove(farthest)
        taken.append(farthest.year)
        yield farthest
