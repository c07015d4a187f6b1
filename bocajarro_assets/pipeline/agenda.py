"""What there is to do: which steps to take each window through, and what that will cost."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from bocajarro_assets.boc.addresses import WHOLE, known_address, year_address
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.asking import newest_year
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.facts import load_facts
from bocajarro_assets.pipeline.planner import Planner
from bocajarro_assets.store import requests
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import link, page

TYPICAL_ARTICLES = 24
_YEAR_LINKS = select(link.c.url, link.c.created_at).where(link.c.window_key == WHOLE)
_LAST_SEEN = select(func.max(page.c.created_at)).where(
    page.c.window_key == bindparam("year"), page.c.url == bindparam("url")
)

Agenda = dict[str, tuple[Step, ...]]
"""The steps of one chain to run, by window."""


def plan(
    archive: Archive, steps: Sequence[Step] = graph.STEPS, *, impatient: bool = False
) -> Planner:
    """`steps` must include all that they read."""
    with archive.read() as connection:
        facts = load_facts(archive, connection, steps)
    return Planner(steps, facts, impatient=impatient)


def agenda(planner: Planner, chain: Sequence[Step], *, offline: bool = False) -> Agenda:
    """Each due step of a window, and those after it that it may make due."""
    usable = [step for step in chain if not (offline and isinstance(step, RawStep))]
    found: Agenda = {}
    for key in sorted({key for step in usable for key in planner.due(step)}):
        taken: dict[str, Step] = {}
        for step in usable:
            follows = any(needed.step in taken for needed in step.inputs)
            allowed = not isinstance(step, RawStep) or planner.facts.requests.cover(step.name, key)
            if planner.verdict(step, key).due or (follows and allowed):
                taken[step.name] = step
        found[key] = tuple(taken.values())
    return found


def expected_requests(planner: Planner, step: Step, key: str, *, refresh: bool = False) -> int:
    """For one raw window. An estimate where its index is not in hand yet."""
    heads = planner.facts.heads
    last = heads[step.name].get(key)
    if step is graph.ARTICLE_PAGES:
        links = heads[graph.ARTICLE_LINKS.name].get(key)
        known = links.known if links and links.output_fingerprint else TYPICAL_ARTICLES
    else:
        known = last.known if last and last.known else 1
    if refresh or last is None or step is graph.ROBOTS:
        return known
    return max(known - last.stored - last.forbidden, last.gone + last.failed)


class Poll(NamedTuple):
    steps: tuple[Step, ...]
    keys: list[str]


def polls(archive: Archive, *, thorough: bool = False) -> Iterator[Poll]:
    """The indexes where a new bulletin may appear. Run each before asking for the next.

    Without `thorough`, the archive page is left to the daily schedule unless a new year is due.
    """
    with archive.read() as connection:
        asked = requests.load(connection)
    if not asked.follow(graph.YEAR_PAGE.name):
        return
    if thorough or canary_date(now()).year > newest_year(archive):
        yield Poll((graph.ARCHIVE_PAGE, graph.YEAR_LINKS), [WHOLE])
    keys = [year for year in open_years(archive) if asked.cover(graph.YEAR_PAGE.name, year)]
    yield Poll((graph.YEAR_PAGE, graph.BULLETIN_LINKS), keys)


def open_years(archive: Archive) -> list[str]:
    """Those whose index may have grown: the current one, and any last seen before it was over."""
    years = {newest_year(archive), canary_date(now()).year}
    with archive.read() as connection:
        listed_at = {
            known_address(url).year: moment for url, moment in connection.execute(_YEAR_LINKS)
        }
        for year in listed_at:
            seen = connection.scalar(_LAST_SEEN, {"year": str(year), "url": year_address(year).url})
            # A bulletin of New Year's Eve may be listed some days into January.
            settled = datetime(year + 1, 1, 8, tzinfo=UTC)
            if seen and seen < max(settled, listed_at.get(year + 1, settled)):
                years.add(year)
    return [str(year) for year in sorted(years)]
