"""Which pages each raw window wants."""

from sqlalchemy import bindparam, select

from bocajarro_assets.boc import addresses
from bocajarro_assets.boc.addresses import SEDE, WWW, Address, PageKind, known_address
from bocajarro_assets.boc.supplements import whole_pdf
from bocajarro_assets.pipeline.contracts import Source
from bocajarro_assets.store import failures, robots
from bocajarro_assets.store.bulletins import read_bulletin
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.tables import link

_ARTICLE_LINKS = (
    select(link.c.url)
    .where(link.c.window_key == bindparam("window"), link.c.type == PageKind.BULLETIN_ARTICLE.value)
    .order_by(link.c.id)
)


def robots_files(source: Source) -> list[Address]:
    """The sede host's is first fetched when a page there is."""
    origins = [WWW, SEDE] if robots.in_force(source.connection, SEDE) else [WWW]
    return [addresses.robots_address(origin) for origin in origins]


def archive_page(source: Source) -> list[Address]:
    return [addresses.ARCHIVE]


def year_page(source: Source) -> list[Address]:
    return [addresses.year_address(int(source.window))]


def bulletin_page(source: Source) -> list[Address]:
    return [addresses.bulletin_address(*addresses.split_bulletin_key(source.window))]


def article_pages(source: Source) -> list[Address]:
    urls = source.connection.scalars(_ARTICLE_LINKS, {"window": source.window})
    return [known_address(url) for url in urls]


def pdfs(source: Source) -> list[Address]:
    """Only those that add text, and never as a way round a rule against an article's page."""
    bulletin = read_bulletin(source.shelf, source.window, with_pdfs=False)
    standing = {
        url: failure
        for url, failure in failures.latest(source.connection, source.window).items()
        if failure.outlasts(source.shelf.versions.get(url, []))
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
