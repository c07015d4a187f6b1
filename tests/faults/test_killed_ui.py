"""Faults under the daemon. They share one archive, to which each adds a year."""

import time
from random import Random

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.engine import selection
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from tests.support.archiving import HTML
from tests.support.commands import start
from tests.support.dagster_ui import DagsterUi, eventually
from tests.support.processes import family, kill
from tests.support.recovery import (
    MOMENTS,
    SEED,
    assert_recovers,
    assert_sound,
    bulletin_requests,
    settled_tables,
)

KILLS = range(MOMENTS // 5 or 1)
YEARS = range(2025 - 2 * len(KILLS), 2026)
RATE = 10


@pytest.fixture(scope="module")
def gazette():
    return Gazette(YEARS, bulletins_per_year=3, articles_per_bulletin=8)


@pytest.fixture(scope="module")
def site(gazette):
    with serve(gazette) as site:
        yield site


def with_year_indexes(home, site):
    archive = Archive(Settings(home=home, mirror=site.url, workers=1))
    selection.ask(archive, HTML)
    selection.ask_partitions(archive, [GRAPH["year_page"]], list(map(str, YEARS)))
    settled_tables(archive)
    return archive


@pytest.fixture(scope="module")
def archive(site, tmp_path_factory):
    with with_year_indexes(tmp_path_factory.mktemp("faulty"), site) as archive:
        yield archive


@pytest.fixture(scope="module")
def twin(gazette, tmp_path_factory):
    """Asked for the same years, and left in peace."""
    with serve(gazette) as site, with_year_indexes(tmp_path_factory.mktemp("twin"), site) as twin:
        yield twin


@pytest.fixture(scope="module")
def years():
    return map(str, reversed(YEARS))


@pytest.fixture
def year(years, site):
    site.reset()
    return next(years)


@pytest.fixture
def clean(twin, year):
    selection.ask_years(twin, [year], HTML)
    return settled_tables(twin)


@pytest.fixture(scope="module")
def ui(archive):
    ui = DagsterUi(archive.settings.model_copy(update={"rate": RATE}))
    try:
        ui.wait_until_up()
        yield ui
    finally:
        ui.kill()


def run_processes(ui):
    return [pid for pid, line in family(ui.process).items() if "spawn_main" in line]


def runs_in_progress(ui):
    return {run["id"]: run["jobName"] for run in ui.runs() if run["status"].startswith("START")}


def wait_for_a_moment_in_a_run(ui, archive, site, gazette, year, random):
    """Returns the ids of the runs in progress. One moment in four is while the run starts."""
    pages = sum(path.startswith(f"/boc/{year}/") for path in gazette.paths())
    requests, seconds = random.choice([(0, 2), *[(random.randrange(1, pages), 0.1)] * 3])
    selection.ask_years(archive, [year], HTML)
    eventually(lambda: "sync_bulletins" in runs_in_progress(ui).values() and run_processes(ui))
    running = set(runs_in_progress(ui))
    eventually(lambda: site.count() >= requests, every=0.01)
    time.sleep(random.uniform(0, seconds))
    return running


def unfinished(ui, runs):
    return runs.intersection(runs_in_progress(ui))


def test_two_syncs_and_the_daemon_request_each_page_once(ui, cli, archive, site, year, clean):
    site.latency = 0.7  # So that the syncs arrive while the daemon's run is downloading.
    selection.ask_years(archive, [year], HTML)
    (run,) = eventually(ui.runs)
    syncs = [start(archive.settings, "sync", "--year", year) for _ in range(2)]
    for sync in syncs:
        assert sync.wait(120) == 0, sync.communicate()
    site.latency = 0
    eventually(lambda: ui.status(run["id"]) == "SUCCESS")
    assert set(bulletin_requests(site).values()) == {1}
    assert_sound(cli, archive, clean)


@pytest.mark.parametrize("moment", KILLS)
def test_killed_run(ui, cli, archive, site, gazette, year, clean, moment, report):
    random = Random(f"{SEED} run {moment}")
    running = wait_for_a_moment_in_a_run(ui, archive, site, gazette, year, random)
    kill(victims := run_processes(ui))
    assert_recovers(cli, archive, clean, selection=())
    eventually(lambda: not unfinished(ui, running), seconds=60)
    report(site, killed=bool(victims))


@pytest.mark.parametrize("moment", KILLS)
def test_killed_ui(ui, cli, archive, site, gazette, year, clean, moment, report):
    random = Random(f"{SEED} ui {moment}")
    running = wait_for_a_moment_in_a_run(ui, archive, site, gazette, year, random)
    # Killing only the command that the user started must end all the rest too.
    kill(family(ui.process) if moment % 2 else [ui.process.pid])
    eventually(lambda: not family(ui.process), seconds=30)
    assert_recovers(cli, archive, clean, selection=())
    ui.restart()
    assert not unfinished(ui, running)
    report(site, runs=len(running))
