"""The top of the site: its rules for robots, and its list of years."""

from datetime import timedelta

from sqlalchemy import Connection

from bocajarro_assets.alerts.feeds import refresh_feeds
from bocajarro_assets.assets.links import link_rows
from bocajarro_assets.boc.addresses import (
    ARCHIVE,
    SEDE,
    WHOLE,
    WWW,
    Address,
    PageKind,
    robots_address,
)
from bocajarro_assets.engine.assets import (
    Partition,
    Rows,
    Source,
    after,
    derived_asset,
    raw_asset,
    required,
)
from bocajarro_assets.store import ledger
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import link


@raw_asset(
    job="archive",
    kinds=(PageKind.ROBOTS,),
    gaps_allowed=True,
    max_age=timedelta(hours=23, minutes=50),
    afterwards=refresh_feeds,  # New rules may withhold an article that is in a feed.
)
def robots(site: Partition) -> list[Address]:
    """Each host's robots.txt, never more than a day old when a page is requested.

    The sede host's is fetched even if no PDF is, as a rule against one withholds its article.
    """
    return [robots_address(WWW), robots_address(SEDE)]


def _rules_in_force(connection: Connection) -> str:
    last = ledger.head(connection, robots.name, WHOLE)
    return f"{last.output_fingerprint}+{last.gone}" if last else ""


# New rules can only give a partition more to download if the old ones held something back.
ROBOTS_TXT = Source(
    "robots.txt",
    _rules_in_force,
    lambda rules, key, calendar, last: rules if last and last.forbidden else "",
)


@raw_asset(
    job="archive",
    deps=[after(robots)],
    sources=[ROBOTS_TXT],
    kinds=(PageKind.ARCHIVE, PageKind.ROOT),
)
def archive_page(site: Partition) -> list[Address]:
    """The page that lists the gazette's years."""
    return [ARCHIVE]


@derived_asset(job="archive", deps=[required(archive_page)], tables=[link])
def year_links(site: Partition) -> Rows:
    """Links to each year's index, in the `link` table."""
    shelf = Shelf(site.connection, site.key)
    return link_rows(shelf, shelf.history(ARCHIVE), PageKind.YEAR_INDEX)
