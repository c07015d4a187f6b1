"""`verify`: going over the whole archive, in short tasks that each see it at one instant."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DBAPIError

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import bulletin_key, parse_address
from bocajarro_assets.engine.assets import DerivedAsset, Partition
from bocajarro_assets.engine.facts import load_facts_for
from bocajarro_assets.engine.holdings import holding_fingerprint
from bocajarro_assets.engine.planner import Planner, State
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.worker import Worker
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.damage import remedy
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.scanning import scan
from bocajarro_assets.store.tables import bulletin, ledger_head, page
from bocajarro_assets.store.targets import Row, Target

SAMPLE = 20
"""Partitions of each asset."""
_PAGES_PER_TASK = 2000
_PARTITIONS_PER_TASK = 20
_HOLDINGS_PER_TASK = 200
_TASKS_WORTH_PROCESSES = 24


@dataclass(frozen=True)
class Problem:
    table: str
    name: str
    """A page's id and URL, a row's key, or an asset and partition of the ledger."""
    fault: str
    step: str | None = None
    window: str | None = None


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    pages: int = 0
    rows: int = 0
    compared: Counter[str] = field(default_factory=Counter)
    """Partitions, by asset."""
    not_compared: Counter[str] = field(default_factory=Counter)
    """Partitions that are waiting to be derived again, by asset and reason."""


_WITH_TABLES = [asset for asset in GRAPH.derived if asset.targets]
Task = Callable[[Archive, Connection], Findings]


def verify(archive: Archive, *, everything: bool = False, seed: int = 0) -> Iterator[Findings]:
    """Changes nothing and takes no lock, so a sync can go on beside it."""
    with archive.read() as connection:
        tasks = list(_tasks(connection, everything, seed))
    with Runner(archive, GRAPH) as runner:
        heavy = len(tasks) >= _TASKS_WORTH_PROCESSES
        yield from runner.spread([partial(_run, task) for task in tasks], heavy=heavy)


def _tasks(connection: Connection, everything: bool, seed: int) -> Iterator[Task]:
    first = connection.scalar(select(func.min(page.c.id)))
    while first is not None:
        yield partial(_check_pages, first)
        later = select(func.min(page.c.id)).where(page.c.id >= first + _PAGES_PER_TASK)
        first = connection.scalar(later)
    partitions = select(page.c.window_key).union(select(ledger_head.c.window_key))
    for keys in _split(sorted(connection.scalars(partitions)), _HOLDINGS_PER_TASK):
        yield partial(_holdings, keys)
    yield _ownership
    for asset in _WITH_TABLES:
        filled = filled_partitions(connection, asset)
        if not everything and len(filled) > SAMPLE:
            filled = sorted(Random(f"{seed} {asset.name}").sample(filled, SAMPLE))
        for keys in _split(filled, _PARTITIONS_PER_TASK):
            yield partial(_partitions, asset, keys)


def _split(keys: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (keys[start : start + size] for start in range(0, len(keys), size))


def _holdings(keys: Sequence[str], archive: Archive, connection: Connection) -> Findings:
    found = Findings()
    for key in keys:
        check_holdings(connection, key, found)
    return found


def _ownership(archive: Archive, connection: Connection) -> Findings:
    return Findings(list(check_ownership(connection)))


def _partitions(
    asset: DerivedAsset, keys: Sequence[str], archive: Archive, connection: Connection
) -> Findings:
    found = Findings()
    for key in keys:
        check_partition(archive, connection, asset, key, found)
    return found


def _run(task: Task, worker: Worker) -> Findings:
    with worker.archive.snapshot() as connection:
        return task(worker.archive, connection)


def _check_pages(first: int, archive: Archive, connection: Connection) -> Findings:
    found = Findings()
    for row, _, damage in scan(connection, page.c.id.between(first, first + _PAGES_PER_TASK - 1)):
        found.pages += 1
        address = parse_address(row.url)
        filed = row.url, row.name, row.window_key
        if not address or filed != (address.url, address.kind, address.partition):
            damage = damage or "its name, partition and address don't agree"
        elif damage:
            damage += f". {remedy(row.url)}"
        if damage:
            found.problems.append(Problem(page.name, f"{row.id} ({row.url})", damage))
    return found


def check_holdings(connection: Connection, key: str, found: Findings) -> None:
    """A page that was slipped in, dropped or rewritten with its digest shows only here."""
    heads = ledger.heads(connection, key, key)
    try:
        stored = pages.versions(connection, key)
    except ValueError:
        return  # A row with a foreign address, which `_check_pages` names.
    for asset in GRAPH.raw:
        own = pages.of_kinds(stored, asset.kinds)
        last = heads[asset.name].get(key)
        recorded = (last and last.output_fingerprint) or holding_fingerprint({})
        if recorded != holding_fingerprint(own):
            fault = "the partition's pages are not those that the ledger recorded"
            found.problems.append(Problem("ledger", f"{asset.name} {key}", fault))


def check_partition(
    archive: Archive, connection: Connection, asset: DerivedAsset, key: str, found: Findings
) -> None:
    facts = load_facts_for(archive, connection, (asset,), key)
    verdict = Planner(GRAPH, facts).verdict(asset, key)
    if verdict.state not in (State.FRESH, State.FAILED):
        found.not_compared[f"{asset.name}: {verdict.state}"] += 1
        return
    try:
        derived = asset.function(Partition(key, archive, connection, facts))
    except DBAPIError:
        raise
    except Exception as error:
        if verdict.state is State.FRESH:
            fault = f"it can't be derived again: {error}"
            found.problems.append(Problem("ledger", f"{asset.name} {key}", fault))
            return
        derived = None
    recorded = facts.heads[asset.name][key].output_fingerprint
    # A partition that crashed kept its earlier rows.
    if derived is None or (verdict.state is State.FAILED and recorded != derived.fingerprint):
        found.not_compared[f"{asset.name}: {verdict.state}"] += 1
        return
    found.compared[asset.name] += 1
    for target in asset.targets:
        rows = derived.tables[target.table]
        found.rows += len(rows)
        found.problems += (
            Problem(target.table.name, name, fault, asset.name, key)
            for name, fault in _differences(target.table, target.stored(connection, key), rows)
        )


def check_ownership(connection: Connection) -> Iterator[Problem]:
    """Rows in a partition that no asset has filled, which no sync would ever replace."""
    writers: dict[Table, list[tuple[DerivedAsset, Target]]] = defaultdict(list)
    for asset in _WITH_TABLES:
        for target in asset.targets:
            writers[target.table].append((asset, target))
    for table, owners in writers.items():
        filled = {asset.name: set(filled_partitions(connection, asset)) for asset, _ in owners}
        if "window_key" in table.c:
            keys = set(connection.scalars(select(table.c.window_key).distinct()))
            for key in sorted(keys.difference(*filled.values())):
                named = select(*table.primary_key).where(table.c.window_key == key)
                yield from (_orphan(table, row._asdict()) for row in connection.execute(named))
        elif table is bulletin:
            for row in connection.execute(select(bulletin)):
                year, key = str(row.year), bulletin_key(row.year, row.number)
                listed = row.listing_page_id and year in filled["bulletin_links"]
                if not (key in filled["articles"] if row.page_id else listed):
                    yield _orphan(table, row._asdict())


def filled_partitions(connection: Connection, asset: DerivedAsset) -> list[str]:
    heads = ledger.heads(connection, assets=[asset.name])[asset.name]
    return sorted(key for key, last in heads.items() if last.output_fingerprint is not None)


def _orphan(table: Table, row: Row) -> Problem:
    return Problem(table.name, _key(table, row), "no partition owns it")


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
