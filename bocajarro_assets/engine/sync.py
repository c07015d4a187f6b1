"""A sync: ask for a selection, reading the indexes that name it, then run until nothing is due."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE, PageKind
from bocajarro_assets.engine import requests, selection
from bocajarro_assets.engine.assets import Asset, Graph, RawAsset
from bocajarro_assets.engine.attempts import Options, Result
from bocajarro_assets.engine.facts import known_bulletins, listed_years
from bocajarro_assets.engine.partitions import Scope
from bocajarro_assets.engine.planner import Planner, State
from bocajarro_assets.engine.replanning import Replanner
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import due, plan
from bocajarro_assets.engine.selection import Selection, poll_of
from bocajarro_assets.store import issuers
from bocajarro_assets.store.columns import now

_MOST_TRIES = 6
"""For one partition, so that a sync ends even while another process keeps changing its inputs."""


class Sync:
    """On the runner alone. The commands' subclass executes through Dagster."""

    def __init__(self, runner: Runner, chosen: Selection, *, impatient: bool = True) -> None:
        self.runner, self._archive, self._graph = runner, runner.archive, runner.graph
        self.selection, self.scope = chosen, chosen.scope
        self._pdfs = self._archive.settings.pdfs if chosen.pdfs is None else chosen.pdfs
        self._downloads = selection.bulletin_downloads(runner.graph, pdfs=self._pdfs)
        self._options = Options(impatient=impatient)
        self._started = now()
        self._refresh_before = self._started if chosen.refresh else None
        self._plans = Replanner(self._graph, impatient=impatient, pdfs=self._pdfs)
        self._planner: Planner | None = None
        self.tries: Counter[tuple[str, str]] = Counter()
        """By asset and partition."""
        self.errors: list[str] = []
        self.site_down: str | None = None
        issuers.accept_edit(self._archive)

    @property
    def planner(self) -> Planner:
        self._planner = self._planner or self._plans.plan(self._archive)
        return self._planner

    @property
    def stopped(self) -> bool:
        return self.runner.stop.is_set()

    def run(self) -> None:
        chosen = self.selection
        if chosen.refresh:
            with self._archive.write() as connection:
                self._refresh_before = requests.begin_refresh(connection, chosen.identity)
        if not chosen.offline:
            self._ask()
        elif chosen.latest:
            self.scope = Scope(bulletins=frozenset(self._known()[-chosen.latest :]))
        self.settle(offline=chosen.offline or bool(chosen.latest and not self.scope))
        if chosen.refresh and not self._cut_short:
            with self._archive.write() as connection:
                requests.end_refresh(connection, chosen.identity)

    def settle(self, part: Graph | None = None, *, offline: bool = False) -> None:
        """Run what is due, in the whole graph or in a part of it, until nothing is."""
        while not self.stopped and self._run_next(part, offline or bool(self.site_down)):
            pass

    def execute(self, assets: Sequence[Asset], keys: Sequence[str], options: Options) -> None:
        for result in self.runner.run(assets, keys, options):
            self.note(result)

    def note(self, result: Result) -> None:
        self.site_down = self.site_down or result.site_down

    def takes(self, asset: Asset) -> bool:
        """Whether this sync runs the asset at all."""
        return True

    def usable(self, assets: Sequence[Asset]) -> list[Asset]:
        """Once the site is found to be down, only the derived assets run."""
        return [each for each in assets if not (self.site_down and isinstance(each, RawAsset))]

    def _run_next(self, part: Graph | None, offline: bool) -> bool:
        planner = self._plan(part) if part else self.planner
        batches = due(
            planner,
            self.scope,
            offline=offline,
            titles_first=bool(self._archive.settings.rate),
            chosen=lambda asset: self._worth_trying(planner, asset) if self.takes(asset) else [],
        )
        if not (batch := next(batches, None)):
            return False
        needed = set().union(*batch.values())
        self._materialize([each for each in self._graph if each in needed], list(batch))
        return True

    def _worth_trying(self, planner: Planner, asset: Asset) -> list[str]:
        """A failure or a gap gets one try in each sync, and so does each page of a refresh."""
        is_raw, chosen = isinstance(asset, RawAsset), []
        for key, verdict in planner.verdicts(asset).items():
            refreshes = is_raw and self._refresh_before and verdict.state is not State.BLOCKED
            if not (verdict.due or (refreshes and planner.facts.asks_for(asset.name, key))):
                continue
            is_news = verdict.changed or (verdict.state is State.READY and not is_raw)
            if self.tries[asset.name, key] < (_MOST_TRIES if is_news else 1):
                chosen.append(key)
        return chosen

    def _materialize(
        self, assets: Sequence[Asset], keys: Sequence[str], *, again: bool = False
    ) -> None:
        """With `again`, pages are downloaded once in this sync even if they are stored."""
        before = self._started if again else self._refresh_before
        if (assets := self.usable(assets)) and keys and not self.stopped:
            self.execute(assets, keys, replace(self._options, refresh_before=before))
            self._planner = None
            self.tries.update((asset.name, key) for asset in assets for key in keys)

    def _ask(self) -> None:
        archive, graph, chosen = self._archive, self._graph, self.selection
        if chosen.asks:
            selection.ask(archive, self._downloads)
        elif chosen.pdfs:
            selection.ask_extras(archive, graph)
        self.settle(Graph(*graph.jobs[graph.raw[0].job]))
        if chosen.everything:
            selection.ask_from(archive, str(FIRST_YEAR), self._downloads)
        if chosen.latest:
            self._ask_latest(chosen.latest)
        elif self.scope:
            self._ask_scope()
        else:
            for poll in selection.polls(archive, graph, thorough=True):
                self._materialize(*poll, again=True)
        self._look_at_recent_indexes()

    def _look_at_recent_indexes(self) -> None:
        assets, keys = selection.open_bulletins(self._archive, self._graph)
        if self.selection.latest and self.scope:
            self.scope = Scope(bulletins=self.scope.bulletins.union(keys))
        calendar = self.planner.facts.calendar
        keys = [key for key in keys if self.scope.holds(assets[0].partitions, key, calendar)]
        self._materialize(assets, keys, again=True)

    def _ask_scope(self) -> None:
        archive, scope, years = self._archive, self.scope, self.scope.all_years
        if int(years[-1]) >= selection.newest_year(archive):
            self._materialize(*poll_of(self._graph, PageKind.ARCHIVE, [WHOLE]), again=True)
        listed, growing = self._listed_years(), selection.open_years(archive)
        if unknown := [year for year in years if listed and year not in {*listed, *growing}]:
            self.errors.append(f"The archive page does not list the year {', '.join(unknown)}.")
        years = [year for year in years if year not in unknown]
        # A stored index is fetched again only if it may have grown, or lacks a wanted bulletin.
        lacking = {key[:4] for key in scope.bulletins.difference(self._known())}
        again = lacking | scope.years.intersection(growing) | set(years).difference(listed)
        poll = poll_of(self._graph, PageKind.YEAR_INDEX, again.intersection(years))
        selection.ask_partitions(archive, poll.assets, years)
        selection.ask_years(archive, sorted(scope.years.intersection(years)), self._downloads)
        self._materialize(*poll, again=True)
        self.settle(self._graph.indexes)
        known = scope.bulletins.intersection(self._known())
        selection.ask_bulletins(archive, sorted(known), self._downloads)
        if not self._cut_short:
            # What a failed index lists is unknown, and the failure is reported as such.
            years = [year for year in years if not self._has_failed(poll.assets, year)]
            unlisted = sorted(key for key in scope.bulletins - known if key[:4] in years)
            self.errors += [
                f"The index of {key[:4]} does not list bulletin {key}." for key in unlisted
            ]
            absent = scope.years.intersection(years) - {key[:4] for key in self._known()}
            self.errors += [f"No bulletin of {year} was found." for year in sorted(absent)]

    def _ask_latest(self, count: int) -> None:
        self._materialize(*poll_of(self._graph, PageKind.ARCHIVE, [WHOLE]), again=True)
        growing = selection.open_years(self._archive)
        latest: list[str] = []
        for year in sorted({*self._listed_years(), *growing}, reverse=True):
            poll = poll_of(self._graph, PageKind.YEAR_INDEX, [year])
            selection.ask_partitions(self._archive, *poll)
            self._materialize(*poll, again=year in growing)
            if self._cut_short or self._has_failed(poll.assets, year):
                return  # Going on would take older bulletins for the latest.
            latest = [key for key in self._known() if key >= year][-count:]
            if len(latest) == count:
                break
        if latest:
            selection.ask_from(self._archive, latest[0], self._downloads)
            self.scope = Scope(bulletins=frozenset(latest))

    @property
    def _cut_short(self) -> bool:
        return self.stopped or bool(self.site_down)

    def _plan(self, graph: Graph) -> Planner:
        return plan(self._archive, graph, impatient=self._options.impatient, pdfs=self._pdfs)

    def _has_failed(self, assets: Sequence[Asset], year: str) -> bool:
        planner = self._plan(self._graph.indexes)
        return any(planner.verdict(asset, year).state is State.FAILED for asset in assets)

    def _known(self) -> list[str]:
        with self._archive.read() as connection:
            return known_bulletins(connection)

    def _listed_years(self) -> list[str]:
        with self._archive.read() as connection:
            return [str(year) for year in listed_years(connection)]
