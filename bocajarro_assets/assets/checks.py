"""The checks of each bulletin and each year. `quality/checks` has their rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, select

from bocajarro_assets.assets.archive import robots
from bocajarro_assets.assets.articles import articles
from bocajarro_assets.assets.bulletins import article_pages, bulletin_page, pdfs
from bocajarro_assets.assets.years import bulletin_links, year_page
from bocajarro_assets.engine.assets import (
    CheckResult,
    PageCounts,
    Partition,
    Rows,
    derived_asset,
    optional,
    required,
)
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.engine.partitions import BULLETINS, YEARS
from bocajarro_assets.quality.advice import summarize
from bocajarro_assets.quality.bulletin_evidence import (
    BASELINE,
    bulletin_evidence,
    bulletin_history,
    measure_against_baseline,
)
from bocajarro_assets.quality.contracts import CheckRun, Severity
from bocajarro_assets.quality.registry import finding_rows, result_row, run_checks
from bocajarro_assets.quality.tables import accepted_in, check_result, finding
from bocajarro_assets.quality.year_evidence import year_evidence
from bocajarro_assets.store import pages
from bocajarro_assets.store.ledger import Attempt, fingerprint
from bocajarro_assets.store.tables import article

_ARTICLES = select(article).where(article.c.window_key == bindparam("key"))


def _pages_and_refusals(raw: Attempt) -> str | None:
    """A page that goes leaves what its partition holds as it was, so only these counts tell."""
    if not (raw.gone or raw.forbidden):
        return raw.output_fingerprint
    # While a stored page is gone, each new try may find that it is now another one.
    tried = raw.due_at if raw.stored + raw.gone > raw.known else None
    return fingerprint([raw.output_fingerprint, raw.gone, raw.forbidden, tried])


@derived_asset(
    partitions=BULLETINS,
    job="bulletins",
    deps=[
        required(articles),
        *(optional(raw, _pages_and_refusals) for raw in (bulletin_page, article_pages, pdfs)),
    ],
    tables=[check_result, finding],
    checks=articles,
)
def bulletin_checks(bulletin: Partition) -> Rows:
    """A bulletin's checks at the field, record and time levels."""
    connection, key = bulletin.connection, bulletin.key
    versions = pages.versions(connection, key)
    found = connection.execute(_ARTICLES, {"key": key})
    rows = sorted((row._asdict() for row in found), key=lambda row: row["id"])
    history = bulletin_history(connection, key, versions, rows)
    baseline = measure_against_baseline(bulletin, versions, rows, history)
    runs = run_checks(bulletin_evidence(connection, key, versions, rows), history)
    return _checked(bulletin, runs, {BASELINE: baseline})


def _fate(raw: Attempt) -> str:
    """How a bulletin fared, which a download that gave nothing also changes."""
    return f"{raw.outcome} {raw.known} {raw.stored} {raw.gone} {raw.forbidden} {raw.failed}"


def _years_in_hand(facts: Facts) -> list[str]:
    calendar, read = facts.calendar, facts.heads[bulletin_links.name]
    return [year for year in calendar.years if calendar.bulletins_in(YEARS, year) or year in read]


@derived_asset(
    partitions=YEARS,
    deps=[
        *map(optional, (year_page, bulletin_links, articles, robots)),
        *(optional(each, shifts=(-1, 1)) for each in (bulletin_links, articles)),
        *(optional(each, _fate) for each in (bulletin_page, article_pages)),
        optional(articles, lambda last: last.reason),
    ],
    keys=_years_in_hand,
    tables=[check_result, finding],
    checks_itself=True,
)
def year_checks(year: Partition) -> Rows:
    """A year's checks: numbering, links, volume and mix, its index and robots.txt."""
    return _checked(year, run_checks(year_evidence(year)), {})


def _checked(partition: Partition, runs: Sequence[CheckRun], metadata: Mapping[str, Any]) -> Rows:
    """A failed check is a result like any other: the partition itself is done."""
    result, findings = result_row(partition.key, runs), finding_rows(partition.key, runs)
    accepted = accepted_in(partition.connection, partition.key) if findings else {}
    standing = [
        row
        for row in findings
        if (row["check_name"], row["subject"], row["digest"]) not in accepted
    ]
    errors = sum(row["severity"] == Severity.ERROR for row in standing)
    totals = {
        "errors": errors,
        "warnings": len(standing) - errors,
        "accepted": len(findings) - len(standing),
    }
    return Rows(
        {check_result: [result], finding: findings},
        counts=PageCounts(sum(run.passed + len(run.failures) for run in runs)),
        metadata={**totals, **metadata},
        check=CheckResult(not standing, bool(errors), summarize(standing)),
    )
