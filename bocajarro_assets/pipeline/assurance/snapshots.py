"""Keeping each day's totals of `status`, so that progress can be charted."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import select

from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.facts import load_facts
from bocajarro_assets.pipeline.progress import progress_by_year, total_of
from bocajarro_assets.store.archive import Archive, merge
from bocajarro_assets.store.checks import level_totals, status_snapshot


def take_snapshot(archive: Archive, *, if_changed: bool = False) -> dict[str, Any]:
    """A later snapshot of the same day replaces the earlier one."""
    with archive.read() as connection:
        facts = load_facts(archive, connection, graph.STEPS)
        years = progress_by_year(facts).values()
        levels = {name: each._asdict() for name, each in level_totals(connection).items()}
        totals = asdict(total_of(years)) | {"levels": levels}
        last = select(status_snapshot.c.totals).order_by(status_snapshot.c.day.desc()).limit(1)
        if not years or (if_changed and connection.scalar(last) == totals):
            return totals
    with archive.write() as connection:
        row = {"day": canary_date(facts.now), "totals": totals}
        connection.execute(merge(connection, status_snapshot, ("totals",)), row)
    return totals
