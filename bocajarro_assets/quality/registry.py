"""Every check, and the evidence that each examines."""

from collections.abc import Sequence

from bocajarro_assets.quality.checks import changes, fields, records, years
from bocajarro_assets.quality.contracts import (
    Check,
    CheckRun,
    Level,
    Observation,
    Severity,
    run_check,
)
from bocajarro_assets.quality.evidence import BulletinEvidence, Clock, History, YearEvidence
from bocajarro_assets.store.targets import Row

BY_EVIDENCE: dict[type, list[Check]] = {
    BulletinEvidence: [*fields.CHECKS, *records.CHECKS],
    History: changes.HISTORY_CHECKS,
    YearEvidence: [*years.CHECKS, *changes.YEAR_CHECKS],
    Clock: changes.CLOCK_CHECKS,
}
CHECKS: dict[str, Check] = {
    check.name: check
    for level in Level
    for checks in BY_EVIDENCE.values()
    for check in checks
    if check.level is level
}


def run_checks(*evidence: BulletinEvidence | History | YearEvidence | Clock) -> list[CheckRun]:
    return [run_check(check, each) for each in evidence for check in BY_EVIDENCE[type(each)]]


def result_row(partition: str, runs: Sequence[CheckRun]) -> Row:
    """`counts` has, for each check: its version, how many passed, the skips and one example."""
    examined = dict.fromkeys(Level, 0)
    counts = {}
    for run in runs:
        examined[run.check.level] += run.passed + len(run.failures)
        example = [run.example.subject, *run.example.seen] if run.example else None
        counts[run.check.name] = [run.check.version, run.passed, run.skipped, example]
    totals = {f"{level}_examined": count for level, count in examined.items()}
    return {"window_key": partition, **totals, "counts": counts}


def finding_rows(partition: str, runs: Sequence[CheckRun]) -> list[Row]:
    """Every failure. A crash is an error, whose subject is the partition."""
    return [
        {
            "window_key": partition,
            "check_name": run.check.name,
            "subject": failure.subject,
            "digest": failure.digest,
            "level": run.check.level.value,
            "severity": (Severity.ERROR if run.crash else run.check.severity).value,
            "crashed": bool(run.crash),
            "seen": [*failure.seen, *([list(map(list, failure.place))] if failure.place else [])],
        }
        for run in runs
        for failure in (
            [Observation(partition, False, (run.crash,))] if run.crash else run.failures
        )
    ]
