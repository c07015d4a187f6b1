"""Keeping the live assets up to date beside a job that may take days."""

import logging
import threading
import time
from collections.abc import Sequence

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.download.pacing import Stop
from bocajarro_assets.engine.assets import Asset, Graph
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.facts import load_facts_for
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.engine.worker import Worker
from bocajarro_assets.store.archive import Archive

SECONDS = 10.0
"""Between rounds. It is also the most that a round gives to one asset's backlog."""

logger = logging.getLogger(__name__)


class LiveRounds:
    """Each round runs what is due of them on a side thread, with the usual locks and ledger."""

    def __init__(self, archive: Archive, graph: Graph, stop: Stop) -> None:
        self._archive, self._graph, self._stop = archive, graph, stop
        self._assets = tuple(asset for asset in graph.derived if asset.live)
        self._inputs = {each.asset for asset in self._assets for each in asset.inputs}
        self._inputs.difference_update(self._assets)
        self._worker = Worker(archive, graph, stop)
        self._thread: threading.Thread | None = None
        self._next_round: float | None = None
        self.derived: set[tuple[str, str]] = set()
        """The assets and partitions that its rounds have computed."""

    def tick(self, running: Sequence[Asset], options: Options) -> None:
        """Start a round if one is due. Only a job that makes their inputs calls for one."""
        if self._next_round is None:
            if not self._inputs.isdisjoint(running):
                self._next_round = time.monotonic() + SECONDS
        elif time.monotonic() > self._next_round and not (self._thread and self._thread.is_alive()):
            self._next_round = None
            self._thread = threading.Thread(target=self._round, args=(Options(options.run_id),))
            self._thread.start()

    def close(self) -> None:
        if self._thread:
            self._thread.join()
        self._worker.close()

    def _round(self, options: Options) -> None:
        try:
            with self._archive.lock("live-round", wait=False) as is_alone:
                if is_alone:
                    self._run_due(options)
        except Exception:  # The job goes on. If this lasts, the assets' own run reports it.
            logger.debug("A round of the live assets failed", exc_info=True)

    def _run_due(self, options: Options) -> None:
        with self._archive.read() as connection:
            facts = load_facts_for(self._archive, connection, self._assets, WHOLE)
        planner = Planner(self._graph, facts)  # One for all, as it reads every bulletin's state.
        for asset in self._assets:
            keys, deadline = planner.due(asset), time.monotonic() + SECONDS
            while keys and time.monotonic() < deadline and not self._stop.is_set():
                for result in self._worker.run([asset], keys.pop(), options):
                    if result.ran:
                        self.derived.add((result.asset, result.key))
                    if result.attempt:
                        planner.note(result.attempt)
