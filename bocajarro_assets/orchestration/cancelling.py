"""A cancel in Dagster withdraws the request that it served, and `bocajarro cancel` stops runs."""

from collections.abc import Sequence

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import cancelling
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.engine.cancelling import EVERYTHING, Span
from bocajarro_assets.engine.partitions import is_key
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
    spans = _spans(instance, run)
    raw = [each for each in assets_of(run) if isinstance(each, RawAsset)]
    left = [
        (asset, key)
        for asset, key in cancelling.unfinished(plan(archive, GRAPH))
        if any(span.holds(key) for span in spans)
    ]
    if not left:
        return  # It only looked again at stored pages.
    if runs.is_by_hand(run) or run.tags.get(runs.LANE_TAG) == Lane.NEW:
        cancelling.withdraw(archive, GRAPH, spans)
    else:  # It was one of many for a larger request.
        served = [(asset, key) for asset, key in left if asset.job == raw[0].job]
        cancelling.withdraw_served(archive, GRAPH, served)


def _spans(instance: dg.DagsterInstance, run: dg.DagsterRun) -> list[Span]:
    raw = [each for each in assets_of(run) if isinstance(each, RawAsset)]
    sizes = {each.partitions for each in raw}
    keys = [key for size in sizes for key in runs.keys_of(instance, run, size) if is_key(size, key)]
    return [Span.of(key) for key in keys if key[0].isdigit()]


def cancel_runs(instance: dg.DagsterInstance, spans: Sequence[Span]) -> None:
    """The runs and backfills launched by hand that have yet to ask for these partitions."""
    waiting = [
        run
        for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED]))
        if runs.is_by_hand(run) and _is_within(_spans(instance, run), spans)
    ]
    for run in waiting:
        instance.run_coordinator.cancel_run(run.run_id)
    for backfill in private.backfills(instance, "REQUESTED"):
        if _is_within(_targets(instance, backfill), spans):
            private.cancel_backfill(instance, backfill)


def _targets(instance: dg.DagsterInstance, backfill: str) -> list[Span]:
    return [
        Span.of(key) if is_key(asset.partitions, key) else EVERYTHING
        for asset in GRAPH.raw
        for key in private.backfill_partitions(instance, backfill, asset.name)
    ]


def _is_within(inner: Sequence[Span], spans: Sequence[Span]) -> bool:
    return bool(inner) and all(
        any(span.first <= each.first and each.last <= span.last for span in spans) for each in inner
    )
