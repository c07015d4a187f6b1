"""Materializing a year by hand: the run lasts until the year's bulletins are archived."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.attempts import Options, Result, standing
from bocajarro_assets.engine.partitions import BULLETINS, YEARS, Scope
from bocajarro_assets.engine.planner import State
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.orchestration import events
from bocajarro_assets.orchestration.cancelling import withdraw_again
from bocajarro_assets.orchestration.instance import add_partitions

YEAR_PAGE = GRAPH["year_page"]
_LOG_SECONDS = 20


class YearSync(Sync):
    """What `bocajarro sync --year` does, but for the reports, which `catch_up` launches."""

    def __init__(
        self,
        context: dg.AssetExecutionContext,
        runner: Runner,
        years: Sequence[str],
        refresh: bool,
    ) -> None:
        super().__init__(runner, Selection(Scope(frozenset(years)), refresh=refresh))
        self._context, self._years = context, years
        self._own: dict[tuple[str, str], Result] = {}
        self._logged_at = 0.0

    def execute(self, assets: Sequence[Asset], keys: Sequence[str], options: Options) -> None:
        instance, run = self._context.instance, self._context.run
        done: set[str] = set()
        withdraw_again(instance, self.runner.archive, run.run_id)
        add_partitions(instance, assets[0].partitions, keys)
        results = self.runner.run(assets, keys, replace(options, run_id=run.run_id))
        with suppress(SiteUnavailableError):  # It is in the results too.
            for batch in events.in_batches(results, assets[-1]):
                for result in batch:
                    self.note(result)
                done.update(result.key for result in batch)
                if assets[0].partitions is YEARS:
                    # A backfill counts a year as done once this is reported.
                    self._own |= {(each.asset, each.key): each for each in batch if each.ran}
                else:
                    events.report(instance, self.runner.archive, events.news(batch), run)
                if assets[0].partitions is BULLETINS:
                    self._log(f"{assets[0]} is done for {len(done)} of {len(keys)} bulletins.")

    def takes(self, asset: Asset) -> bool:
        return GRAPH.downloads(asset.job)

    def _log(self, progress: str) -> None:
        if time.monotonic() - self._logged_at > _LOG_SECONDS:
            self._logged_at = time.monotonic()
            self._context.instance.report_engine_event(progress, self._context.run)

    def is_withdrawn(self, year: str) -> bool:
        facts = self.planner.facts
        own = facts.calendar.bulletins_in(YEARS, year) or [f"{year}-001"]
        is_asked = all(facts.requests.cover(a.name, key) for a in self._downloads for key in own)
        return not is_asked and year in facts.calendar.years

    def problems(self, year: str) -> Iterator[str]:
        """What keeps the year from being archived: the cause for each bulletin that is not."""
        yield from filter(None, [self.site_down, *(each for each in self.errors if year in each)])
        for key in [year, *self.planner.facts.calendar.bulletins_in(YEARS, year)]:
            size = YEARS if key == year else BULLETINS
            for asset in (each for each in GRAPH if each.partitions is size and self.takes(each)):
                verdict = self.planner.verdict(asset, key)
                is_left = verdict.expected and not self.planner.facts.heads[asset.name].get(key)
                if verdict.state is State.FAILED or is_left:
                    yield f"{asset} {key}: {verdict.reason}"
                    break

    def results(self, year: str) -> list[Result]:
        with self.runner.archive.read() as connection:
            return [
                self._own.get((asset.name, year)) or standing(connection, asset, year)
                for asset in GRAPH.jobs[YEAR_PAGE.job]
            ]
