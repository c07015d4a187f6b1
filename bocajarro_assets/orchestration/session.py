"""A command's runs: in this process, through the assets, so that the UI shows them."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol

import dagster as dg

from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.orchestration.factory import build_definitions
from bocajarro_assets.orchestration.instance import add_partitions
from bocajarro_assets.orchestration.launching import Launch, ranges
from bocajarro_assets.orchestration.resources import Pipeline
from bocajarro_assets.orchestration.runs import COMPLETED_TAG, Lane
from bocajarro_assets.pipeline.agenda import Agenda
from bocajarro_assets.pipeline.attempts import Result
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.graph import BY_NAME
from bocajarro_assets.pipeline.runner import Runner

WINDOWS_PER_RUN = 500
"""Dagster keeps a run's events in memory until it ends."""
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_TOTALS = ("pages new", "pages unchanged", "bytes")
_MOST_RED_RANGES = 20


class Progress(Protocol):
    def begin(self, steps: Sequence[Step], windows: int, requests: int) -> None: ...
    def advance(self) -> None: ...


class NoProgress:
    def begin(self, steps: Sequence[Step], windows: int, requests: int) -> None:
        pass

    def advance(self) -> None:
        pass


class Session:
    def __init__(self, instance: dg.DagsterInstance, runner: Runner, progress: Progress) -> None:
        self._instance, self._runner, self._progress = instance, runner, progress
        self.totals: Counter[str] = Counter()
        self.derived: Counter[str] = Counter()
        self.site_down: str | None = None
        self._failed: Agenda = {}
        self._last_step = ""

    @property
    def stopped(self) -> bool:
        return self._runner.stop.is_set()

    def materialize(
        self,
        steps: Sequence[Step],
        keys: Sequence[str],
        refresh_before: datetime | None = None,
        requests: int = 0,
    ) -> None:
        """Once the site is found to be down, only the derived steps run."""
        config = {"refresh_before": refresh_before.isoformat()} if refresh_before else {}
        newest_first = sorted(keys, reverse=True)
        for start in range(0, len(keys), WINDOWS_PER_RUN):
            usable = [step for step in steps if not (self.site_down and isinstance(step, RawStep))]
            if self.stopped or not usable:
                return
            if start == 0:
                add_partitions(self._instance, steps[0].grain, keys)
                self._progress.begin(usable, len(keys), requests)
            self._last_step = usable[-1].name
            self._execute(Launch(usable, newest_first[start : start + WINDOWS_PER_RUN]), config)

    def show_failures(self) -> None:
        """Turn the failed partitions red, which only a run over their range can do."""
        by_grain: dict[object, Agenda] = {}
        for key, steps in list(self._failed.items()):
            for step in steps:
                chain = by_grain.setdefault(step.chain_name, {})
                chain[key] = (*chain.get(key, ()), step)
        self._last_step = ""
        for agenda in by_grain.values():
            for launch in ranges(self._instance, agenda)[:_MOST_RED_RANGES]:
                if launch.is_range and not self.stopped:
                    self._execute(launch, {"report_only": True})

    @cached_property
    def _definitions(self) -> dg.Definitions:
        return build_definitions(Pipeline(self._runner, self._note))

    def _execute(self, launch: Launch, config: dict[str, Any]) -> None:
        job = self._definitions.resolve_job_def(launch.job_name).get_subset(
            asset_selection=set(launch.assets), asset_check_selection=set(launch.checks)
        )
        run = job.execute_in_process(
            run_config=launch.run_config(**config) | _QUIET,
            tags=launch.tags(Lane.COMMAND),
            instance=self._instance,
            raise_on_error=False,
        )
        if run.success or self.stopped or self.site_down:
            return
        if COMPLETED_TAG not in run.dagster_run.tags:
            raise BocajarroError(f"Run {run.run_id} stopped: {_cause(run)}")

    def _note(self, result: Result) -> None:
        step = BY_NAME[result.step]
        self.site_down = self.site_down or result.site_down
        if result.step == self._last_step:
            self._progress.advance()
        if not result.ran:
            return
        if isinstance(step, RawStep):
            self.totals.update({name: result.details.get(name, 0) for name in _TOTALS})
        else:
            self.derived[step.name] += 1
        others = tuple(each for each in self._failed.pop(result.window, ()) if each is not step)
        if failed := (*others, step) if result.failed else others:
            self._failed[result.window] = failed


def _cause(run: dg.ExecuteInProcessResult) -> str:
    for event in run.all_events:
        if error := getattr(event.event_specific_data, "error", None):
            while error.cause and error.cls_name.startswith("Dagster"):
                error = error.cause
            return str(error.message).strip().partition("\n")[0]
    return "see its log in the Dagster UI"
