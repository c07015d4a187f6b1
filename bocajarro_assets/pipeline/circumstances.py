"""Telling, without planning, that a plan would come out as it did before."""

from datetime import datetime

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.planner import Planner
from bocajarro_assets.store import ledger, requests
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import Attempt
from bocajarro_assets.store.ledger_mark import ledger_mark

_INDEXES = [step.name for step in graph.INDEX_STEPS]


def circumstances(archive: Archive, *, with_progress: bool = True) -> str:
    """A digest of all that a plan depends on, but for the clock.

    A poll that finds nothing new leaves it as it was. So, without `with_progress`, does all work
    on the bulletins and what follows from them.
    """
    references = {each.name: each for step in graph.STEPS for each in step.references}
    with archive.read() as connection:
        parts = [
            ledger_mark(connection, apart_from=_INDEXES) if with_progress else None,
            _indexes(connection),
            requests.count(connection),
            [each.load(archive, connection) for each in references.values()],
        ]
    return ledger.fingerprint([parts, [step.code_version for step in graph.STEPS]])


def _indexes(connection: Connection) -> list[Attempt]:
    keys = [WHOLE, *map(str, range(FIRST_YEAR, canary_date(now()).year + 2))]
    return sorted(ledger.heads_at(connection, keys, _INDEXES))


def next_retry(planner: Planner) -> datetime | None:
    """When the clock alone next makes a window due."""
    facts = planner.facts
    times = (last.due_at for heads in facts.heads.values() for last in heads.values())
    return min((moment for moment in times if moment and moment > facts.now), default=None)
