"""What each article cites, and what cites it.

A row of `reference` depends on the citing article alone. The view `resolved_reference`, which the
table's migration defines, finds its target at the time of reading.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Boolean,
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
from bocajarro_assets.boc.citations.citing import eli_url
from bocajarro_assets.boc.citations.dated_acts import is_sought_by_date
from bocajarro_assets.boc.citations.keywords import STEM, keywords
from bocajarro_assets.store.columns import Key
from bocajarro_assets.store.tables import INTERNAL, article, metadata

reference = Table(
    "reference",
    metadata,
    Column("article_id", Key, primary_key=True),
    Column("ordinal", Integer, primary_key=True),
    Column("window_key", Key, nullable=False, info=INTERNAL),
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
    Column("bulletin_date", Date, info=INTERNAL),
    Column("address", Key, info=INTERNAL),
    Column("number", Integer, info=INTERNAL),
    Column("text", Text, nullable=False),
    Column("subject", Text, info=INTERNAL),
    Column("provisions", Text),
    Column("passage", Text),
    Column("wording", Text),
    Column("subject_words", Text, info=INTERNAL),
    Column("issuer_words", Text, info=INTERNAL),
    Column("sought_date", Date, info=INTERNAL),  # The act's date, if that may be what finds it.
    Column("follows", Boolean),
    Index("reference_by_window", "window_key"),
    Index("reference_by_act", "act_number", "act_kind", "relation"),
    Index("reference_by_act_date", "sought_date", "act_kind", "relation"),
    Index("reference_by_bulletin", "year", "bulletin"),
    Index("reference_by_date", "bulletin_date", "bulletin"),
)
Index("article_by_act", article.c.act_number, article.c.kind)
Index("article_by_act_date", article.c.act_date, article.c.kind)
Index("article_by_day_and_kind", article.c.published_on, article.c.kind)

resolved_reference = table(
    "resolved_reference",
    *(column(each.name, each.type) for each in reference.c if not each.info),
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
    column("relation", Text),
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
    provisions: tuple[str, ...] = ()
    """The anchors of the target's provisions that it touches, where the text names them."""
    passage: str | None = None
    """The anchor of the source's provision that states the relation."""
    eli: str | None = None
    """The address of a State or European act."""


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
        is_own = (cited.year, cited.bulletin) == own_bulletin and address in (None, article_id)
        if is_own and cited.form is not Form.ACT:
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
                "provisions": " ".join(cited.provisions) or None,
                "passage": cited.passage,
                "wording": cited.wording,
                "subject_words": _patterns(keywords(cited.subject)),
                "issuer_words": _patterns(keywords(cited.issuer, of_issuer=True)),
                "sought_date": cited.act_date if is_sought_by_date(cited) else None,
                "follows": cited.follows,
            }
        )
    return rows


def _patterns(stems: list[str]) -> str | None:
    """For LIKE, side by side. SQLite folds the case of ASCII alone, so others match any letter."""
    return "".join(re.sub("[^a-z0-9]", "_", each).ljust(STEM, "%") for each in stems) or None


def cites(connection: Connection, article_id: str) -> list[Reference]:
    """What the article cites, in order: each target once for each thing that it does to it."""
    return cites_of_all(connection, [article_id])


def cites_of_all(connection: Connection, ids: Sequence[str]) -> list[Reference]:
    """By article id. PostgreSQL takes longer to plan the view than to read a bulletin from it."""
    view, each = resolved_reference.c, reference_candidate.c
    query = select(resolved_reference).where(view.article_id.in_(ids))
    groups = _grouped(connection.execute(query.order_by(view.article_id, view.ordinal)))
    doubtful = {
        (row.article_id, row.ordinal): list[str]()
        for row, *_ in groups
        if row.status == Resolution.AMBIGUOUS
    }
    if doubtful:
        sources, ordinals = map(set, zip(*doubtful, strict=True))
        for source, ordinal, candidate in connection.execute(
            select(each.article_id, each.ordinal, each.candidate_id)
            .where(each.article_id.in_(sources), each.ordinal.in_(ordinals))
            .order_by(each.fit.desc(), each.candidate_id)
        ):
            if (source, ordinal) in doubtful:
                doubtful[source, ordinal].append(candidate)
    return [_reference(mentions, doubtful) for mentions in groups]


def cited_by(connection: Connection, article_id: str) -> list[Reference]:
    """The references that resolve to the article, oldest first, grouped as in `cites`."""
    view = resolved_reference.c
    query = select(resolved_reference).where(view.target_article_id == article_id)
    rows = connection.execute(query.order_by(view.article_id, view.ordinal))
    return [_reference(mentions, {}) for mentions in _grouped(rows)]


def _grouped(rows: Iterable[Row[Any]]) -> list[list[Row[Any]]]:
    """The mentions of each source, target and stated relation. Mere citations yield to those."""
    groups: dict[object, dict[str, list[Row[Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        target = row.text
        if row.form == Form.ACT:
            target = row.act_kind, row.act_number, row.act_date, row.jurisdiction
        elif row.form == Form.BULLETIN and row.year and row.bulletin:
            target = row.act_kind, row.act_date, row.year, row.bulletin
        groups[row.article_id, row.target_article_id or target][row.relation].append(row)
    return [
        mentions
        for relations in groups.values()
        for relation, mentions in relations.items()
        if relation != Relation.CITES or len(relations) == 1
    ]


def _reference(mentions: list[Row[Any]], candidates: dict[tuple[str, int], list[str]]) -> Reference:
    row = mentions[0]
    year, number, whose = row.target_year, row.target_bulletin, Jurisdiction(row.jurisdiction)
    touched = (anchor for each in mentions for anchor in (each.provisions or "").split())
    return Reference(
        source_id=row.article_id,
        field=row.field,
        position=row.position,
        relation=Relation(row.relation),
        text=row.text,
        jurisdiction=whose,
        status=Resolution(row.status),
        target_article_id=row.target_article_id,
        target_bulletin=addresses.bulletin_key(year, number) if year else None,
        candidates=tuple(candidates.get((row.article_id, row.ordinal), ())),
        provisions=tuple(dict.fromkeys(touched)),
        passage=next((each.passage for each in mentions if each.passage), None),
        eli=eli_url(whose, row.act_kind, row.act_number, row.act_date, row.text),
    )
