"""Dagster's home, written from the settings."""

import os
from pathlib import Path
from typing import Any

import yaml

from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive

TEMPLATE = Path(__file__).with_name("dagster.yaml")
_POSTGRES_VARIABLE = "DAGSTER_POSTGRES_URL"
_BROKER_VARIABLE = "DAGSTER_BROKER_URL"
_CELERY_LAUNCHER = {
    "module": "bocajarro_assets.orchestration.celery_launcher",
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
