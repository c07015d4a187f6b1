"""Running many partitions at once, newest first."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from ctypes import c_bool
from functools import partial
from itertools import islice
from typing import Self, TypeVar

from bocajarro_assets.download.connections import CONNECTIONS
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.engine.assets import Asset, Graph, RawAsset
from bocajarro_assets.engine.attempts import Options, Result
from bocajarro_assets.engine.live import LiveRounds
from bocajarro_assets.engine.worker import Worker
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive

PARTITIONS_WORTH_PROCESSES = 60
"""Fewer are done before the processes would have started."""
_SPAWN = multiprocessing.get_context("spawn")

T = TypeVar("T")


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

    def __init__(self, archive: Archive, graph: Graph) -> None:
        self.archive, self.graph = archive, graph
        self.stop = StopFlag()
        self._worker = Worker(archive, graph, self.stop)
        self.live = LiveRounds(archive, graph, self.stop)
        self._threads = ThreadPoolExecutor(CONNECTIONS)
        self._process_count = archive.settings.worker_count
        self._processes: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        self._threads.shutdown()
        if self._processes:
            self._processes.shutdown(cancel_futures=True)
        self.live.close()
        self._worker.close()

    @property
    def steps_done(self) -> int:
        """By this process, which does all the downloading under a rate limit, and all slow work."""
        return self._worker.steps_done

    def run(
        self, assets: Sequence[Asset], keys: Iterable[str], options: Options
    ) -> Generator[Result, None, None]:
        """Each result, once committed. Raises `SiteUnavailableError` after the last one."""
        waiting = sorted(keys, reverse=True)
        executor, width = self._choose(assets, len(waiting))
        queue = (partial(Worker.run, assets=assets, key=key, options=options) for key in waiting)
        running: set[Future[list[Result]]] = set()
        site_down = None
        try:
            while True:
                if not site_down and not self.stop.is_set():
                    starting = islice(queue, width - len(running))
                    running |= {self._submit(executor, task) for task in starting}
                if not running:
                    break
                self.live.tick(assets, options)
                done, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
                for result in (result for future in done for result in future.result()):
                    site_down = site_down or result.site_down
                    yield result
        finally:
            if running:
                # Interrupted: let each partition store what it has in hand.
                was_asked_to_stop = self.stop.is_set()
                self.stop.set()
                wait(running)
                if not was_asked_to_stop:
                    self.stop.clear()  # Or an error would pass for the user's Ctrl-C.
        if site_down:
            raise SiteUnavailableError(site_down)

    def spread(self, tasks: Sequence[Callable[[Worker], T]], *, heavy: bool) -> Iterator[T]:
        """Other work than partitions, in order. Only `heavy` work repays starting processes."""
        if heavy and self._process_count > 1:
            return self._pool().map(_in_process, tasks)
        return (task(self._worker) for task in tasks)

    def _choose(self, assets: Sequence[Asset], partitions: int) -> tuple[Executor, int]:
        """Where to run, and how many partitions at a time."""
        if any(asset.slow for asset in assets):
            return self._threads, 1  # It spreads its own steps over the cores.
        downloads = any(isinstance(asset, RawAsset) for asset in assets)
        rate = self.archive.settings.rate
        if downloads and rate:
            return self._threads, min(CONNECTIONS, 1 + round(rate))
        heavy = partitions >= PARTITIONS_WORTH_PROCESSES or (self._processes and partitions > 1)
        if not heavy or self._process_count == 1:
            return self._threads, 2 if downloads else 1
        return self._pool(), self._process_count * 8

    def _pool(self) -> ProcessPoolExecutor:
        if self._processes is None:
            setup = self.archive.settings, self.graph, self.stop
            self._processes = ProcessPoolExecutor(
                self._process_count, _SPAWN, _start_process, setup
            )
        return self._processes

    def _submit(self, executor: Executor, task: Callable[[Worker], T]) -> Future[T]:
        if executor is self._threads:
            return executor.submit(task, self._worker)
        return executor.submit(_in_process, task)


_process_worker: Worker


def _start_process(settings: Settings, graph: Graph, stop: StopFlag) -> None:
    """It leaves Ctrl-C to its parent, and never outlives it."""
    global _process_worker
    gc.set_threshold(50_000)  # Parsing makes many objects, and few cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    _process_worker = Worker(Archive(settings), graph, stop)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _in_process(task: Callable[[Worker], T]) -> T:
    return task(_process_worker)
