"""`bocajarro sync`: in this process, through the assets, so that the UI shows its runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.coverage.progress import failed_partitions, standing_failures
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.attempts import Options, Result
from bocajarro_assets.engine.forecast import expected_requests, slow_steps
from bocajarro_assets.engine.partitions import BULLETINS
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import Selection, bulletin_downloads
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.orchestration import retention
from bocajarro_assets.orchestration.assets import ASSETS, EXTERNAL_ASSETS, JOBS
from bocajarro_assets.orchestration.cancelling import withdraw_cancelled
from bocajarro_assets.orchestration.instance import (
    add_partitions,
    open_instance,
    register_partitions,
)
from bocajarro_assets.orchestration.launching import Launch
from bocajarro_assets.orchestration.materializing import Engine, engine_resource
from bocajarro_assets.orchestration.mirror import Mirror
from bocajarro_assets.orchestration.runs import COMPLETED_TAG, QUIET, Lane, fail_dead_runs
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt

_PARTITIONS_PER_RUN = 500
"""Dagster keeps a run's events in memory until it ends."""
_TOTALS = ("pages new", "pages unchanged", "bytes")


class Progress(Protocol):
    def begin(self, assets: Sequence[Asset], partitions: int, steps: int) -> None: ...
    def advance(self) -> None: ...


@dataclass
class SyncSummary:
    pages_new: int = 0
    pages_unchanged: int = 0
    bytes: int = 0
    derived: dict[str, int] = field(default_factory=dict)
    """Partitions recomputed, by asset."""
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


def sync(runner: Runner, selection: Selection, progress: Progress) -> SyncSummary:
    """Setting `runner.stop` ends it cleanly, and the same selection resumes it."""
    with open_instance(runner.archive) as instance:
        fail_dead_runs(instance, runner.archive)
        withdraw_cancelled(instance, runner.archive)
        command = _DagsterSync(instance, runner, selection, progress)
        command.run()
        mirror = Mirror(instance, runner.archive, runner.stop.is_set)
        if not command.stopped:
            register_partitions(instance, command.planner)
            mirror.mend()
            retention.tidy(instance, runner.archive)
    return command.summary(mirror.restored)


class _DagsterSync(Sync):
    def __init__(
        self, instance: dg.DagsterInstance, runner: Runner, selection: Selection, progress: Progress
    ) -> None:
        super().__init__(runner, selection)
        self._instance, self._progress = instance, progress
        self._totals: Counter[str] = Counter()
        self._derived: Counter[str] = Counter()
        self._last_asset = ""

    def execute(self, assets: Sequence[Asset], keys: Sequence[str], options: Options) -> None:
        before = options.refresh_before
        add_partitions(self._instance, assets[0].partitions, keys)
        self._progress.begin(assets, len(keys), self._steps(assets, keys, bool(before)))
        newest_first = sorted(keys, reverse=True)
        for start in range(0, len(keys), _PARTITIONS_PER_RUN):
            if (usable := self.usable(assets)) and not self.stopped:
                self._last_asset = usable[-1].name
                launch = Launch(usable, newest_first[start : start + _PARTITIONS_PER_RUN])
                self._launch(launch, {"refresh_before": before.isoformat()} if before else {})

    def note(self, result: Result) -> None:
        super().note(result)
        asset = GRAPH[result.asset]
        if result.asset == self._last_asset:
            self._progress.advance()
        if not result.ran:
            return
        if isinstance(asset, RawAsset):
            self._totals.update({name: result.details.get(name, 0) for name in _TOTALS})
        else:
            self._derived[asset.name] += 1

    def summary(self, restored: int) -> SyncSummary:
        facts, offline = self.planner.facts, self.selection.offline
        failed = [
            last
            for last in failed_partitions(facts)
            if self._in_scope(last) and not (offline and GRAPH[last.step] in GRAPH.raw)
        ]
        live = Counter(asset for asset, _ in self.runner.live.derived.copy())
        return SyncSummary(
            self._totals["pages new"],
            self._totals["pages unchanged"],
            self._totals["bytes"],
            dict(self._derived | live),
            restored,
            gaps=[] if offline else self._gaps(),
            failed=failed,
            errors=[self.site_down, *self.errors] if self.site_down else self.errors,
            nothing_asked=not (offline or facts.requests.cover(GRAPH.raw[0].name, WHOLE)),
            stopped=self.stopped,
        )

    def _steps(self, assets: Sequence[Asset], keys: Sequence[str], refresh: bool) -> int:
        """The requests to make or, of a slow asset, all the steps left in this sync."""
        if assets[0].slow:
            return slow_steps(self.runner.archive, self.planner, assets[0], self.scope)
        return sum(
            expected_requests(self.planner, asset, key, refresh=refresh)
            for asset in assets
            if isinstance(asset, RawAsset) and asset.partitions is BULLETINS
            for key in keys
            if self.planner.facts.requests.cover(asset.name, key)
        )

    @cached_property
    def _definitions(self) -> dg.Definitions:
        resources = {"bocajarro_engine": engine_resource(Engine(self.runner, self.note))}
        return dg.Definitions([*ASSETS, *EXTERNAL_ASSETS], jobs=JOBS.values(), resources=resources)

    def _launch(self, launch: Launch, config: dict[str, Any]) -> None:
        job = self._definitions.resolve_job_def(launch.job_name).get_subset(
            asset_selection=set(launch.asset_keys), asset_check_selection=set(launch.checks)
        )
        run = job.execute_in_process(
            run_config=launch.run_config(**config) | QUIET,
            tags=launch.tags(Lane.COMMAND),
            instance=self._instance,
            raise_on_error=False,
        )
        if run.success or self.stopped or self.site_down:
            return
        if COMPLETED_TAG not in run.dagster_run.tags:
            raise BocajarroError(f"Run {run.run_id} stopped: {_cause(run)}")

    def _in_scope(self, last: Attempt) -> bool:
        size = GRAPH[last.step].partitions
        return self.scope.holds(size, last.window_key, self.planner.facts.calendar)

    def _gaps(self) -> list[Failure]:
        """Of the partitions that were named or, with none named, of those that were tried."""
        with self.runner.archive.read() as connection:
            return [
                failure
                for asset in bulletin_downloads(GRAPH, pdfs=True)
                for key, last in sorted(self.planner.facts.heads[asset.name].items())
                if last.gone or last.forbidden
                if (self._in_scope(last) if self.scope else (asset.name, key) in self.tries)
                for failure in standing_failures(connection, asset, key)
                if failure.kind is not FailureKind.FAILED
            ]


def _cause(run: dg.ExecuteInProcessResult) -> str:
    for event in run.all_events:
        if error := getattr(event.event_specific_data, "error", None):
            while error.cause and error.cls_name.startswith("Dagster"):
                error = error.cause
            return str(error.message).strip().partition("\n")[0]
    return "see its log in the Dagster UI"
