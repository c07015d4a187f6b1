"""Running many windows at once, newest first."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from ctypes import c_bool
from functools import cached_property
from itertools import islice
from typing import Self

from bocajarro_assets.download.connections import CONNECTIONS
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.pipeline.attempts import Options, Result
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.worker import Worker
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive

WINDOWS_WORTH_PROCESSES = 60
"""Fewer are done before the processes would have started."""
MOST_PROCESSES = 4
_SPAWN = multiprocessing.get_context("spawn")

Task = Callable[[Sequence[str], str, Options], list[Result]]


class StopFlag:
    """Shared memory with no lock, so that a killed process can't leave it held."""

    def __init__(self) -> None:
        self._raised = _SPAWN.RawValue(c_bool)

    def is_set(self) -> bool:
        return bool(self._raised.value)

    def set(self) -> None:
        self._raised.value = True

    def clear(self) -> None:
        self._raised.value = False


class Runner:
    """Waiting for the site takes threads; parsing takes processes."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.stop = StopFlag()
        self._worker = Worker(archive, self.stop)
        self._threads = ThreadPoolExecutor(CONNECTIONS)
        self._processes: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        self._threads.shutdown()
        if self._processes:
            self._processes.shutdown()
        self._worker.close()

    @property
    def pages_fetched(self) -> int:
        """By this process, which does all the downloading under a rate limit."""
        return self._worker.pages_fetched

    def run(
        self, steps: Sequence[Step], keys: Iterable[str], options: Options
    ) -> Generator[Result, None, None]:
        """Each result, once committed. Raises `SiteUnavailableError` after the last one."""
        waiting = sorted(keys, reverse=True)
        executor, task, width = self._choose(steps, len(waiting))
        names, queue = [step.name for step in steps], iter(waiting)
        running: set[Future[list[Result]]] = set()
        site_down = None
        try:
            while True:
                if not site_down and not self.stop.is_set():
                    starting = islice(queue, width - len(running))
                    running |= {executor.submit(task, names, key, options) for key in starting}
                if not running:
                    break
                done, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
                for result in (result for future in done for result in future.result()):
                    site_down = site_down or result.site_down
                    yield result
        finally:
            if running:
                # Interrupted: let each window store what it has in hand.
                was_asked_to_stop = self.stop.is_set()
                self.stop.set()
                wait(running)
                if not was_asked_to_stop:
                    self.stop.clear()  # Or an error would pass for the user's Ctrl-C.
        if site_down:
            raise SiteUnavailableError(site_down)

    @cached_property
    def _process_count(self) -> int:
        return self.archive.settings.workers or min(os.cpu_count() or 1, MOST_PROCESSES)

    def _choose(self, steps: Sequence[Step], windows: int) -> tuple[Executor, Task, int]:
        """Where to run, what, and how many windows at a time."""
        downloads = any(isinstance(step, RawStep) for step in steps)
        rate = self.archive.settings.rate
        if downloads and rate:
            return self._threads, self._worker.run, min(CONNECTIONS, 1 + round(rate))
        worthwhile = windows >= WINDOWS_WORTH_PROCESSES or (self._processes and windows > 1)
        if not worthwhile or self._process_count == 1:
            return self._threads, self._worker.run, 2 if downloads else 1
        if self._processes is None:
            setup = self.archive.settings, self.stop
            self._processes = ProcessPoolExecutor(
                self._process_count, _SPAWN, _start_process, setup
            )
        return self._processes, _run_in_process, self._process_count * 8


_process_worker: Worker


def _start_process(settings: Settings, stop: StopFlag) -> None:
    global _process_worker
    follow_parent()
    _process_worker = Worker(Archive(settings), stop)


def follow_parent() -> None:
    """In a child process: leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_in_process(names: Sequence[str], key: str, options: Options) -> list[Result]:
    return _process_worker.run(names, key, options)
