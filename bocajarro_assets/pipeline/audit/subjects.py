"""The page, and the row if there is one, that someone asks about."""

import re
from typing import NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    Address,
    PageKind,
    bulletin_address,
    known_address,
    parse_address,
    pdf_address,
    year_address,
)
from bocajarro_assets.boc.names import ActName, ArticleName, BulletinName, Name, name_of
from bocajarro_assets.pipeline.outlets.viewing import only
from bocajarro_assets.store import lookup
from bocajarro_assets.store.tables import page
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


def locate(connection: Connection, wanted: Address | Name) -> Subject:
    if isinstance(wanted, BulletinName):
        wanted = bulletin_address(wanted.year, wanted.number)
    if isinstance(wanted, Address):
        index = bulletin_address(wanted.year, wanted.bulletin) if wanted.bulletin else None
        name = name_of(wanted) if wanted.kind is PageKind.BULLETIN_ARTICLE else None
        row = _article(connection, name) if name else None
        own = row and _page_of(connection, row) == wanted
        return Subject(wanted, row if own else None, index)
    if row := _article(connection, wanted):
        index = bulletin_address(row["year"], row["bulletin"])
        return Subject(_page_of(connection, row), row, index)
    if isinstance(wanted, ActName):
        return Subject(None)
    index = bulletin_address(wanted.year, wanted.bulletin)
    if isinstance(wanted, ArticleName):
        return Subject(parse_address(f"{index.url}{wanted.item}.html"), None, index)
    return Subject(None, None, index)


def address_of_download(connection: Connection, page_id: int) -> Address:
    return known_address(
        connection.execute(select(page.c.url).where(page.c.id == page_id)).scalar_one()
    )


def _article(connection: Connection, name: Name) -> Row | None:
    found = only(lookup.find_articles(connection, name))
    return lookup.article_row(connection, found) if found else None


def _page_of(connection: Connection, row: Row) -> Address | None:
    used = address_of_download(connection, row["page_id"]) if row["page_id"] else None
    listed = known_address(row["url"]) if row["url"] else None
    return used if used and not (listed and used.kind in PDF_KINDS) else listed
