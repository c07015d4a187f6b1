"""Leaving it running: watching the site, launching what is due, and keeping the UI true."""

import inspect
import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple, Self

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.engine.assets import Asset, DerivedAsset
from bocajarro_assets.engine.attempts import FAILURE_PAUSES, Options, Result
from bocajarro_assets.engine.partitions import Scope
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.engine.replanning import LONGEST_LIFE, Replanner
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import Batch, circumstances, due
from bocajarro_assets.engine.selection import polls
from bocajarro_assets.errors import UsageError
from bocajarro_assets.orchestration import events, private, retention, runs
from bocajarro_assets.orchestration.assets import JOBS
from bocajarro_assets.orchestration.cancelling import withdraw_cancelled
from bocajarro_assets.orchestration.instance import register_partitions
from bocajarro_assets.orchestration.launching import Launch, ranges
from bocajarro_assets.orchestration.mirror import Mirror
from bocajarro_assets.orchestration.runs import Lane
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import fingerprint

TICK_SECONDS = 5
NEWEST_BULLETINS = 5
"""How many of the newest bulletins go in a lane of their own."""
RUNS_PER_LANE = 5
_SECONDS_BETWEEN_RUNS = {Lane.LIVE: 10, Lane.REPORTS: 300}
"""While bulletins are arriving, these would otherwise be rebuilt without a break."""
_POLL_DEADLINE_SECONDS = 45  # Dagster gives a tick 60.
_MIRROR_SECONDS = 20
_LONGEST_BUSY = timedelta(minutes=1)
"""Between plans while work waits, as that of a run counts as no change until the run ends."""
_LANES = Lane.NEW, Lane.BACKLOG, Lane.LIVE, Lane.REPORTS, Lane.SLOW
_UP_TO_DATE = "Everything is up to date."
# Dagster evaluates every tick in one process, where a preview may overlap the daemon's.
_PLANS, _PLANNING = Replanner(GRAPH), threading.Lock()


def _sensor(seconds: int, **options: Any) -> Callable[[Callable[..., Any]], dg.SensorDefinition]:
    """It runs from the start, and its docstring describes it in the UI."""
    return lambda function: dg.sensor(
        description=inspect.getdoc(function),
        minimum_interval_seconds=seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
        **options,
    )(function)


@_sensor(TICK_SECONDS)
def watch_gazette(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Polls the current year's index with a conditional request, once that year is asked for."""
    settings = load_settings()
    # A cursor in the future is from a clock that was ahead.
    if 0 <= time.time() - float(context.cursor or 0) < settings.poll_seconds:
        return dg.SensorResult(skip_reason=f"The index is polled every {settings.poll_seconds} s.")
    results: list[Result] = []
    with Archive(settings) as archive, Runner(archive, GRAPH) as runner:
        deadline = threading.Timer(_POLL_DEADLINE_SECONDS, runner.stop.set)
        deadline.start()
        options = Options(refresh_before=now() - timedelta(seconds=settings.poll_seconds / 2))
        try:
            with suppress(SiteUnavailableError):  # It is in the results too.
                for poll in polls(archive, GRAPH):
                    results.extend(runner.run(poll.assets, poll.keys, options))
        finally:
            deadline.cancel()
        timed_out = runner.stop.is_set()
        changes = [each for each in results if each.changed]
        events.report(context.instance, archive, changes)
    if not (results or timed_out):
        return dg.SensorResult(
            skip_reason="Nothing is watched until the current year is asked for."
        )
    trouble = [
        each.site_down or each.attempt.reason for each in results if each.attempt and each.failed
    ]
    if timed_out:
        trouble.append(f"The site did not answer within {_POLL_DEADLINE_SECONDS} s.")
    return dg.SensorResult(
        skip_reason=next(iter(trouble), "The index changed." if changes else "Nothing new."),
        cursor=str(time.time()),
    )


@_sensor(2 * TICK_SECONDS)
def mirror_ledger(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Mends what Dagster shows of a partition or a check, wherever the archive says otherwise."""
    instance, deadline = context.instance, time.monotonic() + _MIRROR_SECONDS
    with Archive(load_settings()) as archive:
        withdraw_cancelled(instance, archive)
        mirror = Mirror(instance, archive, lambda: time.monotonic() > deadline, thorough=True)
        activity = [instance.get_runs_count(), private.backfills(instance, "REQUESTED")]
        seen = fingerprint([circumstances(archive, GRAPH), mirror.position(), activity, now().hour])
        is_whole = seen == context.cursor or mirror.mend()
        retention.tidy(instance, archive)
    outcome = f"Statuses mended: {mirror.mended}." if mirror.mended else "Nothing needs mending."
    return dg.SensorResult(skip_reason=outcome, cursor=seen if is_whole else "unfinished")


class _Idle(NamedTuple):
    """`catch_up`'s cursor: why it launched nothing, and for how long that is sure to hold."""

    seen: str
    until: float
    reason: str

    @classmethod
    def read(cls, cursor: str | None) -> Self | None:
        with suppress(ValueError, TypeError):  # Anyone can edit a cursor in the UI.
            seen, until, reason = json.loads(cursor or "")
            return cls(seen, float(until), str(reason))
        return None

    def holds_for(self, seen: str) -> bool:
        """A longer wait than any that is set was set by a clock that was ahead."""
        return seen == self.seen and 0 < self.until - time.time() <= LONGEST_LIFE.total_seconds()


@_sensor(TICK_SECONDS, jobs=list(JOBS.values()))
def catch_up(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Launches every partition that is ready, stale or due another try. New bulletins go first."""
    with _PLANNING, Archive(load_settings()) as archive:
        try:
            issuers.accept_edit(archive)
        except UsageError as mistake:
            context.log.error(str(mistake))
        runs.fail_dead_runs(context.instance, archive)
        withdraw_cancelled(context.instance, archive)
        activity = runs.activity(context.instance)
        seen = circumstances(archive, GRAPH, with_progress=not activity) + activity
        if (idle := _Idle.read(context.cursor)) and idle.holds_for(seen):
            return dg.SensorResult(skip_reason=idle.reason, cursor=context.cursor)
        planner = _PLANS.plan(archive)
        if _PLANS.is_new:
            register_partitions(context.instance, planner)
        dispatcher = _Dispatcher(context.instance, archive, planner)
        requests = list(dispatcher.requests())
    if requests:
        return dg.SensorResult(requests, cursor="null")
    longest = _LONGEST_BUSY if activity or dispatcher.holds else LONGEST_LIFE
    until = min(_PLANS.expires_at, now() + min([longest, *dispatcher.rests]))
    idle = _Idle(seen, until.timestamp(), " ".join(dispatcher.holds) or _UP_TO_DATE)
    return dg.SensorResult(skip_reason=idle.reason, cursor=json.dumps(idle))


class _Dispatcher:
    def __init__(self, instance: dg.DagsterInstance, archive: Archive, planner: Planner) -> None:
        self._instance, self._planner = instance, planner
        self._first_pause = FAILURE_PAUSES[0] * archive.settings.retry_pause
        self._titles_first = bool(archive.settings.rate)
        self._has_workers = bool(archive.settings.broker_url)
        self._busy = runs.lanes_in_use(instance)
        self.holds: list[str] = []
        self.rests: list[timedelta] = []

    def requests(self) -> Iterator[dg.RunRequest]:
        newest = Scope(bulletins=frozenset(self._newest()))
        lanes: dict[Lane, list[Batch]] = {each: [] for each in _LANES}
        for batch in due(self._planner, titles_first=self._titles_first):
            first = next(iter(batch.values()))[0]
            if first.slow:
                lanes[Lane.SLOW] = lanes[Lane.SLOW] or [batch]
                continue
            rest = {key: assets for key, assets in batch.items() if key not in newest.bulletins}
            lanes[self._lane_of(first)].append(rest)
        for batch in due(self._planner, newest, staged=False) if newest else ():
            keys = (key for key in newest.bulletins & batch.keys() if not batch[key][0].slow)
            lanes[Lane.NEW].append({key: batch[key] for key in keys})
        for lane, work in lanes.items():
            if not any(work):
                continue
            if hold := self._hold(lane):
                self.holds.append(f"The {lane} lane {hold}.")
                continue
            self._busy.add(lane)
            launches = [launch for each in work for launch in self._first_launches(each)]
            yield from (launch.request(lane) for launch in launches)

    def _lane_of(self, asset: Asset) -> Lane:
        """A run keeps the live assets up to date itself, unless it is on another machine."""
        if GRAPH.downloads(asset.job):
            return Lane.BACKLOG
        is_live = isinstance(asset, DerivedAsset) and asset.live
        return Lane.LIVE if is_live and self._has_workers else Lane.REPORTS

    def _first_launches(self, work: Batch) -> list[Launch]:
        return ranges(self._instance, work)[:RUNS_PER_LANE]

    def _newest(self) -> list[str]:
        """The bulletins that skip the backlog."""
        facts = self._planner.facts
        follows = facts.requests.follow("bulletin_page")
        return facts.calendar.bulletins[-NEWEST_BULLETINS:] if follows else []

    def _hold(self, lane: Lane) -> str | None:
        """Why nothing should be launched in a lane now."""
        others = self._busy - {lane, Lane.SLOW}
        if lane in self._busy:
            return "has a run in progress"
        if lane is not Lane.NEW and Lane.COMMAND in others:
            return "waits for a command"
        if lane is Lane.SLOW and (others or self.holds):
            return "waits for all other work"
        if lane is Lane.BACKLOG and None in others:
            return "waits for a run launched by hand"
        if rest := runs.resting_for(self._instance, lane, self._first_pause):
            self.rests.append(timedelta(seconds=rest))
            return f"rests for {rest:.0f} s after runs that were cut short"
        pause = _SECONDS_BETWEEN_RUNS.get(lane)
        if others and pause and 0 <= runs.idle_for(self._instance, lane) < pause:
            return "waits for more bulletins"
        return None
