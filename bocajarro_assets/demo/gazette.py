"""An invented gazette of any size, whose pages are written when they are asked for."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Self

from bocajarro_assets.boc.addresses import (
    ARCHIVE,
    FIRST_YEAR,
    PDF_KINDS,
    Address,
    PageKind,
    parse_address,
    split_bulletin_key,
    year_address,
)
from bocajarro_assets.demo import markup, schedule
from bocajarro_assets.demo.contents import InventedArticle, InventedBulletin
from bocajarro_assets.demo.misprints import Misprint
from bocajarro_assets.demo.pdf import print_pdf
from bocajarro_assets.demo.schedule import Slot
from bocajarro_assets.demo.titles import InventedAct, headlines, opening_act

FULL_YEARS = range(FIRST_YEAR, 2027)
ROBOTS_PATH = "/robots.txt"


def canonical_path(path: str) -> str:
    """One path for all spellings of an address."""
    address = parse_address(path)
    return address.path if address else path.partition("?")[0]


class Gazette:
    """The same arguments always give the same bytes.

    `until` leaves out later bulletins. With `annexes`, every third article has an annex that only
    a PDF holds. The bulletins in `pdf_only`, of 2009 or earlier, have no HTML articles. With
    `realistic`, counts and lengths are like the real gazette's instead of those given.
    """

    def __init__(
        self,
        years: Iterable[int],
        bulletins_per_year: int = 5,
        articles_per_bulletin: int = 4,
        seed: int = 0,
        *,
        until: date | None = None,
        annexes: bool = False,
        pdf_only: Iterable[str] = (),
        realistic: bool = False,
    ) -> None:
        if not (1 <= bulletins_per_year <= 999 and 1 <= articles_per_bulletin <= 999):
            raise ValueError("A year has 1 to 999 bulletins, and a bulletin 1 to 999 articles")
        self._robots: str | None = f"# {markup.NOTICE}\nUser-agent: *\nDisallow:\n"
        self.modified_at = time.time()
        self._bulletins_per_year = bulletins_per_year
        self._articles_per_bulletin = articles_per_bulletin
        self._seed = seed
        self._until = until or date.max
        self._annexes = annexes
        self._pdf_only = frozenset(pdf_only)
        self._realistic = realistic
        self._first_years = sorted(
            {year for year in years if schedule.first_date(year) <= self._until}
        )
        self._published: dict[int, list[Slot]] = {}
        self._additions: dict[str, tuple[str, ...]] = {}
        self._unlisted: set[str] = set()
        self._removed: set[str] = set()
        self._replaced: dict[str, bytes] = {}
        self._restyled: Counter[str] = Counter()
        self._rendered: dict[str, bytes | None] = {}
        self._planned = lru_cache(maxsize=None)(self._plan)
        self._articles = lru_cache(maxsize=128)(self._write_articles)
        for key in self._pdf_only:
            if self._known_slot(key).electronic:
                raise ValueError(
                    f"{key} can't be PDF-only: from 2010 no PDF holds a whole bulletin"
                )

    @classmethod
    def full_size(
        cls, years: Iterable[int] = FULL_YEARS, seed: int = 0, *, until: date | None = None
    ) -> Self:
        """As large as the real gazette is in those years."""
        return cls(years, seed=seed, until=until, realistic=True)

    # What is true

    @property
    def years(self) -> list[int]:
        return sorted({*self._first_years, *self._published})

    def bulletin_keys(self) -> list[str]:
        return [slot.key for year in self.years for slot in self._slots(year)]

    def bulletin(self, key: str) -> InventedBulletin:
        """A bulletin, with the articles that it lists now."""
        slot = self._known_slot(key)
        listed = (article for article in self._articles(slot) if article.id not in self._unlisted)
        return InventedBulletin(slot, tuple(map(self._edited, listed)), slot.key in self._pdf_only)

    def article(self, article_id: str) -> InventedArticle:
        address = parse_address(f"/boc/{article_id}.html")
        if address is None or (article := self._article_at(address)) is None:
            raise KeyError(f"The simulated gazette has no article {article_id}")
        return article

    def articles(self) -> Iterator[InventedArticle]:
        for key in self.bulletin_keys():
            yield from self.bulletin(key).articles

    # What is served

    def paths(self) -> Iterator[str]:
        """robots.txt, every listed HTML page in one spelling, and the PDFs that add text."""
        yield from (ROBOTS_PATH, ARCHIVE.path)
        yield from (year_address(year).path for year in self.years)
        for bulletin in map(self.bulletin, self.bulletin_keys()):
            yield bulletin.path
            if bulletin.pdf_only:
                yield bulletin.pdf_path
            else:
                for article in bulletin.articles:
                    yield from filter(None, (article.path, article.annex_path))

    def page(self, path: str) -> bytes | None:
        """What the site serves at any spelling of an address. None is a 404."""
        address = parse_address(path)
        path = address.path if address else path
        if path in self._removed:
            return None
        page = self._replaced.get(path, self._rendered.get(path))
        if page is None and address:
            page = self._render(address)
        if page and path in self._restyled:
            return markup.restyled(page, self._restyled[path])
        return page

    def prerender(self) -> None:
        """Keeps every page in memory until the next change, so that serving costs less."""
        addresses = filter(None, map(parse_address, self.paths()))
        self._rendered = {address.path: self._render(address) for address in addresses}

    def write_site(self, folder: Path) -> None:
        """Saves the pages by URL path, as a mirroring tool would."""
        for path in self.paths():
            if (page := self.page(path)) is not None:
                file = folder / (path + "index.html" if path.endswith("/") else path).lstrip("/")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(page)

    # Changes over time

    @property
    def robots(self) -> str | None:
        """The text of robots.txt. None is a 404."""
        return self._robots

    @robots.setter
    def robots(self, text: str | None) -> None:
        self._robots = text
        self._changed()

    def publish(self, year: int | None = None, same_day: bool = False) -> str:
        """Adds a bulletin to a year, by default the latest, and returns its key."""
        year = self.years[-1] if year is None else year
        slots = self._slots(year)
        if slots:
            last = slots[-1].published_on
            day = last if same_day else schedule.next_date(last)
        else:
            day = schedule.first_date(year)
        slot = self._next_slot(slots, day)
        self._published.setdefault(year, []).append(slot)
        self._changed()
        return slot.key

    def edit(self, article_id: str, text: str) -> None:
        """Adds a paragraph to an article."""
        article = self.article(article_id)
        self._additions[article.id] = (*article.additions, text)
        self._changed()

    def unlist(self, article_id: str) -> None:
        """Drops an article from its bulletin's index. Its page stays."""
        self._unlisted.add(self.article(article_id).id)
        self._changed()

    def relist(self, article_id: str) -> None:
        """Undoes `unlist`, so that an index gains an entry."""
        self._unlisted.remove(self.article(article_id).id)
        self._changed()

    def restyle(self, path: str) -> None:
        """Gives a page new markup around the same text."""
        self._restyled[self._served(path)] += 1
        self._changed()

    def replace(self, path: str, content: bytes | str) -> None:
        """Serves this content at a path, whether or not it had a page."""
        content = content.encode() if isinstance(content, str) else content
        self._replaced[canonical_path(path)] = content
        self._changed()

    def misprint(self, path: str, flaw: Misprint) -> None:
        page = self.page(self._served(path)) or b""
        if (flawed := flaw(page.decode())) == page.decode():
            raise ValueError(f"The page at {path} has no place for that misprint")
        self.replace(path, flawed)

    def remove(self, path: str) -> None:
        """Makes a page answer 404. Links to it stay."""
        self._removed.add(self._served(path))
        self._changed()

    def restore(self, path: str) -> None:
        """Undoes `remove`, `replace` and `restyle`."""
        path = canonical_path(path)
        self._removed.discard(path)
        self._replaced.pop(path, None)
        self._restyled.pop(path, None)
        self._changed()

    def _changed(self) -> None:
        self._rendered = {}
        self.modified_at = max(time.time(), self.modified_at + 1)  # HTTP dates count seconds.

    def _served(self, path: str) -> str:
        if self.page(path) is None:
            raise KeyError(f"The simulated gazette has no page at {path}")
        return canonical_path(path)

    def _plan(self, year: int) -> list[Slot]:
        slots: list[Slot] = []
        if year in self._first_years:
            real = self._realistic
            count = schedule.real_bulletin_count(year) if real else self._bulletins_per_year
            for day in schedule.year_dates(year, count):
                if day <= self._until:
                    slots.append(self._next_slot(slots, day))
        return slots

    def _next_slot(self, slots: list[Slot], day: date) -> Slot:
        slot = schedule.next_slot(slots[-1] if slots else None, day, self._articles_per_bulletin)
        if not self._realistic:
            return slot
        rng = Random(f"{self._seed} size {slot.key}")
        return replace(slot, size=rng.randint(1, 5) if slot.extraordinary else rng.randint(6, 44))

    def _slots(self, year: int) -> list[Slot]:
        return self._planned(year) + self._published.get(year, [])

    def _slot(self, year: int, number: int) -> Slot | None:
        slots = self._slots(year)
        return slots[number - 1] if 1 <= number <= len(slots) else None

    def _known_slot(self, key: str) -> Slot:
        if (slot := self._slot(*split_bulletin_key(key))) is None:
            raise KeyError(f"The simulated gazette has no bulletin {key}")
        return slot

    def _earlier_acts(self, slot: Slot) -> list[InventedAct]:
        """A recent act, and two of any age. Never from a bulletin later added to another year."""
        rng = Random(f"{self._seed} earlier {slot.key}")
        this_year = self._slots(slot.year)[: slot.number - 1]
        years = [year for year in self._first_years if year < slot.year]
        shelves = [this_year[-20:]]
        shelves += [self._planned(rng.choice(years)) if years else this_year for _ in range(2)]
        return [opening_act(self._seed, rng.choice(shelf)) for shelf in shelves if shelf]

    def _write_articles(self, slot: Slot) -> tuple[InventedArticle, ...]:
        annexes = self._annexes and slot.key not in self._pdf_only
        written = enumerate(headlines(self._seed, slot, self._earlier_acts(slot)), 1)
        return tuple(
            InventedArticle(slot, n, headline, self._seed, self._realistic, annexes and n % 3 == 1)
            for n, headline in written
        )

    def _edited(self, article: InventedArticle) -> InventedArticle:
        additions = self._additions.get(article.id) if self._additions else None
        return replace(article, additions=additions) if additions else article

    def _article_at(self, address: Address) -> InventedArticle | None:
        slot = self._slot(address.year, address.bulletin)
        if slot is None or not address.item.isdigit():
            return None
        position = int(address.item) - int(slot.article_stem(1)) + 1
        if not 1 <= position <= slot.size or slot.article_stem(position) != address.item:
            return None
        return self._edited(self._articles(slot)[position - 1])

    def _render(self, address: Address) -> bytes | None:
        if address.kind in PDF_KINDS:
            slot = self._slot(address.year, address.bulletin)
            bulletin = InventedBulletin(slot, self._articles(slot), False) if slot else None
            return print_pdf(bulletin, address) if bulletin else None
        text: str | None = None
        match address.kind:
            case PageKind.BULLETIN_ARTICLE if address.partition not in self._pdf_only:
                if article := self._article_at(address):
                    layout = markup.text_only_page if address.text_only else markup.article_page
                    text = layout(article)
            case PageKind.BULLETIN_INDEX if self._slot(address.year, address.bulletin):
                text = markup.bulletin_page(self.bulletin(address.partition))
            case PageKind.YEAR_INDEX if address.year in self.years:
                text = markup.year_page(address.year, self._slots(address.year))
            case PageKind.ARCHIVE:
                text = markup.archive_page(self.years)
            case PageKind.ROOT:
                text = markup.root_page()
            case PageKind.ROBOTS:
                text = self.robots
        return None if text is None else text.encode()
