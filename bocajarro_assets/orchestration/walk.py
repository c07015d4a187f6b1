"""A sync's way from the archive page down to what was asked for, and on to what is derived."""

from collections.abc import Sequence
from datetime import datetime

from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE
from bocajarro_assets.orchestration.session import Session
from bocajarro_assets.pipeline import asking, graph
from bocajarro_assets.pipeline.agenda import (
    Agenda,
    agenda,
    expected_requests,
    open_years,
    plan,
    polls,
)
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.facts import known_bulletins, listed_years
from bocajarro_assets.pipeline.planner import Planner, State
from bocajarro_assets.pipeline.selection import Scope, Selection
from bocajarro_assets.store import requests
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

_ROOT, _YEARS, _BULLETINS = (graph.CHAINS[name] for name in ("archive", "years", "bulletins"))


class Walk:
    def __init__(self, archive: Archive, session: Session, selection: Selection) -> None:
        self._archive, self._session, self._selection = archive, session, selection
        self.scope = selection.scope
        self._raw_steps = asking.bulletin_steps(pdfs=selection.pdfs)
        self._started = now()
        self._refresh_before: datetime | None = None
        self._planner: Planner | None = None
        self.tried: set[tuple[str, str]] = set()
        self.errors: list[str] = []

    @property
    def planner(self) -> Planner:
        if self._planner is None:
            self._planner = plan(self._archive, impatient=True)
        return self._planner

    def _plan_for(self, step: Step) -> Planner:
        """The indexes above the bulletins are planned alone, which is far less to read."""
        if step in graph.INDEX_STEPS:
            return plan(self._archive, graph.INDEX_STEPS, impatient=True)
        return self.planner

    def run(self) -> None:
        if not self._selection.offline:
            self._download()
        elif self._selection.latest:
            self.scope = Scope(bulletins=frozenset(self._known()[-self._selection.latest :]))
        # A bulletin's own date can bring it under other issuer rules, so look twice.
        for _ in range(2):
            for name, chain in graph.CHAINS.items():
                self._run_due(chain, offline=True, scoped=name in ("years", "bulletins"))

    def _download(self) -> None:
        selection = self._selection
        if selection.refresh:
            with self._archive.write() as connection:
                self._refresh_before = requests.begin_refresh(connection, selection.identity)
        if selection.asks:
            asking.ask(self._archive)
        elif selection.pdfs:
            asking.ask_pdfs_where_asked(self._archive)
        self._run_due(_ROOT)
        if selection.everything:
            asking.ask_from(self._archive, str(FIRST_YEAR), self._raw_steps)
        if selection.latest:
            self._ask_latest(selection.latest)
        elif self.scope:
            self._ask_scope()
        else:
            for poll in polls(self._archive, thorough=True):
                self._materialize(poll.steps, poll.keys, self._started)
        if not selection.latest or self.scope:
            self._run_due(_YEARS)
            for stage in graph.stages(_BULLETINS):
                self._run_due(stage)
        if selection.refresh and not (self._session.stopped or self._session.site_down):
            with self._archive.write() as connection:
                requests.end_refresh(connection, selection.identity)

    def _ask_scope(self) -> None:
        years = self.scope.all_years
        if int(years[-1]) >= asking.newest_year(self._archive):
            self._materialize(_ROOT[1:], [WHOLE], self._started)
        listed, growing = self._listed_years(), open_years(self._archive)
        if unknown := [year for year in years if listed and year not in {*listed, *growing}]:
            self.errors.append(f"The archive page does not list the year {', '.join(unknown)}.")
        years = [year for year in years if year not in unknown]
        asking.ask_windows(self._archive, [graph.YEAR_PAGE], years)
        asking.ask_years(
            self._archive, sorted(self.scope.years.intersection(years)), self._raw_steps
        )
        # A stored index is fetched again only if it may have grown, or lacks a wanted bulletin.
        lacking = {key[:4] for key in self.scope.bulletins.difference(self._known())}
        again = lacking | self.scope.years.intersection(growing) | set(years).difference(listed)
        self._materialize(_YEARS, sorted(again.intersection(years)), self._started)
        self._run_due(_YEARS)
        known = self.scope.bulletins.intersection(self._known())
        asking.ask_bulletins(self._archive, sorted(known), self._raw_steps)
        if not (self._session.stopped or self._session.site_down):
            # What a failed index lists is unknown, and the failure is reported as such.
            years = [year for year in years if not self._year_failed(year)]
            unlisted = sorted(key for key in self.scope.bulletins - known if key[:4] in years)
            self.errors += [
                f"The index of {key[:4]} does not list bulletin {key}." for key in unlisted
            ]
            absent = self.scope.years.intersection(years) - {key[:4] for key in self._known()}
            self.errors += [f"No bulletin of {year} was found." for year in sorted(absent)]

    def _ask_latest(self, count: int) -> None:
        self._materialize(_ROOT[1:], [WHOLE], self._started)
        growing = open_years(self._archive)
        latest: list[str] = []
        for year in sorted({*self._listed_years(), *growing}, reverse=True):
            asking.ask_windows(self._archive, [graph.YEAR_PAGE], [year])
            self._materialize(
                _YEARS, [year], self._started if year in growing else self._refresh_before
            )
            if self._session.stopped or self._session.site_down or self._year_failed(year):
                return  # Going on would take older bulletins for the latest.
            latest = [key for key in self._known() if key >= year][-count:]
            if len(latest) == count:
                break
        if latest:
            asking.ask_from(self._archive, latest[0], self._raw_steps)
            self.scope = Scope(bulletins=frozenset(latest))

    def _year_failed(self, year: str) -> bool:
        planner = self._plan_for(graph.YEAR_PAGE)
        return any(planner.verdict(step, year).state is State.FAILED for step in _YEARS)

    def _run_due(
        self, chain: Sequence[Step], *, offline: bool = False, scoped: bool = True
    ) -> None:
        refresh_before = None if offline else self._refresh_before
        work = self._choose(chain, offline, self.scope if scoped else Scope())
        needed = {step for steps in work.values() for step in steps}
        self._materialize([step for step in chain if step in needed], list(work), refresh_before)

    def _choose(self, chain: Sequence[Step], offline: bool, scope: Scope) -> Agenda:
        first = chain[0]
        planner = self._plan_for(first)
        work = {
            key: steps
            for key, steps in agenda(planner, chain, offline=offline).items()
            if any(self._is_worth_trying(planner, step, key) for step in steps)
        }
        if self._refresh_before and not offline:
            asked = planner.facts.requests
            work |= {
                key: tuple(chain) for key in planner.windows(first) if asked.cover(first.name, key)
            }
        calendar = planner.facts.calendar
        return {key: work[key] for key in work if scope.holds(first.grain, key, calendar)}

    def _is_worth_trying(self, planner: Planner, step: Step, key: str) -> bool:
        """A failure gets one try in each sync."""
        verdict = planner.verdict(step, key)
        return verdict.due and not (
            verdict.state is State.FAILED and (step.name, key) in self.tried
        )

    def _materialize(
        self, steps: Sequence[Step], keys: Sequence[str], refresh_before: datetime | None
    ) -> None:
        if not keys:
            return
        expected = 0
        if steps[0].grain is graph.ARTICLES.grain:
            expected = sum(
                expected_requests(self.planner, step, key, refresh=bool(refresh_before))
                for step in steps
                for key in keys
                if isinstance(step, RawStep) and self.planner.facts.requests.cover(step.name, key)
            )
        self._planner = None  # About to be out of date, and large.
        self._session.materialize(steps, keys, refresh_before, expected)
        self.tried.update((step.name, key) for step in steps for key in keys)

    def _known(self) -> list[str]:
        with self._archive.read() as connection:
            return known_bulletins(connection)

    def _listed_years(self) -> list[str]:
        with self._archive.read() as connection:
            return [str(year) for year in listed_years(connection)]
