"""`bocajarro sync`: walk from the archive page down to what was asked for, then derive."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.orchestration.instance import (
    open_instance,
    register_windows,
    restore_materializations,
)
from bocajarro_assets.orchestration.runs import fail_dead_runs
from bocajarro_assets.orchestration.session import NoProgress, Progress, Session
from bocajarro_assets.pipeline import asking, graph
from bocajarro_assets.pipeline.agenda import agenda, expected_requests, open_years, plan, polls
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.facts import known_bulletins, listed_years
from bocajarro_assets.pipeline.planner import Planner, State
from bocajarro_assets.pipeline.progress import failed_windows, standing_failures
from bocajarro_assets.pipeline.runner import Runner
from bocajarro_assets.pipeline.selection import Scope, Selection
from bocajarro_assets.store import issuers, requests
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt

_ROOT, _YEARS, _BULLETINS = (graph.CHAINS[name] for name in ("archive", "years", "bulletins"))


@dataclass
class Summary:
    pages_new: int = 0
    pages_unchanged: int = 0
    bytes: int = 0
    derived: dict[str, int] = field(default_factory=dict)
    """Windows recomputed, by step."""
    restored: int = 0
    """Materializations that Dagster's storage lacked."""
    gaps: list[Failure] = field(default_factory=list)
    """Pages in scope that are gone or forbidden."""
    failed: list[Attempt] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    nothing_asked: bool = False
    stopped: bool = False

    @property
    def ok(self) -> bool:
        return not (self.failed or self.errors or self.stopped)


def sync(runner: Runner, selection: Selection, progress: Progress | None = None) -> Summary:
    """Setting `runner.stop` ends it cleanly, and the same selection resumes it."""
    issuers.accept_edit(runner.archive)
    with open_instance(runner.archive) as instance:
        fail_dead_runs(instance, runner.archive)
        session = Session(instance, runner, progress or NoProgress())
        walk = _Walk(runner, session, selection)
        summary = walk.run()
        if not summary.stopped:
            register_windows(instance, walk.planner)
            summary.restored = restore_materializations(instance, runner.archive, walk.planner)
            session.show_failures()
    return summary


class _Walk:
    def __init__(self, runner: Runner, session: Session, selection: Selection) -> None:
        self._archive, self._session, self._selection = runner.archive, session, selection
        self._scope = selection.scope
        self._raw_steps = asking.bulletin_steps(pdfs=selection.pdfs)
        self._started = now()
        self._refresh_before: datetime | None = None
        self._planner: Planner | None = None
        self._tried: set[tuple[str, str]] = set()
        self._errors: list[str] = []

    @property
    def planner(self) -> Planner:
        if self._planner is None:
            self._planner = plan(self._archive, impatient=True)
        return self._planner

    def run(self) -> Summary:
        if not self._selection.offline:
            self._download()
        elif self._selection.latest:
            self._scope = Scope(bulletins=frozenset(self._known()[-self._selection.latest :]))
        # A bulletin's own date can bring it under other issuer rules, so look twice.
        for _ in range(2):
            for name, chain in graph.CHAINS.items():
                self._run_due(chain, offline=True, scoped=name in ("years", "bulletins"))
        return self._summary()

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
        elif self._scope:
            self._ask_scope()
        else:
            for poll in polls(self._archive, thorough=True):
                self._materialize(poll.steps, poll.keys, self._started)
        self._planner = None
        if not selection.latest or self._scope:
            self._run_due(_YEARS)
            for stage in graph.stages(_BULLETINS):
                self._run_due(stage)
        if selection.refresh and not (self._session.stopped or self._session.site_down):
            with self._archive.write() as connection:
                requests.end_refresh(connection, selection.identity)

    def _ask_scope(self) -> None:
        years = self._scope.all_years
        if int(years[-1]) >= asking.newest_year(self._archive):
            self._materialize(_ROOT[1:], [WHOLE], self._started)
        listed, growing = self._listed_years(), self._growing_years()
        if unknown := [year for year in years if listed and year not in {*listed, *growing}]:
            self._errors.append(f"The archive page does not list the year {', '.join(unknown)}.")
        years = [year for year in years if year not in unknown]
        asking.ask_windows(self._archive, [graph.YEAR_PAGE], years)
        asking.ask_years(
            self._archive, sorted(self._scope.years.intersection(years)), self._raw_steps
        )
        # A stored index is fetched again only if it may have grown, or lacks a wanted bulletin.
        lacking = {key[:4] for key in self._scope.bulletins.difference(self._known())}
        again = lacking | self._scope.years.intersection(growing) | set(years).difference(listed)
        self._materialize(_YEARS, sorted(again.intersection(years)), self._started)
        self._planner = None
        self._run_due(_YEARS)
        known = self._scope.bulletins.intersection(self._known())
        asking.ask_bulletins(self._archive, sorted(known), self._raw_steps)
        if not (self._session.stopped or self._session.site_down):
            unlisted = sorted(key for key in self._scope.bulletins - known if key[:4] in years)
            self._errors += [
                f"The index of {key[:4]} does not list bulletin {key}." for key in unlisted
            ]
            absent = self._scope.years.intersection(years) - {key[:4] for key in self._known()}
            self._errors += [f"No bulletin of {year} was found." for year in sorted(absent)]

    def _ask_latest(self, count: int) -> None:
        self._materialize(_ROOT[1:], [WHOLE], self._started)
        growing = self._growing_years()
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
            self._scope = Scope(bulletins=frozenset(latest))

    def _year_failed(self, year: str) -> bool:
        return any(self.planner.verdict(step, year).state is State.FAILED for step in _YEARS)

    def _run_due(
        self, chain: Sequence[Step], *, offline: bool = False, scoped: bool = True
    ) -> None:
        planner, first = self.planner, chain[0]
        work = {
            key: steps
            for key, steps in agenda(planner, chain, offline=offline).items()
            if any(self._is_worth_trying(step, key) for step in steps)
        }
        refresh_before = None if offline else self._refresh_before
        if refresh_before:
            asked = planner.facts.requests
            work |= {
                key: tuple(chain) for key in planner.windows(first) if asked.cover(first.name, key)
            }
        scope = self._scope if scoped else Scope()
        keys = [key for key in work if scope.holds(first.grain, key, planner.facts.calendar)]
        needed = {step for key in keys for step in work[key]}
        self._materialize([step for step in chain if step in needed], keys, refresh_before)

    def _is_worth_trying(self, step: Step, key: str) -> bool:
        """A failure gets one try in each sync."""
        verdict = self.planner.verdict(step, key)
        return verdict.due and not (
            verdict.state is State.FAILED and (step.name, key) in self._tried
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
        self._session.materialize(steps, keys, refresh_before, expected)
        self._tried.update((step.name, key) for step in steps for key in keys)
        self._planner = None

    def _known(self) -> list[str]:
        with self._archive.read() as connection:
            return known_bulletins(connection)

    def _listed_years(self) -> list[str]:
        with self._archive.read() as connection:
            return [str(year) for year in listed_years(connection)]

    def _growing_years(self) -> list[str]:
        years = open_years(asking.newest_year(self._archive), canary_date(self._started))
        return [str(year) for year in years]

    def _summary(self) -> Summary:
        session, facts = self._session, self.planner.facts

        def in_scope(last: Attempt) -> bool:
            return self._scope.holds(
                graph.BY_NAME[last.step].grain, last.window_key, facts.calendar
            )

        offline = self._selection.offline
        with self._archive.read() as connection:
            gaps = [
                failure
                for step in (
                    () if offline else (graph.BULLETIN_PAGE, graph.ARTICLE_PAGES, graph.PDFS)
                )
                for key, last in sorted(facts.heads[step.name].items())
                if (last.gone or last.forbidden) and in_scope(last)
                if self._scope or (step.name, key) in self._tried
                for failure in standing_failures(connection, step, key)
                if failure.kind is not FailureKind.FAILED
            ]
        return Summary(
            session.totals["pages new"],
            session.totals["pages unchanged"],
            session.totals["bytes"],
            dict(session.derived),
            gaps=gaps,
            failed=[
                last
                for last in failed_windows(facts)
                if in_scope(last)
                and not (offline and isinstance(graph.BY_NAME[last.step], RawStep))
            ],
            errors=[session.site_down, *self._errors] if session.site_down else self._errors,
            nothing_asked=not (offline or facts.requests.cover(graph.ROBOTS.name, WHOLE)),
            stopped=session.stopped,
        )
