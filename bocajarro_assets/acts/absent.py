"""An act that is not archived, as the articles that are archived speak of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, select

from bocajarro_assets.acts.amendments import Amendment, read_amendments
from bocajarro_assets.acts.status import ActStatus, status_from
from bocajarro_assets.boc.addresses import bulletin_id, bulletin_key
from bocajarro_assets.boc.citations import Form, Jurisdiction, Relation
from bocajarro_assets.boc.citations.citing import eli_url, short_name
from bocajarro_assets.boc.citations.jurisdiction import CANARIAN_SERIES
from bocajarro_assets.boc.citations.keywords import best_described, keywords
from bocajarro_assets.boc.names import ActName
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.references.tables import reference

_OURS = (Jurisdiction.CANARIAN, Jurisdiction.UNKNOWN)


@dataclass(frozen=True)
class AbsentAct:
    name: str
    status: ActStatus | None
    """None for an act that is not Canarian: this gazette would not record its changes."""
    amendments: list[Amendment]
    cited_by: list[str]
    """The ids of the articles that name it, newest first."""
    bulletins: list[str]
    """Those that citations say published it, and that are not archived."""
    eli: str | None


def absent_act(connection: Connection, name: ActName) -> AbsentAct | None:
    """None if nothing archived names it. It reads the same if the act is merely withheld."""
    hidden, held = withheld(connection), holdings(connection)
    if name.number is None and name.date:
        mentions = _dated(connection, name.kind, name.date)
    else:
        mentions = _numbered(connection, name)
    shown = [each for each in mentions if each.article_id not in hidden]
    # Matching what was typed against a withheld article's words would confirm them.
    kept_back = [each for each in mentions if each.article_id in hidden]
    if name.number is None:
        described = {each: f"{each.subject or ''} {each.issuer_words or ''}" for each in shown}
        shown = best_described(name.rest, described)
    whose = {each.jurisdiction for each in shown + kept_back}
    is_ours = Jurisdiction.CANARIAN in whose or whose == {Jurisdiction.UNKNOWN}
    # Every department numbers its own orders, and several may sign one on the same day.
    is_one = bool(name.number and name.kind in CANARIAN_SERIES)
    is_described = name.number is None and bool(keywords(name.rest))
    stated = [
        (each, is_one or (is_described and each.article_id not in hidden))
        for each in shown + kept_back
        if is_ours and each.jurisdiction in _OURS and each.relation != Relation.CITES
    ]
    if not (shown or (stated and is_one)):
        return None
    amendments = read_amendments(connection, stated)
    days = {each.act_date for each in shown} - {None}
    day = name.date or min(days, default=None) or date(int(str(name.number)[-4:]), 1, 1)
    printed = sorted({(each.year, each.bulletin) for each in shown if each.year and each.bulletin})
    archived = {key for key, each in held.by_key.items() if each.archived}
    elis = {
        eli_url(Jurisdiction(e.jurisdiction), name.kind, name.number, e.act_date, e.text)
        for e in shown
    } - {None}
    return AbsentAct(
        short_name(name.kind, name.number, name.date) or name.kind,
        status_from(amendments, day, held) if is_ours else None,
        amendments,
        sorted({each.article_id for each in shown}, reverse=True),
        [bulletin_id(*each) for each in printed if bulletin_key(*each) not in archived],
        elis.pop() if len(elis) == 1 else None,
    )


def _dated(connection: Connection, kind: str, day: date) -> Sequence[Row[Any]]:
    own = reference.c
    with_bulletin = (own.form == Form.BULLETIN) & own.year.in_([day.year, day.year + 1])
    is_dated = (own.sought_date == day) | (with_bulletin & (own.act_date == day))
    return connection.execute(select(reference).where(own.act_kind == kind, is_dated)).all()


def _numbered(connection: Connection, name: ActName) -> Sequence[Row[Any]]:
    query = select(reference).filter_by(act_kind=name.kind, act_number=name.number)
    mentions = connection.execute(query).all()
    if name.date:
        whose = {each.jurisdiction for each in mentions if each.act_date == name.date}
        return [
            each
            for each in mentions
            if each.act_date == name.date or (not each.act_date and each.jurisdiction in whose)
        ]
    # The State has a Ley 4/1999 too, but in this gazette the name means the Canarian one.
    foreign = {each.act_date for each in mentions if each.jurisdiction not in _OURS}
    canarian = [each for each in mentions if each.jurisdiction == Jurisdiction.CANARIAN]
    days = {each.act_date for each in canarian} - {None}
    unsure = [each for each in mentions if each.jurisdiction == Jurisdiction.UNKNOWN]
    if canarian:
        return canarian + [
            each for each in unsure if each.act_date in days or not (foreign or each.act_date)
        ]
    return mentions
