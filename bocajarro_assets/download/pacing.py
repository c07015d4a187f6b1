"""One request rate for every thread, process and machine that shares an archive."""

import threading
import time
from typing import Protocol

from sqlalchemy import ColumnElement, Double, bindparam, case, literal_column, select

from bocajarro_assets.download.errors import SiteUnavailableError, StoppedError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import pace

LONGEST_WAIT = 120
"""A longer `Retry-After` ends the run; later ones still honour it."""
LONGEST_PAUSE = 24 * 3600
# Requests leave a moment after their turn is granted. The margin absorbs the difference.
_MARGIN = 1.01
_UNLIMITED_CHECK_SECONDS = 0.25
# The database's clock, because two machines' clocks may disagree.
_CLOCKS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "CAST(extract(epoch FROM clock_timestamp()) AS float)",
}


class Stop(Protocol):
    """An event of `threading` or of `multiprocessing`."""

    def is_set(self) -> bool: ...
    def set(self) -> None: ...
    def clear(self) -> None: ...


def sleep(seconds: float, stop: Stop) -> None:
    # Not `stop.wait`: setting a multiprocessing event hangs if one of its waiters was killed.
    until = time.monotonic() + seconds
    while not stop.is_set():
        left = until - time.monotonic()
        if left <= 0:
            return
        time.sleep(min(left, 0.1))
    raise StoppedError


class Pacer:
    """Turns are taken when they come, never booked ahead, so a killed process leaves no trace."""

    def __init__(self, archive: Archive, stop: Stop) -> None:
        self._archive = archive
        self._stop = stop
        self._queue = threading.Lock()
        self._unlimited_until = 0.0
        self._clock: ColumnElement[float] = literal_column(
            _CLOCKS[archive.engine.dialect.name], Double
        )
        left = pace.c.paused_until - self._clock
        # A longer pause than any that is ever set was set by a clock that was ahead.
        self._paused_for = paused_for = case((left <= LONGEST_PAUSE + 1, left), else_=0)
        self._since = select(self._clock - pace.c.last_request, paused_for)
        gap = bindparam("gap", type_=Double)
        self._take_turn = (
            pace.update()
            .where(paused_for <= 0)
            .where(~pace.c.last_request.between(self._clock - gap, self._clock))
            .values(last_request=self._clock)
        )

    def wait_turn(self, crawl_delay: float) -> None:
        rate = self._archive.settings.rate
        gap = max(1 / rate if rate else 0, crawl_delay) * _MARGIN
        if not gap and time.monotonic() < self._unlimited_until:
            return
        with self._queue:
            while True:
                with self._archive.read() as connection:
                    since_last, paused_for = connection.execute(self._since).one()
                if paused_for > LONGEST_WAIT:
                    raise SiteUnavailableError(
                        f"The site asked us to wait (Retry-After), for {paused_for / 60:.0f} "
                        "minutes more. Try again then."
                    )
                sleep(max(paused_for, min(gap, gap - since_last)), self._stop)
                if not gap:
                    self._unlimited_until = time.monotonic() + _UNLIMITED_CHECK_SECONDS
                    return
                with self._archive.write() as connection:
                    if connection.execute(self._take_turn, {"gap": gap}).rowcount:
                        return

    def pause(self, seconds: float) -> None:
        """Hold back every request, in every process."""
        seconds = min(seconds, LONGEST_PAUSE)
        shorter = pace.update().where(self._paused_for < seconds)
        with self._archive.write() as connection:
            connection.execute(shorter.values(paused_until=self._clock + seconds))
        self._unlimited_until = 0.0
