"""Taking one partition through some assets. Each process has one worker, shared by its threads."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby

from bocajarro_assets.boc.addresses import WHOLE, WWW, PageKind
from bocajarro_assets.boc.robots import CLOSED, Rules
from bocajarro_assets.download.client import Downloader
from bocajarro_assets.download.connections import CONNECTIONS
from bocajarro_assets.download.errors import FetchError, SiteUnavailableError, StoppedError
from bocajarro_assets.download.pacing import Stop
from bocajarro_assets.engine.assets import Asset, DerivedAsset, Graph, RawAsset
from bocajarro_assets.engine.attempts import Options, Result, lock_name, standing
from bocajarro_assets.engine.deriving import clear_partition, derive_partition
from bocajarro_assets.engine.downloading import RawPartition
from bocajarro_assets.engine.facts import load_facts_for
from bocajarro_assets.engine.holdings import reopen_damaged
from bocajarro_assets.engine.planner import NOTHING_TO_READ, Planner, State
from bocajarro_assets.store import ledger, robots
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

_REREAD_ROBOTS_SECONDS = 30


class Worker:
    def __init__(self, archive: Archive, graph: Graph, stop: Stop) -> None:
        self.archive, self._graph = archive, graph
        self._robots = graph.downloader_of(PageKind.ROBOTS)
        self._stop = stop
        self._pool = ThreadPoolExecutor(CONNECTIONS)
        self._downloader: Downloader | None = None
        self._setting_up = threading.RLock()
        self._rules: dict[str, tuple[float, Rules | str]] = {}
        self._robots_seen: object = None
        self._options = Options()
        self._steps = 0

    @property
    def steps_done(self) -> int:
        """Pages fetched, and the steps of slow assets."""
        return self._steps + (self._downloader.pages_asked if self._downloader else 0)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        if self._downloader:
            self._downloader.close()

    def run(self, assets: Sequence[Asset], key: str, options: Options) -> list[Result]:
        """Run those of the assets that are due. The rest report how they stand."""
        self._options = options
        results: list[Result] = []
        try:
            for name, locked in groupby(assets, lambda asset: lock_name(asset, key)):
                # Planned under the lock, so that two runs never do the same work.
                with self.archive.lock(name):
                    planner = self._planner(assets[0], key, options)
                    for asset in locked:
                        results.append(self._run_asset(planner, asset, key, options))
        except StoppedError:
            pass
        return results

    def _planner(self, asset: Asset, key: str, options: Options) -> Planner:
        with self.archive.read() as connection:
            facts = load_facts_for(self.archive, connection, self._graph.jobs[asset.job], key)
        return Planner(self._graph, facts, impatient=options.impatient)

    def _run_asset(self, planner: Planner, asset: Asset, key: str, options: Options) -> Result:
        if self._stop.is_set():
            raise StoppedError
        verdict = planner.verdict(asset, key)
        insists = options.insistent and key == WHOLE and verdict.reason == NOTHING_TO_READ
        if verdict.state is State.BLOCKED and not insists:
            return Result(asset.name, key, None, blocked=verdict.reason)
        if isinstance(asset, DerivedAsset) and verdict.withdrawn:
            with self.archive.write() as connection:
                planner.note(
                    clear_partition(connection, asset, key, verdict.reason, options.run_id)
                )
            if asset.discard:
                asset.discard(self.archive)
            return Result(asset.name, key, None, ran=True, changed=True, blocked=verdict.reason)
        refreshes = options.refresh_before and planner.facts.requests.cover(asset.name, key)
        if not (verdict.due or refreshes or insists):
            with self.archive.read() as connection:
                return standing(connection, asset, key)
        if isinstance(asset, RawAsset):
            result = self._download(planner, asset, key, options)
        else:
            assert isinstance(asset, DerivedAsset)
            result = derive_partition(self.archive, planner, asset, key, options, self._advance)
            if result.failed:
                reopen_damaged(self.archive, self._graph, key, options.run_id)
        if result.attempt:
            planner.note(result.attempt)
        return result

    def _advance(self) -> None:
        self._steps += 1
        if self._stop.is_set():
            raise StoppedError

    def _download(self, planner: Planner, asset: RawAsset, key: str, options: Options) -> Result:
        with self.archive.read() as connection:
            last = ledger.head(connection, self._robots.name, WHOLE)
        if (seen := last and (last.output_fingerprint, last.gone)) != self._robots_seen:
            self._robots_seen, self._rules = seen, {}
        partition = RawPartition(self.archive, planner, asset, key, options)
        result = partition.run(self._connected(), self._pool)
        if asset.afterwards:
            asset.afterwards(self.archive)
        return result

    def _connected(self) -> Downloader:
        if self._downloader is None:
            with self._setting_up:
                if self._downloader is None:
                    self._downloader = Downloader(self.archive, self._rules_of, self._stop)
        return self._downloader

    def _rules_of(self, origin: str) -> Rules:
        """With no answer from a host about its robots.txt, nothing there is allowed."""
        with self._setting_up:
            read_at, rules = self._rules.get(origin, (None, ""))
            if read_at is None or time.monotonic() - read_at > _REREAD_ROBOTS_SECONDS:
                rules = self._current_rules(origin)
                if not isinstance(rules, Rules):
                    rules = self._fetch_rules(origin)
                self._rules[origin] = time.monotonic(), rules
        if isinstance(rules, Rules):
            return rules
        refusal = SiteUnavailableError if origin == WWW else FetchError
        raise refusal(f"nothing may be downloaded without robots.txt allowing it: {rules}")

    def _current_rules(self, origin: str) -> Rules | str:
        """Or why nothing is allowed, which is empty if there is no recent answer."""
        with self.archive.read() as connection:
            stored = robots.in_force(connection, origin)
        max_age = self._robots.max_age
        assert max_age
        if stored is None or not stored.answered_since(now() - max_age):
            return ""
        return CLOSED if origin == WWW and stored.rules.close(WWW) else stored.rules

    def _fetch_rules(self, origin: str) -> Rules | str:
        """The rules, or why there are none."""
        options = replace(self._options, refresh_before=None)
        with self.archive.lock(lock_name(self._robots, WHOLE)):
            planner = self._planner(self._robots, WHOLE, options)
            result = self._download(planner, self._robots, WHOLE, options)
        return self._current_rules(origin) or str(result.attempt and result.attempt.reason)
