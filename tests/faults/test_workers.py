"""The UI, RabbitMQ, PostgreSQL and two workers with homes of their own. The tests run in order."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.server import serve
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.engine.planner import State
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import issuers_snapshot, ledger
from tests.support import rabbitmq
from tests.support.archiving import HTML, rows, settle, verdict
from tests.support.commands import start
from tests.support.dagster_ui import UNFINISHED, eventually, running_ui
from tests.support.processes import family, kill, kill_family
from tests.support.recovery import MOMENTS, assert_recovers, clean_tables, fixed_gazette

RATE = 4
GAZETTE = fixed_gazette(3, 3)

pytestmark = pytest.mark.skipif(
    not (rabbitmq.SERVER.exists() or os.environ.get("CI")), reason="RabbitMQ is not installed"
)


@pytest.fixture(scope="module")
def site():
    with serve(GAZETTE) as site:
        yield site


@pytest.fixture(scope="module")
def broker():
    with rabbitmq.running_rabbitmq() as broker:
        yield broker


@pytest.fixture(scope="module")
def archive(postgres, broker, site, tmp_path_factory):
    settings = Settings(
        home=tmp_path_factory.mktemp("main"),
        database_url=postgres.new_database(),
        broker_url=broker.url,
        mirror=site.url,
        rate=RATE,
    )
    with Archive(settings) as archive:
        yield archive


@contextmanager
def running_worker(settings, *arguments):
    with (settings.home / "worker.log").open("wb") as log:
        process = start(settings, "worker", *arguments, stdout=log, stderr=subprocess.STDOUT)
    try:
        yield process
    finally:
        kill_family(process)


@pytest.fixture(scope="module")
def workers(archive, tmp_path_factory):
    """Both take both queues. The first test kills one, and moves it to the front."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(
                running_worker(
                    archive.settings.model_copy(update={"home": tmp_path_factory.mktemp("worker")}),
                    *arguments,
                )
            )
            for arguments in (["--queue", "download", "--queue", "derive"], [])
        ]


@pytest.fixture(scope="module")
def ui(archive, workers):
    with running_ui(archive.settings) as ui:
        yield ui
        ui.kill()  # Quicker than asking it to stop.


def is_taken_by(run, worker):
    return run["tags"].get("bocajarro/worker", "").startswith(f"{worker.pid}@")


def taken_by(ui, worker):
    return [run for run in ui.runs() if is_taken_by(run, worker)]


def is_hung(run):
    return (run["jobName"], run["status"]) == ("sync_bulletins", "STARTED")


def queues_by_job(ui):
    runs = [run for run in ui.runs() if "dagster-celery/queue" in run["tags"]]
    return {(run["jobName"], run["tags"]["dagster-celery/queue"]) for run in runs}


def is_at_rest(ui):
    return ui.ticks("catch_up")[0]["skipReason"] == "Everything is up to date."


def test_two_workers_share_a_rate_limit_and_one_dies_mid_run(ui, workers, archive, site):
    # The newest five bulletins and the oldest go in two lanes, so in two runs at once.
    selection.ask(archive, HTML)
    selection.ask_partitions(archive, [GRAPH["year_page"]], ["2019", "2020"])
    settle(archive)
    site.reset()
    # Each run hangs on one page, so that neither can end before the kill.
    hanging = [GAZETTE.bulletin(key).articles[0].path for key in ("2019-001", "2020-003")]
    for path in hanging:
        site.fail(path, faults.Stall(), times=None)
    selection.ask_from(archive, "1980", HTML)
    eventually(lambda: all(map(site.count, hanging)), every=0.02)
    # The broker chooses who takes each run. Only the oldest bulletin's is in the backlog.
    hung = eventually(lambda: [run for run in ui.runs("backlog") if is_hung(run)])[0]
    workers.sort(key=lambda worker: not is_taken_by(hung, worker))
    victim, survivor = workers
    kill([victim.pid])
    site.heal()
    eventually(lambda: not family(victim), seconds=30)
    keys = set(GAZETTE.bulletin_keys())
    eventually(lambda: ui.partitions("articles")["materialized"] == keys)
    assert ui.outcome(hung["id"]) == "FAILURE"
    assert any(run["jobName"] == "sync_bulletins" for run in taken_by(ui, survivor))
    times = sorted(request.time for request in site.requests)
    busiest = max(sum(start <= each < start + 2 for each in times) for start in times)
    assert busiest <= 2 * RATE + 1  # A request may arrive a moment after its turn.


def test_runs_go_to_the_queue_of_what_they_compute(ui, workers):
    eventually(lambda: is_at_rest(ui))
    assert queues_by_job(ui) >= {("sync_activity", "derive"), ("sync_search_index", "home")}
    assert "sync_search_index" not in {run["jobName"] for run in taken_by(ui, workers[1])}


@pytest.mark.skipif(not MOMENTS, reason="only in the long form")
def test_work_that_falls_due_while_rabbitmq_is_down_is_done_after_it(ui, archive, broker):
    before = {run["id"] for run in ui.runs()}

    def statuses():
        return {run["status"] for run in ui.runs() if run["id"] not in before}

    broker.close()
    forget(archive, GRAPH["articles"], lambda key: key == "2019-002")
    eventually(lambda: "FAILURE" in statuses())
    broker.start()
    eventually(lambda: "SUCCESS" in statuses() and is_at_rest(ui))
    assert verdict(archive, "articles", "2019-002").state is State.FRESH


def test_a_run_launched_by_hand_after_postgresql_restarts_can_be_cancelled(
    ui, archive, site, postgres
):
    postgres.stop()
    postgres.start()

    def launch():
        with suppress(AssertionError):  # Each of the webserver's old connections fails once.
            return ui.materialize(["year_page"], "2020")

    index = "/boc/archivo/2020/"
    site.fail(index, faults.Stall(), times=None)
    asked = site.count(index)
    run = eventually(launch, seconds=30)
    eventually(lambda: site.count(index) > asked, every=0.05)
    ui.cancel(run)
    ended = eventually(lambda: {ui.status(run)} - UNFINISHED)
    site.heal()
    assert ended == {"CANCELED"}
    assert ("__ASSET_JOB", "download") in queues_by_job(ui)
    with archive.lock("daemon", wait=False) as is_free:
        assert not is_free


def test_another_home_changes_neither_the_index_nor_the_issuers(
    ui, cli, archive, site, tmp_path, monkeypatch
):
    assert_recovers(cli, archive, clean_tables(GAZETTE))
    before = rows(archive, ledger, step="search_index"), rows(archive, issuers_snapshot)
    monkeypatch.setenv("BOCAJARRO_HOME", str(tmp_path))
    (tmp_path / "issuers.toml").write_text("# Not the UI's.\n")
    assert cli("sync", "--offline").code == 0
    assert (rows(archive, ledger, step="search_index"), rows(archive, issuers_snapshot)) == before
    assert not (tmp_path / "search").exists()


def test_the_password_is_in_no_file_or_command_line(ui, workers, archive, tmp_path_factory):
    lines = [line for each in (ui.process, *workers) for line in family(each).values()]
    homes = [archive.settings.home, *tmp_path_factory.getbasetemp().glob("worker[0-9]")]
    files = [file for home in homes for file in home.rglob("*") if file.is_file()]
    assert sum(file.name == "dagster.yaml" for file in files) == 3
    assert not [line for line in lines if rabbitmq.PASSWORD in line]
    assert not [file for file in files if rabbitmq.PASSWORD.encode() in file.read_bytes()]


def test_a_wrong_setting_is_named(cli, archive, monkeypatch):
    wrong_password = archive.settings.broker_url.replace(rabbitmq.PASSWORD, "mistyped")
    for url, code, message in [
        ("", 2, "set BOCAJARRO_BROKER_URL"),
        ("127.0.0.1:1", 2, "must start with amqp://"),
        ("amqp://me:mistyped@127.0.0.1:1/", 1, "Can't use the broker"),
        (wrong_password, 1, "ACCESS_REFUSED"),
    ]:
        monkeypatch.setenv("BOCAJARRO_BROKER_URL", url)
        refused = cli("worker")
        assert refused.code == code and message in refused.err and "mistyped" not in refused.err
    monkeypatch.setitem(sys.modules, "dagster_celery", None)
    assert ".[celery]" in cli("worker").err


def test_a_worker_stops_when_told_to(workers):
    workers[1].terminate()
    assert workers[1].wait(60) == 0
    eventually(lambda: not family(workers[1]), seconds=30)
