"""Keeping Dagster's storage in line with the archive, which is the source of truth."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from sqlalchemy.exc import IntegrityError

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.engine.attempts import Result
from bocajarro_assets.engine.partitions import UNPARTITIONED, YEARS, Partitioning
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.orchestration.events import (
    check_evaluation,
    has_asset,
    materialization,
    shown_as,
)
from bocajarro_assets.orchestration.private import OpenEventLog
from bocajarro_assets.orchestration.runs import lanes_in_use
from bocajarro_assets.settings import Settings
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


def add_partitions(instance: dg.DagsterInstance, size: Partitioning, keys: Iterable[str]) -> None:
    if size is UNPARTITIONED:
        return
    wanted = set(keys)
    while missing := sorted(wanted.difference(instance.get_dynamic_partitions(size.value))):
        with suppress(IntegrityError):  # Another process has just added some.
            instance.add_dynamic_partitions(size.value, missing[:_PARTITIONS_AT_ONCE])


def register_partitions(instance: dg.DagsterInstance, planner: Planner) -> None:
    """Those of every asset, and every year, which needs no request to be known."""
    years = range(FIRST_YEAR, canary_date(planner.facts.now).year + 1)
    partitions: dict[Partitioning, set[str]] = {YEARS: set(map(str, years))}
    for asset in planner.graph:
        partitions.setdefault(asset.partitions, set()).update(planner.partitions(asset))
    for size, keys in partitions.items():
        add_partitions(instance, size, keys)


def restore_materializations(
    instance: dg.DagsterInstance, archive: Archive, planner: Planner
) -> Iterator[Result]:
    """Report, one by one, what the ledger holds and Dagster never heard of, or has lost."""
    lost: dict[str, set[str]] = {}
    for asset in planner.graph:
        heads = planner.facts.heads[asset.name]
        done = {key for key, last in heads.items() if last.outcome in _WITH_OUTPUT}
        if has_asset(asset):
            lost[asset.name] = (
                done - _materialized(instance, asset.name, asset.partitions) if done else done
            )
        else:
            # A check has no materialization: it went with that of the asset it checks.
            lost[asset.name] = done & lost[shown_as(asset).name]
        for key in sorted(lost[asset.name]):
            with archive.read() as connection:
                entry = ledger.latest_entry(connection, asset.name, key)
            if entry and entry.attempt.outcome in _WITH_OUTPUT:
                result = Result(asset.name, key, entry.attempt, details=entry.details)
                if event := materialization(result):
                    instance.report_runless_asset_event(event)
                if check := check_evaluation(result):
                    # Dagster takes only one such result for a partition, and another sync may
                    # have just given it.
                    with suppress(IntegrityError):
                        instance.report_runless_asset_event(check)
                yield result


def _materialized(instance: dg.DagsterInstance, asset: str, size: Partitioning) -> set[str]:
    if size is not UNPARTITIONED:
        return instance.get_materialized_partitions(dg.AssetKey(asset))
    return {WHOLE} if instance.get_latest_materialization_event(dg.AssetKey(asset)) else set()


TEMPLATE = Path(__file__).with_name("dagster.yaml")
_POSTGRES_VARIABLE = "DAGSTER_POSTGRES_URL"
_BROKER_VARIABLE = "DAGSTER_BROKER_URL"
_CELERY_LAUNCHER = {
    "module": "bocajarro_assets.orchestration.celery.worker",
    "class": "QueueLauncher",
    "config": {
        "broker": {"env": _BROKER_VARIABLE},
        "backend": None,  # A run's outcome is in Dagster's storage.
        "config_source": {
            "broker_transport_options": {"confirm_publish": True, "max_retries": 3},
            "broker_connection_max_retries": None,
            "worker_enable_remote_control": False,
        },
    },
}


def prepare_home(archive: Archive) -> None:
    """Write Dagster's files, and point this process and its children at them."""
    settings = archive.settings
    location = "bocajarro-demo-all-invented" if settings.invented else "bocajarro"
    module = {"module_name": "bocajarro_assets.definitions", "location_name": location}
    files = {
        "dagster.yaml": _instance_config(settings),
        "workspace.yaml": {"load_from": [{"python_module": module}]},
    }
    settings.dagster_home.mkdir(exist_ok=True)
    for name, config in files.items():
        draft = settings.dagster_home / f"{name}.{os.getpid()}"
        draft.write_text(f"# Written by Bocajarro. Edits are lost.\n{yaml.safe_dump(config)}")
        draft.replace(settings.dagster_home / name)
    os.environ["DAGSTER_HOME"] = str(settings.dagster_home)
    os.environ[_POSTGRES_VARIABLE] = settings.database_url or ""
    os.environ[_BROKER_VARIABLE] = settings.broker_url or ""


def _instance_config(settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = yaml.safe_load(TEMPLATE.read_text(encoding="utf-8"))
    if settings.database_url:
        # By name, so that the password stays off the disk.
        config["storage"] = {"postgres": {"postgres_url": {"env": _POSTGRES_VARIABLE}}}
    if settings.broker_url:
        config["run_launcher"] = _CELERY_LAUNCHER
    return config


_REPORTED_TAG = "bocajarro/events_restored"
_EVENTS_PER_TICK = 1000


def report_what_dead_runs_did(instance: dg.DagsterInstance, archive: Archive) -> None:
    """Once after each failure, when no run is about to report anything itself."""
    failures = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE])
    for record in instance.get_run_records(failures, 1, "update_timestamp"):
        run = record.dagster_run
        if _REPORTED_TAG in run.tags or lanes_in_use(instance):
            return
        restoring = restore_materializations(instance, archive, plan(archive, GRAPH))
        if len(list(islice(restoring, _EVENTS_PER_TICK))) < _EVENTS_PER_TICK:
            instance.add_run_tags(run.run_id, {_REPORTED_TAG: "true"})
