"""dagster-celery's run launcher, choosing each run's queue and needing no result backend."""

import warnings
from typing import Any

import dagster as dg
from dagster_celery.launcher import CeleryRunLauncher

from bocajarro_assets.orchestration.queues import CODE_TAG, QUEUE_TAG, code_digest, queue_of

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
