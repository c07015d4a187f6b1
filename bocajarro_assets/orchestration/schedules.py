"""What is looked at again each day."""

from collections.abc import Mapping

import dagster as dg

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.boc.spanish import CANARY_TIME
from bocajarro_assets.orchestration import runs
from bocajarro_assets.orchestration.launching import Launch
from bocajarro_assets.orchestration.runs import Lane
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.agenda import plan
from bocajarro_assets.pipeline.revisiting import choose_revisits, last_looks
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store import requests
from bocajarro_assets.store.archive import Archive

Decision = dg.RunRequest | dg.SkipReason


def refresh_archive_page(context: dg.ScheduleEvaluationContext) -> Decision:
    """Downloads robots.txt and the archive page again, once anything has been asked for."""
    with Archive(load_settings()) as archive, archive.read() as connection:
        asked = requests.load(connection).cover(graph.ARCHIVE_PAGE.name, WHOLE)
    if not asked:
        return dg.SkipReason("Nothing has been asked for yet.")
    return Launch(graph.CHAINS["archive"], [WHOLE]).request(Lane.SCHEDULE, refresh=True)


def revisit_bulletins(context: dg.ScheduleEvaluationContext) -> Decision:
    """Looks again at recent bulletins often and old ones slowly, within a daily budget."""
    if Lane.SCHEDULE in runs.lanes_in_use(context.instance):
        return dg.SkipReason("An earlier scheduled run is still going.")
    with Archive(load_settings()) as archive:
        with archive.read() as connection:
            looks = last_looks(connection)
        keys = choose_revisits(plan(archive), looks, archive.settings.revisit_budget)
    if not keys:
        return dg.SkipReason("No bulletin is due another look.")
    steps = [step for step in graph.CHAINS["bulletins"] if step is not graph.PDFS]
    return Launch(steps, keys).request(Lane.SCHEDULE, refresh=True)


def daily_schedules(jobs: Mapping[str, dg.JobDefinition]) -> list[dg.ScheduleDefinition]:
    return [
        dg.ScheduleDefinition(
            name=decide.__name__,
            description=decide.__doc__,
            cron_schedule=cron,
            execution_timezone=CANARY_TIME.key,
            execution_fn=decide,
            job=jobs[chain],
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
        for decide, cron, chain in (
            (refresh_archive_page, "30 23 * * *", "archive"),
            (revisit_bulletins, "0 3 * * *", "bulletins"),
        )
    ]
