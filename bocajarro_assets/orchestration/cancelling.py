"""A cancel in Dagster withdraws the request that it served, and `bocajarro cancel` stops runs."""

import json
from collections.abc import Callable, Sequence

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import cancelling
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.engine.cancelling import EVERYTHING, Place, Span
from bocajarro_assets.engine.partitions import UNPARTITIONED, is_key
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.orchestration import private, runs
from bocajarro_assets.orchestration.lineage import assets_of
from bocajarro_assets.orchestration.runs import BACKFILL_TAG, REQUEST_TAG, SERVING, Lane
from bocajarro_assets.store.archive import Archive

_CANCELLED = [dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED]


def withdraw_cancelled(instance: dg.DagsterInstance, archive: Archive) -> None:
    """Call it before planning or asking. An interrupted run has failed, and so is no cancel."""
    if not _cancelled(instance):
        return
    with archive.lock("withdrawing"):
        for run in _cancelled(instance):
            _withdraw(instance, archive, run)
            instance.add_run_tags(run.run_id, {REQUEST_TAG: "withdrawn"})


def _cancelled(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    """With the other runs of a cancelled backfill, whose failures would be tried again."""
    serving = {REQUEST_TAG: SERVING}
    found = list(instance.get_runs(dg.RunsFilter(statuses=_CANCELLED, tags=serving)))
    backfills = {each for run in found if (each := run.tags.get(BACKFILL_TAG))}
    for backfill in backfills.union(private.backfills(instance, "CANCELING")):
        if private.is_cancelled(instance, backfill):
            found += instance.get_runs(dg.RunsFilter(tags=serving | {BACKFILL_TAG: backfill}))
    return list({run.run_id: run for run in found}.values())


def _withdraw(instance: dg.DagsterInstance, archive: Archive, run: dg.DagsterRun) -> None:
    spans, planner = _spans(instance, run), plan(archive, GRAPH)
    # A year by hand is all its bulletins, and any other run is only its own assets.
    is_whole_year = runs.is_by_hand(run) and GRAPH["year_page"] in assets_of(run)
    own = {above for each in assets_of(run) for above in (each, *each.ancestors)}

    def is_own(place: Place) -> bool:
        return (is_whole_year or place[0] in own) and any(span.holds(place[1]) for span in spans)

    if runs.is_by_hand(run) or run.tags.get(runs.LANE_TAG) == Lane.NEW:
        chosen: Callable[[Place], bool] = is_own
    else:  # It was one of many for a larger request.
        chosen = cancelling.asked_with(archive, filter(is_own, cancelling.unfinished(planner)))
    cancelling.withdraw_unfinished(archive, planner, chosen)


def _spans(instance: dg.DagsterInstance, run: dg.DagsterRun) -> list[Span]:
    sizes = {each.partitions for each in assets_of(run) if isinstance(each, RawAsset)}
    return [
        Span.of(key)
        for size in sizes - {UNPARTITIONED}
        for key in runs.keys_of(instance, run, size)
        if is_key(size, key)
    ]


def cancel_runs(instance: dg.DagsterInstance, spans: Sequence[Span]) -> None:
    """Keep the runs and backfills launched by hand from asking for these partitions again."""
    for run in filter(runs.is_by_hand, runs.at_work(instance)):
        own = _spans(instance, run)
        if run.status is dg.DagsterRunStatus.QUEUED and _is_within(own, spans):
            instance.run_coordinator.cancel_run(run.run_id)
        elif shared := [both for each in own for span in spans if (both := each.overlap(span))]:
            earlier = json.loads(run.tags.get(runs.WITHDRAWN_TAG, "[]"))
            instance.add_run_tags(run.run_id, {runs.WITHDRAWN_TAG: json.dumps(earlier + shared)})
    for backfill in private.backfills(instance, "REQUESTED"):
        if _is_within(_targets(instance, backfill), spans):
            private.cancel_backfill(instance, backfill)


def withdraw_again(instance: dg.DagsterInstance, archive: Archive, run_id: str) -> None:
    """For a run that has just asked, in case `bocajarro cancel` came before it did."""
    run = instance.get_run_by_id(run_id)
    if run and (spans := json.loads(run.tags.get(runs.WITHDRAWN_TAG, "[]"))):
        chosen = [Span(*each) for each in spans]
        cancelling.withdraw_unfinished(
            archive, plan(archive, GRAPH), lambda place: any(s.holds(place[1]) for s in chosen)
        )


def _targets(instance: dg.DagsterInstance, backfill: str) -> list[Span]:
    return [
        Span.of(key) if is_key(asset.partitions, key) else EVERYTHING
        for asset in GRAPH.raw
        for key in private.backfill_partitions(instance, backfill, asset.name)
    ]


def _is_within(inner: Sequence[Span], spans: Sequence[Span]) -> bool:
    return bool(inner) and all(each in map(each.overlap, spans) for each in inner)
