"""Planning again and again, at a cost that follows what has changed and not the archive's size."""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.assets import Graph
from bocajarro_assets.engine.facts import Facts, listed_years, stored_files, year_facts
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import Attempt, Tail

LONGEST_LIFE = timedelta(hours=1)
"""Of a plan. It bounds how long a change that the ledger does not record can go unseen."""


class Replanner:
    """Keeps one plan, and takes the ledger's new attempts into it. Not for two threads at once.

    Any other change, such as a new bulletin, a request or a retry falling due, makes a new plan.
    """

    def __init__(self, graph: Graph, *, impatient: bool = False, pdfs: bool | None = None) -> None:
        self._graph, self._impatient, self._pdfs = graph, impatient, pdfs
        self._kept: tuple[Planner, Tail, object] | None = None
        self.is_new = True
        """Whether the last plan was made afresh."""
        self.expires_at = now()
        """When the clock alone may next make a partition due."""

    def plan(self, archive: Archive) -> Planner:
        """As `scheduler.plan` would give. The planner of an earlier call may change with it."""
        kept, self._kept = self._kept, None  # An error must not leave one half updated.
        with archive.read() as connection:
            # Before the facts, so that what changes meanwhile is news the next time.
            tail, premises = Tail.read(connection), self._premises(archive, connection)
            if kept and not (kept[2] == premises and self._update(archive, connection, *kept[:2])):
                kept = None
        self.is_new = kept is None
        planner = kept[0] if kept else self._new_plan(archive)
        self._kept = planner, tail, premises
        return planner

    def _premises(self, archive: Archive, connection: Connection) -> object:
        sources = dict.fromkeys(each for asset in self._graph for each in asset.sources)
        return [
            archive.settings,
            archive.settings.is_main_home,
            [(asset.code_version, asset.obstacle(archive.settings)) for asset in self._graph],
            requests.listed(connection),
            listed_years(connection),
            [each.load(connection) for each in sources],
        ]

    def _new_plan(self, archive: Archive) -> Planner:
        planner = plan(archive, self._graph, impatient=self._impatient, pdfs=self._pdfs)
        facts = planner.facts
        self.expires_at = facts.now + LONGEST_LIFE
        for heads in facts.heads.values():
            self._expire_by([last.due_at for last in heads.values()], facts.now)
        return planner

    def _update(
        self, archive: Archive, connection: Connection, planner: Planner, tail: Tail
    ) -> bool:
        """False if only a new plan will do."""
        facts, moment = planner.facts, now()
        if not facts.now <= moment < self.expires_at:
            return False
        if (attempts := self._news(connection, facts, tail)) is None:
            return False
        facts.now, files = moment, stored_files(archive, self._graph)
        touched = [(name, WHOLE) for name, _ in files.items() - facts.files.items()]
        planner.note(*attempts)
        facts.files = files
        planner.reconsider(touched)
        self._expire_by([last.due_at for last in attempts], moment)
        return True

    def _news(self, connection: Connection, facts: Facts, tail: Tail) -> list[Attempt] | None:
        """The last attempts that differ from those in the facts. None if more than they do."""
        if (changes := tail.changes(connection)) is None:
            return None
        heads = ledger.heads(connection, WHOLE, WHOLE)
        for year in {key[:4] for _, key in changes if key != WHOLE}:
            own, calendar = year_facts(connection, int(year)), facts.calendar
            known = {key: calendar.dates[key] for key in calendar.bulletins_in(YEARS, year)}
            if own.calendar.dates != known:
                return None
            for name, found in own.heads.items():
                heads[name] |= found
        if any(key not in heads[name] for name, key in changes):
            return None  # An older copy of the database has been put back.
        return [
            last
            for asset in self._graph
            for key, last in heads[asset.name].items()
            if last != facts.heads[asset.name].get(key)
        ]

    def _expire_by(self, times: list[datetime | None], moment: datetime) -> None:
        to_come = (each for each in times if each and each > moment)
        self.expires_at = min([self.expires_at, *to_come])
