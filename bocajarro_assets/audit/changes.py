"""A page's versions, and what changed in its text from each to the next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import Address, PageKind, bulletin_id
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
from bocajarro_assets.store import pages
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.shelf import Entries, Shelf
from bocajarro_assets.store.tables import failure


class Change(StrEnum):
    FIRST = "first version"
    TEXT = "new text"
    MARKUP = "new markup, same text"
    RESTORED = "same as before"
    """The bytes of the last good version, after an error page."""
    ERROR = "error page"
    UNREAD = "new bytes"
    """Of a page that nothing is read from."""


@dataclass(frozen=True)
class ChangedLine:
    sign: str
    text: str


@dataclass
class PageVersion:
    page_id: int
    first_seen: datetime
    last_seen: datetime
    downloads: int
    sha256: str
    size: int
    change: Change = Change.FIRST
    cause: str | None = None
    lines: list[ChangedLine] = field(default_factory=list)
    """Against the last version that was not an error page."""


@dataclass
class Removal:
    """A time during which the site said that there is no such page."""

    first_seen: datetime
    cause: str
    back_at: datetime | None


def versions_of(connection: Connection, address: Address) -> Iterator[PageVersion]:
    before: tuple[str, list[str]] | None = None
    shelf = Shelf(connection, address.window)
    for version, content in pages.contents(connection, shelf.versions.get(address.url, [])):
        first, count = version.first, len(version.captures)
        found = PageVersion(
            first.id, first.created_at, version.last_seen, count, first.sha256, first.size
        )
        try:
            text = _text(address, content, shelf.listed)
        except ParseError as error:
            found.change, found.cause = Change.ERROR, error.cause
        else:
            if before is None:
                pass
            elif before[0] == first.sha256:
                found.change = Change.RESTORED
            elif " ".join(before[1]) == " ".join(text):
                found.change = Change.MARKUP if text else Change.UNREAD
            else:
                found.change, found.lines = Change.TEXT, changed_lines(before[1], text)
            before = first.sha256, text
        yield found


def removals(connection: Connection, address: Address) -> list[Removal]:
    seen = [each.created_at for each in pages.captures(connection, address.window)[address.url]]
    gone = select(failure.c.created_at, failure.c.cause).where(
        failure.c.url == address.url, failure.c.kind == FailureKind.GONE
    )
    later = iter(seen)
    back_at = next(later, None)
    found: dict[datetime | None, Removal] = {}
    for moment, cause in connection.execute(gone.order_by(failure.c.created_at)):
        while back_at and back_at <= moment:
            back_at = next(later, None)
        if seen and seen[0] <= moment:
            found.setdefault(back_at, Removal(moment, cause, back_at))
    return list(found.values())


def changed_lines(old: Sequence[str], new: Sequence[str]) -> list[ChangedLine]:
    """One pass over both, where difflib can take cubic time. A line that moved shows as both."""
    old_left, new_left = Counter(old), Counter(new)
    changed: list[ChangedLine] = []
    i = j = 0
    while i < len(old) or j < len(new):
        same = i < len(old) and j < len(new) and old[i] == new[j]
        is_added = not same and (
            i == len(old)
            or (
                j < len(new)
                and old_left[old[i]] <= new_left[old[i]]
                and old_left[new[j]] < new_left[new[j]]
            )
        )
        if not same:
            changed.append(ChangedLine("+", new[j]) if is_added else ChangedLine("-", old[i]))
        if not is_added:
            old_left[old[i]] -= 1
            i += 1
        if same or is_added:
            new_left[new[j]] -= 1
            j += 1
    return changed


def _text(address: Address, content: bytes, listed: Entries) -> list[str]:
    record = None if address.kind is PageKind.SUMMARY_PDF else parse_page(address, content, listed)
    parts = [content.decode("utf-8-sig", "replace")] if address.kind is PageKind.ROBOTS else None
    lines = (line for part in parts or _parts(record) for line in part.splitlines())
    return [" ".join(words) for line in lines if (words := line.split())]


def _parts(record: Any) -> Iterator[str]:
    """What the parsers read, in the order of the page."""
    match record:
        case ArticlePage():
            yield from (*_parts((record.heading, record.entry)), plain_text(record.body))
        case BulletinIndex():
            yield from _parts((record.heading, *record.entries))
        case PdfDocument():
            yield from _parts(record.heading)
            for article in record.articles:
                yield from (*_parts(article.entry), plain_text(article.body))
        case Heading():
            mark = ", extraordinary" if record.extraordinary else ""
            yield f"BOC {bulletin_id(record.year, record.number)}, {record.published_on}{mark}"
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
