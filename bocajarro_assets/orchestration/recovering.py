"""A run killed between storing a window and reporting it leaves a hole in the UI."""

from itertools import islice

import dagster as dg

from bocajarro_assets.orchestration.instance import restore_materializations
from bocajarro_assets.orchestration.runs import lanes_in_use
from bocajarro_assets.pipeline.agenda import plan
from bocajarro_assets.store.archive import Archive

_REPORTED_TAG = "bocajarro/events_restored"
_EVENTS_PER_TICK = 1000


def report_what_dead_runs_did(instance: dg.DagsterInstance, archive: Archive) -> None:
    """Once after each failure, when no run is about to report anything itself."""
    failures = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE])
    for record in instance.get_run_records(failures, 1, "update_timestamp"):
        run = record.dagster_run
        if _REPORTED_TAG in run.tags or lanes_in_use(instance):
            return
        restoring = restore_materializations(instance, archive, plan(archive))
        if len(list(islice(restoring, _EVENTS_PER_TICK))) < _EVENTS_PER_TICK:
            instance.add_run_tags(run.run_id, {_REPORTED_TAG: "true"})
