"""Running a sync for a command: the progress bar, Ctrl-C and the closing summary."""

import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

import typer
from rich import filesize, progress

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli.output import console, counted, print_some, say, tell
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.orchestration.sync import SyncSummary, sync
from bocajarro_assets.quality.reporting import take_snapshot
from bocajarro_assets.store.archive import Archive

INTERRUPTED = 130
_LOG_LINE_SECONDS = 30


class ProgressBar:
    """Counts a slow asset's steps, requests where the rate limit sets the pace, or partitions."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TextColumn("{task.fields[unit]}"),
            progress.TimeRemainingColumn(),
            progress.TextColumn("left"),
            console=console(stderr=True),
            transient=True,
            disable=not console(stderr=True).is_terminal,
            speed_estimate_period=120,
        )
        self._task = self.display.add_task("Planning", total=None, unit="")
        self._steps_before: int | None = None
        self._logged_at = time.monotonic()

    def begin(self, assets: Sequence[Asset], partitions: int, steps: int) -> None:
        slow = assets[0].slow
        by_step = bool(steps and (slow or self._runner.archive.settings.rate))
        self._steps_before = self._runner.steps_done if by_step else None
        self.display.reset(
            self._task,
            description=" → ".join(asset.name for asset in assets),
            total=steps if by_step else partitions,
            unit=(slow.unit if slow else "pages") if by_step else "partitions",
        )

    def advance(self) -> None:
        if self._steps_before is None:
            self.display.advance(self._task)

    def tick(self) -> None:
        if self._steps_before is not None:
            self.display.update(self._task, completed=self._runner.steps_done - self._steps_before)
        if self.display.disable and time.monotonic() - self._logged_at > _LOG_LINE_SECONDS:
            self._logged_at, task = time.monotonic(), self.display.tasks[0]
            left = f", {task.time_remaining / 60:.0f} min left" if task.time_remaining else ""
            done = f"{task.completed:,.0f} of {task.total or 0:,.0f} {task.fields['unit']}"
            tell(f"{task.description}: {done}{left}")


def run_sync(archive: Archive, selection: Selection) -> SyncSummary:
    """On another thread, so that Ctrl-C only raises a flag and never lands inside a write."""
    with (
        Runner(archive, GRAPH) as runner,
        ThreadPoolExecutor(1) as thread,
        _stopping_on_signals(runner),
    ):
        bar = ProgressBar(runner)
        with bar.display:
            running = thread.submit(sync, runner, selection, bar)
            while wait([running], timeout=0.2).not_done:
                bar.tick()
        summary = running.result()
    if summary.derived and not summary.stopped:
        take_snapshot(archive, if_changed=True)
    return summary


@contextmanager
def _stopping_on_signals(runner: Runner) -> Iterator[None]:
    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one ends it at once.
        runner.stop.set()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def summary_data(summary: SyncSummary) -> dict[str, Any]:
    return {
        "ok": summary.ok,
        "interrupted": summary.stopped,
        "pages_new": summary.pages_new,
        "pages_unchanged": summary.pages_unchanged,
        "bytes": summary.bytes,
        "windows_derived": summary.derived,
        "materializations_restored": summary.restored,
        "missing": [
            {"url": gap.address.url, "state": gap.kind, "cause": gap.cause} for gap in summary.gaps
        ],
        "failed": [
            {"step": last.step, "window": last.window_key, "reason": last.reason}
            for last in summary.failed
        ],
        "errors": summary.errors,
    }


def print_summary(summary: SyncSummary, *, offline: bool = False) -> None:
    if not offline:
        say(
            f"Downloaded {counted(summary.pages_new, 'new page')} and {summary.pages_unchanged:,} "
            f"unchanged ({filesize.decimal(summary.bytes)})."
        )
    derived = ", ".join(f"{asset} {count:,}" for asset, count in summary.derived.items())
    say(f"Partitions derived: {derived}." if derived else "Nothing needed deriving.")
    print_some(
        f"{counted(len(summary.gaps), 'page')} missing:",
        [f"{gap.address.url} ({gap.kind}: {gap.cause})" for gap in summary.gaps],
    )
    print_some(
        f"{counted(len(summary.failed), 'partition')} failed:",
        [f"{last.step} {last.window_key}: {last.reason}" for last in summary.failed],
    )


def exit_with(summary: SyncSummary) -> None:
    for error in summary.errors:
        tell(f"Error: {error}")
    if summary.nothing_asked:
        tell("Nothing has been asked for yet. Try `bocajarro sync --latest 5`, --year or --all.")
    if summary.stopped:
        tell("Stopped. What was downloaded is stored, and the same command resumes.")
        tell("So does the UI, if it is running. `bocajarro cancel` withdraws the request.")
        raise typer.Exit(INTERRUPTED)
    if not summary.ok:
        raise typer.Exit(1)
