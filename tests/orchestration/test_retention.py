"""Dagster's storage over the years, and wherever and whenever it is."""

import os
import time
from datetime import timedelta
from unittest.mock import Mock, patch

import dagster as dg
import pytest
import typer
from sqlalchemy import text

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli import dagster_server
from bocajarro_assets.demo.faults import HttpStatus
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.partitions import BULLETINS
from bocajarro_assets.orchestration import private, retention, runs
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.orchestration.lineage import PARTITIONS, asset_check_key
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import article
from tests.support.agreement import differences
from tests.support.archiving import rows
from tests.support.clock import clock_ahead
from tests.support.commands import run_apart
from tests.support.dagster_ui import eventually, running_ui
from tests.support.ports import free_port

pytestmark = pytest.mark.slow


@pytest.fixture
def gazette():
    return Gazette([2020], bulletins_per_year=2, articles_per_bulletin=2)


def held(instance, archive):
    """Runs, their files, and events."""
    with instance.event_log_storage.index_connection() as connection:
        events = connection.scalar(text("SELECT count(*) FROM event_logs"))
    files = archive.settings.dagster_home.glob("history/runs/*-*.db")
    return instance.get_runs_count(), len(list(files)), events


def shown(instance):
    names, keys = ("article_pages", "articles"), ["2020-001", "2020-002"]
    instance.wipe_asset_cached_status([dg.AssetKey(name) for name in names])
    checks = private.check_states(instance, asset_check_key(GRAPH["bulletin_checks"]), keys=keys)
    assert len(checks) == 2
    return {"checks": checks} | {
        name: dict(private.partition_statuses(instance, GRAPH[name], PARTITIONS[BULLETINS], keys))
        for name in names
    }


def test_old_runs_go_and_every_status_stays(archive, site, cli):
    def tidied(days):
        with clock_ahead(days=days), open_instance(archive) as instance:
            before, statuses = held(instance, archive), shown(instance)
            retention.tidy(instance, archive)
            assert shown(instance) == statuses
            assert statuses["article_pages"] == {"2020-001": "MATERIALIZED", "2020-002": "FAILED"}
            return before, held(instance, archive)

    site.fail("/boc/2020/002/002.html", HttpStatus(403), times=None)
    cli("sync", "--all")
    cli("sync", "--all", "--refresh")
    before, after = tidied(29)
    assert before == after
    before, once = tidied(31)
    assert once[0] < before[0] / 2 and once[2] < before[2] / 2
    assert once[1] == (0 if archive.settings.database_url else once[0])
    for _ in range(2):
        cli("sync", "--all", "--refresh")
    assert tidied(62)[1] == once


@pytest.mark.parametrize("database_url", [None])
def test_only_so_many_runs_are_kept(archive, site, cli, monkeypatch):
    monkeypatch.setattr(retention, "MOST_RUNS", 2)
    cli("sync", "--all")
    with clock_ahead(hours=7), open_instance(archive) as instance:
        assert instance.get_runs_count() > 3
        newest = instance.get_run_ids(limit=2)
        retention.tidy(instance, archive)
        assert instance.get_run_ids() == newest


def test_the_daemon_works_in_an_odd_home_after_tidying_and_a_clock_that_was_ahead(
    site, gazette, tmp_path
):
    settings = Settings(home=tmp_path / "a?b" / "c%20d", mirror=site.url, poll_seconds=1)
    assert run_apart(settings, "sync", "--all").code == 0
    assert run_apart(settings, "sync", "--all", "--refresh").code == 0
    with patch.dict(os.environ), Archive(settings) as archive:
        with clock_ahead(days=31), open_instance(archive) as instance:
            retention.tidy(instance, archive)
            assert instance.get_runs_count() == 0
        with running_ui(settings) as ui:
            assert not differences(ui, archive) and not ui.unsynced("articles")
            eventually(lambda: ui.ticks("watch_gazette") and ui.ticks("catch_up"))
        ahead = time.time() + timedelta(days=30).total_seconds()
        with open_instance(archive) as instance:
            for state in instance.all_instigator_state():
                if "last_tick_timestamp" in (data := state.instigator_data)._fields:
                    data = data._replace(last_tick_timestamp=ahead, last_tick_start_timestamp=ahead)
                    instance.update_instigator_state(state.with_data(data))
        new = gazette.publish(2020)
        with running_ui(settings):
            eventually(lambda: rows(archive, article, window_key=new))
    assert [path.name for path in (*tmp_path.iterdir(), *settings.home.parent.iterdir())] == [
        "a?b",
        "c%20d",
    ]


def test_a_rest_lasts_as_long_in_madrid(tmp_path, postgres):
    @dg.op
    def die():
        raise dg.Failure("cut short")

    @dg.job
    def dying():
        die()

    url = postgres.new_database()
    with patch.dict(os.environ), Archive(Settings(home=tmp_path, database_url=url)) as archive:
        os.environ.pop("PGTZ", None)
        with archive.write() as connection:
            name = url.rpartition("/")[2]
            connection.execute(text(f"ALTER DATABASE {name} SET timezone = 'Europe/Madrid'"))
        with open_instance(archive) as instance:
            tags = {runs.LANE_TAG: runs.Lane.BACKLOG.value}
            for _ in range(2):
                dying.execute_in_process(instance=instance, tags=tags, raise_on_error=False)
            assert 0 < runs.resting_for(instance, runs.Lane.BACKLOG, 60) <= 60


@pytest.mark.parametrize("database_url", [None])
def test_dagster_is_started_again_when_the_clock_is_put_back(archive, monkeypatch):
    starts, real_time = [], time.time

    def commands(settings, port):
        """A service that goes on, and then one that ends at once."""
        starts.append(real_time())
        yield ["sleep", "600"] if len(starts) == 1 else ["true"]

    def wrong_at_first():
        return real_time() + (0 if starts and real_time() > starts[0] + 1 else 30 * 86400)

    monkeypatch.setattr(dagster_server, "_commands", commands)
    monkeypatch.setattr(dagster_server, "time", Mock(time=wrong_at_first, sleep=time.sleep))
    with patch.dict(os.environ), patch("signal.signal"), pytest.raises(typer.Exit):
        dagster_server.run_dagster(archive, archive.settings, free_port(), browser=False)
    assert len(starts) == 2
