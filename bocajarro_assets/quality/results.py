"""A window's check runs, as rows of `check_result` and `finding`."""

from collections.abc import Sequence

from bocajarro_assets.quality.contracts import CheckRun, Level, Observation, Severity
from bocajarro_assets.store.targets import Row


def result_row(window: str, runs: Sequence[CheckRun]) -> Row:
    """`counts` has, for each check: its version, how many passed, the skips and one example."""
    examined = dict.fromkeys(Level, 0)
    counts = {}
    for run in runs:
        examined[run.check.level] += run.passed + len(run.failures)
        example = [run.example.subject, *run.example.seen] if run.example else None
        counts[run.check.name] = [run.check.version, run.passed, run.skipped, example]
    totals = {f"{level}_examined": count for level, count in examined.items()}
    return {"window_key": window, **totals, "counts": counts}


def finding_rows(window: str, runs: Sequence[CheckRun]) -> list[Row]:
    """Every failure. A crash is an error, whose subject is the window."""
    return [
        {
            "window_key": window,
            "check_name": run.check.name,
            "subject": failure.subject,
            "digest": failure.digest,
            "level": run.check.level.value,
            "severity": (Severity.ERROR if run.crash else run.check.severity).value,
            "crashed": bool(run.crash),
            "seen": list(failure.seen),
        }
        for run in runs
        for failure in ([Observation(window, False, (run.crash,))] if run.crash else run.failures)
    ]
