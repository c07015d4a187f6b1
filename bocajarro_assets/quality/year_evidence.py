"""Gathering a year's evidence, from the tables and the ledger."""

from collections import Counter
from collections.abc import Callable, Iterator

from sqlalchemy import ColumnElement, Connection, Table, func, select

from bocajarro_assets.boc.addresses import WWW, Address, PageKind, known_address, year_address
from bocajarro_assets.boc.assembly import TextSource
from bocajarro_assets.engine.assets import Partition
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.privacy.robots_reach import Reach
from bocajarro_assets.quality.evidence import Link, Profile, YearArticle, YearEvidence, subject_of
from bocajarro_assets.store import robots
from bocajarro_assets.store.ledger import LAST_KEY, Outcome
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import article, failure, link, page

_DOWNLOADED_BY = {
    PageKind.BULLETIN_INDEX: "bulletin_page",
    PageKind.BULLETIN_ARTICLE: "article_pages",
}


def year_evidence(partition: Partition) -> YearEvidence:
    connection, year = partition.connection, int(partition.key)
    keys = partition.facts.calendar.bulletins_in(YEARS, partition.key)
    shelf = Shelf(connection, partition.key)
    indexes = [
        {listing.address.bulletin for listing in found.record}
        for found in shelf.history(year_address(year))
    ]
    ever_listed = sorted(set().union(*indexes))
    html = page.c.name.in_(list(_DOWNLOADED_BY))
    stored = sorted(connection.scalars(select(page.c.url).where(_in(page, year), html).distinct()))
    articles = connection.execute(
        select(*article.c["id", "bulletin", "number", "section"], page.c.sha256)
        .outerjoin(page, (page.c.id == article.c.page_id) & html)
        .where(_in(article, year))
    )
    return YearEvidence(
        year,
        has_index=bool(indexes),
        index_defect="; ".join(shelf.problems),
        dates={int(key[5:]): partition.facts.calendar.dates[key] for key in keys},
        listed={number: number in indexes[-1] for number in ever_listed} if indexes[1:] else None,
        whole=_whole_bulletins(connection, year),
        articles=sorted(map(YearArticle._make, articles)),
        derived={
            key: last.reason if last.outcome == Outcome.FAILED else None
            for key in keys
            if (last := partition.facts.heads["articles"].get(key))
            if last.outcome != Outcome.CLEARED
        },
        links=list(_links(partition, set(stored))),
        stored=[known_address(url) for url in stored],
        allows=_robots_test(connection) if stored else None,
        profile=_profile(partition, year),
        neighbours=[
            found for other in (year - 1, year + 1) if (found := _profile(partition, other))
        ],
    )


def _in(table: Table, year: int) -> ColumnElement[bool]:
    return table.c.window_key.between(str(year), f"{year}{LAST_KEY}")


def _whole_bulletins(connection: Connection, year: int) -> frozenset[int]:
    """Those whose articles came from their index, or from the PDF of the whole bulletin."""
    complete = article.c.listed | (article.c.text_source == TextSource.BULLETIN_PDF.value)
    query = select(article.c.bulletin).where(_in(article, year), complete).distinct()
    return frozenset(connection.scalars(query))


def _links(partition: Partition, stored: set[str]) -> Iterator[Link]:
    connection, year, heads = partition.connection, int(partition.key), partition.facts.heads
    failures = select(failure.c.url, failure.c.kind).where(_in(failure, year))
    failed = {
        row.url: row.kind for row in connection.execute(failures.order_by(failure.c.created_at))
    }
    links = select(link.c.url).where(_in(link, year), link.c.type.in_(list(_DOWNLOADED_BY)))
    for url in sorted(connection.scalars(links)):
        address = known_address(url)
        last = heads[_DOWNLOADED_BY[address.kind]].get(address.partition)
        listing = heads["article_links"].get(address.partition) if address.item else None
        # Links that arrived after the download ended are still to be asked for.
        finished = last is not None and last.outcome == Outcome.DONE
        if last and listing and last.known < listing.known:
            finished = False
        unknown = "lost" if finished else "pending"
        yield Link(subject_of(address), "stored" if url in stored else failed.get(url, unknown))


def _robots_test(connection: Connection) -> Callable[[Address], bool] | None:
    if (served := robots.last_good(connection, WWW)) is None:
        return None
    reach = Reach(served.rules, pdfs=False)
    return lambda address: not reach.forbids(address.partition, address.url)


def _profile(partition: Partition, year: int) -> Profile | None:
    facts = partition.facts
    keys = facts.calendar.bulletins_in(YEARS, str(year))
    listing = facts.heads["bulletin_links"].get(str(year))
    whole = _whole_bulletins(partition.connection, year)
    # A bulletin that is only a PDF, forbidden or gone must not keep its year from being compared.
    if not listing or not listing.known or len(whole) < len(keys) * 0.9:
        return None
    sections = partition.connection.execute(
        select(article.c.section, func.count())
        .where(_in(article, year), article.c.bulletin.in_(whole))
        .group_by(article.c.section)
    )
    mix = Counter(dict(sorted((section or "", count) for section, count in sections)))
    days = [day for key in keys if (day := facts.calendar.dates[key])]
    # The year under check is also over once the next has begun, even if its index was cut short.
    followed = str(year) == partition.key and facts.calendar.bulletins_in(YEARS, str(year + 1))
    return Profile(year, len(whole), mix, bool(followed) or any(day.month == 12 for day in days))
