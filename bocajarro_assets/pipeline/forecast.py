"""What a sync would cost."""

from typing import NamedTuple

from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.agenda import TYPICAL_ARTICLES, agenda, expected_requests, polls
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.planner import Planner
from bocajarro_assets.pipeline.selection import Scope
from bocajarro_assets.store import robots
from bocajarro_assets.store.archive import Archive

TYPICAL_BULLETINS = 195
# Rough costs on two cores.
_SECONDS_TO_START = 3
_SECONDS_PER_REQUEST = 0.002
_SECONDS_PER_DERIVED_WINDOW = 0.02


class Forecast(NamedTuple):
    requests: int
    derived_windows: int
    seconds: float


def forecast(archive: Archive, planner: Planner, scope: Scope) -> Forecast:
    """Exact for the pages whose links are stored, and a typical figure for the others."""
    polled = {(poll.steps[0], key) for poll in polls(archive, thorough=True) for key in poll.keys}
    work: set[tuple[Step, str]] = set()
    for chain in graph.CHAINS.values():
        work |= {(step, key) for key, steps in agenda(planner, chain).items() for step in steps}
        work |= {
            (step, key)
            for step in chain
            for key, verdict in planner.verdicts(step).items()
            if verdict.expected
        }
    calendar = planner.facts.calendar
    requests = derived = 0
    for step, key in work | polled:
        if not scope.holds(step.grain, key, calendar):
            continue
        if not isinstance(step, RawStep):
            derived += 1
            continue
        requests += 1 if (step, key) in polled else expected_requests(planner, step, key)
        unread = step is graph.YEAR_PAGE and not calendar.bulletins_in(step.grain, key)
        if (
            unread
            and key in calendar.years
            and planner.facts.requests.cover("bulletin_page", f"{key}-001")
        ):
            requests += TYPICAL_BULLETINS * (1 + TYPICAL_ARTICLES)
    seconds = requests * _pace(archive) + derived * _SECONDS_PER_DERIVED_WINDOW
    return Forecast(requests, derived, round(_SECONDS_TO_START + seconds, 1))


def _pace(archive: Archive) -> float:
    with archive.read() as connection:
        stored = robots.in_force(connection, WWW)
    rate = archive.settings.rate
    return max(
        1 / rate if rate else _SECONDS_PER_REQUEST, stored.rules.crawl_delay if stored else 0
    )
