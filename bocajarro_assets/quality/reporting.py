"""The archive's quality report, from the stored results, and the daily totals that it charts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select, true

from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.coverage.account import BulletinHolding
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.progress import failed_partitions
from bocajarro_assets.coverage.standing import Presence, Standings
from bocajarro_assets.engine.assets import Graph
from bocajarro_assets.engine.facts import Facts, load_facts
from bocajarro_assets.engine.planner import Planner, State
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.quality.checks.years import rows_derived
from bocajarro_assets.quality.contracts import Check, CheckRun
from bocajarro_assets.quality.evidence import Clock
from bocajarro_assets.quality.examples import described, rank
from bocajarro_assets.quality.registry import CHECKS, run_checks
from bocajarro_assets.quality.report import EXAMPLES, MapCell, Point, Report, ReportBuilder
from bocajarro_assets.quality.tables import (
    FINDINGS_AND_ACCEPTANCES,
    acceptance,
    accepted_in,
    check_result,
    finding,
    level_totals,
    status_snapshot,
)
from bocajarro_assets.store.archive import Archive, merge
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import Provenance
from bocajarro_assets.store.tables import page

_ROWS_AT_A_TIME = 500


def archive_report(
    archive: Archive,
    connection: Connection,
    graph: Graph,
    years: Collection[str] = (),
    *,
    checks: Sequence[Check] = tuple(CHECKS.values()),
    examples: int = EXAMPLES,
) -> Report:
    """Of some years or, with none, of all. It only reads."""
    facts = load_facts(archive, connection, graph)
    withheld = [each for each in withheld_ids(connection) if _is_in(each, years)]
    summary = ReportBuilder(checks, withheld, examples)
    results = select(check_result.c.counts).where(_within(check_result, years))
    results = results.order_by(check_result.c.window_key)
    for counts in connection.scalars(results.execution_options(yield_per=_ROWS_AT_A_TIME)):
        summary.add_counts(counts)
    findings = select(finding, acceptance.c.reason).select_from(FINDINGS_AND_ACCEPTANCES)
    findings = findings.where(_within(finding, years)).order_by(*finding.primary_key)
    for row in connection.execute(findings.execution_options(yield_per=_ROWS_AT_A_TIME)):
        summary.add_finding(row._asdict(), row.reason)
    for last in failed_partitions(facts):
        if graph[last.step] in graph.checks and _is_in(last.window_key, years):
            # Its evidence could not even be gathered, which must not look like a pass.
            summary.add_runs(last.window_key, [CheckRun(rows_derived, crash=last.reason)], {})
    clock = read_clock(archive, facts)
    if clock.newest is None or _is_in(clock.newest[0], years):
        key = clock.newest[0] if clock.newest else ""
        summary.add_runs(key, run_checks(clock), accepted_in(connection, key))
    report = finish_report(archive, connection, summary, facts)
    report.years, report.withheld = sorted(years), len(withheld)
    held = [each for each in holdings(connection).bulletins if _is_in(each.key, years)]
    report.coverage = [_cell(each, summary.worst.get(each.key)) for each in held]
    report.progress = list(_progress(connection))
    report.unchecked = _unchecked(Planner(graph, facts), years)
    downloads = select(page.c.created_at).where(page.c.source != Provenance.IMPORT)
    stored_at = connection.scalar(downloads.order_by(page.c.id.desc()).limit(1))
    report.last_download = canary_date(stored_at) if stored_at else None
    return report


def finish_report(
    archive: Archive, connection: Connection, summary: ReportBuilder, facts: Facts | None = None
) -> Report:
    """Puts the failures in order, and describes the examples."""
    checks = list(summary.checks.values())
    standings = Standings(connection, facts)
    for each in checks:
        rank(connection, standings, each.failures)
        each.failures[: each.shown] = described(connection, standings, each.failing)
        each.known = described(connection, standings, each.known)
        each.passing = described(connection, standings, each.passing)
    return Report(checks, invented=archive.settings.invented)


def _unchecked(planner: Planner, years: Collection[str]) -> int:
    verdicts = (
        planner.verdict(asset, key)
        for asset in planner.graph.checks
        for key in planner.partitions(asset)
        if _is_in(key, years)
    )
    return sum(each.expected or each.state is State.FAILED for each in verdicts)


def read_clock(archive: Archive, facts: Facts) -> Clock:
    dated = [(key, day) for key, day in facts.calendar.dates.items() if day]
    follows = facts.requests.follow("year_page") and not archive.settings.invented
    return Clock(canary_date(facts.now), follows, max(dated, default=None))


def cell_state(known: int, stored: int, worst: str | None, *, refused: bool = False) -> str:
    if worst == "error":
        return worst
    if refused:
        return "refused"
    return "partial" if stored < known else worst or "complete"


def _cell(bulletin: BulletinHolding, worst: str | None) -> MapCell:
    own, articles = bulletin.standing, bulletin.articles
    if not own.held and not own.is_refusal:
        state = "pending"
    else:
        failed = own.status is Presence.FAILED or articles.failed
        refused = bool(own.is_refusal or articles.forbidden or articles.gone)
        worst = "error" if failed else worst
        state = cell_state(articles.known, articles.stored, worst, refused=refused)
    return MapCell(bulletin.key, state, articles.known, articles.stored)


def _progress(connection: Connection) -> Iterator[Point]:
    for day, totals in connection.execute(select(status_snapshot).order_by(status_snapshot.c.day)):
        articles, levels = totals["articles"], totals["levels"].values()
        errors, warnings = (sum(each[name] for each in levels) for name in ("errors", "warnings"))
        yield Point(day, articles["known"], articles["stored"], errors, warnings)


def _is_in(key: str, years: Collection[str]) -> bool:
    return not years or key[:4] in years


def _within(table: Table, years: Collection[str]) -> ColumnElement[bool]:
    return func.substr(table.c.window_key, 1, 4).in_(sorted(years)) if years else true()


def take_snapshot(archive: Archive, *, if_changed: bool = False) -> dict[str, Any]:
    """A later snapshot of the same day replaces the earlier one."""
    with archive.read() as connection:
        held = holdings(connection)
        levels = {name: each._asdict() for name, each in level_totals(connection).items()}
        totals = asdict(held.total) | {"levels": levels}
        last = select(status_snapshot.c.totals).order_by(status_snapshot.c.day.desc()).limit(1)
        if not held.by_key or (if_changed and connection.scalar(last) == totals):
            return totals
    with archive.write() as connection:
        row = {"day": canary_date(now()), "totals": totals}
        connection.execute(merge(connection, status_snapshot, ("totals",)), row)
    return totals
