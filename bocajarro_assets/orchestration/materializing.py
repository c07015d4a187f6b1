"""One run of one job: read its partitions, call the runner, report each result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import dagster as dg
from pydantic import Field

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import requests, selection
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.attempts import Options, Result
from bocajarro_assets.engine.facts import known_bulletins, listed_years
from bocajarro_assets.engine.partitions import BULLETINS, UNPARTITIONED, YEARS, check_key
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.orchestration import events, lineage, private, runs
from bocajarro_assets.orchestration.cancelling import withdraw_again, withdraw_cancelled
from bocajarro_assets.orchestration.instance import add_partitions
from bocajarro_assets.orchestration.mirror import Mirror
from bocajarro_assets.orchestration.runs import BACKFILL_TAG, LANE_TAG, REQUEST_TAG, Lane
from bocajarro_assets.orchestration.years import YEAR_PAGE, YearSync
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store import issuers, ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

REFRESH_TAG = "refresh"
_SHOWN_FAILURES = 300


class PartitionsConfig(dg.Config):
    refresh: bool = Field(
        default=False, description="Download stored pages again. So does the tag refresh=true."
    )
    refresh_before: str | None = Field(
        default=None, description="Download again only those last seen before this ISO time."
    )
    windows: list[str] = Field(
        default=[], description="Partitions to take in place of the run's own, in any order."
    )


class JobRun:
    def __init__(
        self,
        context: dg.AssetExecutionContext,
        config: PartitionsConfig,
        engine: "Engine",
        job: Sequence[Asset],
    ) -> None:
        self._context, self._engine, self._instance = context, engine, context.instance
        self._archive, self._size = engine.runner.archive, job[0].partitions
        self._by_hand = runs.is_by_hand(context.run)
        self._assets = tuple(asset for asset in job if self._is_selected(asset))
        self._raw = [asset for asset in self._assets if isinstance(asset, RawAsset)]
        self._planned = runs.planned_keys(self._instance, context.run, self._size)
        self._keys = config.windows or self._planned
        self._refresh = config.refresh or context.run.tags.get(REFRESH_TAG, "").lower() == "true"
        before = datetime.fromisoformat(config.refresh_before) if config.refresh_before else None
        self._options = Options(
            context.run.run_id,
            impatient=self._by_hand or context.run.tags.get(LANE_TAG) == Lane.COMMAND,
            insistent=self._by_hand,
            is_revisit=context.run.tags.get(LANE_TAG) == Lane.SCHEDULE,
            refresh_before=now() if self._refresh else before and before.astimezone(),
        )
        # Only an output lets later operations of the same run go on, and a range can't have one.
        self._as_outputs = len(self._planned) == 1 and not config.windows
        self._problems: list[str] = []
        self._is_withdrawn = False

    def events(self) -> Iterator[Any]:
        withdraw_cancelled(self._instance, self._archive)
        try:
            self._choose_keys()
            backfill = self._context.run.tags.get(BACKFILL_TAG)
            if backfill and private.is_cancelled(self._instance, backfill):
                self._is_withdrawn = True
            elif self._by_hand:
                yield from self._serve_user()
            else:
                yield from self._run(self._keys, self._options)
        except BocajarroError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        finally:
            if self._size is YEARS:
                with self._archive.read() as connection:
                    add_partitions(self._instance, BULLETINS, known_bulletins(connection))
        self._end()

    def _end(self) -> None:
        if self._is_withdrawn or self._engine.runner.stop.is_set():
            self._tag(REQUEST_TAG, "withdrawn" if self._is_withdrawn else "interrupted")
            self._instance.report_run_canceling(self._context.run)
            raise dg.DagsterExecutionInterruptedError
        self._tag(runs.COMPLETED_TAG, "true")
        if self._problems:
            more = len(self._problems) - _SHOWN_FAILURES
            lines = self._problems[:_SHOWN_FAILURES] + [f"and {more} more"] * (more > 0)
            raise dg.Failure("\n".join(lines), allow_retries=False)

    def _tag(self, name: str, value: str) -> None:
        self._instance.add_run_tags(self._context.run.run_id, {name: value})

    def _is_selected(self, asset: Asset) -> bool:
        """A check goes with its asset, whose new materialization would hide its last result."""
        with_asset = dg.AssetKey(lineage.shown_as(asset).name) in self._context.selected_asset_keys
        if lineage.asset_check_key(asset) in self._context.selected_asset_check_keys:
            return True
        return with_asset and (self._by_hand or lineage.has_asset(asset))

    def _choose_keys(self) -> None:
        """A mistyped key fails alone. With no key, as in "Execute all", it takes those in hand."""
        if not self._keys and self._raw:
            raise UsageError(f"Choose which partitions of {self._raw[0]} to download.")
        if not self._keys:
            name = lineage.shown_as(self._assets[0]).name
            with self._archive.read() as connection:
                heads = ledger.heads(connection, assets=[name])[name]
            self._keys = self._planned = [k for k, last in heads.items() if last.output_fingerprint]
        for key in list(self._keys):
            try:
                check_key(self._size, key)
            except UsageError as mistake:
                self._problems.append(str(mistake))
                self._keys = [each for each in self._keys if each != key]

    def _serve_user(self) -> Iterator[Any]:
        """Materializing a raw asset in the UI is how a user asks for it."""
        if not self._archive.settings.broker_url:
            issuers.accept_edit(self._archive)
        if self._raw and self._keys:
            self._tag(REQUEST_TAG, runs.SERVING)
        if YEAR_PAGE in self._raw:
            yield from self._archive_years()
        elif self._size is UNPARTITIONED and self._raw:
            selection.ask(self._archive, self._raw)
            yield from self._run(self._keys, replace(self._options, refresh_before=now()))
        elif self._raw:
            selection.ask_partitions(self._archive, self._raw, self._keys)
            withdraw_again(self._instance, self._archive, self._context.run.run_id)
            yield from self._run(self._keys, self._options)
            with self._archive.read() as connection:
                asked = requests.load(connection)
            self._is_withdrawn = not all(asked.cover(self._raw[-1].name, key) for key in self._keys)
        else:
            yield from self._skip_unlisted()
            yield from self._run(self._keys, self._options)

    def _archive_years(self) -> Iterator[Any]:
        if not self._keys:
            return
        sync = YearSync(self._context, self._engine.runner, self._keys, self._refresh)
        sync.run()
        # The sensor leaves the bulletins alone for as long as a backfill of years goes on.
        Mirror(self._instance, self._archive, own_run=self._context.run.run_id).mend()
        self._is_withdrawn = any(map(sync.is_withdrawn, self._keys))
        yield from self._skip_unlisted()
        for year in () if self._is_withdrawn else self._keys:
            if problems := list(sync.problems(year)):
                self._problems += [f"{year} is not archived.", *problems]
                self._context.log.error("\n".join(problems))
            else:
                yield from self._report(sync.results(year))

    def _skip_unlisted(self) -> Iterator[Any]:
        """A backfill of all years means all that the site has. It waits to hear of each, though.

        The mirror takes these events back once the backfill is over.
        """
        backfill = self._context.run.tags.get(BACKFILL_TAG)
        if self._size is not YEARS or not backfill:
            return
        chosen = private.backfill_partitions(self._instance, backfill, self._assets[0].name)
        with self._archive.read() as connection:
            listed = set(map(str, listed_years(connection)))
            heads = ledger.heads(connection, assets=[YEAR_PAGE.name])[YEAR_PAGE.name]
        if not listed or not chosen.issuperset(self._instance.get_dynamic_partitions(YEARS.value)):
            return
        unlisted = [year for year in self._keys if year not in listed and year not in heads]
        self._keys = [year for year in self._keys if year not in unlisted]
        note = {"note": "The site does not list this year, so there is nothing to archive."}
        for asset in self._assets:
            for year in unlisted:
                yield dg.AssetMaterialization(asset.name, partition=year, metadata=note)

    def _run(self, keys: Sequence[str], options: Options) -> Iterator[Any]:
        results = self._engine.runner.run(self._assets, keys, options)
        for batch in events.in_batches(results, self._assets[-1]):
            for result in batch:
                self._engine.on_result(result)
                self._note_problem(result)
            news = events.news(batch, set(self._planned))
            yield from self._report(news + events.imported(self._instance, self._archive, news))

    def _note_problem(self, result: Result) -> None:
        if result.failed or (result.blocked and self._by_hand):
            reason = result.attempt.reason if result.attempt else result.blocked
            self._problems.append(f"{result.asset} {result.key}: {reason}")
            self._context.log.error(self._problems[-1])

    def _report(self, results: Sequence[Result]) -> Iterator[Any]:
        for event in events.asset_events(self._instance, self._archive, results):
            is_output = self._as_outputs and event.asset_key in self._context.selected_asset_keys
            if is_output and isinstance(event, dg.AssetMaterialization):
                tags = dict(event.tags or {})
                yield dg.MaterializeResult[None](
                    asset_key=event.asset_key,
                    metadata=event.metadata,
                    data_version=dg.DataVersion(tags[events.DATA_VERSION]),
                    tags=tags,
                )
            else:
                yield event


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
            enter(own.runner.archive.lock(runs.liveness_lock(context.run.run_id)))
            yield own

    return engine
