"""Searching an archive, with how much of the period it holds, so that "nothing" can be trusted."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from bocajarro_assets.acts.status import ActStatus, statuses
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.search.index import index_folder
from bocajarro_assets.search.results import Found, Hit, Order
from bocajarro_assets.search.searcher import EVERYTHING, Searcher
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter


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
    """Their indexes have not been read, so their bulletins are in none of these counts."""
    withheld: int
    complete: bool
    """Whether everything published in the period, as far as the site has said, is archived."""


@dataclass(frozen=True, kw_only=True)
class HitWithStatus(Hit):
    status: ActStatus


@dataclass(frozen=True, kw_only=True)
class Answer(Found):
    results: list[HitWithStatus]  # type: ignore[assignment]
    closest: list[HitWithStatus]  # type: ignore[assignment]
    coverage: Coverage


class ArchiveSearch:
    """Keep one for the life of a process. It is safe for threads, and follows the archive."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.searcher = Searcher(index_folder(archive.settings))

    def search(
        self,
        query: str,
        chosen: ArticleFilter = EVERYTHING,
        *,
        order: Order = Order.RELEVANCE,
        offset: int = 0,
        limit: int = 10,
    ) -> Answer:
        with self._archive.snapshot() as connection:
            found = self.searcher.search(
                connection, query, chosen, order=order, offset=offset, limit=limit
            )
            if days := found.published:
                chosen = chosen.within(days.first_day, days.last_day)
            known = statuses(connection, [hit.id for hit in found.results + found.closest])
            with_status: dict[str, Any] = {
                name: [HitWithStatus(**vars(hit), status=known[hit.id]) for hit in hits]
                for name, hits in (("results", found.results), ("closest", found.closest))
            }
            return Answer(**vars(found) | with_status, coverage=self.coverage(connection, chosen))

    def coverage(self, connection: Connection, chosen: ArticleFilter = EVERYTHING) -> Coverage:
        first, last = chosen.days
        held = holdings(connection)
        inside = held.between(first, last)
        bulletins = inside.bulletins_known, inside.bulletins_archived
        known, with_text = inside.articles_known, inside.articles_archived
        unread = [year for year in held.years_unread if first.year <= year <= last.year]
        in_part = inside.articles_incomplete
        complete = not (unread or in_part) and bulletins[0] == bulletins[1] and with_text >= known
        hidden = withheld(connection).count(first, last)
        return Coverage(*bulletins, known, with_text, in_part, unread, hidden, complete)
