"""Reading what the planner needs, for the whole archive or for one window."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.addresses import WHOLE, bulletin_key, known_address, split_bulletin_key
from bocajarro_assets.pipeline.contracts import Facts, Reference, Step
from bocajarro_assets.pipeline.windows import Calendar, Grain, shifted
from bocajarro_assets.store import ledger, requests
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.tables import bulletin, link

_DATES = select(bulletin.c.year, bulletin.c.number, bulletin.c.published_on).where(
    bulletin.c.year.between(bindparam("first_year"), bindparam("last_year")),
    bulletin.c.number.between(bindparam("first_number"), bindparam("last_number")),
)
_LISTED_YEARS = select(link.c.url).where(link.c.window_key == WHOLE)
_EVERY_YEAR = range(10_000)


def listed_years(connection: Connection) -> list[int]:
    return sorted(known_address(url).year for url in connection.scalars(_LISTED_YEARS))


def known_bulletins(connection: Connection) -> list[str]:
    return sorted(_dates(connection, _EVERY_YEAR))


def load_facts(archive: Archive, connection: Connection, steps: Sequence[Step]) -> Facts:
    facts = _load(archive, connection, steps, "", LAST_KEY, _dates(connection, _EVERY_YEAR))
    years = {str(year) for year in listed_years(connection)}
    facts.calendar = Calendar(years, facts.calendar.dates)
    return facts


def load_facts_for(
    archive: Archive, connection: Connection, steps: Sequence[Step], step: Step, key: str
) -> Facts:
    """Enough to judge one window of a step's chain, at a cost that grows only with its inputs."""
    grain = step.grain
    if grain is Grain.BULLETIN:
        year, number = split_bulletin_key(key)
        dates = {key: None} | _dates(connection, range(year, year + 1), range(number, number + 1))
        return _load(archive, connection, steps, key, key, dates)
    if grain is Grain.WHOLE and step.chain:
        return _load(archive, connection, steps, key, key, {})
    if grain is Grain.WHOLE:
        return load_facts(archive, connection, steps)
    shifts = [shift for needed in step.inputs for shift in needed.shifts]
    reached = [int(each[:4]) for each in [key, *(shifted(grain, key, shifts) if shifts else [])]]
    # A bulletin may be dated a day or two outside the year that numbers it.
    margin = int(grain is not Grain.YEAR)
    years = range(min(reached) - margin, max(reached) + margin + 1)
    last = f"{years[-1]}{LAST_KEY}"
    facts = _load(archive, connection, steps, str(years[0]), last, _dates(connection, years))
    for name, heads in ledger.heads(connection, WHOLE, WHOLE).items():
        facts.heads[name] |= heads
    return facts


def _dates(
    connection: Connection, years: range, numbers: range = range(1000)
) -> dict[str, date | None]:
    bounds = {"first_year": years[0], "last_year": years[-1]}
    bounds |= {"first_number": numbers[0], "last_number": numbers[-1]}
    return {
        bulletin_key(year, number): day for year, number, day in connection.execute(_DATES, bounds)
    }


def _load(
    archive: Archive,
    connection: Connection,
    steps: Sequence[Step],
    first: str,
    last: str,
    dates: dict[str, date | None],
) -> Facts:
    heads = ledger.heads(connection, first, last, None if first else [step.name for step in steps])
    references: dict[str, Reference] = {}
    for step in steps:
        if step.grain is Grain.BULLETIN:
            dates = dict.fromkeys(heads[step.name]) | dates
        if first != last or step.grain is Grain.BULLETIN:
            references |= {reference.name: reference for reference in step.references}
    loaded = {name: reference.load(archive, connection) for name, reference in references.items()}
    return Facts(heads, Calendar((), dates), requests.load(connection, first, last), loaded, now())
