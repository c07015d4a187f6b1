"""An article or a bulletin as it is now, or as the pages stored by some time give it."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.issuers import parse_issuers
from bocajarro_assets.boc.names import ActName, ArticleName, BulletinName, NumberName
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.contracts import Source
from bocajarro_assets.pipeline.facts import load_facts_for
from bocajarro_assets.store import issuers, lookup
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import bulletin
from bocajarro_assets.store.targets import Row


class BulletinView(NamedTuple):
    bulletin: Row
    articles: list[Row]


class Viewer:
    def __init__(self, archive: Archive, connection: Connection, as_of: datetime | None) -> None:
        self._archive, self._connection, self._as_of = archive, connection, as_of

    def bulletin(self, name: BulletinName) -> BulletinView | None:
        key = lookup.window_of(name)
        if self._as_of is None:
            row = lookup.bulletin_row(self._connection, name.year, name.number)
            return (
                BulletinView(row, lookup.bulletin_articles(self._connection, key)) if row else None
            )
        printed, articles, _ = graph.ARTICLES.derive(self._source(key)).rows
        listed = graph.BULLETIN_LINKS.derive(self._source(key[:4])).rows[1]
        known = [row for row in (*listed, *printed) if row["number"] == name.number]
        if not known:
            return None
        row = dict.fromkeys(bulletin.c.keys()) | {k: v for each in known for k, v in each.items()}
        row["published_on"] = row["printed_on"] or row["listed_on"]
        row["pdf_url"] = row["printed_pdf_url"] or row["listed_pdf_url"]
        without_bodies = [{k: v for k, v in each.items() if k != "body"} for each in articles]
        return BulletinView(row, lookup.in_printed_order(without_bodies))

    def article(self, name: ArticleName | NumberName | ActName) -> Row | None:
        """Raises `BocajarroError`, naming the candidates, when the name fits more than one."""
        if self._as_of is None:
            found = only(lookup.find_articles(self._connection, name))
            return lookup.article_row(self._connection, found) if found else None
        if isinstance(name, ActName):
            found = only(lookup.find_articles(self._connection, name))
            if found is None:
                return None
            name = ArticleName(int(found[:4]), int(found[5:8]), found[9:])
        rows = graph.ARTICLES.derive(self._source(lookup.window_of(name))).rows[1]
        found = only(lookup.match_articles(name, rows))
        return next((row for row in rows if row["id"] == found), None)

    def _source(self, key: str) -> Source:
        step = graph.BULLETIN_LINKS if key.isdigit() else graph.ARTICLES
        facts = load_facts_for(self._archive, self._connection, graph.STEPS, step, key)
        rules = parse_issuers(issuers.accepted_text(self._connection, self._as_of))
        facts.references[graph.ISSUERS_TOML.name] = rules
        return Source(self._archive, self._connection, key, facts, self._as_of)


def only(ids: list[str]) -> str | None:
    if len(ids) > 1:
        raise BocajarroError(f"That name fits more than one article: {', '.join(ids)}. Use an id.")
    return ids[0] if ids else None
