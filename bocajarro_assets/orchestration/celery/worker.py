"""Celery's two ends: the run launcher, and a worker that gives each run a process of its own.

dagster-celery's task would run it inside a prefork child, which may not start the runner's
processes, and which goes on running when its worker is killed.
"""

import json
import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import dagster as dg
from celery import Celery, signals
from dagster_celery.config import TASK_EXECUTE_JOB_NAME
from dagster_celery.launcher import CeleryRunLauncher
from dagster_postgres.utils import DagsterPostgresException
from sqlalchemy.exc import DBAPIError

from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.orchestration.celery.queues import (
    CODE_TAG,
    QUEUE_TAG,
    WORKER_TAG,
    Queue,
    code_digest,
    queue_of,
)
from bocajarro_assets.orchestration.runs import end_dead_run
from bocajarro_assets.orchestration.tether import Child, tethered
from bocajarro_assets.settings import Settings

# dagster-celery declares its task again for each run.
warnings.filterwarnings("ignore", "Task name 'execute_job' is already registered")


class QueueLauncher(CeleryRunLauncher):
    def launch_run(self, context: Any) -> None:
        run = context.dagster_run
        tags = {QUEUE_TAG: queue_of(run).value, CODE_TAG: code_digest()}
        self._instance.add_run_tags(run.run_id, tags)
        super().launch_run(context._replace(dagster_run=run.with_tags({**run.tags, **tags})))

    def terminate(self, run_id: str) -> bool:
        """The worker watches the run's status. Revoking its task would show as a crash."""
        run = self._instance.get_run_by_id(run_id)
        if run is None or run.is_finished:
            return False
        self._instance.report_run_canceling(run)
        if run.status is dg.DagsterRunStatus.STARTING:
            self._instance.report_run_canceled(run)
        return True

    @property
    def supports_check_run_worker_health(self) -> bool:
        """To Celery a killed worker's task is running for ever. `fail_dead_runs` knows better."""
        return False

    @property
    def supports_resume_run(self) -> bool:
        return False


_SECONDS_TO_STOP = 30
_Status = dg.DagsterRunStatus


def connected_app(instance: dg.DagsterInstance) -> Celery:
    """The launcher's own, so that both ends declare the queues alike."""
    try:
        launcher = instance.run_launcher
        assert isinstance(launcher, QueueLauncher)
        connection = launcher.celery.connection_for_read()
    except ValueError:
        raise BocajarroError("BOCAJARRO_BROKER_URL is not a valid URL: check its port.") from None
    with connection:
        try:
            connection.connect()
        except (OSError, *connection.connection_errors, *connection.channel_errors) as error:
            raise BocajarroError(
                f"Can't use the broker at {connection.as_uri()}: {error}"
            ) from None
    return launcher.celery


def serve(instance: dg.DagsterInstance, settings: Settings, queues: Sequence[Queue]) -> int:
    """Until SIGINT or SIGTERM, which interrupt its runs. Returns the exit code."""
    app, host = connected_app(instance), _Host(instance, settings)

    def execute_job(execute_job_args_packed: dict[str, Any]) -> None:
        host.take(execute_job_args_packed)

    app.task(name=TASK_EXECUTE_JOB_NAME, shared=False)(execute_job)
    signals.worker_shutting_down.connect(lambda **_: host.stopping.set(), weak=False)
    worker = app.Worker(
        hostname=host.name,
        queues=[queue.value for queue in queues],
        pool="threads",
        # Dagster limits the runs. One held back here would wait unseen behind a long one.
        concurrency=instance.get_concurrency_config().run_queue_config.max_concurrent_runs,  # type: ignore[union-attr]
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        loglevel="WARNING",
        quiet=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


class _Host:
    def __init__(self, instance: dg.DagsterInstance, settings: Settings) -> None:
        self._instance, self._settings = instance, settings
        self._code = code_digest()
        self.name = f"{os.getpid()}@{socket.gethostname()}"
        self.stopping = threading.Event()

    def take(self, arguments: dict[str, Any]) -> None:
        run = self._instance.get_run_by_id(arguments["pipeline_run_id"])
        if run is None or run.status is not _Status.STARTING:
            return  # Cancelled or given up while it waited, or delivered twice.
        self._instance.report_engine_event(f"Taken by worker {self.name}.", run)
        self._instance.add_run_tags(run.run_id, {WORKER_TAG: self.name})
        if run.tags.get(CODE_TAG) != self._code:
            self._instance.report_run_failed(
                run,
                f"Worker {self.name} has other code than the UI. "
                "Install the same version of Bocajarro everywhere, and restart both.",
            )
            return
        # This machine's Python and Dagster home, not those of the machine that sent the run.
        command = [sys.executable, "-m", "dagster", "api", "execute_run"]
        variables = self._settings.environment() | {
            "DAGSTER_EXECUTE_RUN_ARGS": json.dumps(arguments | {"instance_ref": None})
        }
        with tethered(command, variables, self._settings.dagster_home) as child:
            self._watch(child, run.run_id)
        run = self._instance.get_run_by_id(run.run_id)
        if run and not run.is_finished:
            end_dead_run(self._instance, run)

    def _watch(self, child: Child, run_id: str) -> None:
        while not child.ends_within(1):
            if self.stopping.is_set() or self._is_called_off(run_id):
                child.process.send_signal(signal.SIGINT)
                child.ends_within(_SECONDS_TO_STOP)
                return

    def _is_called_off(self, run_id: str) -> bool:
        with suppress(DBAPIError, DagsterPostgresException):
            run = self._instance.get_run_by_id(run_id)
            return not run or run.status in (_Status.CANCELING, _Status.CANCELED, _Status.FAILURE)
        return False  # The database may be back in a moment.
