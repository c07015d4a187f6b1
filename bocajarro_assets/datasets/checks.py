"""Checking a dataset as it was frozen, and comparing it with another or with the archive."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, func, select

from bocajarro_assets.assets.articles import articles as articles_asset
from bocajarro_assets.boc.addresses import PageKind
from bocajarro_assets.datasets.freezing import FrozenBulletin, derive_rows, members_of, thaw
from bocajarro_assets.datasets.tables import (
    dataset_bulletin,
    dataset_partitions,
    dataset_result,
    find_dataset,
)
from bocajarro_assets.privacy.withholding import withheld_in
from bocajarro_assets.quality.bulletin_evidence import bulletin_evidence, refusals, wording
from bocajarro_assets.quality.checks.years import pages_distinct
from bocajarro_assets.quality.contracts import Check, Skip, run_check
from bocajarro_assets.quality.evidence import (
    BulletinEvidence,
    Clock,
    History,
    Measure,
    YearArticle,
    YearEvidence,
)
from bocajarro_assets.quality.registry import BY_EVIDENCE, CHECKS, run_checks
from bocajarro_assets.quality.report import EXAMPLES, MapCell, Report, ReportBuilder
from bocajarro_assets.quality.reporting import cell_state, finish_report
from bocajarro_assets.quality.tables import accepted_in
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive, merge
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.filters import read_filter
from bocajarro_assets.store.targets import Row


def dataset_report(
    archive: Archive,
    connection: Connection,
    name: str,
    *,
    checks: Sequence[Check] = tuple(CHECKS.values()),
    examples: int = EXAMPLES,
) -> Report:
    """Its time level sets the frozen pages beside those that the archive holds today."""
    found, summary = find_dataset(connection, name), ReportBuilder(checks, (), examples)
    cells, hidden = [], 0
    for year, keys in groupby(dataset_partitions(connection, found.name), lambda key: key[:4]):
        articles = []
        for frozen in filter(None, (thaw(connection, found, key) for key in keys)):
            key, members = frozen.key, frozen.members
            withheld = _withheld(connection, frozen)
            summary.withhold(withheld)
            evidence = _evidence(connection, frozen)
            runs = run_checks(evidence, _beside_the_archive(connection, found, frozen))
            summary.add_runs(key, runs, accepted_in(connection, key))
            for row in evidence.articles:
                digest = row["sha256"] if row["id"] in evidence.sources else None
                articles.append(YearArticle(row["id"], row["bulletin"], None, None, digest))
            counts = len(members), sum(member.has_text for member in members.values())
            cells.append(MapCell(key, cell_state(*counts, summary.worst.get(key)), *counts))
            hidden += len(withheld.intersection(members))
        distinct = run_check(pages_distinct, YearEvidence(int(year), articles=articles))
        summary.add_runs(year, [distinct], accepted_in(connection, year))
    for check in (*BY_EVIDENCE[YearEvidence], *BY_EVIDENCE[Clock]):
        if check is not pages_distinct and check.name in summary.checks:
            summary.checks[check.name].skipped[Skip.SELECTION] += 1
    report = finish_report(archive, connection, summary)
    return replace(report, datasets=[found.name], coverage=cells, withheld=hidden)


def keep_totals(archive: Archive, report: Report) -> None:
    """For `status`."""
    levels = {level.value: totals._asdict() for level, totals in report.levels.items()}
    result = {"checked_at": now(), "levels": levels}
    with archive.write() as connection:
        row = {"dataset": report.datasets[0], **result}
        connection.execute(merge(connection, dataset_result, tuple(result)), row)


def compare_datasets(
    archive: Archive, connection: Connection, earlier: str, later: str, examples: int = EXAMPLES
) -> tuple[Report, dict[str, int]]:
    """The time checks, and how many articles are in both or in only one."""
    first, second = find_dataset(connection, earlier), find_dataset(connection, later)
    summary = ReportBuilder(BY_EVIDENCE[History], (), examples)
    would_take = _selection(connection, second)
    shared = Counter[str]()
    for key in dataset_partitions(connection, first.name):
        before, after = (thaw(connection, each, key) for each in (first, second))
        assert before
        after = after or FrozenBulletin(key, {}, {}, {})
        summary.withhold(_withheld(connection, before) | _withheld(connection, after))
        history = _changes(before, after, would_take)
        both = sorted(before.members.keys() & after.members.keys())
        if pages.digests(before.versions) == pages.digests(after.versions):
            history.parser_changed = first.parser != second.parser
            history.measures = [
                (each, before.members[each].measure, after.members[each].measure) for each in both
            ]
        summary.add_runs(key, run_checks(history), accepted_in(connection, key))
        shared["in_both"] += len(both)
    overlap = {
        "in_both": shared["in_both"],
        "only_in_first": first.articles - shared["in_both"],
        "only_in_second": second.articles - shared["in_both"],
    }
    report = finish_report(archive, connection, summary)
    return replace(report, datasets=[first.name, second.name]), overlap


def _withheld(connection: Connection, frozen: FrozenBulletin) -> set[str]:
    """Judged on the frozen rows, which a wipe may have taken out of `article`."""
    return set(withheld_in(connection, list(frozen.rows.values())))


def _evidence(connection: Connection, frozen: FrozenBulletin) -> BulletinEvidence:
    whole = bulletin_evidence(connection, frozen.key, frozen.versions, list(frozen.rows.values()))
    return replace(
        whole,
        articles=[row for row in whole.articles if row["id"] in frozen.members],
        pages=[
            page
            for page in whole.pages
            if page.address.kind is PageKind.BULLETIN_INDEX
            or page.address.article_id in frozen.members
        ],
    )


def _beside_the_archive(connection: Connection, found: Any, frozen: FrozenBulletin) -> History:
    key, rows = frozen.key, frozen.rows
    versions = pages.versions(connection, key)
    if pages.digests(versions) != pages.digests(frozen.versions):
        rows = derive_rows(connection, key, versions, found)
    members = members_of(rows.values(), refusals(connection, key, versions))
    history = _changes(frozen, FrozenBulletin(key, members, versions, rows), lambda row: True)
    history.parser_changed = found.parser != articles_asset.code_version
    history.measures = [
        (name, member.measure, Measure.of(frozen.rows[name]) if name in frozen.rows else None)
        for name, member in sorted(frozen.members.items())
    ]
    return history


def _changes(
    before: FrozenBulletin, after: FrozenBulletin, would_take: Callable[[Row], bool]
) -> History:
    history = History()
    for name in sorted(before.members.keys() & before.rows.keys()):
        old, new = before.rows[name], after.rows.get(name)
        if new is None or name not in after.members:
            if would_take(old):
                history.entries.append((name, False))
            continue
        if old["listed"]:
            history.entries.append((name, new["listed"]))
        if old["page_id"] and not before.members[name].refusal:
            history.served.append((name, after.members[name].refusal))
        if old["body"] and new["body"]:
            # With the same page, only an annex that arrived from a PDF can make them differ.
            pair = (old, old if old["sha256"] == new["sha256"] else new)
            history.texts.append((name, [wording(row["title"], row["body"]) for row in pair]))
    return history


def _selection(connection: Connection, found: Any) -> Callable[[Row], bool]:
    """Whether a dataset's filters take an article. Under a cap, the end can't be told."""
    names = ("first_day", "last_day", "section", "issuer", "kind", "subsection")
    filters = [read_filter(*map(each.get, names)) for each in found.filters]
    newest = select(func.max(dataset_bulletin.c.window_key)).filter_by(dataset=found.name)
    end = connection.scalar(newest) if any("limit" in each for each in found.filters) else None
    return lambda row: (
        (end is None or row["window_key"] < end) and all(each.takes(row) for each in filters)
    )
