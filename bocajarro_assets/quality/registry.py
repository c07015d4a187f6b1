"""Every check, and the evidence that each examines."""

from bocajarro_assets.quality.checks import changes, fields, records, years
from bocajarro_assets.quality.contracts import Check, CheckRun, Level, run_check
from bocajarro_assets.quality.evidence import BulletinEvidence, Clock, History, YearEvidence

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


def markdown_list() -> str:
    """The table of checks in the docs."""
    rows = [
        f"| {each.level} | `{each.name}` | {each.version} | {each.severity} | {each.rule.en} |"
        for each in CHECKS.values()
    ]
    return "\n".join(["| Level | Check | Version | Severity | Rule |", "|---" * 5 + "|", *rows])
