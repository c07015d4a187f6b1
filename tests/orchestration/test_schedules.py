from datetime import timedelta

import dagster as dg
import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.definitions import defs
from bocajarro_assets.engine.forecast import choose_revisits, last_looks
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.orchestration.instance import open_instance, register_partitions
from bocajarro_assets.orchestration.runs import fail_dead_runs
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def tick(cli, archive):
    """Evaluates a schedule and executes its runs. Returns how many there were."""
    definitions = defs

    def tick(name):
        with open_instance(archive) as instance:
            register_partitions(instance, plan(archive, GRAPH))
            context = dg.build_schedule_context(
                instance, repository_def=definitions.get_repository_def()
            )
            requests = definitions.resolve_schedule_def(name).evaluate_tick(context).run_requests
            for request in requests:
                job = definitions.resolve_job_def(request.job_name).get_subset(
                    asset_selection=set(request.asset_selection),
                    asset_check_selection=set(request.asset_check_keys),
                )
                job.execute_in_process(request.run_config, instance, tags=request.tags)
        return len(requests)

    return tick


def test_the_daily_refresh_starts_once_something_is_asked_for(tick, archive, site):
    assert tick("refresh_archive_page") == tick("revisit_bulletins") == site.count() == 0
    archive_everything(archive)
    site.reset()
    assert tick("refresh_archive_page") == 1
    assert site.paths() == ["/robots.txt", "/robots.txt", "/boc/archivo/"]


def test_a_revisit_notices_a_silent_edit_within_its_budget(
    tick, archive, site, gazette, monkeypatch
):
    archive_everything(archive)
    assert tick("revisit_bulletins") == 0
    for each in gazette.articles():
        gazette.edit(each.id, "Añadido.")
    site.reset()
    long_ago = dict.fromkeys(gazette.bulletin_keys(), now() - timedelta(days=400))
    monkeypatch.setattr("bocajarro_assets.orchestration.schedules.last_looks", lambda _: long_ago)
    monkeypatch.setenv("BOCAJARRO_REVISIT_BUDGET", "9")
    assert tick("revisit_bulletins") == 1
    assert site.count() == 8
    assert all("if-none-match" in request.headers for request in site.requests)
    assert sum(row.body.endswith("Añadido.") for row in rows(archive, article)) == 6


def test_recent_bulletins_are_revisited_sooner(archive, site):
    archive_everything(archive)
    planner = plan(archive, GRAPH)
    with archive.read() as connection:
        looks = last_looks(connection)
    planner.facts.calendar.dates["2020-003"] = now().date()
    planner.facts.now += timedelta(days=2)
    assert choose_revisits(planner, looks, budget=1000) == ["2020-003"]
    planner.facts.now += timedelta(days=400)
    assert len(choose_revisits(planner, looks, budget=1000)) == 6


def test_no_scheduled_run_passes_for_one_launched_by_hand(cli, archive, site):
    archive_everything(archive)
    definitions = defs
    with open_instance(archive) as instance:
        context = dg.build_schedule_context(
            instance, repository_def=definitions.get_repository_def()
        )
        for name in ("refresh_archive_page", "daily_snapshot"):
            (request,) = definitions.resolve_schedule_def(name).evaluate_tick(context).run_requests
            assert request.tags["bocajarro/lane"] == "schedule"


def test_every_asset_is_described():
    with dg.DagsterInstance.ephemeral():
        specs = defs.resolve_all_asset_specs()
    assert {"robots", "articles", "activity"} <= {spec.key.to_user_string() for spec in specs}
    (articles,) = (spec for spec in specs if spec.key.path == ["articles"])
    assert articles.description.startswith("A bulletin's rows in `article`")
    assert articles.code_version == GRAPH["articles"].code_version
    assert articles.partitions_def.name == "bulletin"
    deps = {spec.key.path[0]: {each.asset_key.path[0] for each in spec.deps} for spec in specs}
    assert deps["articles"] == {"bulletin_page", "article_pages", "supplements"}
    assert deps["supplements"] == {"pdfs"}
    assert deps.keys() ^ {asset.name for asset in GRAPH} == {
        "bulletin_checks",
        "listed_years",
        "supplements",
    }
    assert len({spec.description for spec in specs}) == len(specs)
    automation = [*defs.sensors, *defs.schedules, *defs.resolve_all_job_defs()]
    assert [each.name for each in automation if not each.description] == ["__ASSET_JOB"]


def test_a_run_that_is_being_created_is_not_taken_for_dead(archive, cli, monkeypatch):
    with open_instance(archive) as instance:
        tags = {"bocajarro/lane": "backlog"}
        run = instance.add_run(dg.DagsterRun("sync_bulletins", tags=tags))
        fail_dead_runs(instance, archive)
        assert instance.get_run_by_id(run.run_id).status.value == "NOT_STARTED"
        monkeypatch.setattr("bocajarro_assets.orchestration.runs._UNSTARTED_AFTER_SECONDS", -1)
        fail_dead_runs(instance, archive)
        assert instance.get_run_by_id(run.run_id).status.value == "FAILURE"
