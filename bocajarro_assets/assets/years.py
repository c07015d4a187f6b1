"""A year's index, and the bulletins that it lists."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from bocajarro_assets.assets.archive import ROBOTS_TXT, year_links
from bocajarro_assets.assets.links import link_rows
from bocajarro_assets.boc.addresses import Address, PageKind, year_address
from bocajarro_assets.engine.assets import (
    Partition,
    Rows,
    after,
    derived_asset,
    raw_asset,
    required,
)
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import bulletin, link
from bocajarro_assets.store.targets import LISTED_BULLETINS, Row


@raw_asset(
    partitions=YEARS,
    job="years",
    deps=[after(year_links)],
    sources=[ROBOTS_TXT],
    kinds=(PageKind.YEAR_INDEX,),
)
def year_page(year: Partition) -> list[Address]:
    """Start here: materialize a year to archive all its bulletins. At the default rate a year
    takes about 1 hour, and the whole gazette about 40 hours. Cancelling stops the downloads.

    The asset itself is the year's index.
    """
    return [year_address(int(year.key))]


@derived_asset(
    partitions=YEARS, job="years", deps=[required(year_page)], tables=[link, LISTED_BULLETINS]
)
def bulletin_links(year: Partition) -> Rows:
    """A year's bulletins, in `link` and `bulletin`. Each becomes a partition."""
    return year_rows(year.connection, year.key)


def year_rows(connection: Connection, year: str, as_of: datetime | None = None) -> Rows:
    shelf = Shelf(connection, year, as_of=as_of)
    bulletins: dict[Address, Row] = {}
    history = []
    for version, listings in shelf.history(year_address(int(year))):
        history.append((version, [each.address for each in listings]))
        for listing in listings:
            row = bulletins.setdefault(listing.address, {"listing_page_id": version.id})
            row["year"], row["number"] = listing.address.year, listing.address.bulletin
            row["listed_on"] = listing.published_on or row.get("listed_on")
            row["listed_pdf_url"] = listing.pdf.url if listing.pdf else row.get("listed_pdf_url")
    links = link_rows(shelf, history, PageKind.BULLETIN_INDEX)
    return replace(links, tables={**links.tables, bulletin: list(bulletins.values())})
