"""One article, with what it cites and what cites it."""

from collections.abc import Sequence
from dataclasses import dataclass, make_dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Path
from sqlalchemy import select

from bocajarro_assets.acts.dossier import Dossier, dossier
from bocajarro_assets.audit.explaining import awaits_scans, why_missing
from bocajarro_assets.audit.subjects import page_of
from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.boc.names import ArticleName
from bocajarro_assets.coverage.standing import Standing
from bocajarro_assets.export.listings import with_sources
from bocajarro_assets.history.versions import removed_at
from bocajarro_assets.references.tables import Reference, Resolution, cited_by, cites
from bocajarro_assets.store import lookup, tables
from bocajarro_assets.store.columns import python_type
from bocajarro_assets.store.targets import Row
from bocajarro_assets.web.browsing import ArticleItem, from_row
from bocajarro_assets.web.visit import (
    BulletinNumber,
    PageNumber,
    Reading,
    RefusalError,
    Visit,
    YearNumber,
)

REFERENCES_PER_PAGE = 25
_NOTICES = 10
_CANDIDATES = 5
_GRAVEST_FIRST = list(Relation)
_LISTED = select(*tables.article.c[tuple(ArticleItem.__annotations__)])


@dataclass(frozen=True)
class Outgoing:
    relation: Relation
    text: str
    status: Resolution
    articles: list[ArticleItem]
    """The target or, if it is ambiguous, the likeliest ones."""
    bulletin: str | None
    provisions: tuple[str, ...]
    passage: str | None
    eli: str | None


@dataclass(frozen=True)
class Incoming:
    relation: Relation
    article: ArticleItem


_Columns: Any = make_dataclass(
    "Columns", [(each.name, python_type(each)) for each in tables.ARTICLE_COLUMNS], frozen=True
)


@dataclass(frozen=True)
class ArticleDetail(Dossier, _Columns):  # type: ignore[misc]
    """`body` is Markdown. `changed_by` is the start of `cited_by`, less the mere citations."""

    source_url: str
    sha256: str
    """Of the download that gave the text."""
    bulletin_pdf_url: str | None
    dropped_from_index: bool
    removed_at: datetime | None
    why_missing: list[Standing]
    awaits_scans: bool
    missing_pdfs: list[str] | None
    previous: str | None
    next: str | None
    changed_by: list[Incoming]
    changed_by_total: int
    page: int
    cites: list[Outgoing]
    cites_total: int
    cited_by: list[Incoming]
    cited_by_total: int


def _shown_row(
    visit: Visit,
    year: YearNumber,
    number: BulletinNumber,
    item: Annotated[str, Path(pattern="^[0-9]{1,6}[a-z]{0,9}$", description="The id's last part.")],
) -> Row:
    """A withheld article gets the very answer that an absent one does."""
    found = lookup.find_articles(visit.connection, ArticleName(year, number, item.zfill(3)))
    if len(found) == 1 and found[0] not in visit.withheld:
        row = lookup.article_row(visit.connection, found[0])
        if row:
            return row
    raise RefusalError(404, "no article")


ShownRow = Annotated[Row, Depends(_shown_row)]


def article(visit: Visit, row: ShownRow, page: PageNumber = 1) -> ArticleDetail:
    """An article with its text, and a page of its references in each direction."""
    connection, identifier = visit.connection, row["id"]
    outgoing = visit.withheld.references(cites(connection, identifier))
    incoming = visit.withheld.references(cited_by(connection, identifier))[::-1]
    incoming.sort(key=lambda each: _GRAVEST_FIRST.index(each.relation))
    changes = [each for each in incoming if each.relation is not Relation.CITES]
    part = slice((page - 1) * REFERENCES_PER_PAGE, page * REFERENCES_PER_PAGE)
    ids = (each["id"] for each in lookup.bulletin_articles(connection, row["window_key"]))
    order = [None, *(each for each in ids if each not in visit.withheld), None]
    place = order.index(identifier)
    bulletin = lookup.bulletin_row(connection, row["year"], row["bulletin"])
    return from_row(
        ArticleDetail,
        row | next(with_sources(connection, [row])) | vars(dossier(connection, row)),
        bulletin_pdf_url=bulletin["pdf_url"] if bulletin else None,
        dropped_from_index=bool(row["index_page_id"]) and not row["listed"],
        removed_at=removed_at(connection, own) if (own := page_of(connection, row)) else None,
        why_missing=why_missing(visit.library.archive, connection, row),
        awaits_scans=awaits_scans(connection, row),
        previous=order[place - 1],
        next=order[place + 1],
        changed_by=_incoming(visit, changes[:_NOTICES]),
        changed_by_total=len(changes),
        page=page,
        cites=_outgoing(visit, outgoing[part]),
        cites_total=len(outgoing),
        cited_by=_incoming(visit, incoming[part]),
        cited_by_total=len(incoming),
    )


def _outgoing(visit: Reading, references: Sequence[Reference]) -> list[Outgoing]:
    targets = [
        [each.target_article_id] if each.target_article_id else each.candidates[:_CANDIDATES]
        for each in references
    ]
    known = listed(visit, [identifier for ids in targets for identifier in ids])
    return [
        Outgoing(
            each.relation,
            each.text,
            each.status,
            [known[identifier] for identifier in ids if identifier in known],
            each.target_bulletin and each.target_bulletin.replace("-", "/"),
            each.provisions,
            each.passage,
            each.eli,
        )
        for each, ids in zip(references, targets, strict=True)
    ]


def _incoming(visit: Reading, references: Sequence[Reference]) -> list[Incoming]:
    known = listed(visit, [each.source_id for each in references])
    return [Incoming(r.relation, known[r.source_id]) for r in references if r.source_id in known]


def listed(visit: Reading, ids: Sequence[str]) -> dict[str, ArticleItem]:
    """In the order given."""
    rows = visit.connection.execute(_LISTED.where(tables.article.c.id.in_(ids))) if ids else ()
    found = {row.id: ArticleItem(*row) for row in rows}
    return {each: found[each] for each in ids if each in found}
