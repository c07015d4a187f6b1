"""Answering queries. One `Searcher` serves any number of threads for the life of a process."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection
from tantivy import Occur

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.errors import UsageError
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.search.analysis import words
from bocajarro_assets.search.counting import counts_of
from bocajarro_assets.search.excerpts import Marker, Sought
from bocajarro_assets.search.hits import hits
from bocajarro_assets.search.index import IndexUnavailableError, current_stamps
from bocajarro_assets.search.naming import Named, among, named_by
from bocajarro_assets.search.query import LONGEST, Term, parse_query, period_asked, tidy
from bocajarro_assets.search.ranking import by_date, by_relevance
from bocajarro_assets.search.results import Counts, Found, Hit, Order, Published
from bocajarro_assets.search.scoring import (
    Scoring,
    commonest,
    ideas_of,
    loose_scoring,
    strict_scoring,
)
from bocajarro_assets.search.spelling import spellings_of, visible
from bocajarro_assets.search.view import View, Views
from bocajarro_assets.store import ledger
from bocajarro_assets.store.filters import ArticleFilter

MOST_RESULTS = 1000
EVERYTHING = ArticleFilter()
_SURELY_MISSPELT = 7
"""A shorter word is one slip away from others that have nothing to do with it."""


class Searcher:
    def __init__(self, folder: Path) -> None:
        self._views = Views(folder)

    def search(
        self,
        connection: Connection,
        query: str,
        chosen: ArticleFilter = EVERYTHING,
        *,
        order: Order = Order.RELEVANCE,
        offset: int = 0,
        limit: int = 10,
        excerpts: bool = True,
    ) -> Found:
        """Raises `IndexUnavailableError` if the index has been lost or damaged."""
        if offset < 0 or not 0 <= limit <= MOST_RESULTS:
            raise UsageError(f"A page has up to {MOST_RESULTS:,} results, from the first on.")
        query, hidden = tidy(query), withheld(connection)
        named, page = named_by(connection, query, hidden), slice(offset, offset + limit)
        if named.is_whole_query:
            return _opened(connection, named, chosen, order, page, Marker([]) if excerpts else None)
        try:
            view = self._views.current(connection, hidden)
        except IndexUnavailableError:
            if ledger.head(connection, "search_index", WHOLE):
                raise
            # A first sync is about to build it.
            return Found(bulletins_behind=len(current_stamps(connection)))
        if view is None:
            return Found()
        return _Search(connection, view, query, chosen, excerpts).run(named.ids, order, page)

    def all_ids(
        self, connection: Connection, query: str, chosen: ArticleFilter = EVERYTHING
    ) -> list[str]:
        """Of every article that has the query's words, or its name, and passes the filters."""
        query, hidden = tidy(query), withheld(connection)
        named = named_by(connection, query, hidden)
        if named.is_whole_query:
            return sorted(among(connection, named.ids, chosen, Order.OLDEST)[0])
        if view := self._views.current(connection, hidden):
            return view.matcher.all_ids(_Search(connection, view, query, chosen).matching)
        return []


class _Search:
    """One query's run through the index."""

    def __init__(
        self,
        connection: Connection,
        view: View,
        query: str,
        chosen: ArticleFilter,
        excerpts: bool = False,
    ) -> None:
        self.connection, self.view, self.matcher = connection, view, view.matcher
        self.query, self.parsed, self.excerpts = query, parse_query(query), excerpts
        self.chosen = chosen.settled_among(self.matcher.names)
        self.matching = self.matcher.query(self.parsed, self.chosen, *view.hidden)

    def run(self, first: Sequence[str], order: Order, page: slice) -> Found:
        counts = counts_of(self.matcher, self.matching, self.chosen)
        total, period = sum(counts.year.values()), period_asked(self.query)
        if period and period.first == period.last and order is Order.RELEVANCE:
            order = Order.OLDEST  # A day reads as it was printed.
        found = Found(
            total,
            self._results(first, order, slice(page.start, min(page.stop, total))),
            counts,
            published=Published(*period) if period else None,
            bulletins_behind=self.view.bulletins_behind,
        )
        if page.start or total >= page.stop:
            return found
        spellings = spellings_of(self.matcher, self.parsed, self.view.hidden)
        suggestion = self._suggestion(spellings, total)
        if not suggestion or len(self.parsed.wanted) == 1:  # Nothing else bears them out.
            spellings = {a: b for a, b in spellings.items() if len(a) >= _SURELY_MISSPELT}
        closest = self._closest(spellings, page.stop - total)
        return replace(found, closest=closest, suggestion=suggestion)

    def _results(self, first: Sequence[str], order: Order, page: slice) -> list[Hit]:
        if page.start >= page.stop:
            return []
        sought = self.parsed.wanted
        if order is Order.RELEVANCE and any(term.typed for term in self.parsed.terms):
            scoring = strict_scoring(
                self.matcher, self.view.passages, self.matching, self.parsed, self.chosen, first
            )
            return self._ranked(scoring, page, sought)
        found = by_date(self.matcher.searcher, self.matching, order, page)
        return self._hits(list(map(self.matcher.id_at, found)), sought)

    def _closest(self, spellings: Mapping[str, str], room: int) -> list[Hit]:
        ideas = ideas_of(self.parsed, spellings)
        if len(self.parsed.wanted) < 2 and all(len(idea) == 1 for idea in ideas):
            return []
        others = (Occur.MustNot, self.matching), *self.view.hidden
        scoring = loose_scoring(
            self.matcher, self.view.passages, ideas, self.parsed, self.chosen, *others
        )
        sought = [[term for term, _ in idea] for idea in ideas]
        return self._ranked(scoring, slice(0, room), sought)

    def _ranked(self, scoring: Scoring, page: slice, sought: Sequence[Sequence[Term]]) -> list[Hit]:
        found = by_relevance(self.matcher.searcher, self.view.passages.searcher, scoring, page)
        return self._hits(list(map(self.matcher.id_at, found)), sought)

    def _hits(self, ids: Sequence[str], sought: Sequence[Sequence[Term]]) -> list[Hit]:
        if not self.excerpts:
            return hits(self.connection, ids, None)
        field = self.view.passages
        weighed = [Sought(terms, field.rarity(commonest(terms[0], field))) for terms in sought]
        return hits(self.connection, ids, Marker(weighed))

    def _suggestion(self, spellings: Mapping[str, str], total: int) -> str | None:
        """Only one that finds more: a word that the archive lacks may still be right."""
        printed = {words(typed): self._as_printed(word) for typed, word in spellings.items()}
        query = re.sub(r"[^\W\d_]+", lambda word: printed.get(words(word[0]), word[0]), self.query)
        if query == self.query or len(query) > LONGEST:
            return None
        respelt = self.matcher.query(parse_query(query), self.chosen, *self.view.hidden)
        return query if self.matcher.count(respelt) > total else None

    def _as_printed(self, word: str) -> str:
        """The index has no accents, so they come from the newest article that has the word."""
        term = Term((word,), exact=True)
        having = visible(self.matcher, term, self.view.hidden)
        newest = by_date(self.matcher.searcher, having, Order.NEWEST, slice(0, 1))
        ids = list(map(self.matcher.id_at, newest))
        marker = Marker([Sought([term])])
        for hit in hits(self.connection, ids, marker):
            issuer, _ = marker.excerpt(hit.issuer or "")
            shown = hit.excerpt, hit.marked_title, issuer
            for text, marked in (piece for each in shown for piece in each.pieces()):
                if marked:
                    return text.lower()
        return word


def _opened(
    connection: Connection,
    named: Named,
    chosen: ArticleFilter,
    order: Order,
    page: slice,
    marker: Marker | None,
) -> Found:
    ids, counts = among(connection, named.ids, chosen, order)
    ignored = not ids and not named.is_bulletin
    if ignored:  # With no counts: their links would keep the filters.
        ids, counts = among(connection, named.ids, EVERYTHING, order)[0], Counts()
    results = hits(connection, ids[page], marker, named.anchor)
    return Found(len(ids), results, counts, named=True, filters_ignored=ignored)
