"""One run of one job: read its partitions, call the runner, report each result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import dagster as dg
from pydantic import Field

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine import selection as asking
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.attempts import Options, Result
from bocajarro_assets.engine.facts import known_bulletins
from bocajarro_assets.engine.partitions import BULLETINS, UNPARTITIONED, YEARS, check_key
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import open_years
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.orchestration import events
from bocajarro_assets.orchestration.instance import add_partitions
from bocajarro_assets.orchestration.runs import COMPLETED_TAG, LANE_TAG, Lane, liveness_lock
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

_SHOWN_FAILURES = 20


class PartitionsConfig(dg.Config):
    refresh: bool = Field(default=False, description="Download stored pages again.")
    refresh_before: str | None = Field(
        default=None, description="Download again only those last seen before this ISO time."
    )
    windows: list[str] = Field(
        default=[], description="Partitions to take in place of the run's own, in any order."
    )
    report_only: bool = Field(
        default=False, description="Run nothing, and report how each partition stands."
    )


class JobRun:
    def __init__(
        self,
        context: dg.AssetExecutionContext,
        config: PartitionsConfig,
        engine: "Engine",
        job: Sequence[Asset],
    ) -> None:
        self._context, self._engine = context, engine
        self._archive = engine.runner.archive
        self._assets = tuple(asset for asset in job if self._is_selected(asset))
        self._size = job[0].partitions
        own = [WHOLE] if self._size is UNPARTITIONED else context.partition_keys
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
                check_key(self._size, key)
            if self._lane is None:
                yield from self._take_request()
            for keys, options in self._batches():
                yield from self._run(self._assets, keys, options)
        except BocajarroError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        finally:
            if GRAPH["bulletin_links"] in self._assets:
                self._register_bulletins()
        if self._engine.runner.stop.is_set():
            self._context.instance.report_run_canceling(self._context.run)
            raise dg.DagsterExecutionInterruptedError
        self._context.instance.add_run_tags(self._context.run.run_id, {COMPLETED_TAG: "true"})
        if self._problems:
            more = len(self._problems) - _SHOWN_FAILURES
            lines = self._problems[:_SHOWN_FAILURES] + [f"and {more} more"] * (more > 0)
            raise dg.Failure("\n".join(lines), allow_retries=False)

    def _is_selected(self, asset: Asset) -> bool:
        if events.has_asset(asset):
            return dg.AssetKey(asset.name) in self._context.selected_asset_keys
        return events.check_key(asset) in self._context.selected_asset_check_keys

    def _take_request(self) -> Iterator[Any]:
        """Materializing a raw asset in the UI is how a user asks for it."""
        if not self._archive.settings.broker_url:
            issuers.accept_edit(self._archive)
        raw = [asset for asset in self._assets if isinstance(asset, RawAsset)]
        if GRAPH["year_page"] in raw:
            asking.ask(self._archive, raw)
            root = GRAPH.jobs["archive"]
            for result in self._engine.runner.run(root, [WHOLE], Options(self._options.run_id)):
                if result.ran and (event := events.materialization(result)):
                    yield event
            downloads = asking.bulletin_downloads(GRAPH, pdfs=self._archive.settings.pdfs)
            asking.ask_years(self._archive, self._keys, downloads)
        elif raw:
            asking.ask_partitions(self._archive, raw, self._keys)

    def _batches(self) -> Iterator[tuple[Sequence[str], Options]]:
        """Asked for by hand, the indexes that still grow are always looked at again."""
        growing: set[str] = set()
        if self._lane is None and self._size in (UNPARTITIONED, YEARS):
            growing = {WHOLE, *open_years(self._archive)}
        yield (
            [key for key in self._keys if key in growing],
            replace(self._options, refresh_before=now()),
        )
        yield [key for key in self._keys if key not in growing], self._options

    def _run(self, assets: Sequence[Asset], keys: Sequence[str], options: Options) -> Iterator[Any]:
        with closing(self._engine.runner.run(assets, keys, options)) as results:
            for result in results:
                self._engine.on_result(result)
                yield from self._report(result)

    def _report(self, result: Result) -> Iterator[Any]:
        if result.failed or (result.blocked and self._lane is None):
            reason = result.attempt.reason if result.attempt else result.blocked
            self._problems.append(f"{result.asset} {result.key}: {reason}")
            self._context.log.error(self._problems[-1])
        # A backfill waits for an event from each of its partitions, fresh ones too.
        if not result.ran and result.key not in self._planned:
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
        add_partitions(self._context.instance, BULLETINS, bulletins)


@dataclass
class Engine:
    runner: Runner
    on_result: Callable[[Result], None] = lambda result: None


def engine_resource(shared: Engine | None = None) -> dg.ResourceDefinition:
    """Each run opens its own from the settings, unless a command shares one between its runs."""

    @dg.resource(description="Materializes partitions in the archive that BOCAJARRO_HOME names.")
    def engine(context: dg.InitResourceContext) -> Iterator[Engine]:
        with ExitStack() as stack:
            assert context.run
            enter = stack.enter_context
            own = shared or Engine(enter(Runner(enter(Archive(load_settings())), GRAPH)))
            enter(own.runner.archive.lock(liveness_lock(context.run.run_id)))
            yield own

    return engine
