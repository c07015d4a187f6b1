"""Running `dagster dev` as a child, until it or we are told to stop."""

import os
import signal
import socket
import subprocess
import sys
import webbrowser
from contextlib import suppress

import typer

from bocajarro_assets.cli.output import tell
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.orchestration.runs import fail_dead_runs
from bocajarro_assets.store.archive import Archive

HOST = "127.0.0.1"


def run_dagster(archive: Archive, port: int, browser: bool) -> None:
    with archive.lock("daemon", wait=False) as is_only_one:
        if not is_only_one:
            raise BocajarroError("The UI is already running for this archive.")
        if _is_listening(port):
            raise BocajarroError(f"Port {port} is in use. Choose another with --port.")
        with open_instance(archive) as instance:
            fail_dead_runs(instance, archive, starting_up=True)
        home = archive.settings.dagster_home
        command = [sys.executable, "-m", "dagster", "dev", "-w", str(home / "workspace.yaml")]
        command += ["-h", HOST, "-p", str(port), "--log-level", "warning"]
        environment = os.environ | archive.settings.environment()
        stopping = False

        def stop(*_: object) -> None:
            nonlocal stopping
            stopping = True
            child.send_signal(signal.SIGINT)

        # Set first: in a background job the child would inherit these signals as ignored.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        child = subprocess.Popen(command, env=environment, cwd=home, stdout=sys.stderr)
        _announce(child, f"http://{HOST}:{port}/asset-groups", port, browser)
        if child.wait() and not stopping:
            raise typer.Exit(1)


def _announce(child: subprocess.Popen[bytes], url: str, port: int, browser: bool) -> None:
    while not _is_listening(port):
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.2)
            return
    tell(f"The Dagster UI is at {url} (Ctrl-C stops it)")
    if browser and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()):
        webbrowser.open(url)  # With no display it would start a text browser in this terminal.


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
