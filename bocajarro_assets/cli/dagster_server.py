"""Running `dagster dev` as a child, until it or we are told to stop."""

import os
import signal
import socket
import sys
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing

import typer
from sqlalchemy.exc import DBAPIError

from bocajarro_assets.cli.output import tell
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.orchestration.celery.queues import require_celery
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.orchestration.retention import forget_the_future
from bocajarro_assets.orchestration.runs import fail_dead_runs
from bocajarro_assets.orchestration.tether import Child, tethered
from bocajarro_assets.settings import MAIN_MARKER, Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import CLOCK_SKEW

HOST = "127.0.0.1"
_FIRST_PAGE = "/asset-groups/year_page?expanded=global@global:years"
_SECONDS_TO_STOP = 20


def run_dagster(archive: Archive, settings: Settings, port: int, browser: bool) -> None:
    """`settings` are those of its processes."""
    with closing(_UiLock(archive)) as lock:
        if _is_listening(port):
            raise BocajarroError(f"Port {port} is in use. Choose another with --port.")
        while (services := _serve(archive, settings, lock, port, browser)).clock_went_back:
            tell("The clock was put back, so Dagster starts again.")
            browser = False
    if not services.told_to_stop:
        raise typer.Exit(1)


def _serve(
    archive: Archive, settings: Settings, lock: "_UiLock", port: int, browser: bool
) -> "_Services":
    _prepare(archive)
    services = _Services()
    with ExitStack() as stack:
        for command in _commands(settings, port):
            child = tethered(command, settings.environment(), settings.dagster_home)
            services.children.append(stack.enter_context(child))
        stack.callback(services.stop)
        announced = False
        while services.go_on():
            lock.keep()
            if not announced and (announced := _is_listening(port)):
                _announce(f"http://{HOST}:{port}{_FIRST_PAGE}", browser)
            time.sleep(0.5)
    return services


class _UiLock:
    """One UI for an archive. A restart of PostgreSQL drops the lock, so it is taken again."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._stack = archive, ExitStack()
        self._take()

    def _take(self) -> None:
        self._stack.close()
        if not self._stack.enter_context(self._archive.lock("daemon", wait=False)):
            self.close()
            raise BocajarroError("The UI is already running for this archive.")
        self._is_held = True

    def keep(self) -> None:
        try:
            if not self._is_held:
                self._take()
            self._archive.confirm_locks()
        except DBAPIError:
            self._is_held = False

    def close(self) -> None:
        self._stack.close()


def _prepare(archive: Archive) -> None:
    settings = archive.settings
    if settings.assets and not settings.assets.is_file():
        raise UsageError(f"BOCAJARRO_ASSETS names {settings.assets}, which is not a file.")
    if settings.broker_url:
        require_celery(settings)
    with open_instance(archive) as instance:
        if settings.broker_url:
            from bocajarro_assets.orchestration.celery.worker import connected_app

            connected_app(instance)
            note = "`bocajarro ui` runs here: this home has the search index and issuers.toml.\n"
            (settings.home / MAIN_MARKER).write_text(note, encoding="utf-8")
        fail_dead_runs(instance, archive, starting_up=True)
        forget_the_future(instance)


def _commands(settings: Settings, port: int) -> Iterator[list[str]]:
    workspace = str(settings.dagster_home / "workspace.yaml")
    options = ["-w", workspace, "-h", HOST, "-p", str(port), "--log-level", "warning"]
    # Its successor, `dg dev`, runs the same code and needs a project's folder.
    quiet = ["-W", "ignore:Function `dev_command` is superseded"]
    yield [sys.executable, *quiet, "-m", "dagster", "dev", *options]
    if settings.broker_url:
        yield [sys.executable, "-m", "bocajarro_assets", "worker", "--for-ui"]


class _Services:
    def __init__(self) -> None:
        self.children: list[Child] = []
        self.told_to_stop = False
        self._latest = time.time()
        # Set first: in a background job the children would inherit these signals as ignored.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._hear_stop)

    def _hear_stop(self, *_: object) -> None:
        self.told_to_stop = True

    @property
    def clock_went_back(self) -> bool:
        """Dagster's daemon would do nothing until it had caught up."""
        return not self.told_to_stop and time.time() < self._latest - CLOCK_SKEW.total_seconds()

    def go_on(self) -> bool:
        self._latest = max(self._latest, time.time())
        are_alive = all(each.process.poll() is None for each in self.children)
        return are_alive and not (self.told_to_stop or self.clock_went_back)

    def stop(self) -> None:
        for child in self.children:
            child.signal_all(signal.SIGINT)
        for child in self.children:
            child.ends_within(_SECONDS_TO_STOP)


def _announce(url: str, browser: bool) -> None:
    tell(f"The Dagster UI is at {url} (Ctrl-C stops it)")
    tell('To archive a year, press "Materialize selected" there and choose the year.')
    if browser and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()):
        webbrowser.open(url)  # With no display it would start a text browser in this terminal.


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
