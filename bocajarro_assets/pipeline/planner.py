"""The planner: a pure function from declarations and the ledger to each window's state."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.pipeline.contracts import Facts, Input, RawStep, Step
from bocajarro_assets.pipeline.windows import Grain, shifted
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint

EAGER_GAP_ATTEMPTS = 3
"""A user's sync tries a gap again at once until it has been missing this many times."""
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
    withdrawn: bool = False
    """A required input has gone, so running it means removing its rows."""


def _due(state: State, reason: str, withdrawn: bool = False) -> Verdict:
    return Verdict(state, reason, True, True, withdrawn)


FRESH = Verdict(State.FRESH, "up to date")
NOT_ASKED = Verdict(State.BLOCKED, "not asked for")
_IMPORTED = Verdict(State.FRESH, "imported, and not asked for from the site")
_NEVER_RUN = _due(State.READY, "never run")
_UNFINISHED = {
    Outcome.PARTIAL.value: _due(State.STALE, "imported or interrupted, and not finished"),
    Outcome.FORGOTTEN.value: _due(State.STALE, "forgotten"),
    Outcome.CLEARED.value: _due(State.READY, "its rows were removed"),
}


class Planner:
    """With `impatient`, as when a user asks, a failed window does not wait out its pause."""

    def __init__(self, steps: Iterable[Step], facts: Facts, *, impatient: bool = False) -> None:
        self.steps: Mapping[str, Step] = {step.name: step for step in steps}
        self.facts = facts
        self._impatient = impatient
        self._verdicts: dict[str, dict[str, Verdict]] = {name: {} for name in self.steps}
        self._complete: dict[str, dict[str, Verdict]] = {}

    def windows(self, step: Step) -> list[str]:
        facts = self.facts
        known = list(step.windows(facts) if step.windows else facts.calendar.windows(step.grain))
        # A window that has run stays one, so that its rows can be withdrawn.
        return sorted([*known, *facts.heads[step.name].keys() - known])

    def verdicts(self, step: Step) -> Mapping[str, Verdict]:
        """For each of the step's windows, in order."""
        if step.name not in self._complete:
            self._complete[step.name] = {key: self.verdict(step, key) for key in self.windows(step)}
        return self._complete[step.name]

    def due(self, step: Step) -> list[str]:
        return [key for key, verdict in self.verdicts(step).items() if verdict.due]

    def verdict(self, step: Step, key: str) -> Verdict:
        known = self._verdicts[step.name]
        if key not in known:
            known[key] = self._judge(step, key)
        return known[key]

    def note(self, attempt: Attempt) -> None:
        """Take in an attempt made since the facts were read."""
        self.facts.heads[attempt.step][attempt.window_key] = attempt
        self._complete.clear()
        for verdicts in self._verdicts.values():
            verdicts.clear()

    def input_fingerprint(self, step: Step, key: str, last: Attempt | None) -> str:
        """One digest for each input and reference, so that a change can be named."""
        parts = []
        for needed in step.inputs:
            parts.append(self._digest(step, key, needed))
        for reference in step.references:
            parts.append(reference.snapshot(self.facts, key, last))
        return _SEPARATOR.join(parts)

    def input_windows(self, step: Step, key: str, needed: Input) -> Sequence[str]:
        """The windows of the input's step that this window reads."""
        own = shifted(step.grain, key, needed.shifts) if needed.shifts else [key]
        grain = self.steps[needed.step].grain
        if grain is step.grain:
            return own
        if grain is Grain.YEAR and step.grain is Grain.WHOLE:
            return self.facts.calendar.years
        if grain is Grain.YEAR:
            return sorted({window[:4] for window in own})
        if grain is Grain.WHOLE:
            return [WHOLE]
        calendar = self.facts.calendar
        return [inner for outer in own for inner in calendar.bulletins_in(step.grain, outer)]

    def _judge(self, step: Step, key: str) -> Verdict:
        last = self.facts.heads[step.name].get(key)
        holds_output = last is not None and last.output_fingerprint is not None
        if isinstance(step, RawStep) and not self.facts.requests.cover(step.name, key):
            return _IMPORTED if holds_output else NOT_ASKED
        if waiting := self._waiting(step, key):
            if holds_output and not waiting.expected and not isinstance(step, RawStep):
                return _due(State.STALE, f"withdrawn: it {waiting.reason}", withdrawn=True)
            return waiting
        if last is None:
            return _NEVER_RUN
        if last.outcome in _UNFINISHED:
            return _UNFINISHED[last.outcome]
        if last.code_version != step.code_version:
            return _due(State.STALE, "its code changed")
        inputs = self.input_fingerprint(step, key, last)
        if inputs != last.input_fingerprint:
            return _due(State.STALE, _name_change(step, last.input_fingerprint, inputs))
        return self._by_the_clock(last)

    def _by_the_clock(self, last: Attempt) -> Verdict:
        if last.due_at is None and last.reason is None:
            return FRESH
        overdue = last.due_at is not None and last.due_at <= self.facts.now
        if last.outcome == Outcome.FAILED:
            due = overdue or self._impatient
            return Verdict(State.FAILED, last.reason or "failed", due, due)
        if overdue or (self._impatient and 0 < last.streak < EAGER_GAP_ATTEMPTS):
            return _due(State.STALE, "a gap is due another try" if last.streak else "out of date")
        return Verdict(State.FRESH, last.reason) if last.reason else FRESH

    def _waiting(self, step: Step, key: str) -> Verdict | None:
        """Why the window can't run yet, if it can't."""
        missing = []
        for needed in step.required:
            if not (windows := self.input_windows(step, key, needed)):
                return Verdict(State.BLOCKED, "has no bulletins")
            for window in windows:
                if not self._settled(needed.step, window):
                    missing.append((needed.step, window))
        if missing:
            stuck = [place for place in missing if not self._expected(*place)]
            name, window = (stuck or missing)[0]
            place = name if window == key else f"{name} {window}"
            more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            return Verdict(State.BLOCKED, f"waits for {place}{more}", expected=not stuck)
        if step.required or not step.inputs:
            return None
        for needed in step.inputs:
            heads = self.facts.heads[needed.step]
            for window in self.input_windows(step, key, needed):
                if window in heads and heads[window].output_fingerprint is not None:
                    return None
        expected = any(
            self._expected(needed.step, window)
            for needed in step.inputs
            for window in self.input_windows(step, key, needed)
        )
        return Verdict(State.BLOCKED, "has nothing to read yet", expected=expected)

    def _settled(self, name: str, key: str) -> bool:
        """Whether a window has output that is not about to be derived again."""
        last = self.facts.heads[name].get(key)
        if last is None or last.output_fingerprint is None:
            return False
        if isinstance(self.steps[name], RawStep):
            return True
        verdict = self.verdict(self.steps[name], key)
        return verdict.state is State.FAILED or not verdict.expected

    def _expected(self, name: str, key: str) -> bool:
        verdict = self.verdict(self.steps[name], key)
        return verdict.expected and verdict.state is not State.FAILED

    def _digest(self, step: Step, key: str, needed: Input) -> str:
        heads, windows = self.facts.heads[needed.step], self.input_windows(step, key, needed)
        if len(windows) == 1 and windows[0] == key:
            last = heads.get(key)
            return (
                last and (last.facet_fingerprint if needed.facet else last.output_fingerprint)
            ) or ""
        arrived = [
            f"{window} {last.facet_fingerprint if needed.facet else last.output_fingerprint}"
            for window in windows
            if (last := heads.get(window)) and last.output_fingerprint is not None
        ]
        return fingerprint(arrived) if arrived else ""


def _name_change(step: Step, before: str, after: str) -> str:
    names = [needed.step for needed in step.inputs] + [each.name for each in step.references]
    pairs = zip(names, before.split(_SEPARATOR), after.split(_SEPARATOR), strict=False)
    changes = (
        f"{name} {'changed' if old else 'arrived'}" for name, old, new in pairs if old != new
    )
    return ", ".join(dict.fromkeys(changes)) or "its inputs changed"
