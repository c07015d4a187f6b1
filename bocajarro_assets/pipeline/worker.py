"""Taking one window through some steps. Each process has one worker, shared by its threads."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby

from bocajarro_assets.boc.addresses import WHOLE, WWW, Address, robots_address
from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.download.client import Downloader
from bocajarro_assets.download.connections import CONNECTIONS
from bocajarro_assets.download.errors import FetchError, SiteUnavailableError, StoppedError
from bocajarro_assets.download.pacing import Stop
from bocajarro_assets.pipeline.attempts import Options, Result, lock_name
from bocajarro_assets.pipeline.contracts import DerivedStep, RawStep, Step
from bocajarro_assets.pipeline.deriving import clear_window, derive_window
from bocajarro_assets.pipeline.downloading import RawWindow
from bocajarro_assets.pipeline.facts import load_facts_for
from bocajarro_assets.pipeline.graph import BY_NAME, ROBOTS, ROBOTS_TXT, STEPS
from bocajarro_assets.pipeline.planner import Planner, State
from bocajarro_assets.store import ledger, robots
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

_REREAD_ROBOTS_SECONDS = 30


class Worker:
    def __init__(self, archive: Archive, stop: Stop) -> None:
        self._archive = archive
        self._stop = stop
        self._pool = ThreadPoolExecutor(CONNECTIONS)
        self._downloader: Downloader | None = None
        self._setting_up = threading.RLock()
        self._rules: dict[str, tuple[float, Rules | str]] = {}
        self._robots_seen: str | None = None
        self._options = Options()

    @property
    def pages_fetched(self) -> int:
        return self._downloader.pages_asked if self._downloader else 0

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        if self._downloader:
            self._downloader.close()

    def run(self, names: Sequence[str], key: str, options: Options) -> list[Result]:
        """Run those of the steps that are due. The rest report how they stand."""
        self._options = options
        results: list[Result] = []
        steps = [BY_NAME[name] for name in names]
        try:
            for name, locked in groupby(steps, lambda step: lock_name(step, key)):
                # Planned under the lock, so that two runs never do the same work.
                with self._archive.lock(name):
                    planner = self._planner(steps[0], key, options)
                    for step in locked:
                        results.append(self._run_step(planner, step, key, options))
        except StoppedError:
            pass
        return results

    def _planner(self, step: Step, key: str, options: Options) -> Planner:
        with self._archive.read() as connection:
            facts = load_facts_for(self._archive, connection, STEPS, step, key)
        if facts.references.get(ROBOTS_TXT.name, self._robots_seen) != self._robots_seen:
            self._robots_seen, self._rules = facts.references[ROBOTS_TXT.name], {}
        return Planner(STEPS, facts, impatient=options.impatient)

    def _run_step(self, planner: Planner, step: Step, key: str, options: Options) -> Result:
        if self._stop.is_set():
            raise StoppedError
        if step.main_home_only and not self._archive.settings.is_main_home:
            return Result(step.name, key, None, blocked="only the home of `bocajarro ui` has it")
        verdict = planner.verdict(step, key)
        if verdict.state is State.BLOCKED:
            return Result(step.name, key, None, blocked=verdict.reason)
        if isinstance(step, DerivedStep) and verdict.withdrawn:
            with self._archive.write() as connection:
                planner.note(clear_window(connection, step, key, verdict.reason, options.run_id))
            if step.discard:
                step.discard(self._archive)
            return Result(step.name, key, None, ran=True, changed=True, blocked=verdict.reason)
        refreshes = options.refresh_before and planner.facts.requests.cover(step.name, key)
        if options.report_only or not (verdict.due or refreshes):
            return self._standing(step, key)
        if isinstance(step, RawStep):
            result = self._download(planner, step, key, options)
        else:
            assert isinstance(step, DerivedStep)
            result = derive_window(self._archive, planner, step, key, options)
        if result.attempt:
            planner.note(result.attempt)
        return result

    def _standing(self, step: Step, key: str) -> Result:
        with self._archive.read() as connection:
            entry = ledger.latest_entry(connection, step.name, key)
        if entry is None:
            return Result(step.name, key, None, blocked="never run")
        return Result(step.name, key, entry.attempt, details=entry.details)

    def _download(
        self, planner: Planner, step: RawStep, key: str, options: Options, *also: Address
    ) -> Result:
        window = RawWindow(self._archive, planner, step, key, options)
        result = window.run(self._connected(), self._pool, also)
        if step.afterwards:
            step.afterwards(self._archive)
        return result

    def _connected(self) -> Downloader:
        if self._downloader is None:
            with self._setting_up:
                if self._downloader is None:
                    self._downloader = Downloader(self._archive, self._rules_of, self._stop)
        return self._downloader

    def _rules_of(self, origin: str) -> Rules:
        """With no answer from a host about its robots.txt, nothing there is allowed."""
        with self._setting_up:
            read_at, rules = self._rules.get(origin, (None, ""))
            if read_at is None or time.monotonic() - read_at > _REREAD_ROBOTS_SECONDS:
                rules = self._current_rules(origin) or self._fetch_rules(origin)
                self._rules[origin] = time.monotonic(), rules
        if isinstance(rules, Rules):
            return rules
        refusal = SiteUnavailableError if origin == WWW else FetchError
        raise refusal(f"nothing may be downloaded without robots.txt: {rules}")

    def _current_rules(self, origin: str) -> Rules | None:
        with self._archive.read() as connection:
            stored = robots.in_force(connection, origin)
        assert ROBOTS.max_age
        return stored.rules if stored and stored.answered_since(now() - ROBOTS.max_age) else None

    def _fetch_rules(self, origin: str) -> Rules | str:
        """The rules, or why there are none."""
        options = replace(self._options, refresh_before=None)
        with self._archive.lock(lock_name(ROBOTS, WHOLE)):
            planner = self._planner(ROBOTS, WHOLE, options)
            result = self._download(planner, ROBOTS, WHOLE, options, robots_address(origin))
        return self._current_rules(origin) or str(result.attempt and result.attempt.reason)
