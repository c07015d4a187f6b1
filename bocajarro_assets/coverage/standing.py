"""Whether a page, a year or a bulletin is in hand; and if not, why, and what would bring it."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cache, lru_cache

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    Address,
    PageKind,
    bulletin_address,
    bulletin_id,
    known_address,
    split_bulletin_key,
    year_address,
)
from bocajarro_assets.boc.assembly import TextSource
from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.privacy.robots_reach import Reach
from bocajarro_assets.store import failures, ledger, lookup, pages, robots, tables
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt, Outcome

DERIVE = "bocajarro sync --offline"
_NEVER_RUN = Attempt("", "", "")
_DOWNLOADERS = {
    PageKind.ROBOTS: "robots",
    PageKind.ROOT: "archive_page",
    PageKind.ARCHIVE: "archive_page",
    PageKind.YEAR_INDEX: "year_page",
    PageKind.BULLETIN_INDEX: "bulletin_page",
    PageKind.BULLETIN_ARTICLE: "article_pages",
    **dict.fromkeys(PDF_KINDS, "pdfs"),
}
_TROUBLED = select(tables.failure.c.window_key).distinct()
_HTTP_STATUS = re.compile(r"\bHTTP (\d{3})\b")


class Presence(StrEnum):
    ARCHIVED = "archived"
    NOT_LISTED = "not listed"
    NOT_ASKED = "not asked for"
    FORBIDDEN = "forbidden"
    GONE = "gone"
    FAILED = "failed"
    PENDING = "pending"


@dataclass(frozen=True)
class Standing:
    status: Presence
    reason: str
    """In English, and it may quote any article: the reader words the other fields instead."""
    remedy: str | None = None
    next_try: datetime | None = None
    url: str | None = None
    """The page that is at fault, which for a bulletin may be its PDF."""
    tried_at: datetime | None = None
    http_status: int | None = None
    unreadable: bool = False
    """The page came, and it is not what its address says, or gives no articles."""
    held: bool = False
    """Whether the archive has it, whatever the site answers now."""

    @property
    def is_of_a_pdf(self) -> bool:
        return bool(self.url and self.url.endswith(".pdf"))

    @property
    def is_refusal(self) -> bool:
        return self.status in (Presence.FORBIDDEN, Presence.GONE, Presence.FAILED)


class Standings:
    """Each question costs at most a few queries, bounded by one partition."""

    def __init__(self, connection: Connection, facts: Facts | None = None) -> None:
        """For many questions, `facts` that cover them all spare most of those queries."""
        self._connection, self._facts = connection, facts
        self._troubled = set(connection.scalars(_TROUBLED)) if facts else None
        self._heads = cache(lambda key: ledger.heads(connection, key, key))
        self._requests = cache(lambda key: requests.load(connection, key, key))
        self._rules = cache(lambda origin: robots.in_force(connection, origin))
        self._failures = lru_cache(4)(lambda key: failures.latest(connection, key))
        self._versions = lru_cache(4)(lambda key: pages.versions(connection, key))

    def of_page(self, address: Address) -> Standing:
        """For a page that something links to."""
        url, key, asset = address.url, address.partition, _DOWNLOADERS[address.kind]
        last = self.last(asset, key)
        failure = self.failures(key).get(url)
        if last.stored and not failure and asset in ("year_page", "bulletin_page"):
            return _archived(url)  # Such a partition has one page.
        history = self._versions(key).get(url, []) if last.stored else []
        if failure and failure.outlasts(history):
            # Saving a forbidden PDF by hand is the remedy, so it ends the matter.
            is_mended = history and failure.kind is FailureKind.FORBIDDEN and asset == "pdfs"
            if not is_mended:
                return self._after_failure(failure, history, last)
        if history:
            return _archived(url)
        if (stored := self._rules(address.origin)) and self.forbids(address):
            return _forbidden(address, stored.confirmed_at)
        return self._awaited(address)

    def of_article(self, address: Address) -> Standing:
        """It is held if it has a text, which a PDF may have given in place of its page."""
        own = self.of_page(address)
        if own.held:
            return own
        row = lookup.article_row(self._connection, address.article_id)
        return replace(own, held=bool(row and row["page_id"]))

    def of_articles_awaited(self, index: Address) -> Standing:
        """For those of a bulletin that have no text, and have met no refusal."""
        texts, rows = (self.last(each, index.partition) for each in ("article_pages", "articles"))
        if texts.stored > rows.stored:
            return _unread(index, _NEVER_RUN, "")
        # Once every page has been tried, what is left has none, and is only in a PDF.
        kind = PageKind.ARTICLE_PDF if texts.outcome == Outcome.DONE else PageKind.BULLETIN_ARTICLE
        own = self._awaited(index._replace(kind=kind))
        return replace(own, reason=own.reason.replace(index.url, "their text"), url=None)

    def _awaited(self, address: Address) -> Standing:
        url, asset = address.url, _DOWNLOADERS[address.kind]
        if not self._is_asked(asset, address.partition):
            return Standing(
                Presence.NOT_ASKED, f"no sync has asked for {url}", sync_for(address), url=url
            )
        # A setting may have turned PDFs off since they were asked for.
        remedy = sync_for(address) if address.kind in PDF_KINDS else "bocajarro sync"
        return Standing(Presence.PENDING, f"{url} is yet to be downloaded", remedy, url=url)

    def of_year(self, year: int) -> Standing:
        """It is held once its bulletins are known."""
        index = year_address(year)
        own, links = self.of_page(index), self.last("bulletin_links", index.partition)
        if own.status is Presence.ARCHIVED and not links.known:
            return _unread(index, links, "it lists no bulletins")
        return replace(own, held=bool(links.known))

    def of_bulletin(self, key: str) -> Standing:
        """It is held once its articles are known, from its index or from its whole PDF."""
        index = bulletin_address(*split_bulletin_key(key))
        own = self.of_page(index)
        links, rows = self.last("article_links", key), self.last("articles", key)
        if own.held:
            held = bool(links.known or rows.known)
        else:
            held = bool(rows.known) and self._is_from_its_pdf(key)
            if held and own.status in (Presence.NOT_ASKED, Presence.PENDING):
                own = Standing(Presence.ARCHIVED, "it was read from its PDF")
        if own.status is Presence.ARCHIVED:
            if failed := [each for each in (links, rows) if each.outcome == Outcome.FAILED]:
                own = _unread(index, failed[0], "")
            elif not held:
                own = self._of_empty_index(index, rows)
        return own if own.held == held else replace(own, held=held)

    def may_come(self, address: Address) -> bool:
        """Whether a command may bring it: not if the site has said no, unless it can be saved."""
        last = self.failures(address.partition).get(address.url)
        if last is None or last.kind is FailureKind.FAILED:
            return True
        return last.kind is FailureKind.FORBIDDEN and address.kind in PDF_KINDS

    def whole_pdf(self, index: Address) -> Address | None:
        """The bulletin's own PDF, if it has one: later bulletins link only their summary."""
        row = lookup.bulletin_row(self._connection, index.year, index.bulletin)
        pdf = known_address(row["pdf_url"]) if row and row["pdf_url"] else None
        return pdf if pdf and pdf.kind is PageKind.BULLETIN_PDF else None

    def failures(self, key: str) -> dict[str, Failure]:
        return self._failures(key) if self._troubled is None or key in self._troubled else {}

    def forbids(self, address: Address) -> bool | None:
        """None until the host's robots.txt has been fetched."""
        if (stored := self._rules(address.origin)) is None:
            return None
        if not address.bulletin:
            return address.kind is not PageKind.ROBOTS and not stored.rules.allow(address)
        html, pdfs, general = _reaches(stored.rules)
        if address.kind not in PDF_KINDS:
            return html.forbids(address.partition, address.url)
        return not general.allow(address) or pdfs.forbids(address.partition, address.url)

    def last(self, asset: str, key: str) -> Attempt:
        heads = self._facts.heads if self._facts else self._heads(key)
        return heads[asset].get(key, _NEVER_RUN)

    def _is_asked(self, asset: str, key: str) -> bool:
        return (self._facts.requests if self._facts else self._requests(key)).cover(asset, key)

    def _is_from_its_pdf(self, key: str) -> bool:
        rows = lookup.bulletin_articles(self._connection, key)
        return any(row["text_source"] == TextSource.BULLETIN_PDF for row in rows)

    def _of_empty_index(self, index: Address, rows: Attempt) -> Standing:
        pdf = self.whole_pdf(index) if rows.outcome == Outcome.DONE else None
        if pdf is None:
            return _unread(index, rows, "it lists no articles")
        own = self.of_page(pdf)
        if own.status is not Presence.ARCHIVED:
            return replace(own, reason=f"it is only a PDF: {own.reason}")
        stored, read = (
            ledger.latest_entry(self._connection, asset, index.partition)
            for asset in ("pdfs", "articles")
        )
        is_read = stored and read and read.id > stored.id
        return _unread(pdf, rows if is_read else _NEVER_RUN, "no article could be read from it")

    def _after_failure(
        self, failure: Failure, history: list[pages.Version], last: Attempt
    ) -> Standing:
        address, moment = failure.address, failure.created_at
        reason = f"{address.url}, at {moment:%Y-%m-%d %H:%M} UTC: {failure.cause}"
        if failure.kind is FailureKind.FORBIDDEN:
            stored = self._rules(address.origin)
            is_newer = stored and stored.version and stored.version.first.created_at > moment
            if is_newer and not self.forbids(address):
                return _archived(address.url) if history else self._awaited(address)
            return replace(_forbidden(address, moment), reason=reason, held=bool(history))
        code = _HTTP_STATUS.search(failure.cause)
        is_asked = self._is_asked(last.step, address.partition)
        unreadable = bool(history) and history[-1].last_seen == moment
        return Standing(
            Presence(failure.kind.value),
            reason,
            sync_for(address),
            last.due_at if is_asked else None,
            address.url,
            moment,
            int(code[1]) if code else None,
            unreadable,
            held=len(history) > unreadable,
        )


def sync_for(address: Address) -> str:
    if address.bulletin:
        pdfs = " --pdfs" if address.kind in PDF_KINDS else ""
        return f"bocajarro sync --bulletin {bulletin_id(address.year, address.bulletin)}{pdfs}"
    return f"bocajarro sync --year {address.year}" if address.year else "bocajarro sync --latest 1"


def _archived(url: str) -> Standing:
    return Standing(Presence.ARCHIVED, f"{url} is stored", url=url, held=True)


def _unread(address: Address, reading: Attempt, if_done: str) -> Standing:
    """For a stored page that has given nothing."""
    url = address.url
    if reading.outcome not in (Outcome.DONE, Outcome.FAILED):
        return Standing(Presence.PENDING, f"{url} is stored, and yet to be read", DERIVE, url=url)
    reason = reading.reason if reading.outcome == Outcome.FAILED else f"{url}: {if_done}"
    again = f"{sync_for(address)} --refresh"
    return Standing(Presence.FAILED, reason or "", again, reading.due_at, url, unreadable=True)


def _forbidden(address: Address, moment: datetime) -> Standing:
    url = address.url
    remedy = f"bocajarro import {url.rpartition('/')[2]}" if address.kind in PDF_KINDS else None
    return Standing(Presence.FORBIDDEN, f"robots.txt forbids {url}", remedy, None, url, moment)


@lru_cache(maxsize=4)
def _reaches(rules: Rules) -> tuple[Reach, Reach, Rules]:
    """Testing thousands of addresses against every rule would take seconds."""
    general = (each for each in rules.paths if each.allows or not re.search(r"\d", each.pattern))
    return Reach(rules, pdfs=False), Reach(rules, pdfs=True), Rules(general)
