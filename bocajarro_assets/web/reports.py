"""The quality report and its failures, computed once for each state of the archive."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Depends, Query
from sqlalchemy import select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.standing import Standing, Standings
from bocajarro_assets.quality.advice import bulletin_of
from bocajarro_assets.quality.examples import described
from bocajarro_assets.quality.report import Example, Report
from bocajarro_assets.quality.reporting import archive_report
from bocajarro_assets.quality.tables import acceptance
from bocajarro_assets.store.columns import now
from bocajarro_assets.web.visit import PageNumber, Reading, RefusalError, Visit

MANY_BULLETINS, LAG_SECONDS = 1000, 15
"""Their report takes long to add up, so it may trail a sync. What is withheld never waits."""
_PER_PAGE = 25


@dataclass(frozen=True)
class FailedSubject:
    """`opens` is the nearest article, bulletin or year that the archive has."""

    check: str
    subject: str
    title: str | None
    opens: str | None
    seen: str
    cause: Standing | None
    mendable: bool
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
    problem: str | None
    remedy: str | None
    examples: list[FailedSubject]


@dataclass(frozen=True)
class Quality:
    errors: int
    warnings: int
    unchecked: int
    withheld: int
    last_download: date | None
    checks: list[CheckSummary]


@dataclass(frozen=True)
class FailurePage:
    """`withheld` counts the failures that concern withheld articles, which `total` leaves out."""

    check: str | None
    total: int
    withheld: int
    page: int
    limit: int
    failures: list[FailedSubject]


def _current_report(visit: Visit) -> Report:
    # Accepting a defect writes no ledger row, and some checks depend on the day.
    accepted = set(visit.connection.execute(select(acceptance)))
    state, held = (visit.withheld.ids, accepted, canary_date(now())), holdings(visit.connection)
    lag = LAG_SECONDS if len(held.by_key) > MANY_BULLETINS else 0
    return visit.library.report.get(state, lambda: _public_report(visit), held, lag)


CurrentReport = Annotated[Report, Depends(_current_report)]


def _public_report(visit: Reading) -> Report:
    """The operator's report still gives a withheld example's id, and the operator's own note."""
    report = archive_report(visit.library.archive, visit.connection, GRAPH)
    for check in report.checks:
        for example in (*check.failures, *check.known):
            if example.withheld:
                example.subject, example.accepted = bulletin_of(example.subject) or "", None
            elif visit.library.public:
                example.accepted = None
    return report


def quality(report: CurrentReport) -> Quality:
    """Each check's figures, and for one that fails, what is wrong, what to do and examples."""
    checks = [
        CheckSummary(
            each.check.name,
            each.check.title.en,
            each.check.level,
            each.verdict,
            each.passed,
            each.failed,
            each.accepted,
            each.advice.problem.en if each.failures else None,
            each.what_to_do() if each.failures else None,
            list(map(_public, each.failing)),
        )
        for each in report.checks
    ]
    totals = report.errors, report.warnings, report.unchecked, report.withheld
    return Quality(*totals, report.last_download, checks)


@dataclass(frozen=True)
class Leaf:
    """One page of failures, as the API gives it and as the report renders it."""

    listing: FailurePage
    examples: list[Example]


def _leaf(
    visit: Visit,
    report: CurrentReport,
    check: Annotated[str, Query(max_length=60, description="By default, every check.")] = "",
    page: PageNumber = 1,
) -> Leaf:
    chosen = [each for each in report.checks if check in ("", each.check.name)]
    if not chosen:
        raise RefusalError(404, "no check")
    every = [one for each in chosen for one in each.failures]
    shown = sorted((one for one in every if not one.withheld), key=lambda one: one.urgency)
    part = described(
        visit.connection,
        Standings(visit.connection),
        shown[(page - 1) * _PER_PAGE : page * _PER_PAGE],
    )
    counts = len(shown), len(every) - len(shown), page, _PER_PAGE
    return Leaf(FailurePage(check or None, *counts, list(map(_public, part))), part)


ChosenLeaf = Annotated[Leaf, Depends(_leaf)]


def failures(leaf: ChosenLeaf) -> FailurePage:
    """Every failure, a page at a time, with those that can be mended first."""
    return leaf.listing


def _public(one: Example) -> FailedSubject:
    return FailedSubject(
        one.check,
        one.subject,
        one.title,
        one.opens,
        one.describe(),
        one.cause,
        one.mendable,
        one.withheld,
    )
