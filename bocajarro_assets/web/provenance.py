"""Versions, the chain of pages behind a row, and the stored pages themselves.

The ledger's reasons and the parsers' complaints are left out, as they can quote any article.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, NamedTuple

from fastapi import Depends, Path, Response
from sqlalchemy import select

from bocajarro_assets.audit.explaining import explain
from bocajarro_assets.audit.exposure import Exposure, Exposures, about_the_page
from bocajarro_assets.audit.lineage import AssetRun, PageDownload
from bocajarro_assets.audit.subjects import Subject, locate
from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    Address,
    PageKind,
    bulletin_address,
    known_address,
)
from bocajarro_assets.boc.names import ArticleName
from bocajarro_assets.coverage.standing import Presence
from bocajarro_assets.engine.planner import State
from bocajarro_assets.history.versions import PageVersion, Removal, timeline
from bocajarro_assets.store import pages, tables
from bocajarro_assets.web import browsing
from bocajarro_assets.web.articles import ShownRow
from bocajarro_assets.web.browsing import BulletinDetail, from_row
from bocajarro_assets.web.visit import Reading, RefusalError, Visit


@dataclass(frozen=True)
class Run:
    step: str
    window: str
    state: State
    code_version: str | None
    run_id: str | None
    recorded_at: datetime | None


@dataclass(frozen=True)
class Origin:
    """One page in the chain, with the download that was used and the latest."""

    url: str
    name: PageKind
    downloads: list[PageDownload]
    download_count: int
    downloaded_by: Run


@dataclass(frozen=True)
class PageHistory:
    """`versions` are those of its page and PDFs, and null if they name a withheld article."""

    id: str
    title: str | None
    status: Presence
    versions: list[PageVersion] | None
    removals: list[Removal]
    derived_by: Run | None
    chain: list[Origin]


@dataclass(frozen=True)
class PageLink:
    type: PageKind
    url: str
    stored_page_id: int | None


@dataclass(frozen=True)
class StoredPageDetail:
    """`links` are those of this version and of earlier ones. A saved file has no `status`."""

    id: int
    name: PageKind
    url: str
    created_at: datetime
    sha256: str
    size: int
    status: int | None
    source: str
    shared_content_with_page_id: int | None
    headers: list[tuple[str, str]]
    bytes_withheld: bool
    links: list[PageLink]


def article_history(visit: Visit, row: ShownRow) -> PageHistory:
    """An article's versions, with their differences, and the stored pages that it came from."""
    name = ArticleName(row["year"], row["bulletin"], row["id"].rpartition("/")[2])
    return _history(visit, row["id"], row["title"], locate(visit.connection, name))


def bulletin_history(
    visit: Visit, bulletin: Annotated[BulletinDetail, Depends(browsing.bulletin)]
) -> PageHistory:
    """The versions of a bulletin's index, and the stored pages that lead to it."""
    index = bulletin_address(bulletin.year, bulletin.number)
    return _history(visit, bulletin.id, None, Subject(index, None, index))


def _history(visit: Reading, identifier: str, title: str | None, subject: Subject) -> PageHistory:
    assert subject.bulletin
    exposures = Exposures(visit.library.archive, visit.connection, subject.bulletin.partition)
    events = timeline(visit.connection, subject.address, subject.article)
    page = subject.address
    is_quotable = not page or page.kind in PDF_KINDS or exposures.of(page) is Exposure.BYTES
    versions = [
        replace(each, cause=None)
        if exposure is Exposure.BYTES
        else replace(each, cause=None, lines=[], passages=[])
        for each in events.versions
        if (exposure := exposures.of(known_address(each.url))) is not Exposure.NOTHING
    ]
    removals = [
        each
        for each in events.removals
        if exposures.of(known_address(each.url)) is not Exposure.NOTHING
    ]
    found = explain(visit.library.archive, visit.connection, subject)
    chain = [
        from_row(Origin, vars(trace), downloaded_by=_run(trace.downloaded_by))
        for trace in found.chain
        if not (own := known_address(trace.url)).bulletin
        or exposures.of(own) is not Exposure.NOTHING
    ]
    derived_by = _run(found.derived_by) if found.derived_by else None
    shown = versions if is_quotable else None
    return PageHistory(identifier, title, found.standing.status, shown, removals, derived_by, chain)


def _run(run: AssetRun) -> Run:
    return from_row(Run, vars(run))


class _Download(NamedTuple):
    capture: pages.Capture
    address: Address
    exposures: Exposures


def _download(visit: Visit, page_id: Annotated[int, Path(ge=1, lt=2**31)]) -> _Download:
    query = pages.CAPTURES.where(tables.page.c.id == page_id)
    if row := visit.connection.execute(query).first():
        address = known_address(row.url)
        exposures = Exposures(visit.library.archive, visit.connection, address.partition)
        if exposures.of(address) is not Exposure.NOTHING:
            return _Download(pages.Capture._make(row), address, exposures)
    raise RefusalError(404, "no stored page")


Download = Annotated[_Download, Depends(_download)]


def stored_page(visit: Visit, download: Download) -> StoredPageDetail:
    """One download: when it was made, its digest and headers, and its links."""
    capture, address, exposures = download
    link, page = tables.link.c, tables.page.c
    found = visit.connection.scalars(
        select(link.url)
        .join(tables.page, page.id == link.page_id)
        .where(link.window_key == address.partition, page.url == address.url)
        .where(link.created_at <= capture.created_at)
        .order_by(link.id)
    )
    linked = [to for to in map(known_address, found) if exposures.of(to) is not Exposure.NOTHING]
    stored = visit.connection.execute(
        select(page.id, page.url)
        .where(page.window_key.in_({each.partition for each in linked}))
        .where(page.url.in_([each.url for each in linked]))
        .order_by(page.created_at, page.id)
    )
    newest = {row.url: row.id for row in stored}
    headers = pages.headers(visit.connection, capture.id)
    return from_row(
        StoredPageDetail,
        capture._asdict(),
        name=address.kind,
        status=capture.status if headers or capture.source != pages.Provenance.IMPORT else None,
        headers=about_the_page(headers) if visit.library.public else headers,
        bytes_withheld=not exposures.shows_bytes(pages.Version(address, [capture])),
        links=[PageLink(each.kind, each.url, newest.get(each.url)) for each in linked],
    )


def stored_bytes(visit: Visit, download: Download) -> Response:
    """The bytes as they were served, as a download that no browser will run."""
    capture, address, exposures = download
    version = pages.Version(address, [capture])
    if not exposures.shows_bytes(version):
        raise RefusalError(403, "bytes withheld")
    is_pdf = address.kind in PDF_KINDS
    name = f"page-{capture.id}.{'pdf' if is_pdf else 'txt'}"
    return Response(
        pages.content(visit.connection, version),
        media_type="application/octet-stream" if is_pdf else "text/plain",
        headers={
            "Content-Disposition": f'attachment; filename="{name}"',
            "Content-Security-Policy": "default-src 'none'; sandbox",
        },
    )
