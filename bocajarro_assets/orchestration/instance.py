"""Keeping Dagster's storage in step with the archive, which is the source of truth."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import dagster as dg
from sqlalchemy.exc import IntegrityError

from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.orchestration.event_storage import OpenEventLog
from bocajarro_assets.orchestration.events import check_evaluation, has_asset, materialization
from bocajarro_assets.orchestration.home import prepare_home
from bocajarro_assets.pipeline.attempts import Result
from bocajarro_assets.pipeline.planner import Planner
from bocajarro_assets.pipeline.windows import Grain
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Outcome

_WITH_OUTPUT = (Outcome.DONE, Outcome.PARTIAL)
_PARTITIONS_AT_ONCE = 1000


def open_instance(archive: Archive) -> dg.DagsterInstance:
    # Dagster creates its tables on first use, and two processes doing so at once collide.
    with archive.lock("dagster-home"):
        prepare_home(archive)
        home = archive.settings.dagster_home
        events = {
            "module": OpenEventLog.__module__,
            "class": OpenEventLog.__name__,
            "config": {"base_dir": str(home / "history" / "runs")},
        }
        overrides = {} if archive.settings.database_url else {"event_log_storage": events}
        instance = dg.DagsterInstance.local_temp(str(home), overrides)
        instance.get_runs_count(dg.RunsFilter(run_ids=["none"]))
        _ = instance.event_log_storage, instance.schedule_storage
    return instance


def add_partitions(instance: dg.DagsterInstance, grain: Grain, keys: Iterable[str]) -> None:
    if grain is Grain.WHOLE:
        return
    wanted = set(keys)
    while missing := sorted(wanted.difference(instance.get_dynamic_partitions(grain.value))):
        with suppress(IntegrityError):  # Another process has just added some.
            instance.add_dynamic_partitions(grain.value, missing[:_PARTITIONS_AT_ONCE])


def register_windows(instance: dg.DagsterInstance, planner: Planner) -> None:
    """Every window becomes a partition. So does every year, which needs no request to be known."""
    years = range(FIRST_YEAR, canary_date(planner.facts.now).year + 1)
    windows: dict[Grain, set[str]] = {Grain.YEAR: set(map(str, years))}
    for step in planner.steps.values():
        windows.setdefault(step.grain, set()).update(planner.windows(step))
    for grain, keys in windows.items():
        add_partitions(instance, grain, keys)


def restore_materializations(
    instance: dg.DagsterInstance, archive: Archive, planner: Planner
) -> Iterator[Result]:
    """Report, one by one, what the ledger holds and Dagster never heard of, or has lost."""
    lost: dict[str, set[str]] = {}
    for step in planner.steps.values():
        heads = planner.facts.heads[step.name]
        done = {key for key, last in heads.items() if last.outcome in _WITH_OUTPUT}
        if has_asset(step):
            lost[step.name] = (
                done - _materialized(instance, step.name, step.grain) if done else done
            )
        else:
            # A check has no materialization: it went with that of the asset it checks.
            lost[step.name] = done & lost[getattr(step, "check_on", "")]
        for key in sorted(lost[step.name]):
            with archive.read() as connection:
                entry = ledger.latest_entry(connection, step.name, key)
            if entry and entry.attempt.outcome in _WITH_OUTPUT:
                result = Result(step.name, key, entry.attempt, details=entry.details)
                if event := materialization(result):
                    instance.report_runless_asset_event(event)
                if check := check_evaluation(result):
                    # Dagster takes only one such result for a partition, and another sync may
                    # have just given it.
                    with suppress(IntegrityError):
                        instance.report_runless_asset_event(check)
                yield result


def _materialized(instance: dg.DagsterInstance, asset: str, grain: Grain) -> set[str]:
    if grain is not Grain.WHOLE:
        return instance.get_materialized_partitions(dg.AssetKey(asset))
    return {WHOLE} if instance.get_latest_materialization_event(dg.AssetKey(asset)) else set()
