"""The archive by year and by bulletin."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Table, func, select, true, tuple_

from bocajarro_assets.boc.addresses import bulletin_address, bulletin_id, bulletin_key
from bocajarro_assets.coverage.account import Holdings
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.sentences import for_anyone
from bocajarro_assets.coverage.standing import Standing
from bocajarro_assets.history.versions import removed_at
from bocajarro_assets.store import lookup, tables
from bocajarro_assets.store.targets import Row
from bocajarro_assets.web.visit import BulletinNumber, Reading, RefusalError, Visit, YearNumber

T = TypeVar("T")
_LATEST = 6


@dataclass(frozen=True)
class ArticleItem:
    """An article, as a list shows it."""

    id: str
    number: int | None
    published_on: date
    section: str | None
    subsection: str | None
    issuer: str | None
    title: str
    text_source: str | None


@dataclass(frozen=True)
class YearSummary:
    year: int
    bulletins: int
    archived: int
    articles: int
    withheld: int


@dataclass(frozen=True)
class BulletinSummary:
    """It is `archived` once its articles are known. `standing` says why not, or what went wrong."""

    id: str
    year: int
    number: int
    published_on: date | None
    extraordinary: bool | None
    archived: bool
    standing: Standing
    articles: int
    withheld: int


@dataclass(frozen=True)
class Overview:
    """Counts of articles leave out those withheld."""

    invented: bool
    years: list[YearSummary]
    years_unread: list[int]
    latest: list[BulletinSummary]


@dataclass(frozen=True)
class Year:
    """`standing` is that of its list of bulletins."""

    year: int
    standing: Standing
    bulletins: list[BulletinSummary]


@dataclass(frozen=True)
class BulletinDetail(BulletinSummary):
    """`skips_before` and `skips_after` say that unknown bulletins lie on the way to a neighbour."""

    url: str
    pdf_url: str | None
    removed_at: datetime | None
    previous: str | None
    next: str | None
    skips_before: bool
    skips_after: bool
    contents: list[ArticleItem]
    contents_known: bool


def from_row(model: type[T], row: Row, **others: Any) -> T:
    """Only the model's own fields leave the row."""
    names = (each.name for each in fields(model))  # type: ignore[arg-type]
    return model(**{name: row[name] for name in names if name not in others}, **others)


def overview(visit: Visit) -> Overview:
    """The years that the archive knows, and its latest bulletins."""
    return visit.library.years.get(
        (visit.withheld, holdings(visit.connection)), lambda: _overview(visit)
    )


def year(visit: Visit, year: YearNumber) -> Year:
    """A year's bulletins, newest first."""
    if standing := holdings(visit.connection).years.get(year):
        return Year(year, for_anyone(standing), _summaries(visit, tables.bulletin.c.year == year))
    raise RefusalError(404, "no year")


def bulletin(visit: Visit, year: YearNumber, number: BulletinNumber) -> BulletinDetail:
    """A bulletin and its articles, in printed order."""
    row = lookup.bulletin_row(visit.connection, year, number)
    if row is None:
        raise RefusalError(404, "no bulletin")
    rows = lookup.bulletin_articles(visit.connection, bulletin_key(year, number))
    shown = [from_row(ArticleItem, each) for each in rows if each["id"] not in visit.withheld]
    key = tables.bulletin.c["year", "number"]
    before = select(*key).where(tuple_(*key) < (year, number)).order_by(*(c.desc() for c in key))
    after = select(*key).where(tuple_(*key) > (year, number)).order_by(*key)
    previous, following = (visit.connection.execute(q.limit(1)).first() for q in (before, after))
    account, index = holdings(visit.connection), bulletin_address(year, number)
    return BulletinDetail(
        **vars(_summary(account, row, len(rows), len(rows) - len(shown))),
        url=index.url,
        pdf_url=row["pdf_url"],
        removed_at=removed_at(visit.connection, index),
        previous=bulletin_id(*previous) if previous else None,
        next=bulletin_id(*following) if following else None,
        skips_before=bool(previous and _skips(account, previous, (year, number))),
        skips_after=bool(following and _skips(account, (year, number), following)),
        contents=shown,
        contents_known=bool(rows) and account.by_key[index.partition].archived,
    )


def _skips(account: Holdings, earlier: Sequence[int], later: Sequence[int]) -> bool:
    """Only its year's index can say that a bulletin was the year's last."""
    (year, number), (later_year, later_number) = earlier, later
    if later_year == year:
        return later_number != number + 1
    return (later_year, later_number) != (year + 1, 1) or year in account.years_unread


def _overview(visit: Reading) -> Overview:
    account, articles = holdings(visit.connection), _by_year(visit, tables.article)
    hidden = Counter(int(each[:4]) for each in visit.withheld.ids)
    years = [
        YearSummary(
            year,
            own.bulletins.known,
            own.bulletins.stored,
            articles.get(year, 0) - hidden[year],
            hidden[year],
        )
        for year, own in sorted(account.by_year.items(), reverse=True)
    ]
    archived = tables.bulletin.c.page_id.is_not(None) if articles else true()
    invented = visit.library.archive.settings.invented
    return Overview(invented, years, account.years_unread, _summaries(visit, archived, _LATEST))


def _by_year(visit: Reading, table: Table) -> dict[int, int]:
    query = select(table.c.year, func.count().label("total")).group_by(table.c.year)
    return {row.year: row.total for row in visit.connection.execute(query)}


def _summaries(
    visit: Reading, condition: ColumnElement[bool], limit: int | None = None
) -> list[BulletinSummary]:
    own, article = tables.bulletin.c, tables.article.c
    count = select(func.count()).where(article.year == own.year, article.bulletin == own.number)
    query = select(tables.bulletin, count.scalar_subquery().label("articles")).where(condition)
    rows = visit.connection.execute(query.order_by(own.year.desc(), own.number.desc()).limit(limit))
    hidden = Counter(each.rpartition("/")[0] for each in visit.withheld.ids)
    account = holdings(visit.connection)
    return [
        _summary(account, row._asdict(), row.articles, hidden[bulletin_id(row.year, row.number)])
        for row in rows
    ]


def _summary(account: Holdings, row: Row, articles: int, withheld: int) -> BulletinSummary:
    standing = account.by_key[bulletin_key(row["year"], row["number"])].standing
    return from_row(
        BulletinSummary,
        row,
        id=bulletin_id(row["year"], row["number"]),
        archived=standing.held,
        standing=for_anyone(standing),
        articles=articles - withheld,
        withheld=withheld,
    )
