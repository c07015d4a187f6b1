"""A bulletin's pages: its index, the links in it, its articles and its PDFs."""

from dataclasses import replace

from sqlalchemy import bindparam, select

from bocajarro_assets.assets.archive import ROBOTS_TXT
from bocajarro_assets.assets.links import link_rows
from bocajarro_assets.assets.years import bulletin_links
from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    Address,
    PageKind,
    bulletin_address,
    known_address,
    split_bulletin_key,
)
from bocajarro_assets.boc.pages import parse_page
from bocajarro_assets.boc.supplements import whole_pdf
from bocajarro_assets.engine.assets import (
    FACET,
    Partition,
    Rows,
    after,
    derived_asset,
    optional,
    raw_asset,
    required,
)
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.engine.partitions import BULLETINS
from bocajarro_assets.store import failures
from bocajarro_assets.store.bulletins import read_bulletin
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.ledger import Attempt
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import link

_ARTICLE_LINKS = (
    select(link.c.url)
    .where(link.c.window_key == bindparam("key"), link.c.type == PageKind.BULLETIN_ARTICLE.value)
    .order_by(link.c.id)
)


@raw_asset(
    partitions=BULLETINS,
    job="bulletins",
    deps=[after(bulletin_links)],
    sources=[ROBOTS_TXT],
    kinds=(PageKind.BULLETIN_INDEX,),
)
def bulletin_page(bulletin: Partition) -> list[Address]:
    """A bulletin's index of articles."""
    return [bulletin_address(*split_bulletin_key(bulletin.key))]


@derived_asset(partitions=BULLETINS, job="bulletins", deps=[required(bulletin_page)], tables=[link])
def article_links(bulletin: Partition) -> Rows:
    """Links to a bulletin's articles and PDFs, in the `link` table."""
    shelf = Shelf(bulletin.connection, bulletin.key)
    indexes = shelf.history(bulletin_address(*split_bulletin_key(bulletin.key)))
    history = (
        (version, [index.pdf, *(to for each in index.entries for to in (each.address, each.pdf))])
        for version, index in indexes
    )
    numbers = [(address.url, entry.number) for address, entry in shelf.listed.items()]
    return replace(link_rows(shelf, history, PageKind.BULLETIN_ARTICLE), facet=numbers)


@raw_asset(
    partitions=BULLETINS,
    job="bulletins",
    # The facet says which article is at each address: if it changes, a stored page is another's.
    deps=[required(article_links), optional(article_links, FACET)],
    sources=[ROBOTS_TXT],
    kinds=(PageKind.BULLETIN_ARTICLE,),
    typical_pages=24,
    waits=True,
    gaps_allowed=True,
)
def article_pages(bulletin: Partition) -> list[Address]:
    """The page of each of a bulletin's articles. A 404 is a gap, tried again later."""
    urls = bulletin.connection.scalars(_ARTICLE_LINKS, {"key": bulletin.key})
    return [known_address(url) for url in urls]


def _pdfs_expected(facts: Facts, key: str) -> int | None:
    """About one for each article that lacks text, once the bulletin's pages have been read."""
    rows = facts.heads["articles"].get(key)
    if rows is None or key not in facts.heads[article_pages.name]:
        return None
    return rows.incomplete + rows.known - rows.stored if rows.known else 1


def stored_pdfs(last: Attempt) -> str | None:
    """Finding that a bulletin needs no PDF changes nothing."""
    return last.output_fingerprint if last.stored else None


@raw_asset(
    partitions=BULLETINS,
    job="bulletins",
    # The facet says which pages are gone: their PDFs stand in for them.
    deps=[required(article_pages), optional(article_pages, FACET), optional(bulletin_page)],
    sources=[ROBOTS_TXT],
    kinds=PDF_KINDS,
    typical_pages=6,
    typical_bytes=1_000_000,
    estimate=_pdfs_expected,
    by_default=False,
    waits=True,
    gaps_allowed=True,
)
def pdfs(partition: Partition) -> list[Address]:
    """The PDFs that add text to a bulletin: annexes, and articles that have no page.

    A PDF is never a way round a rule against an article's page.
    """
    shelf = Shelf(partition.connection, partition.key, parse_page)
    bulletin = read_bulletin(shelf, with_pdfs=False)
    standing = {
        url: failure
        for url, failure in failures.latest(partition.connection, partition.key).items()
        if failure.outlasts(shelf.versions.get(url, []))
    }
    wanted: list[Address | None] = []
    for article in bulletin.articles:
        page = article.entry.address
        failure = standing.get(page.url) if page else None
        if failure and failure.kind is FailureKind.FORBIDDEN:
            continue
        if article.page or page is None or (failure and failure.kind is FailureKind.GONE):
            wanted += article.missing_pdfs or ([whole_pdf(bulletin)] if not article.body else [])
    if bulletin.has_index and not bulletin.lists_articles:
        wanted.append(whole_pdf(bulletin))
    # Up to 2009 a bulletin has a PDF of its own; later ones link only their summary.
    return [
        address
        for address in dict.fromkeys(wanted)
        if address and (address.kind is not PageKind.BULLETIN_PDF or address == bulletin.pdf)
    ]
