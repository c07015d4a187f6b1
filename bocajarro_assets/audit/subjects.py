"""What someone asks about: its page and its row, as they are now or as they were at some time."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Table, select

from bocajarro_assets.assets.articles import bulletin_rows
from bocajarro_assets.assets.years import year_rows
from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    Address,
    PageKind,
    article_id,
    bulletin_address,
    known_address,
    parse_address,
    pdf_address,
    year_address,
)
from bocajarro_assets.boc.issuers import parse_issuers
from bocajarro_assets.boc.names import ActName, ArticleName, BulletinName, Name, NumberName, name_of
from bocajarro_assets.boc.pages import parse_page, with_readings
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.history.versions import annex_links
from bocajarro_assets.scans.keeping import readings_as_of
from bocajarro_assets.store import issuers, lookup
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import article, bulletin, page
from bocajarro_assets.store.targets import Row


class Subject(NamedTuple):
    address: Address | None
    """Its page: for an article, the one that its row was made from. None if none is known."""
    article: Row | None = None
    bulletin: Address | None = None
    """The index of the bulletin that it is, or would be in."""


def page_named(text: str) -> Address | None:
    """The page that a URL, a PDF's file name or a bare year names."""
    text = text.strip().strip("<>\"'")
    if re.fullmatch(r"(19|20)\d\d", text, re.ASCII):
        return year_address(int(text))
    if "/" not in text:
        return parse_address(f"/{text}") if text.lower() == "robots.txt" else pdf_address(text)
    return parse_address(text) or parse_address(f"https://{text}")


def owner_of(connection: Connection, address: Address) -> Name | None:
    """What a page names. Only the article that links to an annex can say that it is its own."""
    if address.kind is not PageKind.ANNEX_PDF:
        return name_of(address)
    shelf = Shelf(connection, address.partition, parse_page)
    linking = {
        each.item.zfill(3)
        for each in shelf.addresses(PageKind.BULLETIN_ARTICLE)
        if any(address.url in annex_links(record) for _, record in shelf.history(each))
    }
    if len(linking) != 1:
        ids = [article_id(address.year, address.bulletin, each) for each in sorted(linking)]
        raise BocajarroError(
            f"That annex is linked from {', '.join(ids) or 'no archived article'}. "
            "Name the article by its id, URL or CVE."
        )
    return ArticleName(address.year, address.bulletin, *linking)


def locate(connection: Connection, wanted: Address | Name) -> Subject:
    if isinstance(wanted, BulletinName):
        wanted = bulletin_address(wanted.year, wanted.number)
    if isinstance(wanted, Address):
        index = bulletin_address(wanted.year, wanted.bulletin) if wanted.bulletin else None
        name = name_of(wanted) if wanted.kind is PageKind.BULLETIN_ARTICLE else None
        row = _article(connection, name) if name else None
        own = row and page_of(connection, row) == wanted
        return Subject(wanted, row if own else None, index)
    if row := _article(connection, wanted):
        index = bulletin_address(row["year"], row["bulletin"])
        return Subject(page_of(connection, row), row, index)
    if isinstance(wanted, ActName):
        return Subject(None)
    index = bulletin_address(wanted.year, wanted.bulletin)
    if isinstance(wanted, ArticleName):
        return Subject(parse_address(f"{index.url}{wanted.item}.html"), None, index)
    return Subject(None, None, index)


def address_of_download(connection: Connection, page_id: int) -> Address:
    if url := connection.scalar(select(page.c.url).where(page.c.id == page_id)):
        return known_address(url)
    raise BocajarroError(f"No stored page has the number {page_id}.")


def _article(connection: Connection, name: Name) -> Row | None:
    found = only(lookup.find_articles(connection, name))
    return lookup.article_row(connection, found) if found else None


def page_of(connection: Connection, row: Row) -> Address | None:
    used = address_of_download(connection, row["page_id"]) if row["page_id"] else None
    listed = known_address(row["url"]) if row["url"] else None
    return used if used and not (listed and used.kind in PDF_KINDS) else listed


class BulletinView(NamedTuple):
    bulletin: Row
    articles: list[Row]


class Viewer:
    def __init__(self, connection: Connection, as_of: datetime | None) -> None:
        self._connection, self._as_of = connection, as_of

    def bulletin(self, name: BulletinName) -> BulletinView | None:
        key = lookup.bulletin_key_of(name)
        if self._as_of is None:
            row = lookup.bulletin_row(self._connection, name.year, name.number)
            return (
                BulletinView(row, lookup.bulletin_articles(self._connection, key)) if row else None
            )
        derived = self._derived(key)
        printed, articles = derived[bulletin], derived[article]
        listed = year_rows(self._connection, key[:4], self._as_of).tables[bulletin]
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
        rows = self._derived(lookup.bulletin_key_of(name))[article]
        found = only(lookup.match_articles(name, rows))
        return next((row for row in rows if row["id"] == found), None)

    def _derived(self, key: str) -> Mapping[Table, Sequence[Row]]:
        rules = parse_issuers(issuers.accepted_text(self._connection, self._as_of))
        parser = with_readings(readings_as_of(self._connection, key, self._as_of))
        return bulletin_rows(Shelf(self._connection, key, parser, self._as_of), rules).tables


def only(ids: list[str]) -> str | None:
    if len(ids) > 1:
        raise BocajarroError(f"That name fits more than one article: {', '.join(ids)}. Use an id.")
    return ids[0] if ids else None
