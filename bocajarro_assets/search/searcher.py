"""Answering queries. One `Searcher` serves any number of threads for the life of a process."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.errors import UsageError
from bocajarro_assets.privacy.withholding import Withheld, withheld
from bocajarro_assets.search.documents import order_of
from bocajarro_assets.search.excerpts import excerpt, marks
from bocajarro_assets.search.index import current_stamps, open_existing, window_of_stamp
from bocajarro_assets.search.matching import Clause, Matcher, ranked_first, without
from bocajarro_assets.search.naming import named_by
from bocajarro_assets.search.query import ParsedQuery, parse_query, tidy
from bocajarro_assets.search.ranking import counts_of, ordered_counts, page_of
from bocajarro_assets.search.results import Counts, Found, Hit, Order, window_of_id
from bocajarro_assets.search.seal import META
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import article

MOST_RESULTS = 1000
EVERYTHING = ArticleFilter()

_LISTED = article.c["id", "published_on", "section", "issuer", "kind", "title", "url", "pdf_url"]
_HITS = select(*_LISTED).where(article.c.id.in_(bindparam("ids", expanding=True)))
_HITS_WITH_TEXT = _HITS.add_columns(article.c.body)


class _Opened(NamedTuple):
    version: object
    matcher: Matcher
    stamps: dict[str, int]


class _View(NamedTuple):
    """The index as it may be shown, for one state of the archive."""

    opened: _Opened
    withheld: Withheld
    hidden: list[Clause]
    bulletins_behind: int


class Searcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._view: _View | None = None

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
        """Raises `IndexUnavailableError` if there are articles and no index to find them in."""
        if offset < 0 or not 0 <= limit <= MOST_RESULTS:
            raise UsageError(f"A page has up to {MOST_RESULTS:,} results, from the first on.")
        query, hidden = tidy(query), withheld(connection)
        parsed, named = parse_query(query), named_by(connection, query, hidden)
        if named.is_whole_query:
            ids, counts = _among(connection, named.ids, chosen, order)
            found = Found(len(ids), counts=counts, named=True)
            ids, parsed = ids[offset : offset + limit], ParsedQuery((), ())
        elif view := self._current(connection, hidden):
            matcher = view.opened.matcher
            matching = matcher.query(parsed, chosen, *view.hidden, *ranked_first(named.ids))
            counts = counts_of(matcher, matching)
            total = sum(counts.year.values())
            found = Found(total, counts=counts, bulletins_behind=view.bulletins_behind)
            if order is Order.RELEVANCE and not parsed.wanted:
                order = Order.NEWEST
            ids = page_of(matcher, matching, order, offset, min(limit, total - offset))
        else:
            return Found()
        return replace(found, results=_hits(connection, ids, parsed if excerpts else None))

    def all_ids(
        self, connection: Connection, query: str, chosen: ArticleFilter = EVERYTHING
    ) -> list[str]:
        """Of every article that `search` would page through."""
        query, hidden = tidy(query), withheld(connection)
        named = named_by(connection, query, hidden)
        if named.is_whole_query:
            return sorted(_among(connection, named.ids, chosen, Order.OLDEST)[0])
        if (view := self._current(connection, hidden)) is None:
            return []
        matcher = view.opened.matcher
        return matcher.all_ids(matcher.query(parse_query(query), chosen, *view.hidden))

    def _current(self, connection: Connection, hidden: Withheld) -> _View | None:
        """None when there is nothing to index. `hidden` is renewed whenever the ledger grows."""
        with self._lock:
            view, version = self._view, self._version()
            if view and view.opened.version == version and view.withheld is hidden:
                return view
            self._view, wanted = None, current_stamps(connection)
            if not wanted:
                return None
            opened = view.opened if view and view.opened.version == version else self._open()
            behind = set(map(window_of_stamp, wanted ^ opened.stamps.keys()))
            self._view = _View(opened, hidden, _hide(opened.stamps, wanted, hidden), len(behind))
            return self._view

    def _version(self) -> object:
        try:
            status = (self._folder / META).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _open(self) -> _Opened:
        version = self._version()
        index, stamps = open_existing(self._folder)
        return _Opened(version, Matcher(index.searcher()), stamps)


def _hide(held: dict[str, int], wanted: set[str], hidden: Withheld) -> list[Clause]:
    """The rule judges today's rows, so outdated documents within its reach are hidden too."""
    windows = set(map(window_of_stamp, wanted))
    counts = Counter(map(window_of_id, hidden.ids))
    whole = {
        stamp
        for stamp, articles in held.items()
        if (
            counts[window_of_stamp(stamp)] == articles
            if stamp in wanted
            else stamp.startswith(hidden.rule.starts) or window_of_stamp(stamp) not in windows
        )
    }
    covered = set(map(window_of_stamp, whole))
    singly = [each for each in hidden.ids if window_of_id(each) not in covered]
    return without("stamp", sorted(whole)) + without("id", sorted(singly))


def _among(
    connection: Connection, ids: Sequence[str], chosen: ArticleFilter, order: Order
) -> tuple[list[str], Counts]:
    """Named articles need no index."""
    query = _HITS.add_columns(article.c.bulletin, article.c.position)
    rows = sorted(
        connection.execute(query.where(*chosen.conditions(connection)), {"ids": ids}),
        key=lambda row: (order_of(row.published_on, row.bulletin, row.position or 0), row.id),
        reverse=order is Order.NEWEST,
    )
    counts = ordered_counts(
        Counter(row.published_on.year for row in rows),
        Counter(row.section for row in rows if row.section),
        Counter(row.issuer for row in rows if row.issuer),
    )
    return [row.id for row in rows], counts


def _hits(connection: Connection, ids: Sequence[str], marked: ParsedQuery | None) -> list[Hit]:
    if not ids:
        return []
    hits: dict[str, Hit] = {}
    for row in connection.execute(_HITS if marked is None else _HITS_WITH_TEXT, {"ids": ids}):
        shown: list[Any] = list(row[: len(_LISTED)])
        if marked is not None:
            shown += [marks(row.title, marked), excerpt(row.body, marked)]
        hits[row.id] = Hit(*shown)
    return [hits[each] for each in ids if each in hits]
