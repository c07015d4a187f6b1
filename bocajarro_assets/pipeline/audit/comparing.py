"""What `verify` looks for, in one stretch of pages or one window."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, Table, select
from sqlalchemy.exc import DBAPIError

from bocajarro_assets.boc.addresses import bulletin_key, parse_address
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.contracts import DerivedStep, RawStep, Source
from bocajarro_assets.pipeline.facts import load_facts_for
from bocajarro_assets.pipeline.holdings import holding_fingerprint
from bocajarro_assets.pipeline.planner import Planner, State
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.scanning import scan
from bocajarro_assets.store.tables import bulletin, page
from bocajarro_assets.store.targets import Row, Target


@dataclass(frozen=True)
class Problem:
    table: str
    name: str
    """A page's id and URL, a row's key, or a step and window of the ledger."""
    fault: str
    step: str | None = None
    window: str | None = None


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    pages: int = 0
    rows: int = 0
    compared: Counter[str] = field(default_factory=Counter)
    """Windows, by step."""
    not_compared: Counter[str] = field(default_factory=Counter)
    """Windows that are waiting to be derived again, by step and reason."""


def derived_steps() -> list[DerivedStep]:
    return [step for step in graph.STEPS if isinstance(step, DerivedStep) and step.targets]


def check_pages(connection: Connection, first_id: int, last_id: int) -> Findings:
    found = Findings()
    for row, _, damage in scan(connection, page.c.id.between(first_id, last_id)):
        found.pages += 1
        address = parse_address(row.url)
        filed = row.url, row.name, row.window_key
        if not address or filed != (address.url, address.kind, address.window):
            damage = damage or "its name, window and address don't agree"
        if damage:
            found.problems.append(Problem(page.name, f"{row.id} ({row.url})", damage))
    return found


def check_holdings(connection: Connection, key: str, found: Findings) -> None:
    """A page that was slipped in, dropped or rewritten with its digest shows only here."""
    heads = ledger.heads(connection, key, key)
    try:
        stored = pages.versions(connection, key)
    except ValueError:
        return  # A row with a foreign address, which `check_pages` names.
    for step in graph.STEPS:
        if isinstance(step, RawStep):
            own = {url: each for url, each in stored.items() if each[0].first.name in step.kinds}
            last = heads[step.name].get(key)
            recorded = (last and last.output_fingerprint) or holding_fingerprint({})
            if recorded != holding_fingerprint(own):
                fault = "the window's pages are not those that the ledger recorded"
                found.problems.append(Problem("ledger", f"{step.name} {key}", fault))


def check_window(
    archive: Archive, connection: Connection, step: DerivedStep, key: str, found: Findings
) -> None:
    facts = load_facts_for(archive, connection, graph.STEPS, step, key)
    verdict = Planner(graph.STEPS, facts).verdict(step, key)
    if verdict.state not in (State.FRESH, State.FAILED):
        found.not_compared[f"{step.name}: {verdict.state}"] += 1
        return
    try:
        derived = step.derive(Source(archive, connection, key, facts))
    except DBAPIError:
        raise
    except Exception as error:
        if verdict.state is State.FRESH:
            fault = f"it can't be derived again: {error}"
            found.problems.append(Problem("ledger", f"{step.name} {key}", fault))
            return
        derived = None
    recorded = facts.heads[step.name][key].output_fingerprint
    # A window that crashed kept its earlier rows.
    if derived is None or (verdict.state is State.FAILED and recorded != derived.fingerprint):
        found.not_compared[f"{step.name}: {verdict.state}"] += 1
        return
    found.compared[step.name] += 1
    for target, rows in zip(step.targets, derived.rows, strict=True):
        found.rows += len(rows)
        found.problems += (
            Problem(target.table.name, name, fault, step.name, key)
            for name, fault in _differences(target.table, target.stored(connection, key), rows)
        )


def check_ownership(connection: Connection) -> Iterator[Problem]:
    """Rows in a window that no step has filled, which no sync would ever replace."""
    writers: dict[Table, list[tuple[DerivedStep, Target]]] = defaultdict(list)
    for step in derived_steps():
        for target in step.targets:
            writers[target.table].append((step, target))
    for table, owners in writers.items():
        filled = {step: set(filled_windows(connection, step)) for step, _ in owners}
        if "window_key" in table.c:
            keys = set(connection.scalars(select(table.c.window_key).distinct()))
            for key in sorted(keys.difference(*filled.values())):
                named = select(*table.primary_key).where(table.c.window_key == key)
                yield from (_orphan(table, row._asdict()) for row in connection.execute(named))
        elif table is bulletin:
            for row in connection.execute(select(bulletin)):
                year, key = str(row.year), bulletin_key(row.year, row.number)
                listed = row.listing_page_id and year in filled[graph.BULLETIN_LINKS]
                if not (key in filled[graph.ARTICLES] if row.page_id else listed):
                    yield _orphan(table, row._asdict())


def filled_windows(connection: Connection, step: DerivedStep) -> list[str]:
    heads = ledger.heads(connection, steps=[step.name])[step.name]
    return sorted(key for key, last in heads.items() if last.output_fingerprint is not None)


def _orphan(table: Table, row: Row) -> Problem:
    return Problem(table.name, _key(table, row), "no window owns it")


def _key(table: Table, row: Row) -> str:
    return " / ".join(str(row.get(column.name)) for column in table.primary_key)


def _differences(
    table: Table, stored: Sequence[Row], derived: Sequence[Row]
) -> Iterator[tuple[str, str]]:
    held = {_key(table, row): row for row in stored}
    for row in derived:
        name = _key(table, row)
        if (own := held.pop(name, None)) is None:
            yield name, "it is missing"
        # JSON gives a tuple back as a list.
        elif wrong := [
            c for c in row if own[c] != row[c] and fingerprint(own[c]) != fingerprint(row[c])
        ]:
            yield name, f"the pages give another {', '.join(wrong)}"
    yield from ((name, "the pages don't give it") for name in held)
