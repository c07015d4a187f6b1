"""Going over the whole archive, in short tasks that each see it at one instant."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from sqlalchemy import Connection, func, select

from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.audit import comparing
from bocajarro_assets.pipeline.audit.comparing import Findings
from bocajarro_assets.pipeline.contracts import DerivedStep
from bocajarro_assets.pipeline.runner import MOST_PROCESSES, follow_parent
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import ledger_head, page

SAMPLE = 20
"""Windows of each step."""
_PAGES_PER_TASK = 2000
_WINDOWS_PER_TASK = 20
_HOLDINGS_PER_TASK = 200
_TASKS_WORTH_PROCESSES = 24

Task = Callable[[Archive, Connection], Findings]


def verify(archive: Archive, *, everything: bool = False, seed: int = 0) -> Iterator[Findings]:
    """Changes nothing and takes no lock, so a sync can go on beside it."""
    with archive.read() as connection:
        tasks = list(_tasks(connection, everything, seed))
    processes = archive.settings.workers or min(os.cpu_count() or 1, MOST_PROCESSES)
    if processes == 1 or len(tasks) < _TASKS_WORTH_PROCESSES:
        yield from (_run(archive, task) for task in tasks)
        return
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(processes, spawn, _start_process, (archive.settings,)) as pool:
        yield from pool.map(_run_in_process, tasks)


def _tasks(connection: Connection, everything: bool, seed: int) -> Iterator[Task]:
    first = connection.scalar(select(func.min(page.c.id)))
    while first is not None:
        yield partial(_pages, first)
        later = select(func.min(page.c.id)).where(page.c.id >= first + _PAGES_PER_TASK)
        first = connection.scalar(later)
    windows = select(page.c.window_key).union(select(ledger_head.c.window_key))
    for keys in _split(sorted(connection.scalars(windows)), _HOLDINGS_PER_TASK):
        yield partial(_holdings, keys)
    yield _ownership
    for step in comparing.derived_steps():
        filled = comparing.filled_windows(connection, step)
        if not everything and len(filled) > SAMPLE:
            filled = sorted(Random(f"{seed} {step.name}").sample(filled, SAMPLE))
        for keys in _split(filled, _WINDOWS_PER_TASK):
            yield partial(_windows, step.name, keys)


def _split(keys: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (keys[start : start + size] for start in range(0, len(keys), size))


def _pages(first: int, archive: Archive, connection: Connection) -> Findings:
    return comparing.check_pages(connection, first, first + _PAGES_PER_TASK - 1)


def _holdings(keys: Sequence[str], archive: Archive, connection: Connection) -> Findings:
    found = Findings()
    for key in keys:
        comparing.check_holdings(connection, key, found)
    return found


def _ownership(archive: Archive, connection: Connection) -> Findings:
    return Findings(list(comparing.check_ownership(connection)))


def _windows(name: str, keys: Sequence[str], archive: Archive, connection: Connection) -> Findings:
    step, found = graph.BY_NAME[name], Findings()
    assert isinstance(step, DerivedStep)
    for key in keys:
        comparing.check_window(archive, connection, step, key, found)
    return found


def _run(archive: Archive, task: Task) -> Findings:
    with archive.snapshot() as connection:
        return task(archive, connection)


_process_archive: Archive


def _start_process(settings: Settings) -> None:
    global _process_archive
    follow_parent()
    _process_archive = Archive(settings)


def _run_in_process(task: Task) -> Findings:
    return _run(_process_archive, task)
