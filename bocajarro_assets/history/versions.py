"""The versions of a page, or of all the pages that an article was read from, and their removals.

`diff`, the reader's history and the check on changed texts all read them here.
"""

import heapq
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind, bulletin_id
from bocajarro_assets.boc.assembly import TextSource
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.pages import parse_page
from bocajarro_assets.boc.records import (
    ArticlePage,
    BulletinIndex,
    Entry,
    Heading,
    Listing,
    ParseError,
    PdfDocument,
)
from bocajarro_assets.engine.holdings import revisits
from bocajarro_assets.history.differences import Edit, Passage, changed_lines, changed_passages
from bocajarro_assets.store import failures, lookup, pages
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.pages import Provenance, Version, Versions
from bocajarro_assets.store.shelf import Entries, listed_in
from bocajarro_assets.store.tables import failure
from bocajarro_assets.store.targets import Row


class Change(StrEnum):
    FIRST = "first version"
    ADDED = "text added from a PDF"
    """The first version of a PDF that completes an article's page."""
    TEXT = "new text"
    LINKS = "new link to an annex"
    MARKUP = "new markup, same text"
    REPRINTED = "new file, same text"
    """Of a PDF, which may have changed in another article."""
    RESTORED = "same as before"
    """The bytes of the last good version, after an error page."""
    ERROR = "error page"
    UNREAD = "new bytes"
    """Of a page that nothing is read from."""


@dataclass
class PageVersion:
    url: str
    name: PageKind
    page_id: int
    first_seen: datetime
    last_seen: datetime
    downloads: int
    imported: bool
    """Whether it first came by `import`, and not from the site."""
    sha256: str
    size: int
    change: Change = Change.FIRST
    cause: str | None = None
    lines: list[Edit] = field(default_factory=list)
    """Against the last version that was not an error page."""
    passages: list[Passage] = field(default_factory=list)
    """The same, word by word."""


@dataclass
class Removal:
    """A time during which the site said that there is no such page."""

    url: str
    name: PageKind
    first_seen: datetime
    cause: str
    back_at: datetime | None


@dataclass
class Timeline:
    """Each oldest first."""

    versions: list[PageVersion]
    removals: list[Removal]


def in_order(*events: Sequence[PageVersion | Removal]) -> list[PageVersion | Removal]:
    """Each list keeps its own order, which a saved file's date may not show."""
    return list(heapq.merge(*events, key=lambda each: each.first_seen))


class _Content(NamedTuple):
    sha256: str
    text: list[str]
    links: list[str]


def _note_change(version: PageVersion, old: _Content, new: _Content) -> None:
    same_text = " ".join(old.text) == " ".join(new.text)
    if old.sha256 == new.sha256:
        version.change = Change.RESTORED
    elif same_text and old.links == new.links:
        harmless = Change.REPRINTED if version.name in PDF_KINDS else Change.MARKUP
        version.change = harmless if new.text else Change.UNREAD
    else:
        version.change = Change.LINKS if same_text else Change.TEXT
        reworded = [] if same_text else [(old.text, new.text)]
        for before, after in (*reworded, (old.links, new.links)):
            version.lines += changed_lines(before, after)
            version.passages += changed_passages(before, after)


class Chronicle:
    """Reads the versions of one partition's pages, each of them once."""

    def __init__(self, connection: Connection, versions: Versions) -> None:
        self._connection, self._versions = connection, versions
        self._read: dict[int, Any] = {}

    @cached_property
    def _listed(self) -> Entries:
        return listed_in(self._connection, self._versions)

    def timeline(self, address: Address | None, article: Row | None = None) -> Timeline:
        """Of the page, and of the PDFs that gave text: for an article, its own share of them."""
        pdfs = self.pdfs_of(article)
        if address and address.kind is PageKind.BULLETIN_INDEX:
            pdfs = self._addresses_of(whole_pdf_used(self._connection, address.partition))
        sources = dict.fromkeys(filter(None, [address, *pdfs]))
        found = Timeline([], [])
        for source in sources:
            versions = list(self._compared(source, article, gave_text=source in pdfs))
            if found.versions and versions and versions[0].change is Change.FIRST:
                versions[0].change = Change.ADDED
            found.versions += versions
            found.removals += removals(self._connection, source)
        # One page's versions are in order already, which their dates may not show.
        if len(sources) > 1 and found.versions:
            first = found.versions[0].first_seen  # Nothing was added before there was a page.
            found.versions.sort(key=lambda each: max(first, each.first_seen))
            found.removals.sort(key=lambda each: each.first_seen)
        return found

    def pdfs_of(self, article: Row | None) -> list[Address]:
        """Those that gave it text."""
        return self._addresses_of((article["pdf_page_ids"] or ()) if article else ())

    def _addresses_of(self, used: Collection[int]) -> list[Address]:
        histories = self._versions.values() if used else ()
        return [each.address for history in histories for each in history if each.id in used]

    def records(self, address: Address, article: Row | None = None) -> list[Any]:
        """What each good version says. Nothing, if it has no other version to differ from."""
        history = self._versions.get(address.url, [])
        found = (self._record(each, article) for each in history if history[1:])
        return [each for each in found if not isinstance(each, ParseError)]

    def _compared(
        self, address: Address, article: Row | None, *, gave_text: bool
    ) -> Iterator[PageVersion]:
        history = self._versions.get(address.url, [])
        before: _Content | None = None
        for version in history:
            found = _described(version)
            # A PDF that gave text is sound, and may take seconds to read.
            is_sound = gave_text and not history[1:]
            record = None if is_sound else self._record(version, article)
            if isinstance(record, ParseError):
                yield replace(found, change=Change.ERROR, cause=record.cause)
                continue
            content = _Content(found.sha256, _lines(record), annex_links(record))
            if before is not None:
                _note_change(found, before, content)
            before = content
            yield found

    def _record(self, version: Version, article: Row | None) -> Any:
        if version.id not in self._read:
            self._read[version.id] = self._parse(version)
        record = self._read[version.id]
        if article and isinstance(record, PdfDocument) and record.articles[1:]:
            # Up to 2009 a PDF is whole printed pages, with the article's neighbours on them.
            own = (
                each
                for each in record.articles
                if not each.entry or each.entry.number == article["number"]
            )
            return replace(record, articles=tuple(own))
        return record

    def _parse(self, version: Version) -> Any:
        address, (_, content) = version.address, next(pages.readings(self._connection, [version]))
        if not isinstance(content, bytes):
            return ParseError(address.url, f"its stored content is damaged: it {content.fault}")
        if address.kind is PageKind.SUMMARY_PDF:
            return None
        try:
            record = parse_page(address, content, self._listed)
        except ParseError as error:
            return error
        return content.decode("utf-8-sig", "replace") if address.kind is PageKind.ROBOTS else record


def timeline(connection: Connection, address: Address | None, article: Row | None) -> Timeline:
    key = article["window_key"] if article else address.partition if address else ""
    versions = pages.versions(connection, key, every=True)  # It says how often each was seen.
    found = Chronicle(connection, versions).timeline(address, article)
    noted = revisits(connection, key)
    for version in found.versions:
        version.downloads += len(noted[version.page_id])
        version.last_seen = max([version.last_seen, *noted[version.page_id]])
    return found


def whole_pdf_used(connection: Connection, key: str) -> set[int]:
    """The download of a bulletin's own PDF, if any of its articles was read from that alone."""
    rows = lookup.bulletin_articles(connection, key)
    return {row["page_id"] for row in rows if row["text_source"] == TextSource.BULLETIN_PDF}


def removals(connection: Connection, address: Address) -> list[Removal]:
    gone = select(failures.PLACE, failure.c.created_at, failure.c.cause).where(
        failure.c.url == address.url, failure.c.kind == FailureKind.GONE
    )
    answers = connection.execute(gone.order_by(failures.PLACE)).all()
    seen = pages.captures(connection, address.partition)[address.url] if answers else []
    # An imported copy says nothing of whether the site has the page again.
    later = (each for each in seen if each.source != Provenance.IMPORT)
    back = next(later, None)
    found: dict[datetime | None, Removal] = {}
    for place, moment, cause in answers:
        while back and back.rank[1] <= place:
            back = next(later, None)
        if seen and seen[0].rank[1] <= place:
            back_at = back.created_at if back else None
            found.setdefault(back_at, Removal(address.url, address.kind, moment, cause, back_at))
    return list(found.values())


def removed_at(connection: Connection, address: Address) -> datetime | None:
    """Since when the site has said that a stored page does not exist, if it still does."""
    return next((e.first_seen for e in removals(connection, address) if not e.back_at), None)


def annex_links(record: object) -> list[str]:
    gaps = record.annex_gaps if isinstance(record, ArticlePage) else ()
    return [gap.pdf.url for gap in gaps if gap.pdf]


def _described(version: Version) -> PageVersion:
    first, address = version.first, version.address
    return PageVersion(
        address.url,
        address.kind,
        first.id,
        first.created_at,
        version.last_seen,
        len(version.captures),
        first.source == Provenance.IMPORT,
        first.sha256,
        first.size,
    )


def _lines(record: Any) -> list[str]:
    lines = (line for part in _parts(record) for line in part.splitlines())
    return [" ".join(words) for line in lines if (words := line.split())]


def _parts(record: Any) -> Iterator[str]:
    """What the parsers read, in the order of the page."""
    match record:
        case str():
            yield record
        case ArticlePage():
            yield from (*_parts((record.heading, record.entry)), plain_text(record.body))
        case BulletinIndex():
            yield from _parts((record.heading, *record.entries))
        case PdfDocument():
            yield from _parts(record.heading)
            for article in record.articles:
                yield from (*_parts(article.entry), plain_text(article.body))
        case Heading():
            mark = ", extraordinario" if record.extraordinary else ""
            day = record.misprint or record.published_on
            yield f"BOC {bulletin_id(record.year, record.number)}, {day}{mark}"
        case Entry():
            place = record.section_label, record.subsection, record.issuer
            named = *place, record.number, record.title, record.cve
            yield " | ".join(map(str, filter(None, named)))
        case Listing():
            yield f"{record.address.url} {record.published_on or ''}"
        case Address():
            yield record.url
        case list() | tuple():
            for item in record:
                yield from _parts(item)
