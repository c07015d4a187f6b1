"""Queries that name an article or a bulletin."""

import re
from typing import NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.names import ActName, BulletinName, parse_name
from bocajarro_assets.privacy.withholding import Withheld
from bocajarro_assets.search.query import QUOTES
from bocajarro_assets.store.lookup import bulletin_articles, find_articles, window_of

_BARE_NUMBER = re.compile(r"\W*\d{1,3}(?!\d)")


class Named(NamedTuple):
    ids: list[str]
    is_whole_query: bool = False


def named_by(connection: Connection, query: str, withheld: Withheld) -> Named:
    """A withheld article's name gives what the name of no article would."""
    name = parse_name(query)
    if name is None or _BARE_NUMBER.match(query):  # "29/2020" is more often an act than a bulletin.
        return Named([])
    if isinstance(name, BulletinName):
        ids = [row["id"] for row in bulletin_articles(connection, window_of(name))]
    else:
        ids = find_articles(connection, name)
    ids = [each for each in ids if each not in withheld]
    return Named(ids, bool(ids) and not (isinstance(name, ActName) and _asks_more(query, name)))


def _asks_more(query: str, name: ActName) -> bool:
    """Quotes ask for the act's mentions, and so do words after its name."""
    return query[0] in QUOTES or parse_name(query.rpartition(" ")[0]) == name
