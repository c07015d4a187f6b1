"""Making what Dagster shows of each partition and check agree with the ledger.

Runs report their own work. This mends the rest: what a killed run, a poll, a wipe or an older
version left unsaid, and what a failed run turned red without trying it.
"""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple
from uuid import uuid4

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.attempts import Result, standing
from bocajarro_assets.engine.cancelling import Place
from bocajarro_assets.engine.partitions import BULLETINS, UNPARTITIONED
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.orchestration import events, private, runs, staleness
from bocajarro_assets.orchestration.instance import register_partitions
from bocajarro_assets.orchestration.lineage import (
    BRIDGES,
    PARTITIONS,
    asset_check_key,
    compared,
    has_asset,
    parents,
    shown_as,
)
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint

_AT_ONCE = 500
_TRUSTED_SECONDS = 24 * 3600
_SHOWN_FAILURES = 200
_GREEN, _RED, _RUNNING = "MATERIALIZED", "FAILED", "IN_PROGRESS"


class _Bookmark(NamedTuple):
    """How far a job has been compared. It is in Dagster's storage, and so is lost with it."""

    began: float
    """When every partition was last compared."""
    since: Sequence[int] = (0, 0)
    """All agreed up to this ledger row and this event."""
    until: Sequence[int] | None = None
    """The end of a pass that was cut short, after the partition `reached`."""
    reached: str = ""
    sources: str = ""
    unsettled: Sequence[str] = ()
    """Shown as running or unsynced, which can end with no row or event of theirs."""


class Mirror:
    def __init__(
        self,
        instance: dg.DagsterInstance,
        archive: Archive,
        stop: Callable[[], bool] = lambda: False,
        *,
        thorough: bool = False,
        own_run: str | None = None,
    ) -> None:
        """`thorough` compares everything once a day, which also finds what was deleted."""
        self._instance, self._archive, self._stop = instance, archive, stop
        self._thorough, self._own_run = thorough, own_run
        self._unsettled: set[str] = set()
        self.mended = 0
        self.restored = 0
        """Of those, the materializations that Dagster lacked altogether."""

    def position(self) -> tuple[int, int]:
        """The last row of the ledger and the last event."""
        with self._archive.read() as connection:
            last_row = ledger.last_id(connection)
        return last_row, self._instance.event_log_storage.get_maximum_record_id() or 0

    def mend(self) -> bool:
        """Whether it went through. Stopped early, it goes on from there the next time.

        A job with a run in progress is left to that run.
        """
        with self._archive.lock("mirror", wait=False) as is_alone:
            if not is_alone:
                return False
            position, busy = self.position(), self._busy_jobs()
            # Before the ledger, so that no event can be newer than what is known of its partition.
            self._ids = {
                each.name: events.latest_ids(self._instance, each)
                for each in GRAPH
                if has_asset(each) and each.job not in busy
            }
            with self._archive.read() as connection:
                self._rows = ledger.last_ids(connection)
            ends = [
                not self._stop() and self._mend_job(job, position)
                for name, job in GRAPH.jobs.items()
                if name not in busy
            ]
            return all(ends) and not busy

    def _busy_jobs(self) -> set[str]:
        return runs.jobs_in_use(self._instance, but=self._own_run)

    @cached_property
    def _planner(self) -> Planner:
        planner = plan(self._archive, GRAPH)
        register_partitions(self._instance, planner)
        return planner

    def _mend_job(self, job: Sequence[Asset], position: Sequence[int]) -> bool:
        cursors = self._instance.daemon_cursor_storage
        drawing = [[each.name, [parent.name for parent in parents(each)]] for each in job]
        name = f"bocajarro/mirror/{fingerprint([drawing, _Bookmark._fields])}"
        stored = cursors.get_cursor_values({name}).get(name)
        mark = _Bookmark(*json.loads(stored)) if stored else None
        is_old = mark and self._thorough and not 0 <= time.time() - mark.began < _TRUSTED_SECONDS
        if self._wipe_emptied(job) or mark is None or is_old:
            mark = _Bookmark(time.time())
        sources, reached = self._reached_by_sources(job, mark.sources)
        touched = self._touched(job, *mark.since).union(mark.unsettled, reached)
        keys = sorted(key for key in touched if key > mark.reached)
        self._unsettled = {key for key in (*mark.unsettled, *reached) if key <= mark.reached}
        until = mark.until or position
        for start in range(0, len(keys), _AT_ONCE):
            if not self._mend_partitions(job, some := keys[start : start + _AT_ONCE]):
                return False
            if self._stop():
                self._unsettled.update(key for key in mark.unsettled if key > some[-1])
                mark = mark._replace(until=until, reached=some[-1])
                break
        else:
            mark = _Bookmark(mark.began, until, sources=sources)
        if (written := json.dumps(mark._replace(unsettled=sorted(self._unsettled)))) != stored:
            cursors.set_cursor_values({name: written})
        return tuple(mark.since) == position

    def _wipe_emptied(self, job: Sequence[Asset]) -> bool:
        """Dagster can only wipe a whole asset, so its other partitions are reported again."""
        instance = self._instance
        emptied = [
            asset.name
            for asset in filter(has_asset, job)
            if self._ids[asset.name].keys() - self._rows[asset.name].keys()
            # A backfill counts its materializations, so they must outlast it.
            and not any(
                private.backfill_partitions(instance, backfill, asset.name)
                for backfill in private.backfills(instance, "REQUESTED")
            )
        ]
        instance.wipe_assets([dg.AssetKey(name) for name in emptied])
        self._ids |= {name: {} for name in emptied}
        self.mended += len(emptied)
        return bool(emptied)

    def _reached_by_sources(self, job: Sequence[Asset], before: str) -> tuple[str, list[str]]:
        """A digest of the sources that bridges stand for, and the partitions that a change hits."""
        bridged = [each for each in job if each in BRIDGES and each.partitions is BULLETINS]
        with self._archive.read() as connection:
            now = fingerprint([s.load(connection) for each in bridged for s in each.sources])
        return now, [
            key
            for asset in (bridged if before not in ("", now) else ())
            for key in self._rows[asset.name]
            if self._planner.changed_inputs(asset, key)
        ]

    def _touched(self, job: Sequence[Asset], row: int, event: int) -> set[str]:
        """The partitions that may disagree, if all agreed at that row and event."""
        keys: set[str] = set()
        for asset in job:
            own = self._rows[asset.name]
            keys.update(key for key, last in own.items() if last > row)
            if check := asset_check_key(asset):
                keys.update(private.check_states(self._instance, check, after=event))
            if not has_asset(asset):
                continue
            ids = self._ids[asset.name]
            keys.update(key for key, last in ids.items() if last > event)
            keys.update(own.keys() - ids.keys())
            keys.update(private.planned_since(self._instance, asset, event))
            for parent in compared(asset):
                if parent.name in self._ids and parent not in job:
                    news = {key for key, last in self._ids[parent.name].items() if last > event}
                    keys.update(own if WHOLE in news else news & own.keys())
        return keys

    def _mend_partitions(self, job: Sequence[Asset], keys: Sequence[str]) -> bool:
        """False if a run of the job has been launched meanwhile."""
        red: dict[Place, str] = {}
        not_red: list[Place] = []
        checks: list[Result] = []
        for asset in job:
            if has_asset(asset):
                statuses = private.partition_statuses(
                    self._instance, asset, PARTITIONS.get(asset.partitions), keys
                )
                held = []
                self._unsettled.update(key for key in keys if statuses[key] == _RUNNING)
                for key in (key for key in keys if statuses[key] != _RUNNING):
                    if reason := self._failure(asset, key):
                        red |= {(asset, key): reason} if statuses[key] != _RED else {}
                    elif self._holds(asset, key):
                        held.append(key)
                    elif statuses[key] == _RED and self._is_partition(asset, key):
                        not_red.append((asset, key))
                self._report(asset, held, statuses)
            if asset_check_key(asset):
                checks += self._unshown_checks(asset, keys)
        if (red or not_red or checks) and job[0].job in self._busy_jobs():
            return False
        self.mended += len(red) + len(not_red) + len(checks)
        if checks or not_red:
            self._in_a_run(not_red, checks)
        if not_red:  # Its cache would keep them red.
            self._instance.wipe_asset_cached_status([dg.AssetKey(a.name) for a, _ in not_red])
        if red:
            failures = [f"{asset} {key}: {reason}" for (asset, key), reason in red.items()]
            self._in_a_run(red, failures=failures[:_SHOWN_FAILURES])
        return True

    def _head(self, asset: Asset, key: str) -> Attempt | None:
        return self._planner.facts.heads[asset.name].get(key)

    def _failure(self, asset: Asset, key: str) -> str | None:
        last = self._head(asset, key)
        if last and last.outcome == Outcome.FAILED:
            return last.reason or "failed"
        # Earlier versions recorded as done a download whose index had failed.
        is_empty = last and isinstance(asset, RawAsset) and not last.stored
        return self._planner.nothing_to_fetch(asset, key) if is_empty else None

    def _holds(self, asset: Asset, key: str) -> bool:
        """A download that was cut short is not yet materialized, though an import is."""
        last = self._head(asset, key)
        if last is None or last.output_fingerprint is None:
            return False
        if last.outcome != Outcome.PARTIAL or key in self._ids[asset.name]:
            return True
        with self._archive.read() as connection:
            entry = ledger.latest_entry(connection, asset.name, key)
        return entry is not None and entry.run_id is None

    def _is_partition(self, asset: Asset, key: str) -> bool:
        """A mistyped key stays red."""
        return asset.partitions is UNPARTITIONED or key in self._planner.verdicts(asset)

    def _report(self, asset: Asset, keys: list[str], statuses: Mapping[str, str | None]) -> None:
        if not keys:
            return
        instance, changes = self._instance, partial(staleness.changed_parents, self._planner)
        staleness.observe_bridges(instance, self._planner, asset, keys)
        records = events.latest(instance, asset, keys)
        wrong = {key for key in keys if statuses[key] != _GREEN or key not in records}
        wrong |= staleness.outdated(instance, self._planner, asset, records)
        results = self._standing(asset, sorted(wrong))
        for event in events.asset_events(instance, self._archive, results, changes):
            if isinstance(event, dg.AssetMaterialization):
                private.store_event(instance, event)
        self._unsettled.update(key for key in keys if changes(asset, key))
        self.mended += len(wrong)
        self.restored += len(wrong - records.keys())

    def _unshown_checks(self, asset: Asset, keys: Sequence[str]) -> list[Result]:
        check = asset_check_key(asset)
        assert check
        current = [
            key
            for key in keys
            if (last := self._head(asset, key))
            and last.outcome == Outcome.DONE
            and (shown_as(asset) is asset or not self._planner.changed_inputs(asset, key))
        ]
        shown = private.check_states(self._instance, check, keys=current) if current else {}
        return [
            result
            for result in self._standing(asset, current)
            if "check" in result.details
            and shown.get(result.key) is not result.details["check"]["passed"]
        ]

    def _standing(self, asset: Asset, keys: Iterable[str]) -> list[Result]:
        with self._archive.read() as connection:
            return [standing(connection, asset, key) for key in keys]

    def _in_a_run(
        self, planned: Iterable[Place], checks: Sequence[Result] = (), failures: Sequence[str] = ()
    ) -> None:
        """Only a run can give a check's result twice, or turn a partition red, or no longer red.

        A partition is red when the last run that planned it failed without materializing it.
        """

        @dg.op(name="show_ledger")
        def operation(context: dg.OpExecutionContext) -> Iterator[object]:
            for asset, key in planned:
                private.store_plan(
                    self._instance, context.run, asset.name, events.partition_of(key)
                )
            for event in events.asset_events(self._instance, self._archive, checks):
                if isinstance(event, dg.AssetCheckEvaluation):
                    yield event
            if failures:
                raise dg.Failure("\n".join(failures), allow_retries=False)
            yield dg.Output(None)

        name = "show_failures" if failures else "show_results"
        job = dg.GraphDefinition(name, node_defs=[operation]).to_job()
        tags, run_id = {runs.LANE_TAG: runs.Lane.MIRROR.value}, str(uuid4())
        with self._archive.lock(runs.liveness_lock(run_id)):
            job.execute_in_process(
                runs.QUIET, self._instance, raise_on_error=False, tags=tags, run_id=run_id
            )
