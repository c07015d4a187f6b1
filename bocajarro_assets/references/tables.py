"""What each article cites, and what cites it.

A row of `reference` depends on the citing article alone. The view `resolved_reference`, which the
table's migration defines, finds its target at the time of reading.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Date,
    Index,
    Integer,
    Row,
    Table,
    Text,
    column,
    select,
    table,
)

from bocajarro_assets.boc import addresses
from bocajarro_assets.boc.citations import Citation, Form, Jurisdiction, Relation
from bocajarro_assets.store.columns import Key
from bocajarro_assets.store.tables import article, metadata

reference = Table(
    "reference",
    metadata,
    Column("article_id", Key, primary_key=True),
    Column("ordinal", Integer, primary_key=True),
    Column("window_key", Key, nullable=False),
    Column("field", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("relation", Text, nullable=False),
    Column("form", Text, nullable=False),
    Column("jurisdiction", Text, nullable=False),
    Column("act_kind", Text),
    Column("act_number", Text),
    Column("act_date", Date),
    Column("year", Integer),
    Column("bulletin", Integer),
    Column("bulletin_date", Date),
    Column("address", Key),
    Column("number", Integer),
    Column("text", Text, nullable=False),
    Column("subject", Text),
    Index("reference_by_window", "window_key"),
    Index("reference_by_act", "act_number", "act_kind"),
    Index("reference_by_bulletin", "year", "bulletin"),
    Index("reference_by_date", "bulletin_date", "bulletin"),
)
Index("article_by_act", article.c.act_number, article.c.kind)
Index("article_by_day_and_kind", article.c.published_on, article.c.kind)

resolved_reference = table(
    "resolved_reference",
    *(
        column(each.name, each.type)
        for each in reference.c
        if each.name not in ("window_key", "bulletin_date", "address", "number", "subject")
    ),
    column("status", Text),
    column("target_article_id", Text),
    column("target_year", Integer),
    column("target_bulletin", Integer),
)
reference_candidate = table(
    "reference_candidate",
    column("article_id", Text),
    column("ordinal", Integer),
    column("candidate_id", Text),
    column("fit", Integer),
)


class Resolution(StrEnum):
    RESOLVED = "resolved"
    UNRESOLVED = "unresolved"
    AMBIGUOUS = "ambiguous"
    EXTERNAL = "external"


@dataclass(frozen=True, slots=True)
class Reference:
    source_id: str
    field: str
    position: int
    relation: Relation
    text: str
    """As printed."""
    jurisdiction: Jurisdiction
    status: Resolution
    target_article_id: str | None
    target_bulletin: str | None
    """The key of the target's bulletin, "2024-077"."""
    candidates: tuple[str, ...] = ()
    """The articles that an ambiguous reference may mean, the likeliest first."""


def reference_rows(
    window_key: str, article_id: str, citations: Iterable[Citation]
) -> list[dict[str, Any]]:
    """One article's rows, without its mentions of itself, its own PDF and its own bulletin."""
    own_bulletin = (int(article_id[:4]), int(article_id[5:8]))
    rows: list[dict[str, Any]] = []
    for cited in citations:
        address = None
        if cited.year and cited.bulletin and cited.item:
            address = addresses.article_id(cited.year, cited.bulletin, cited.item)
        # Only a link can name a neighbour: the bulletin's number and CVEs came after the text.
        if (cited.year, cited.bulletin) == own_bulletin and address in (None, article_id):
            continue
        rows.append(
            {
                "article_id": article_id,
                "ordinal": len(rows) + 1,
                "window_key": window_key,
                "field": cited.field,
                "position": cited.position,
                "relation": str(cited.relation),
                "form": str(cited.form),
                "jurisdiction": str(cited.jurisdiction),
                "act_kind": cited.act_kind,
                "act_number": cited.act_number,
                "act_date": cited.act_date,
                "year": cited.year,
                "bulletin": cited.bulletin,
                "bulletin_date": cited.bulletin_date,
                "address": address,
                "number": cited.number,
                "text": cited.text,
                "subject": cited.subject,
            }
        )
    return rows


def cites(connection: Connection, article_id: str) -> list[Reference]:
    """What the article cites, in order: each target once, at its first mention."""
    view = resolved_reference.c
    query = select(resolved_reference).where(view.article_id == article_id).order_by(view.ordinal)
    rows = _first_mentions(connection.execute(query))
    candidates = defaultdict(list)
    if any(row.status == Resolution.AMBIGUOUS for row in rows):
        each = reference_candidate.c
        for ordinal, candidate in connection.execute(
            select(each.ordinal, each.candidate_id)
            .where(each.article_id == article_id)
            .order_by(each.fit.desc(), each.candidate_id)
        ):
            candidates[ordinal].append(candidate)
    return [
        _reference(row, candidates[row.ordinal] if row.status == Resolution.AMBIGUOUS else [])
        for row in rows
    ]


def cited_by(connection: Connection, article_id: str) -> list[Reference]:
    """The references that resolve to the article, oldest first: one for each citing article."""
    view = resolved_reference.c
    query = select(resolved_reference).where(view.target_article_id == article_id)
    rows = connection.execute(query.order_by(view.article_id, view.ordinal))
    return [_reference(row, []) for row in _first_mentions(rows)]


def _first_mentions(rows: Iterable[Row[Any]]) -> list[Row[Any]]:
    """One row for each source and target: the first that states a relation, or else the first."""
    first: dict[object, Row[Any]] = {}
    for row in rows:
        target = row.text
        if row.form == Form.ACT or (row.form == Form.BULLETIN and row.year and row.bulletin):
            act = (row.act_kind, row.act_number, row.act_date, row.jurisdiction)
            target = (act, row.year, row.bulletin)
        key = (row.article_id, row.target_article_id or target)
        if key not in first or (first[key].relation == Relation.CITES != row.relation):
            first[key] = row
    return list(first.values())


def _reference(row: Row[Any], candidates: list[str]) -> Reference:
    year, number = row.target_year, row.target_bulletin
    return Reference(
        source_id=row.article_id,
        field=row.field,
        position=row.position,
        relation=Relation(row.relation),
        text=row.text,
        jurisdiction=Jurisdiction(row.jurisdiction),
        status=Resolution(row.status),
        target_article_id=row.target_article_id,
        target_bulletin=addresses.bulletin_key(year, number) if year else None,
        candidates=tuple(candidates),
    )
