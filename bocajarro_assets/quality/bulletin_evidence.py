"""Gathering one bulletin's evidence from its stored pages and rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.addresses import PDF_KINDS, PageKind
from bocajarro_assets.boc.assembly import TextSource
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.pages import parse_page
from bocajarro_assets.boc.records import ParseError, PdfDocument
from bocajarro_assets.engine.assets import Partition
from bocajarro_assets.history.versions import Chronicle, annex_links
from bocajarro_assets.quality.evidence import (
    BulletinEvidence,
    History,
    Measure,
    PageRead,
    subject_of,
)
from bocajarro_assets.store import failures, pages
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.pages import Version, Versions
from bocajarro_assets.store.shelf import Entries, listed_in
from bocajarro_assets.store.tables import ledger
from bocajarro_assets.store.targets import Row

BASELINE = "most that any parser has read"
_EARLIER = (
    select(ledger.c.details)
    .where(ledger.c.window_key == bindparam("partition"), ledger.c.step == "bulletin_checks")
    .order_by(ledger.c.id.desc())
)


def bulletin_evidence(
    connection: Connection, key: str, versions: Versions, rows: Sequence[Row]
) -> BulletinEvidence:
    html = [each for each in versions.values() if each[0].address.kind not in PDF_KINDS]
    newest = [history[-1] for history in html]
    used = {row[name] for row in rows for name in ("page_id", "index_page_id")}
    older = [version for history in html for version in history[:-1] if version.id in used]
    read = dict(_read(connection, [*older, *newest], listed_in(connection, versions)))
    indexes = [
        page
        for page in read.values()
        if page.record and page.address.kind is PageKind.BULLETIN_INDEX
    ]
    return BulletinEvidence(
        key,
        rows,
        listed=sum(row["listed"] for row in rows),
        pages=[read[version.id] for version in newest],
        index=indexes[-1] if indexes else None,
        sources={row["id"]: read[row["page_id"]] for row in rows if row["page_id"] in read},
        from_its_pdf=sum(row["text_source"] == TextSource.BULLETIN_PDF for row in rows),
    )


def bulletin_history(
    connection: Connection, key: str, versions: Versions, rows: Sequence[Row]
) -> History:
    """All but the parsers' measures, which only the ledger remembers."""
    refused = refusals(connection, key, versions)
    history = History()
    index_versions = 0
    for url, found in versions.items():
        address = found[0].address
        history.served.append((subject_of(address), refused.get(url)))
        if address.kind is PageKind.BULLETIN_INDEX and len(found) > 1:
            # An error page is no version of the index.
            indexes = _read(connection, found)
            index_versions = sum(page.record is not None for _, page in indexes)
    for subject, sources in _texts(connection, versions, rows).items():
        changed = [texts for texts in sources if len(set(texts)) > 1]
        history.texts += [(subject, texts) for texts in changed or [max(sources, key=len)]]
    history.entries = [
        (row["id"], row["listed"] if index_versions > 1 else None)
        for row in rows
        if row["index_page_id"]
    ]
    return history


def _texts(
    connection: Connection, versions: Versions, rows: Sequence[Row]
) -> dict[str, list[list[str]]]:
    """By article, for its page, its links to annexes and each of its PDFs: every version's text."""
    chronicle = Chronicle(connection, versions)
    found: dict[str, list[list[str]]] = defaultdict(list)
    for address in (history[0].address for history in versions.values()):
        if address.kind is PageKind.BULLETIN_ARTICLE:
            records = chronicle.records(address)
            found[address.article_id] += [
                [wording(each.entry.title, each.body) for each in records],
                [" ".join(url.rpartition("/")[2] for url in annex_links(each)) for each in records],
            ]
    for row in rows:
        for pdf in chronicle.pdfs_of(row):
            found[row["id"]].append([_pdf_wording(each) for each in chronicle.records(pdf, row)])
    return found


def _pdf_wording(document: PdfDocument) -> str:
    return " ".join(wording(e.entry.title if e.entry else "", e.body) for e in document.articles)


def refusals(connection: Connection, key: str, versions: Versions) -> Mapping[str, str]:
    """The stored pages that were "gone" or "forbidden" when last asked for, by URL."""
    return {
        url: failure.kind.value
        for url, failure in failures.latest(connection, key).items()
        if url in versions
        and failure.kind is not FailureKind.FAILED
        and failure.outlasts(versions[url])
    }


def wording(title: str, body: str | None) -> str:
    """An article's words, whatever their markup and spacing."""
    return " ".join(f"{title} {plain_text(body or '')}".split())


def _read(
    connection: Connection, versions: Sequence[Version], listed: Entries | None = None
) -> Iterator[tuple[int, PageRead]]:
    for version, content in pages.readings(connection, versions):
        address = version.address
        if not isinstance(content, bytes):
            yield version.id, PageRead(address, b"", None, f"its content {content.fault}")
            continue
        try:
            yield version.id, PageRead(address, content, parse_page(address, content, listed))
        except ParseError as error:
            yield version.id, PageRead(address, content, None, error.cause)


def measure_against_baseline(
    bulletin: Partition, versions: Versions, rows: list[Row], history: History
) -> dict[str, Any]:
    """Fills in the history's measures, and returns the new baseline.

    It lives in the ledger, which outlasts re-deriving and `wipe`, and only grows while the bytes
    are the same: a loss stays a finding until a parser gets it back.
    """
    held = fingerprint(pages.digests(versions))
    derived = bulletin.facts.heads["articles"].get(bulletin.key)
    parser = derived.code_version if derived else ""
    details = bulletin.connection.scalars(_EARLIER, {"partition": bulletin.key})
    baselines = [each[BASELINE] for each in details if BASELINE in each]
    earlier = next((each for each in baselines if each["bytes"] == held), None)
    now = {row["id"]: Measure.of(row) for row in rows}
    best = dict(now)
    for name, measure in earlier["articles"].items() if earlier else ():
        before, own = Measure(*measure), now.get(name, Measure(0, 0))
        best[name] = Measure(before.fields | own.fields, max(before.characters, own.characters))
    first_parser = earlier["parser"] if earlier else parser
    history.measures = [(name, best[name], now.get(name)) for name in sorted(best)]
    history.parser_changed = first_parser != parser
    return {"bytes": held, "parser": first_parser, "articles": best}
