"""Where an article, a bulletin or a page came from, or why it is absent."""

from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.audit.lineage import (
    AssetRun,
    Lineage,
    Trace,
    not_listed_by,
    standing_of,
    unfinished,
)
from bocajarro_assets.audit.subjects import Subject, address_of_download, page_of
from bocajarro_assets.boc.addresses import PDF_KINDS, Address, bulletin_address, known_address
from bocajarro_assets.coverage.sentences import for_anyone, why_no_pdf_helps
from bocajarro_assets.coverage.standing import Presence, Standing
from bocajarro_assets.history.versions import whole_pdf_used
from bocajarro_assets.scans.progress import articles_behind
from bocajarro_assets.store import lookup
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.targets import Row

_ROW_FIELDS = ("id", "title", "text_source", "text_missing", "listed", "page_id", "index_page_id")


@dataclass(frozen=True)
class MissingPdf:
    url: str
    robots_forbids: bool | None
    """None until the host's robots.txt has been fetched."""
    standing: Standing


@dataclass
class Explanation:
    standing: Standing
    article: Row | None = None
    derived_by: AssetRun | None = None
    missing_pdfs: list[MissingPdf] = field(default_factory=list)
    """Those that would add text."""
    notes: list[str] = field(default_factory=list)
    chain: list[Trace] = field(default_factory=list)
    """The PDFs that gave text, the page itself, and each index above it."""


def explain(archive: Archive, connection: Connection, subject: Subject) -> Explanation:
    lineage = Lineage(archive, connection)
    address, row, index = subject
    if index is None:
        if address:
            return Explanation(standing_of(lineage, address), chain=lineage.chain(address))
        reason = "no archived article's title gives that act; its bulletin may not be archived"
        return Explanation(Standing(Presence.NOT_LISTED, reason))
    derived_by = lineage.asset_run(GRAPH["articles"], index.partition)
    if row:
        explanation = _article(lineage, address, row, index)
    elif address == index:
        explanation = _bulletin(lineage, index, derived_by)
    else:
        explanation = _rowless(lineage, address, index, derived_by)
    explanation.derived_by = derived_by
    return explanation


def why_missing(archive: Archive, connection: Connection, row: Row) -> list[Standing]:
    """Of each page that would give an article the text it lacks, in words that quote nothing."""
    if row["body"] is not None and not row["missing_pdfs"]:
        return []
    index = bulletin_address(row["year"], row["bulletin"])
    found = explain(archive, connection, Subject(page_of(connection, row), row, index))
    causes = [found.standing, *(each.standing for each in found.missing_pdfs)]
    absent = (for_anyone(each) for each in causes if each.status is not Presence.ARCHIVED)
    return list(dict.fromkeys(absent))


def awaits_scans(connection: Connection, row: Row) -> bool:
    return bool(row["text_missing"]) and row["id"] in articles_behind(connection, row["window_key"])


def _article(lineage: Lineage, address: Address | None, row: Row, index: Address) -> Explanation:
    used = {
        address_of_download(lineage.connection, page_id): page_id
        for page_id in [row["page_id"], *(row["pdf_page_ids"] or ())]
        if page_id
    }
    chain = [lineage.trace(pdf, page_id) for pdf, page_id in used.items() if pdf != address]
    chain += [lineage.trace(address, used.get(address))] if address else []
    chain += lineage.chain(index, row["index_page_id"])
    own = standing_of(lineage, address) if address else None
    found = Explanation(
        Standing(Presence.ARCHIVED, f"its text is from {row['text_source']}", held=True),
        {name: row[name] for name in _ROW_FIELDS},
        chain=chain,
    )
    if row["index_page_id"] and not row["listed"]:
        found.notes.append("The newest version of the bulletin's index no longer lists it.")
    # A PDF stands in for a page that is gone, but not for one that is forbidden or yet to come.
    if own is None or row["page_id"] or own.status is Presence.GONE:
        wanted = [known_address(url) for url in row["missing_pdfs"] or ()]
        if not wanted and not row["page_id"]:
            wanted = _whole_pdf(lineage, index)
        found.missing_pdfs = [_missing(lineage, pdf) for pdf in wanted]
    if row["body"] is None:
        cause = _why_no_text(lineage, row, own, found.missing_pdfs)
        found.standing = replace(cause, reason=f"only its title is archived: {cause.reason}")
        return found
    if own and own.status is not Presence.ARCHIVED:
        found.notes.append(f"Its page is now {own.status}: {own.reason}.")
    if row["text_missing"] and not found.missing_pdfs:
        found.notes.append(why_no_pdf_helps(awaits_scans(lineage.connection, row)))
    if row["machine_read"]:
        found.notes.append("Some text was read by machine from scans, and may hold mistakes.")
    return found


def _why_no_text(
    lineage: Lineage, row: Row, own: Standing | None, pdfs: list[MissingPdf]
) -> Standing:
    if own and own.status is not Presence.ARCHIVED:
        return own
    if unread := unfinished(lineage.asset_run(GRAPH["articles"], row["window_key"])):
        return unread
    if pdfs:
        return pdfs[0].standing
    return Standing(Presence.ARCHIVED, "no page that is linked holds text that can be read")


def _bulletin(lineage: Lineage, index: Address, derived_by: AssetRun) -> Explanation:
    row = lookup.bulletin_row(lineage.connection, index.year, index.bulletin)
    used = row["page_id"] if row else None
    own = lineage.standings.of_bulletin(index.partition) if row else standing_of(lineage, index)
    found = Explanation(own, chain=lineage.chain(index, used))
    if used is None:
        if own.status is Presence.ARCHIVED:
            found.standing = unfinished(derived_by) or own
        return found
    for page_id in sorted({used, *whole_pdf_used(lineage.connection, index.partition)}):
        if (source := address_of_download(lineage.connection, page_id)) != index:
            found.chain.insert(0, lineage.trace(source, page_id))
    articles = lookup.bulletin_articles(lineage.connection, index.partition)
    whole = sum(not each["text_missing"] for each in articles)
    reason = f"{whole} of its {len(articles)} articles have all their text"
    if own.held:
        found.notes += [f"It is now {own.status}: {own.reason}."] * own.is_refusal
        found.standing = Standing(Presence.ARCHIVED, reason, held=True)
    elif articles:
        found.notes.append(f"It may have more articles than the {len(articles)} archived.")
    urls = (url for each in articles if each["page_id"] for url in each["missing_pdfs"] or ())
    wanted = (
        list(map(known_address, dict.fromkeys(urls))) if articles else _whole_pdf(lineage, index)
    )
    found.missing_pdfs = [_missing(lineage, pdf) for pdf in wanted]
    return found


def _rowless(
    lineage: Lineage, address: Address | None, index: Address, derived_by: AssetRun
) -> Explanation:
    """A PDF, or an article that has no row."""
    own = standing_of(lineage, address) if address else not_listed_by(lineage, index, derived_by)
    found = Explanation(own, chain=lineage.chain(address or index))
    if own.status is Presence.ARCHIVED:
        found.standing = unfinished(derived_by) or own
    is_pdf = address is not None and address.kind in PDF_KINDS
    if own.status is Presence.NOT_LISTED and not is_pdf:
        if not lookup.bulletin_articles(lineage.connection, index.partition):
            found.missing_pdfs = [_missing(lineage, pdf) for pdf in _whole_pdf(lineage, index)]
        if found.missing_pdfs:
            cause = found.missing_pdfs[0].standing
            found.standing = replace(cause, reason=f"its bulletin is only a PDF: {cause.reason}")
    return found


def _whole_pdf(lineage: Lineage, index: Address) -> list[Address]:
    return list(filter(None, [lineage.standings.whole_pdf(index)]))


def _missing(lineage: Lineage, pdf: Address) -> MissingPdf:
    standing = standing_of(lineage, pdf)
    if standing.status is Presence.ARCHIVED:
        standing = unfinished(lineage.asset_run(GRAPH["articles"], pdf.partition)) or standing
    return MissingPdf(pdf.url, lineage.standings.forbids(pdf), standing)
