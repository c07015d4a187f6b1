"""Choosing which stored bulletins to look at again today."""

from datetime import date, datetime, timedelta

from sqlalchemy import Connection, func, select

from bocajarro_assets.boc.addresses import PageKind
from bocajarro_assets.pipeline.agenda import expected_requests
from bocajarro_assets.pipeline.asking import HTML_STEPS
from bocajarro_assets.pipeline.graph import BULLETIN_PAGE
from bocajarro_assets.pipeline.planner import Planner
from bocajarro_assets.store.tables import failure, page

SHORTEST_INTERVAL = timedelta(hours=20)
LONGEST_INTERVAL = timedelta(days=365)


def last_looks(connection: Connection) -> dict[str, datetime]:
    """When each bulletin's index was last asked for, whatever the answer."""
    looks: dict[str, datetime] = {}
    for table in (page, failure):
        for key, moment in connection.execute(
            select(table.c.window_key, func.max(table.c.created_at))
            .where(table.c.name == PageKind.BULLETIN_INDEX.value)
            .group_by(table.c.window_key)
        ):
            looks[key] = max(moment, looks.get(key, moment))
    return looks


def interval(published_on: date | None, today: date) -> timedelta:
    """A third of its age: daily at first, and yearly once it is three years old."""
    age = today - published_on if published_on else timedelta.max
    return max(SHORTEST_INTERVAL, min(age / 3, LONGEST_INTERVAL))


def choose_revisits(planner: Planner, looks: dict[str, datetime], budget: int) -> list[str]:
    """The most overdue first, as many as the budget of requests covers."""
    facts = planner.facts
    overdue = {
        key: (facts.now - looked_at) / interval(facts.calendar.dates.get(key), facts.now.date())
        for key, looked_at in looks.items()
        if facts.requests.cover(BULLETIN_PAGE.name, key)
    }
    chosen = []
    for key in sorted(overdue, key=lambda key: (overdue[key], key), reverse=True):
        cost = sum(expected_requests(planner, step, key, refresh=True) for step in HTML_STEPS)
        if overdue[key] >= 1 and cost <= budget:
            chosen.append(key)
            budget -= cost
    return chosen
