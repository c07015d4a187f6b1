"""Queries that name an article or a bulletin. They need no index."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.names import ActName, BulletinName, parse_name
from bocajarro_assets.boc.sections import subsection_name
from bocajarro_assets.privacy.withholding import Withheld
from bocajarro_assets.search.analysis import Phrase, words
from bocajarro_assets.search.counting import ordered_counts
from bocajarro_assets.search.documents import order_of
from bocajarro_assets.search.hits import HITS
from bocajarro_assets.search.query import QUOTES, in_any_text, period_asked
from bocajarro_assets.search.results import Counts, Order
from bocajarro_assets.search.vocabulary import FUNCTION_WORDS, TOO_COMMON
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.lookup import bulletin_articles, bulletin_key_of, find_articles
from bocajarro_assets.store.tables import article

_BARE_NUMBER = re.compile(r"\W*\d{1,3}(?!\d)")
_SHORTEST_PASTED = 4


class Named(NamedTuple):
    ids: list[str]
    is_whole_query: bool = False
    is_bulletin: bool = False
    anchor: str | None = None
    """Of the provision that it names."""


def named_by(connection: Connection, query: str, withheld: Withheld) -> Named:
    """A withheld article's name gives what the name of no article would."""
    query = in_any_text(query)  # "Titles alone" may be left over, like any filter.
    # "29/2020" is more often an act than a bulletin.
    name = None if _BARE_NUMBER.match(query) or period_asked(query) else parse_name(query)
    if name is None:
        return Named([])
    if isinstance(name, BulletinName):
        ids = [row["id"] for row in bulletin_articles(connection, bulletin_key_of(name))]
    else:
        ids = find_articles(connection, name)
    ids = [each for each in ids if each not in withheld]
    if not (ids and isinstance(name, ActName)):
        return Named(ids, bool(ids), isinstance(name, BulletinName))
    # Quotes ask for the act's mentions, and so do other words after its name.
    if query[0] in QUOTES:
        return Named(ids)
    opened = _described(connection, ids, words(name.rest))
    return Named(opened or ids, bool(opened), anchor=name.provision)


def among(
    connection: Connection, ids: Sequence[str], chosen: ArticleFilter, order: Order
) -> tuple[list[str], Counts]:
    chosen = chosen.settled(connection)
    query = HITS.add_columns(article.c.bulletin, article.c.position, article.c.unit)
    rows = sorted(
        connection.execute(query.where(*chosen.conditions(connection)), {"ids": ids}),
        key=lambda row: (order_of(row.published_on, row.bulletin, row.position or 0), row.id),
        reverse=order is Order.NEWEST,
    )
    issuers = Counter(row.issuer for row in rows if row.issuer)
    issuers.update([row.unit for row in rows if row.unit in issuers and row.unit != row.issuer])
    counts = ordered_counts(
        chosen,
        Counter(row.published_on.year for row in rows),
        Counter(row.section for row in rows if row.section),
        Counter(subsection_name(row.subsection) for row in rows if row.subsection),
        issuers,
    )
    return [row.id for row in rows], counts


def _described(connection: Connection, ids: list[str], rest: Phrase) -> list[str]:
    """Those whose name goes on with these words: "de Aguas", an issuer, or a pasted title."""
    if not rest:
        return ids
    if rest[0] not in FUNCTION_WORDS and len(rest) < _SHORTEST_PASTED:
        return []
    rows = connection.execute(HITS, {"ids": ids})
    sought = set(rest) - TOO_COMMON
    return [row.id for row in rows if sought.issubset(words(f"{row.title} {row.issuer or ''}"))]
