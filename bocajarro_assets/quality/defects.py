"""Accepting a known defect, so that old warnings don't hide new ones."""

from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import select

from bocajarro_assets.engine.assets import Graph
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.engine.facts import ledger_facts
from bocajarro_assets.errors import UsageError
from bocajarro_assets.quality.contracts import Check
from bocajarro_assets.quality.registry import finding_rows, run_checks
from bocajarro_assets.quality.reporting import read_clock
from bocajarro_assets.quality.tables import acceptance, finding
from bocajarro_assets.store.archive import Archive, merge
from bocajarro_assets.store.columns import now

_KEY = [column.name for column in acceptance.primary_key]


def accept(
    archive: Archive, graph: Graph, check: Check, chosen: Callable[[str], bool], reason: str
) -> int:
    """Accept the check's failures, as they are now, whose subject is chosen. Never a crash."""
    if not reason.strip():
        raise UsageError("Give a reason: it is shown beside the defect in every report.")
    with archive.read() as connection:
        stored = select(*finding.c[(*_KEY, "crashed")]).where(finding.c.check_name == check.name)
        rows = [row._asdict() for row in connection.execute(stored)]
        clock = read_clock(archive, ledger_facts(connection))
    if clock.newest:
        rows += finding_rows(clock.newest[0], run_checks(clock))
    decision = {"reason": reason.strip(), "created_at": now()}
    accepted = [
        {name: row[name] for name in _KEY} | decision
        for row in rows
        if row["check_name"] == check.name and not row["crashed"] and chosen(row["subject"])
    ]
    if accepted:
        with archive.write(lasting=True) as connection:
            connection.execute(merge(connection, acceptance, tuple(decision)), accepted)
    _check_again(archive, graph, {str(row["window_key"]) for row in accepted})
    return len(accepted)


def undo(archive: Archive, graph: Graph, check: Check, chosen: Callable[[str], bool]) -> int:
    own = acceptance.c.check_name == check.name
    with archive.write(lasting=True) as connection:
        found = connection.execute(select(acceptance.c.window_key, acceptance.c.subject).where(own))
        undone = [row for row in found if chosen(row.subject)]
        for row in undone:
            connection.execute(acceptance.delete().where(own).filter_by(**row._asdict()))
    _check_again(archive, graph, {row.window_key for row in undone})
    return len(undone)


def list_accepted(archive: Archive) -> list[dict[str, Any]]:
    shown = acceptance.c["check_name", "subject", "reason", "created_at"]
    with archive.read() as connection:
        return [row._asdict() for row in connection.execute(select(*shown).order_by(*shown))]


def _check_again(archive: Archive, graph: Graph, partitions: Collection[str]) -> None:
    """Reports see the decision at once, but Dagster only hears of a partition when it runs."""
    for asset in graph.checks:
        forget(archive, asset, partitions.__contains__)
