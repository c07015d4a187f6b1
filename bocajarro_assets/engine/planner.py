"""The planner: a pure function from the graph and the ledger to each partition's state."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Asset, Dependency, Graph, RawAsset
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.engine.partitions import BULLETINS, KEY_LENGTH, UNPARTITIONED, shifted
from bocajarro_assets.store.columns import CLOCK_SKEW
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint

EAGER_GAP_ATTEMPTS = 3
"""A user's sync tries a gap again at once until it has been missing this many times."""

LONGEST_FAILURE_PAUSE = timedelta(days=1)
LONGEST_GAP_PAUSE = timedelta(days=30)

_SEPARATOR = "."


class State(StrEnum):
    FRESH = "fresh"
    STALE = "stale"
    READY = "ready"
    BLOCKED = "blocked"
    FAILED = "failed"


class Verdict(NamedTuple):
    state: State
    reason: str
    due: bool = False
    """Whether to run it now."""
    expected: bool = False
    """Whether it is due, or will be once the work before it is done."""
    changed: bool = False
    """Its inputs are not those of its last attempt."""
    withdrawn: bool = False
    """A required input has gone, so running it means removing its rows."""


def _due(state: State, reason: str, *, changed: bool = False, withdrawn: bool = False) -> Verdict:
    return Verdict(state, reason, True, True, changed, withdrawn)


FRESH = Verdict(State.FRESH, "up to date")
NOT_ASKED = Verdict(State.BLOCKED, "not asked for")
_ELSEWHERE = Verdict(State.BLOCKED, "only the home of `bocajarro ui` has it")
_UNASKED = Verdict(State.FRESH, "stored, and not asked for from the site")
NOTHING_TO_READ = "has nothing to read yet"
_NEVER_RUN = _due(State.READY, "never run")
_UNFINISHED = {
    Outcome.PARTIAL.value: _due(State.STALE, "imported or interrupted, and not finished"),
    Outcome.FORGOTTEN.value: _due(State.STALE, "forgotten"),
    Outcome.CLEARED.value: _due(State.READY, "its rows were removed"),
}


class Planner:
    """With `impatient`, as when a user asks, a failed partition does not wait out its pause."""

    def __init__(self, graph: Graph, facts: Facts, *, impatient: bool = False) -> None:
        self.graph, self.facts = graph, facts
        self._impatient = impatient
        self._verdicts: dict[Asset, dict[str, Verdict]] = defaultdict(dict)
        self._complete: dict[Asset, dict[str, Verdict]] = {}
        self._maybe_due: dict[Asset, set[str]] = {}
        self._by_period: dict[tuple[Asset, int], dict[str, list[str]]] = {}

    def partitions(self, asset: Asset) -> list[str]:
        known = self._known(asset)
        # One that has run stays a partition, so that its rows can be withdrawn.
        return sorted([*known, *self.facts.heads[asset.name].keys() - known])

    def verdicts(self, asset: Asset) -> Mapping[str, Verdict]:
        """For each of the asset's partitions, in order."""
        if asset not in self._complete:
            self._complete[asset] = {
                key: self.verdict(asset, key) for key in self.partitions(asset)
            }
        return self._complete[asset]

    def due(self, asset: Asset) -> list[str]:
        keys = self._maybe_due[asset] if asset in self._maybe_due else self.partitions(asset)
        self._maybe_due[asset] = {key for key in keys if self.verdict(asset, key).due}
        return sorted(self._maybe_due[asset])

    def verdict(self, asset: Asset, key: str) -> Verdict:
        known = self._verdicts[asset]
        if key not in known:
            known[key] = self._judge(asset, key)
        return known[key]

    def note(self, *attempts: Attempt) -> None:
        """Take in attempts made since the facts were read."""
        for attempt in attempts:
            self.facts.heads[attempt.step][attempt.window_key] = attempt
            self.facts.files.pop(attempt.step, None)
        self.reconsider([(each.step, each.window_key) for each in attempts])

    def reconsider(self, changes: Collection[tuple[str, str]]) -> None:
        """Drop the verdicts that a change of these assets' partitions can reach."""
        self._by_period.clear()
        for asset in self.graph:
            verdicts, names = self._verdicts[asset], {each.name for each in asset.with_inputs}
            if not (keys := {key for name, key in changes if name in names}):
                continue
            self._complete.pop(asset, None)
            maybe_due = self._maybe_due.pop(asset, None)
            if all(each.partitions is BULLETINS for each in asset.with_inputs):
                if maybe_due is not None and not asset.keys:
                    self._maybe_due[asset] = maybe_due | keys
            elif asset.reach is None or WHOLE in keys:
                keys = set(verdicts)
            else:
                before, later = asset.reach
                years = {str(int(key[:4]) + n) for key in keys for n in range(-later, before + 1)}
                keys = {key for key in verdicts if key[:4] in years}
            for key in keys:
                verdicts.pop(key, None)

    def input_fingerprint(self, asset: Asset, key: str, last: Attempt | None) -> str:
        """One digest for each input and source, so that a change can be named."""
        parts = [self._digest(asset, key, needed) for needed in asset.inputs]
        for source in asset.sources:
            parts.append(source.digest(self.facts.sources[source], key, self.facts.calendar, last))
        return _SEPARATOR.join(parts)

    def changed_inputs(self, asset: Asset, key: str) -> set[str]:
        """The inputs and sources that are no longer as the partition's last attempt read them."""
        last = self.facts.heads[asset.name].get(key)
        if last is None or last.outcome in (Outcome.PARTIAL, Outcome.CLEARED):
            return set()
        now = self.input_fingerprint(asset, key, last)
        return {name for name, _ in _changes(asset, last.input_fingerprint, now)}

    def nothing_to_fetch(self, asset: Asset, key: str) -> str | None:
        """Why a download can't know its addresses, if the page that gives them never parsed."""
        for needed in asset.required:
            last = self.facts.heads[needed.asset.name].get(key)
            if isinstance(needed.asset, RawAsset):
                if reason := self.nothing_to_fetch(needed.asset, key):
                    return reason
            elif last and last.outcome == Outcome.FAILED and not last.known:
                return f"waits for {needed.asset}, which failed"
        return None

    def input_keys(self, asset: Asset, key: str, needed: Dependency) -> Sequence[str]:
        """The partitions of an input that this partition reads."""
        ours, theirs, calendar = asset.partitions, needed.asset.partitions, self.facts.calendar
        own = shifted(ours, key, needed.shifts) if needed.shifts else [key]
        if theirs is ours:
            return own
        if theirs is UNPARTITIONED:
            return [WHOLE]
        if ours is UNPARTITIONED:
            return self._known(needed.asset)
        if theirs is BULLETINS:
            return [inner for outer in own for inner in calendar.bulletins_in(ours, outer)]
        if ours is BULLETINS:
            return [period] if (period := calendar.period_of(theirs, key)) else []
        if KEY_LENGTH[theirs] < KEY_LENGTH[ours]:
            return sorted({inner[: KEY_LENGTH[theirs]] for inner in own})
        within = self._within_periods(needed.asset, KEY_LENGTH[ours])
        return [inner for outer in own for inner in within.get(outer, ())]

    def _known(self, asset: Asset) -> list[str]:
        facts = self.facts
        return list(asset.keys(facts)) if asset.keys else facts.calendar.keys(asset.partitions)

    def _within_periods(self, asset: Asset, length: int) -> dict[str, list[str]]:
        if (asset, length) not in self._by_period:
            groups = self._by_period[asset, length] = {}
            for key in self._known(asset):
                groups.setdefault(key[:length], []).append(key)
        return self._by_period[asset, length]

    def _judge(self, asset: Asset, key: str) -> Verdict:
        last = self.facts.heads[asset.name].get(key)
        holds_output = last is not None and last.output_fingerprint is not None
        is_raw = isinstance(asset, RawAsset)
        if is_raw and not self.facts.asks_for(asset.name, key):
            return _UNASKED if holds_output else NOT_ASKED
        if obstacle := self.facts.resting.get(asset.name):
            return Verdict(State.BLOCKED, obstacle)
        if asset.main_home_only and not self.facts.is_main_home:
            return _ELSEWHERE
        if waiting := self._waiting(asset, key):
            if holds_output and not waiting.expected and not is_raw:
                reason = f"withdrawn: it {waiting.reason}"
                return _due(State.STALE, reason, changed=True, withdrawn=True)
            return waiting
        if is_raw and (cause := self.nothing_to_fetch(asset, key)):
            return Verdict(State.BLOCKED, cause)
        if last is None:
            return _NEVER_RUN
        if last.outcome in _UNFINISHED:
            return _UNFINISHED[last.outcome]
        if last.code_version != asset.code_version:
            return _due(State.STALE, "its code changed")
        inputs = self.input_fingerprint(asset, key, last)
        if inputs != last.input_fingerprint:
            reason = _name_change(asset, last.input_fingerprint, inputs)
            return _due(State.STALE, reason, changed=True)
        files = self.facts.files.get(asset.name)
        if files and files != last.output_fingerprint and last.outcome == Outcome.DONE:
            return _due(State.STALE, "its files changed on disk")
        return self._by_the_clock(asset, last)

    def _by_the_clock(self, asset: Asset, last: Attempt) -> Verdict:
        if last.due_at is None and last.reason is None:
            return FRESH
        left = last.due_at - self.facts.now if last.due_at else None
        # A longer wait than any that is ever set was set by a clock that was ahead.
        overdue = left is not None and not timedelta() < left <= _longest_wait(asset, last)
        if last.outcome == Outcome.FAILED:
            due = overdue or self._impatient
            return Verdict(State.FAILED, last.reason or "failed", due, due)
        if overdue or (self._impatient and 0 < last.streak < EAGER_GAP_ATTEMPTS):
            return _due(State.STALE, "a gap is due another try" if last.streak else "out of date")
        return Verdict(State.FRESH, last.reason) if last.reason else FRESH

    def _waiting(self, asset: Asset, key: str) -> Verdict | None:
        """Why the partition can't run yet, if it can't."""
        missing = []
        for needed in asset.required:
            if not (keys := self.input_keys(asset, key, needed)):
                return Verdict(State.BLOCKED, f"has no {needed.asset.partitions}s")
            for each in keys:
                if not self._settled(needed.asset, each):
                    missing.append((needed.asset, each))
        if missing:
            stuck = [place for place in missing if not self._expected(*place)]
            upstream, first = (stuck or missing)[0]
            place = upstream.name if first == key else f"{upstream.name} {first}"
            more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            return Verdict(State.BLOCKED, f"waits for {place}{more}", expected=not stuck)
        if asset.required or not asset.inputs:
            return None
        last = self.facts.heads[asset.name].get(key)
        if asset.partitions is UNPARTITIONED and last and last.output_fingerprint is not None:
            return None  # It stands, empty, as no partition of it can go away.
        for needed in asset.inputs:
            heads = self.facts.heads[needed.asset.name]
            for each in self.input_keys(asset, key, needed):
                if each in heads and heads[each].output_fingerprint is not None:
                    return None
        expected = any(
            self._expected(needed.asset, each)
            for needed in asset.inputs
            for each in self.input_keys(asset, key, needed)
        )
        return Verdict(State.BLOCKED, NOTHING_TO_READ, expected=expected)

    def _settled(self, asset: Asset, key: str) -> bool:
        """Whether a partition has output that is not about to be derived again."""
        last = self.facts.heads[asset.name].get(key)
        if last is None or last.output_fingerprint is None:
            return False
        return isinstance(asset, RawAsset) or not self._expected(asset, key)

    def _expected(self, asset: Asset, key: str) -> bool:
        verdict = self.verdict(asset, key)
        return verdict.expected and verdict.state is not State.FAILED

    def _digest(self, asset: Asset, key: str, needed: Dependency) -> str:
        heads, reads = self.facts.heads[needed.asset.name], needed.reads
        if needed.asset.partitions is asset.partitions and not needed.shifts:
            return (key in heads and reads(heads[key])) or ""
        arrived = [
            f"{each} {digest}"
            for each in self.input_keys(asset, key, needed)
            if each in heads and (digest := reads(heads[each]))
        ]
        return fingerprint(arrived) if arrived else ""


def _longest_wait(asset: Asset, last: Attempt) -> timedelta:
    if last.outcome == Outcome.FAILED:
        return LONGEST_FAILURE_PAUSE + CLOCK_SKEW
    max_age = asset.max_age if isinstance(asset, RawAsset) else None
    return (max_age or LONGEST_GAP_PAUSE) + CLOCK_SKEW


def _changes(asset: Asset, before: str, after: str) -> list[tuple[str, str]]:
    """The name of each input that differs, with its earlier digest."""
    names = [each.asset.name for each in asset.inputs] + [each.name for each in asset.sources]
    parts = zip(names, before.split(_SEPARATOR), after.split(_SEPARATOR), strict=False)
    return [(name, old) for name, old, new in parts if old != new]


def _name_change(asset: Asset, before: str, after: str) -> str:
    changes = _changes(asset, before, after)
    named = (f"{name} {'changed' if old else 'arrived'}" for name, old in changes)
    return ", ".join(dict.fromkeys(named)) or "its inputs changed"
