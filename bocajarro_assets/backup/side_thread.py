"""Working on one batch while the next is gathered, which keeps a second core busy."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor


class SideThread:
    """Does one piece of work at a time, so that no more than one batch is ever waiting."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._working: Future[None] | None = None

    def start(self, work: Callable[[], None]) -> None:
        self.wait()
        self._working = self._thread.submit(work)

    def wait(self) -> None:
        """Raises what the work raised."""
        working, self._working = self._working, None
        if working:
            working.result()

    def close(self) -> None:
        with self._thread:
            self.wait()
