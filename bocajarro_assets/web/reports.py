"""The quality report and the coverage map, computed once for each state of the archive."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Depends
from sqlalchemy import select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.quality.advice import bulletin_of
from bocajarro_assets.quality.report import Report
from bocajarro_assets.quality.reporting import archive_report
from bocajarro_assets.quality.tables import acceptance
from bocajarro_assets.store.columns import now
from bocajarro_assets.web.visit import Reading, Visit


@dataclass(frozen=True)
class BulletinCoverage:
    key: str
    state: str
    known: int
    stored: int


@dataclass(frozen=True)
class FailedSubject:
    subject: str
    seen: str
    withheld: bool


@dataclass(frozen=True)
class CheckSummary:
    name: str
    title: str
    level: str
    verdict: str
    passed: int
    failed: int
    accepted: int
    examples: list[FailedSubject]


@dataclass(frozen=True)
class Quality:
    errors: int
    warnings: int
    unchecked: int
    withheld: int
    last_download: date | None
    checks: list[CheckSummary]


def _current_report(visit: Visit) -> Report:
    # Accepting a defect writes no ledger row, and some checks depend on the day.
    accepted = set(visit.connection.execute(select(acceptance)))
    state = visit.withheld, accepted, canary_date(now())
    return visit.library.report.get(state, lambda: _public_report(visit))


CurrentReport = Annotated[Report, Depends(_current_report)]


def _public_report(visit: Reading) -> Report:
    """The operator's report still gives a withheld example's id, and the operator's own note."""
    report = archive_report(visit.library.archive, visit.connection, GRAPH)
    for check in report.checks:
        for example in (*check.failing, *check.known):
            if example.withheld:
                example.subject, example.accepted = bulletin_of(example.subject) or "", None
            if visit.library.public:
                example.accepted = None
    return report


def coverage(report: CurrentReport) -> list[BulletinCoverage]:
    """Each known bulletin's state, and how many of its articles are in hand."""
    return [BulletinCoverage(*cell) for cell in report.coverage]


def quality(report: CurrentReport) -> Quality:
    """Each check's figures, with examples of its failures."""
    checks = [
        CheckSummary(
            each.check.name,
            each.check.title.en,
            each.check.level,
            each.verdict,
            each.passed,
            each.failed,
            each.accepted,
            [FailedSubject(one.subject, each.describe(one), one.withheld) for one in each.failing],
        )
        for each in report.checks
    ]
    totals = report.errors, report.warnings, report.unchecked, report.withheld
    return Quality(*totals, report.last_download, checks)
