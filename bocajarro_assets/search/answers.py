"""Searching an archive, with how much of the period it holds, so that "nothing" can be trusted."""

import threading
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.coverage import bulletin_progress
from bocajarro_assets.engine.facts import ledger_facts, listed_years
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.search.folder import index_folder
from bocajarro_assets.search.results import Found, Order
from bocajarro_assets.search.searcher import EVERYTHING, Searcher
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.ledger import Outcome, ledger_mark

_TELL_WHAT_IS_HELD = (
    "bulletin_links",
    "bulletin_page",
    "article_links",
    "article_pages",
    "articles",
)


@dataclass(frozen=True)
class Coverage:
    """Of a period, whatever the query and the other filters."""

    bulletins_known: int
    bulletins_archived: int
    articles_known: int
    """Those that the archived bulletins list."""
    articles_archived: int
    """The others are found by their titles alone."""
    articles_incomplete: int
    """Of those archived, the ones that lack an annex or have scanned pages."""
    years_unread: list[int]
    """Their indexes were never read, so their bulletins are in none of these counts."""
    withheld: int
    complete: bool
    """Whether everything published in the period, as far as the site has said, is archived."""


@dataclass(frozen=True, kw_only=True)
class Answer(Found):
    coverage: Coverage


class _Bulletin(NamedTuple):
    first_day: date
    last_day: date
    """An undated bulletin may be of any day in its year."""
    archived: bool
    articles_known: int
    articles_archived: int
    articles_incomplete: int


class _Holdings(NamedTuple):
    mark: int
    bulletins: list[_Bulletin]
    years_unread: list[int]


class ArchiveSearch:
    """Keep one for the life of a process. It is safe for threads, and follows the archive."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.searcher = Searcher(index_folder(archive.settings))
        self._lock = threading.Lock()
        self._holdings: _Holdings | None = None

    def search(
        self,
        query: str,
        chosen: ArticleFilter = EVERYTHING,
        *,
        order: Order = Order.RELEVANCE,
        offset: int = 0,
        limit: int = 10,
    ) -> Answer:
        with self._archive.read() as connection:
            found = self.searcher.search(
                connection, query, chosen, order=order, offset=offset, limit=limit
            )
            if days := found.published:
                chosen = chosen.within(days.first_day, days.last_day)
            return Answer(**vars(found), coverage=self.coverage(connection, chosen))

    def coverage(self, connection: Connection, chosen: ArticleFilter = EVERYTHING) -> Coverage:
        first, last = chosen.first_day or date.min, chosen.last_day or date.max
        holdings = self._current(connection)
        inside = [b for b in holdings.bulletins if b.first_day <= last and b.last_day >= first]
        archived = sum(each.archived for each in inside)
        known = sum(each.articles_known for each in inside)
        with_text = sum(each.articles_archived for each in inside)
        unread = [year for year in holdings.years_unread if first.year <= year <= last.year]
        in_part = sum(each.articles_incomplete for each in inside)
        complete = not (unread or in_part) and archived == len(inside) and with_text >= known
        hidden = withheld(connection).count(first, last)
        return Coverage(len(inside), archived, known, with_text, in_part, unread, hidden, complete)

    def _current(self, connection: Connection) -> _Holdings:
        mark = ledger_mark(connection)
        with self._lock:
            if self._holdings is None or self._holdings.mark != mark:
                self._holdings = self._read_holdings(connection, mark)
            return self._holdings

    def _read_holdings(self, connection: Connection, mark: int) -> _Holdings:
        facts = ledger_facts(connection, _TELL_WHAT_IS_HELD)
        derived, listings = facts.heads["articles"], facts.heads["bulletin_links"]
        bulletins = []
        for key, day in facts.calendar.dates.items():
            progress, year = bulletin_progress(facts, key), int(key[:4])
            # One that lists no articles has its text in a PDF, and is not archived without it.
            archived = bool(progress.bulletin[1] and key in derived and derived[key].known)
            days = day or date(year, 1, 1), day or date(year, 12, 31)
            in_part = derived[key].incomplete if key in derived else 0
            bulletins.append(_Bulletin(*days, archived, *progress.articles[:2], in_part))
        years = listed_years(connection) or range(FIRST_YEAR, canary_date(facts.now).year + 1)
        read = {int(year) for year, last in listings.items() if last.outcome == Outcome.DONE}
        return _Holdings(mark, bulletins, [year for year in years if year not in read])
