"""One run of one chain: read its windows, call the runner, report each result."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any

import dagster as dg
from pydantic import Field

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.orchestration import events
from bocajarro_assets.orchestration.instance import add_partitions
from bocajarro_assets.orchestration.resources import Pipeline
from bocajarro_assets.orchestration.runs import COMPLETED_TAG, LANE_TAG, Lane
from bocajarro_assets.pipeline import asking, graph
from bocajarro_assets.pipeline.agenda import open_years
from bocajarro_assets.pipeline.attempts import Options, Result
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.facts import known_bulletins
from bocajarro_assets.pipeline.windows import Grain, check_window
from bocajarro_assets.store import issuers
from bocajarro_assets.store.columns import now

_SHOWN_FAILURES = 20


class WindowsConfig(dg.Config):
    refresh: bool = Field(default=False, description="Download stored pages again.")
    refresh_before: str | None = Field(
        default=None, description="Download again only those last seen before this ISO time."
    )
    windows: list[str] = Field(
        default=[], description="Partitions to take in place of the run's own, in any order."
    )
    report_only: bool = Field(
        default=False, description="Run nothing, and report how each window stands."
    )


class ChainRun:
    def __init__(
        self,
        context: dg.AssetExecutionContext,
        config: WindowsConfig,
        pipeline: Pipeline,
        chain: Sequence[Step],
    ) -> None:
        self._context, self._pipeline = context, pipeline
        self._archive = pipeline.runner.archive
        self._steps = tuple(step for step in chain if self._is_selected(step))
        self._grain = chain[0].grain
        own = [WHOLE] if self._grain is Grain.WHOLE else context.partition_keys
        self._planned = set(own)
        self._keys = config.windows or own
        self._lane = context.run.tags.get(LANE_TAG)
        by_user = self._lane in (None, Lane.COMMAND) or context.run.parent_run_id is not None
        before = datetime.fromisoformat(config.refresh_before) if config.refresh_before else None
        self._options = Options(
            context.run.run_id,
            impatient=by_user,
            report_only=config.report_only,
            refresh_before=now() if config.refresh else before and before.astimezone(),
        )
        # Only an output lets later operations of the same run go on, and a range can't have one.
        self._as_outputs = len(own) == 1 and not config.windows
        self._problems: list[str] = []

    def events(self) -> Iterator[Any]:
        try:
            for key in self._keys:
                check_window(self._grain, key)
            if self._lane is None:
                yield from self._take_request()
            for stage in graph.stages(self._steps):
                for keys, options in self._batches():
                    yield from self._run(stage, keys, options)
        except BocajarroError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        finally:
            if graph.BULLETIN_LINKS in self._steps:
                self._register_bulletins()
        if self._pipeline.runner.stop.is_set():
            self._context.instance.report_run_canceling(self._context.run)
            raise dg.DagsterExecutionInterruptedError
        self._context.instance.add_run_tags(self._context.run.run_id, {COMPLETED_TAG: "true"})
        if self._problems:
            more = len(self._problems) - _SHOWN_FAILURES
            lines = self._problems[:_SHOWN_FAILURES] + [f"and {more} more"] * (more > 0)
            raise dg.Failure("\n".join(lines), allow_retries=False)

    def _is_selected(self, step: Step) -> bool:
        if events.has_asset(step):
            return dg.AssetKey(step.name) in self._context.selected_asset_keys
        return events.check_key(step) in self._context.selected_asset_check_keys

    def _take_request(self) -> Iterator[Any]:
        """Materializing a raw asset in the UI is how a user asks for it."""
        if not self._archive.settings.broker_url:
            issuers.accept_edit(self._archive)
        raw = [step for step in self._steps if isinstance(step, RawStep)]
        if graph.YEAR_PAGE in raw:
            asking.ask(self._archive)
            root = graph.CHAINS["archive"]
            for result in self._pipeline.runner.run(root, [WHOLE], Options(self._options.run_id)):
                if result.ran and (event := events.materialization(result)):
                    yield event
            asking.ask_years(self._archive, self._keys, asking.HTML_STEPS)
        elif raw:
            needed = [*asking.HTML_STEPS, *raw] if graph.PDFS in raw else raw
            asking.ask_windows(self._archive, needed, self._keys)

    def _batches(self) -> Iterator[tuple[Sequence[str], Options]]:
        """Asked for by hand, the indexes that still grow are always looked at again."""
        growing: set[str] = set()
        if self._lane is None and self._grain in (Grain.WHOLE, Grain.YEAR):
            growing = {WHOLE, *open_years(self._archive)}
        yield (
            [key for key in self._keys if key in growing],
            replace(self._options, refresh_before=now()),
        )
        yield [key for key in self._keys if key not in growing], self._options

    def _run(self, steps: Sequence[Step], keys: Sequence[str], options: Options) -> Iterator[Any]:
        with closing(self._pipeline.runner.run(steps, keys, options)) as results:
            for result in results:
                self._pipeline.on_result(result)
                yield from self._report(result)

    def _report(self, result: Result) -> Iterator[Any]:
        if result.failed or (result.blocked and self._lane is None):
            reason = result.attempt.reason if result.attempt else result.blocked
            self._problems.append(f"{result.step} {result.window}: {reason}")
            self._context.log.error(self._problems[-1])
        # A backfill waits for an event from each of its partitions, fresh ones too.
        if not result.ran and result.window not in self._planned:
            return
        if event := events.materialization(result):
            yield self._as_output(event, result) if self._as_outputs else event
        if check := events.check_evaluation(result):
            yield check

    def _as_output(
        self, event: dg.AssetMaterialization, result: Result
    ) -> dg.MaterializeResult[None]:
        assert result.attempt
        version = dg.DataVersion(result.attempt.output_fingerprint or "none")
        return dg.MaterializeResult(
            asset_key=event.asset_key, metadata=event.metadata, data_version=version
        )

    def _register_bulletins(self) -> None:
        with self._archive.read() as connection:
            bulletins = known_bulletins(connection)
        add_partitions(self._context.instance, Grain.BULLETIN, bulletins)
