"""Dagster's instance: its home, its configuration and its partitions."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from sqlalchemy.exc import IntegrityError

from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.engine.partitions import UNPARTITIONED, YEARS, Partitioning
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.orchestration import private
from bocajarro_assets.orchestration.private import OpenEventLog
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive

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
    module = {"module_name": "bocajarro_assets.workspace", "location_name": location}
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
    os.environ["PGTZ"] = "UTC"  # Dagster reads PostgreSQL's times as UTC, whatever its zone.
    os.environ[_POSTGRES_VARIABLE] = settings.database_url or ""
    os.environ[_BROKER_VARIABLE] = settings.broker_url or ""


def _instance_config(settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = yaml.safe_load(TEMPLATE.read_text(encoding="utf-8"))
    if settings.database_url:
        # By name, so that the password stays off the disk.
        config["storage"] = {"postgres": {"postgres_url": {"env": _POSTGRES_VARIABLE}}}
    elif set("?%") & set(str(settings.home)):
        # Named by our module, so that each of Dagster's processes first gets its fix for these.
        config["run_storage"] = {
            "module": private.__name__,
            "class": private.SqliteRunStorage.__name__,
            "config": {"base_dir": str(settings.dagster_home / "history")},
        }
    if settings.broker_url:
        config["run_launcher"] = _CELERY_LAUNCHER
    return config
