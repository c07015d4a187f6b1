"""Comparing what Dagster's UI shows with the ledger."""

import time

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.store import ledger

CHECKS = {"articles": "bulletin_checks", "year_checks": "year_checks"}


def differences(ui, archive, mistyped=()):
    """For an archive at rest, where nothing is stale. Empty when the two agree."""
    planner, found = plan(archive, GRAPH), {}
    heads = planner.facts.heads

    def compare(what, shown, expected):
        if shown != expected:
            found[what] = {"only shown": shown - expected, "not shown": expected - shown}

    for asset, is_partitioned in ui.assets().items():
        if asset not in heads and asset not in {each.name for each in GRAPH}:
            continue
        by_outcome = {
            outcome: {key for key, last in heads[asset].items() if last.outcome == outcome}
            for outcome in ("done", "failed", "partial")
        }
        if not is_partitioned:
            status = ui.node(asset, "staleStatus")["staleStatus"]
            if not (by_outcome["failed"] or by_outcome["partial"]):
                compare(asset, {status}, {"FRESH" if WHOLE in by_outcome["done"] else "MISSING"})
            continue
        shown, either = ui.partitions(asset), by_outcome["partial"] | set(mistyped)
        compare(f"{asset} green", shown["materialized"] - either, by_outcome["done"])
        compare(f"{asset} red", shown["failed"] - either, by_outcome["failed"])
        compare(f"{asset} unsynced", ui.unsynced(asset) - either, set())
    for asset, check in CHECKS.items():
        with archive.read() as connection:
            results = {
                key: ledger.latest_entry(connection, check, key).details["check"]["passed"]
                for key, last in heads[check].items()
                if last.outcome == "done"
            }
        shown = ui.checks(asset)
        compare(f"{check} passed", shown["passed"], {key for key in results if results[key]})
        compare(f"{check} failed", shown["failed"], {key for key in results if not results[key]})
    return found


def work_left(archive):
    planner = plan(archive, GRAPH)
    return {
        (asset.name, key): verdict.reason
        for asset in GRAPH
        for key, verdict in planner.verdicts(asset).items()
        if verdict.due and verdict.state != "failed"
    }


def assert_agrees(ui, archive, *, mistyped=(), seconds=600):
    """Waits until no work is left and Dagster has mended itself."""
    deadline = time.monotonic() + seconds
    while True:
        found = (
            (not ui.is_idle() and "runs are in progress")
            or work_left(archive)
            or differences(ui, archive, mistyped)
        )
        if not found:
            return
        assert time.monotonic() < deadline, found
        time.sleep(2)
