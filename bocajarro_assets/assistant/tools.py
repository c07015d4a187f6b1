"""The tools. An assistant reads their docstrings, so those say how to use the answers."""

from collections.abc import Sequence
from datetime import date
from math import ceil
from typing import Annotated, Any, TypeVar

from pydantic import Field
from sqlalchemy import Connection, select

from bocajarro_assets.acts.absent import absent_act
from bocajarro_assets.acts.amendments import Amendment
from bocajarro_assets.acts.dossier import citation_of, dossier, provision_text
from bocajarro_assets.acts.status import statuses
from bocajarro_assets.assistant import replies
from bocajarro_assets.assistant.replies import Cited
from bocajarro_assets.boc.addresses import ARCHIVE, bulletin_address, split_bulletin_key
from bocajarro_assets.boc.names import ActName, BulletinName, parse_name
from bocajarro_assets.boc.provisions import split_provisions
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.errors import UsageError
from bocajarro_assets.privacy.lookup import NoArticleError, shown_article
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.search.answers import ArchiveSearch, HitWithStatus
from bocajarro_assets.search.results import Order
from bocajarro_assets.store import lookup
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter, read_filter
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row
from bocajarro_assets.wording import say

T = TypeVar("T", bound=Sequence[Any])
CHARACTERS, HITS, LISTED = 12_000, 10, 30
"""On one page of a reply."""

Page = Annotated[int, Field(ge=1, le=100_000)]
Ref = Annotated[
    str, Field(description='An id (2009/037/008), a URL, a CVE or an act ("Decreto 29/2020").')
]
When = Annotated[str, Field(description="A year, a month or a day: 2024, 2024-04, 2024-04-18.")]
_CITED = select(*(column for column in article.c if column is not article.c.body))


class Tools:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._search = archive, ArchiveSearch(archive)

    def search(
        self,
        query: Annotated[str, Field(description='Spanish words, "a phrase", OR, -word.')] = "",
        first: When = "",
        last: When = "",
        section: str = "",
        subsection: Annotated[str, Field(description="Such as oposiciones.")] = "",
        issuer: Annotated[str, Field(description="Any part of its name.")] = "",
        kind: Annotated[str, Field(description="Such as ley, decreto or orden.")] = "",
        order: Order = Order.RELEVANCE,
        page: Page = 1,
    ) -> replies.SearchReply:
        """Find articles published from `first` to `last`. `closest` ones lack some word."""
        chosen = read_filter(first, last, section, issuer, kind, subsection)
        offset = (page - 1) * HITS
        found = self._search.search(query, chosen, order=order, offset=offset, limit=HITS)
        with self._archive.snapshot() as connection:
            about = self._about(connection, chosen)
            about["coverage"] = found.coverage  # A query may itself be a period.
            return replies.SearchReply(
                **about,
                page=page,
                pages=_pages(found.total, HITS, page),
                total=found.total,
                results=self._matches(connection, found.results),
                closest=self._matches(connection, found.closest),
                suggestion=found.suggestion,
                bulletins_not_indexed=found.bulletins_behind,
            )

    def read_article(
        self,
        ref: Ref,
        provision: Annotated[str, Field(description='"artículo 5", or one of `provisions`.')] = "",
        page: Page = 1,
    ) -> replies.TextReply:
        """An article's text, or one provision's, as published: later changes are not applied.

        `provisions` are those that start on this page. `text_missing` means that some of the text
        is only in the official PDF, and `machine_read` that some is from scans and may be wrong.
        """
        with self._archive.snapshot() as connection:
            row = shown_article(connection, ref)
            name = parse_name(ref)
            wanted = provision or (name.provision if isinstance(name, ActName) else None)
            part = provision_text(connection, row, wanted) if wanted else None
            text = part.text if part else row["body"] or ""
            starting = () if part else split_provisions(text)
            cited = self._cited(row)
            return replies.TextReply(
                **self._about(connection, _after(row), cited),
                page=page,
                pages=_pages(len(text), CHARACTERS, page),
                article=cited,
                status=statuses(connection, [row["id"]])[row["id"]].line,
                provision=part.label if part else None,
                provision_changed_by=[e.by.id for e in part.amendments if e.by.id] if part else [],
                text=_page(text, CHARACTERS, page),
                text_missing=row["text_missing"] or not row["body"],
                machine_read=row["machine_read"],
                provisions=[e.anchor for e in starting if e.start // CHARACTERS == page - 1],
            )

    def act_status(self, ref: Ref, page: Page = 1) -> replies.ActReply:
        """What became of an act: the later ones that repeal, change or correct it.

        For a call for posts or grants, also its lists and results. Finding no change does not
        mean that it is in force: only this gazette is read, and only what `coverage` says.
        """
        with self._archive.snapshot() as connection:
            try:
                row = shown_article(connection, ref)
            except NoArticleError:
                name = parse_name(ref)
                absent = absent_act(connection, name) if isinstance(name, ActName) else None
                if absent is None:
                    raise
                cited, title, period, steps = None, absent.name, ArticleFilter(), list[str]()
                status, amendments = absent.status, absent.amendments
            else:
                known, cited, period = dossier(connection, row), self._cited(row), _after(row)
                title, steps = row["title"], [each.id for each in known.chain]
                status, amendments = known.status, known.amendments
            return replies.ActReply(
                **self._about(connection, period, cited),
                page=page,
                pages=_pages(max(len(amendments), len(steps)), LISTED, page),
                name=title,
                article=cited,
                state=status.state if status else None,
                status=status.line if status else "It is not Canarian: this gazette can't tell.",
                changes=self._changes(connection, _page(amendments, LISTED, page)),
                steps_of_the_call=[*self._by_id(connection, _page(steps, LISTED, page)).values()],
            )

    def bulletin(
        self,
        day: Annotated[
            str, Field(description="2024-04-18, or an id: 2024/77. By default, the newest held.")
        ] = "",
        page: Page = 1,
    ) -> replies.BulletinReply:
        """The bulletins of a day, with their articles in printed order."""
        with self._archive.snapshot() as connection:
            keys, period = _bulletins_of(connection, day)
            held, hidden = holdings(connection).by_key, withheld(connection)
            rows = (row for key in keys for row in lookup.bulletin_articles(connection, key))
            shown = [row for row in rows if row["id"] not in hidden]
            bulletins = [
                replies.DayBulletin(
                    key.replace("-", "/"),
                    held[key].day,
                    held[key].archived,
                    self._official(bulletin_address(*split_bulletin_key(key)).url),
                )
                for key in keys
            ]
            return replies.BulletinReply(
                **self._about(connection, period, *bulletins[:1]),
                page=page,
                pages=_pages(len(shown), LISTED, page),
                bulletins=bulletins,
                articles=list(map(self._cited, _page(shown, LISTED, page))),
            )

    def coverage(self, first: When = "", last: When = "") -> replies.CoverageReply:
        """How much of a period is archived. Ask before saying that something was not published."""
        chosen = read_filter(first, last)
        with self._archive.snapshot() as connection:
            days = _archived_days(connection, chosen)
            return replies.CoverageReply(
                **self._about(connection, chosen),
                oldest_archived=min(days, default=None),
                newest_archived=max(days, default=None),
            )

    def _about(
        self,
        connection: Connection,
        period: ArticleFilter,
        subject: Cited | replies.DayBulletin | None = None,
    ) -> dict[str, Any]:
        return {
            "source": say("en", "invented" if self._archive.settings.invented else "credit"),
            "official_url": subject.official_url if subject else self._official(ARCHIVE.url),
            "coverage": self._search.coverage(connection, period),
        }

    def _official(self, url: str) -> str | None:
        return None if self._archive.settings.invented else url

    def _cited(self, row: Row) -> Cited:
        url = row["pdf_url"] or row["url"] or bulletin_address(row["year"], row["bulletin"]).url
        return Cited(
            row["id"], citation_of(row), self._official(url), row["issuer"], row["section"]
        )

    def _by_id(self, connection: Connection, ids: Sequence[str]) -> dict[str, Cited]:
        rows = {row.id: row for row in connection.execute(_CITED.where(article.c.id.in_(ids)))}
        return {each: self._cited(rows[each]._asdict()) for each in ids if each in rows}

    def _matches(
        self, connection: Connection, hits: Sequence[HitWithStatus]
    ) -> list[replies.SearchMatch]:
        cited = self._by_id(connection, [hit.id for hit in hits])
        return [
            replies.SearchMatch(cited[hit.id], hit.status.line, hit.anchor, hit.excerpt.text)
            for hit in hits
            if hit.id in cited
        ]

    def _changes(
        self, connection: Connection, amendments: Sequence[Amendment]
    ) -> list[replies.LaterChange]:
        cited = self._by_id(connection, [each.by.id for each in amendments if each.by.id])
        return [
            replies.LaterChange(
                e.by.relation, e.by.certain, cited.get(e.by.id or ""), e.provisions, e.wording
            )
            for e in amendments
        ]


def _after(row: Row) -> ArticleFilter:
    """The period in which anything could have changed the article."""
    return ArticleFilter(first_day=row["published_on"])


def _archived_days(connection: Connection, period: ArticleFilter) -> list[date]:
    first, last = period.days
    held = holdings(connection).bulletins
    return [each.day for each in held if each.archived and each.day and first <= each.day <= last]


def _bulletins_of(connection: Connection, asked: str) -> tuple[list[str], ArticleFilter]:
    held, name = holdings(connection).by_key, parse_name(asked)
    if isinstance(name, BulletinName):
        if known := held.get(lookup.bulletin_key_of(name)):
            return [known.key], ArticleFilter(known.first_day, known.last_day)
        return [], read_filter(str(name.year), str(name.year))
    day = asked.strip() or str(max(_archived_days(connection, ArticleFilter()), default=""))
    period = read_filter(day, day)
    if period.first_day != period.last_day:
        raise UsageError(f"{asked!r} is not one day. Use `search` for a longer period.")
    return sorted(key for key, each in held.items() if day and each.day == period.first_day), period


def _pages(count: int, size: int, page: int) -> int:
    if page > (pages := ceil(count / size) or 1):
        raise UsageError(f"The last page is {pages}.")
    return pages


def _page(items: T, size: int, page: int) -> T:
    return items[(page - 1) * size : page * size]  # type: ignore[return-value]
