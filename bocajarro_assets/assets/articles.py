"""A bulletin's row, its articles, and what they cite."""

from collections import Counter
from datetime import date

from sqlalchemy import Connection, select

from bocajarro_assets.assets.bulletins import article_pages, bulletin_page, pdfs, stored_pdfs
from bocajarro_assets.boc.acts import read_act
from bocajarro_assets.boc.addresses import bulletin_key, year_address
from bocajarro_assets.boc.assembly import Article, Bulletin
from bocajarro_assets.boc.citations import find_citations
from bocajarro_assets.boc.issuers import Issuers, spelling_key
from bocajarro_assets.boc.pages import with_readings
from bocajarro_assets.changes.tables import NotedArticles
from bocajarro_assets.engine.assets import (
    PageCounts,
    Partition,
    Rows,
    Source,
    derived_asset,
    optional,
)
from bocajarro_assets.engine.partitions import BULLETINS, Calendar
from bocajarro_assets.references.tables import reference, reference_rows
from bocajarro_assets.scans.keeping import last_passes, readings_until
from bocajarro_assets.scans.tables import picture, picture_rows
from bocajarro_assets.store import issuers, tables
from bocajarro_assets.store.bulletins import read_bulletin
from bocajarro_assets.store.ledger import Attempt, fingerprint
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.targets import PRINTED_BULLETIN, Row


def _names_in_force(rules: Issuers, key: str, calendar: Calendar, last: Attempt | None) -> str:
    day = calendar.dates.get(key)
    names = rules.names_on(day) if day and rules.rules else None
    return fingerprint(names) if names else ""


ISSUERS_TOML = Source("issuers.toml", issuers.accepted, _names_in_force)
_UNDATED = select(*tables.bulletin.c["year", "number", "listed_on"]).where(
    tables.bulletin.c.printed_on.is_(None), tables.bulletin.c.page_id.is_not(None)
)


def _borrowed_dates(connection: Connection) -> dict[str, str]:
    return {bulletin_key(*name): str(day or "") for *name, day in connection.execute(_UNDATED)}


# Not a dependency on the year's index, or each new bulletin would make its whole year stale.
LISTED_DATE = Source("its listed date", _borrowed_dates, lambda days, key, *_: days.get(key, ""))
READINGS = Source(
    "readings",
    last_passes,
    lambda passes, key, *_: fingerprint(passes[key]) if key in passes else "",
    last_passes,
)


@derived_asset(
    partitions=BULLETINS,
    job="bulletins",
    deps=[optional(bulletin_page), optional(article_pages), optional(pdfs, stored_pdfs)],
    sources=[ISSUERS_TOML, LISTED_DATE, READINGS],
    tables=[PRINTED_BULLETIN, reference, picture, NotedArticles(tables.article)],
)
def articles(bulletin: Partition) -> Rows:
    """A bulletin's rows in `article`, `reference` and `bulletin`, from its pages."""
    readings = readings_until(
        bulletin.connection, bulletin.facts.source(READINGS).get(bulletin.key)
    )
    shelf = Shelf(bulletin.connection, bulletin.key, with_readings(readings))
    return bulletin_rows(shelf, bulletin.facts.source(ISSUERS_TOML))


def bulletin_rows(shelf: Shelf, rules: Issuers) -> Rows:
    """From any versions of its pages: the newest, those of some time, or a dataset's."""
    bulletin = read_bulletin(shelf)
    empty: list[Row] = []
    nothing = dict.fromkeys((tables.bulletin, tables.article, reference), empty)
    nothing[picture] = picture_rows(shelf.key, bulletin)
    if bulletin.heading is None:
        return Rows(nothing, shelf.problems, facet=[])
    own_row = {
        "year": bulletin.year,
        "number": bulletin.number,
        "page_id": bulletin.page_id,
        "printed_on": bulletin.heading.published_on,
        "printed_pdf_url": bulletin.pdf.url if bulletin.pdf else None,
        "extraordinary": bulletin.heading.extraordinary,
    }
    day = bulletin.heading.published_on or _date_elsewhere(shelf, bulletin)
    if day is None:
        cause = f"{bulletin.heading.misprint!r} gives no date, and its year's index is needed"
        return Rows(nothing | {tables.bulletin: [own_row]}, [*shelf.problems, cause], facet=[])
    names = rules.names_on(day)
    found = sorted(bulletin.articles, key=lambda article: article.id)
    rows = [_article_row(shelf.key, bulletin, article, day, names) for article in found]
    references = [
        row
        for article in found
        for row in reference_rows(
            shelf.key,
            article.id,
            find_citations(
                article.entry.title,
                article.body,
                day,
                article.entry.title_links,
                article.entry.issuer,
            ),
        )
    ]
    stored = [article for article in found if article.page_id is not None]
    with_text = sum(article.body is not None for article in found)
    tally = Counter((row["section"] or "", row["issuer"] or "") for row in rows)
    return Rows(
        {
            tables.bulletin: [own_row],
            tables.article: rows,
            reference: references,
            picture: picture_rows(shelf.key, bulletin),
        },
        shelf.problems,
        facet=sorted(tally.items()),
        counts=PageCounts(
            len(rows), len(stored), incomplete=sum(each.text_missing for each in stored)
        ),
        metadata={
            "published on": day.isoformat(),
            "articles": len(rows),
            "articles with text": with_text,
            "articles with text missing": sum(article.text_missing for article in found),
            "references": len(references),
            "page ids": sorted(
                {bulletin.page_id or 0} | {each.page_id for each in found if each.page_id}
            ),
        },
    )


def _date_elsewhere(shelf: Shelf, bulletin: Bulletin) -> date | None:
    """In its year's index, or else in the heading of one of its articles."""
    indexes = shelf.of_its_year().history(year_address(bulletin.year))
    listings = [
        each for _, found in indexes for each in found if each.address.partition == shelf.key
    ]
    days = [each.published_on for each in reversed(listings)]
    days += [each.page.record.heading.published_on for each in bulletin.articles if each.page]
    return next(filter(None, days), None)


def _article_row(
    key: str, bulletin: Bulletin, article: Article, day: date, names: dict[str, str]
) -> Row:
    entry = article.entry
    act = read_act(entry.title)
    pdf = entry.pdf or (bulletin.pdf if article.text_source == "bulletin_pdf" else None)
    return {
        "id": article.id,
        "year": bulletin.year,
        "bulletin": bulletin.number,
        "position": article.position,
        "number": entry.number,
        "published_on": day,
        "section": entry.section,
        "section_label": entry.section_label,
        "subsection": entry.subsection,
        "issuer": names.get(spelling_key(entry.issuer or ""), entry.issuer),
        "issuer_label": entry.issuer,
        "unit": act.unit,
        "kind": act.kind,
        "act_number": act.number,
        "act_date": act.date,
        "url": entry.address.url if entry.address else None,
        "pdf_url": pdf.url if pdf else None,
        "cve": entry.cve,
        "listed": article.listed,
        "page_id": article.page_id,
        "index_page_id": article.index_page_id,
        "pdf_page_ids": article.pdf_page_ids or None,
        "text_source": article.text_source.value if article.text_source else None,
        "text_missing": article.text_missing,
        "machine_read": any(each.scan.gave_text for each in article.scans),
        "first_page": article.first_page,
        "last_page": article.last_page,
        "pdf_page": article.pdf_page,
        "misprint": article.misprint,
        "missing_pdfs": [address.url for address in article.missing_pdfs] or None,
        "window_key": key,
        "title": entry.title,
        "body": article.body,
    }
