"""The later acts that repeal, change or correct an act, clause by clause."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, bindparam, or_, select

from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.boc.citations.citing import short_name
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.references.tables import (
    Resolution,
    reference,
    reference_candidate,
    resolved_reference,
)
from bocajarro_assets.store.tables import article

_GRAVEST_FIRST = list(Relation)
_source, _target = article.alias("source"), article.alias("target")
_candidate, _view = reference_candidate.c, resolved_reference.c
_ANY = select(_candidate.candidate_id, _candidate.article_id, _candidate.ordinal).where(
    _candidate.candidate_id.in_(bindparam("ids", expanding=True)),
    _candidate.relation.in_([str(each) for each in Relation if each is not Relation.CITES]),
)
# Sharing a day with a bare "Resolución de 3 de mayo" is no reason for doubt in another's act.
_PLAUSIBLE = (
    _ANY.join_from(
        reference_candidate,
        reference,
        (reference.c.article_id == _candidate.article_id)
        & (reference.c.ordinal == _candidate.ordinal),
    )
    .join(_source, _source.c.id == _candidate.article_id)
    .join(_target, _target.c.id == _candidate.candidate_id)
    .where(
        or_(
            _candidate.fit > 0,
            reference.c.act_number.is_not(None),
            reference.c.subject_words.is_not(None),
            _source.c.issuer == _target.c.issuer,
        )
    )
)


@dataclass(frozen=True)
class LaterAct:
    """Of a withheld one, only the relation is told."""

    relation: Relation
    certain: bool
    """False where its words may mean another act."""
    id: str | None = None
    name: str | None = None
    published_on: date | None = None


@dataclass(frozen=True)
class Amendment:
    by: LaterAct
    provisions: tuple[str, ...] = ()
    """The anchors of those that it touches, where it names them."""
    passage: str | None = None
    """The anchor of the later act's provision that does it."""
    wording: str | None = None
    """The start of that sentence."""
    title: str | None = None
    """The later act's."""


def amendments_to(connection: Connection, ids: Collection[str]) -> dict[str, list[Amendment]]:
    """For each of these articles: the gravest first, and then the newest."""
    found: dict[str, list[tuple[Row[Any], bool]]] = {each: [] for each in ids}
    candidates = defaultdict(list)
    for target, source, ordinal in connection.execute(_PLAUSIBLE, {"ids": list(ids)}):
        candidates[source, ordinal].append(target)
    if candidates:
        sources, ordinals = map(set, zip(*candidates, strict=True))
        query = select(resolved_reference).where(
            _view.article_id.in_(sources), _view.ordinal.in_(ordinals)
        )
        for row in connection.execute(query):
            for target in candidates.get((row.article_id, row.ordinal), ()):
                if row.target_article_id == target or row.status == Resolution.AMBIGUOUS:
                    found[target].append((row, row.target_article_id == target))
    return {target: read_amendments(connection, rows) for target, rows in found.items()}


def read_amendments(
    connection: Connection, rows: Sequence[tuple[Row[Any], bool]]
) -> list[Amendment]:
    """From references that state a relation, each with whether it surely means the act."""
    if not rows:
        return []
    hidden, own = withheld(connection), article.c
    query = select(own.id, own.published_on, own.kind, own.act_number, own.act_date, own.title)
    shown = {row.article_id for row, _ in rows if row.article_id not in hidden}
    sources = {each.id: each for each in connection.execute(query.where(own.id.in_(shown)))}
    sure = {row.article_id for row, certain in rows if certain}
    amendments = []
    newest_first = sorted(rows, key=lambda e: (e[0].article_id, -e[0].ordinal), reverse=True)
    for row, certain in newest_first:
        if not certain and row.article_id in sure:
            continue
        # `follows` is null in a row from before partial repeals were told from whole ones.
        relation, certain = Relation(row.relation), certain and row.follows is not None
        if source := sources.get(row.article_id):
            name = short_name(source.kind, source.act_number, source.act_date)
            by = LaterAct(relation, certain, source.id, name, source.published_on)
            touched = tuple((row.provisions or "").split())
            amendments.append(Amendment(by, touched, row.passage, row.wording, source.title))
        else:
            amendments.append(Amendment(LaterAct(relation, certain)))
    return sorted(_without_preludes(amendments), key=_gravity)


def _without_preludes(amendments: Sequence[Amendment]) -> list[Amendment]:
    """A title, a heading and "se modifica la Ley…:" only announce the clauses that follow."""
    located = {each.by for each in amendments if each.provisions}
    worded = {each.by for each in amendments if each.wording}
    kept: dict[object, Amendment] = {}
    for each in amendments:
        is_repeal = each.by.relation in (Relation.REPEALS, Relation.REPEALS_PART)
        if each.provisions or (is_repeal and each.wording):
            kept[each] = each
        elif each.by not in located and (each.wording or each.by not in worded):
            kept[each.by, each.passage] = each
    return list(kept.values())


def _gravity(each: Amendment) -> tuple[bool, int, bool]:
    """A withheld act goes last, so that its place does not date it."""
    return not each.by.certain, _GRAVEST_FIRST.index(each.by.relation), each.by.id is None
