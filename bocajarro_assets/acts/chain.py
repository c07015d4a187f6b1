"""A call for posts or grants, with its corrections, lists and results."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, or_, select

from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.boc.citations.titles import is_call
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.references.tables import resolved_reference
from bocajarro_assets.store.tables import article

_LONGEST = 500
_KINDS_OF_STEP = ("orden", "resolución", "anuncio", "decreto", "acuerdo", "edicto", "extracto")
_view = resolved_reference.c
# A title names what its article is about, and a body also names whatever it rests on.
_LINKS = select(_view.article_id, _view.target_article_id).where(
    _view.target_article_id.is_not(None),
    or_(_view.act_kind.is_(None), _view.act_kind.in_(_KINDS_OF_STEP)),
    or_(_view.field == "title", _view.follows, _view.relation != Relation.CITES),
)


@dataclass(frozen=True)
class Step:
    id: str
    published_on: date
    title: str


def chain_of(connection: Connection, identifier: str) -> list[Step]:
    """In order of date, the article included. Empty unless it is one of several steps of a call."""
    hidden = withheld(connection)
    steps = _steps(connection, [identifier])
    calls = {identifier} if is_call(steps[identifier].title) else set()

    def earlier(ids: set[str]) -> set[str]:
        """It stops at a call, whose own title names only the rules that it is made under."""
        links = connection.execute(_LINKS.where(_view.article_id.in_(ids - calls)))
        found = {each.target_article_id for each in links} - hidden.ids
        steps.update(_steps(connection, found))
        calls.update(each for each in found if is_call(steps[each].title))
        return found

    def later(ids: set[str]) -> set[str]:
        links = connection.execute(_LINKS.where(_view.target_article_id.in_(ids)))
        found = {each.article_id for each in links} - hidden.ids
        steps.update(_steps(connection, found))
        return {each for each in found if not is_call(steps[each].title)}

    _reach({identifier}, earlier)
    members = _reach(calls, later)
    if len(members) < 2:
        return []
    return sorted((steps[each] for each in members), key=lambda each: (each.published_on, each.id))


def _reach(start: set[str], neighbours: Callable[[set[str]], set[str]]) -> set[str]:
    seen, new = set(start), set(start)
    while new and len(seen) < _LONGEST:
        new = neighbours(new) - seen
        seen |= new
    return seen


def _steps(connection: Connection, ids: Collection[str]) -> dict[str, Step]:
    query = select(*article.c["id", "published_on", "title"]).where(article.c.id.in_(ids))
    return {row.id: Step(*row) for row in connection.execute(query)}
