"""With a broker, which workers a run goes to."""

from enum import StrEnum
from importlib.util import find_spec

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.assets import RawAsset
from bocajarro_assets.errors import UsageError
from bocajarro_assets.orchestration.lineage import assets_of
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.ledger import fingerprint

QUEUE_TAG = "dagster-celery/queue"
SENT_TAG = "dagster-celery/task_id"
"""The run has reached the broker."""
WORKER_TAG = "bocajarro/worker"
"""Who took it from there."""
CODE_TAG = "bocajarro/code"


class Queue(StrEnum):
    DOWNLOAD = "download"
    DERIVE = "derive"
    HOME = "home"
    """Served only by the worker that `bocajarro ui` starts, beside the search index."""


def queue_of(run: dg.DagsterRun) -> Queue:
    """From what it computes, as runs launched in the UI carry no tags of ours."""
    assets = assets_of(run)
    names = {key.to_user_string() for key in run.asset_selection or ()}
    has_others = not assets or names - {asset.name for asset in assets}  # From the user's file.
    if has_others or any(asset.main_home_only for asset in assets):
        return Queue.HOME
    return Queue.DOWNLOAD if any(isinstance(asset, RawAsset) for asset in assets) else Queue.DERIVE


def is_on_another_machine(run: dg.DagsterRun) -> bool:
    return SENT_TAG in run.tags and run.tags.get(QUEUE_TAG) != Queue.HOME


def code_digest() -> str:
    """Machines with different code would each find the other's partitions stale, for ever."""
    return fingerprint([[asset.name, asset.code_version] for asset in GRAPH])[:12]


def require_celery(settings: Settings) -> None:
    if not settings.broker_url:
        raise UsageError(
            "A worker takes its runs from RabbitMQ: set BOCAJARRO_BROKER_URL and "
            "BOCAJARRO_DATABASE_URL, as on the machine that runs `bocajarro ui`."
        )
    if not settings.broker_url.startswith(("amqp://", "amqps://")):
        raise UsageError("BOCAJARRO_BROKER_URL must start with amqp:// or amqps://.")
    if find_spec("dagster_celery") is None:
        raise UsageError(
            "BOCAJARRO_BROKER_URL needs the `celery` extra: pip install '.[celery]' in a checkout."
        )
