"""What is due. The commands and the tests ask until nothing is, and the sensor once a tick."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from bocajarro_assets.boc.addresses import FIRST_YEAR, WHOLE
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.engine import requests
from bocajarro_assets.engine.assets import Asset, Graph, RawAsset
from bocajarro_assets.engine.facts import load_facts
from bocajarro_assets.engine.partitions import EVERYWHERE, Scope
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

SLOW_PARTITIONS_AT_A_TIME = 8

Batch = dict[str, tuple[Asset, ...]]
"""The assets of one job to materialize, by partition."""


def plan(
    archive: Archive, graph: Graph, *, impatient: bool = False, pdfs: bool | None = None
) -> Planner:
    """While PDFs are turned off, here or by the setting, the requests for them rest."""
    with archive.read() as connection:
        facts = load_facts(archive, connection, graph)
    if not (archive.settings.pdfs if pdfs is None else pdfs):
        facts.resting = {
            each.name: "PDFs are turned off" for each in graph.raw if not each.by_default
        }
    for asset in graph:
        if reason := asset.obstacle(archive.settings):
            facts.resting[asset.name] = reason
    return Planner(graph, facts, impatient=impatient)


def due(
    planner: Planner,
    scope: Scope = EVERYWHERE,
    *,
    offline: bool = False,
    staged: bool = True,
    titles_first: bool = False,
    chosen: Callable[[Asset], list[str]] | None = None,
) -> Iterator[Batch]:
    """In the order to run them. Running one may change what is due after it.

    `scope` narrows only slow jobs and those that download: what follows from them has to be right.
    `staged` leaves each raw asset that `waits` to a later batch, and `titles_first` derives what
    it can in the meantime. `chosen` stands in for `planner.due`.
    """
    graph, calendar = planner.graph, planner.facts.calendar
    for name, job in graph.jobs.items():
        usable = [each for each in job if not (offline and isinstance(each, RawAsset))]
        wanted = {asset: set((chosen or planner.due)(asset)) for asset in usable}
        stages: dict[int, Batch] = defaultdict(dict)
        for key in sorted(set().union(*wanted.values())):
            narrowed = graph.downloads(name) or job[0].slow
            if narrowed and not scope.holds(job[0].partitions, key, calendar):
                continue
            assets = _with_followers(planner, wanted, key)
            raw = [each for each in assets if isinstance(each, RawAsset)] if staged else []
            if later := next((each for each in raw[1:] if each.waits), None):
                end = assets.index(later)
                early = titles_first or raw[0].waits
                rest = [each for each in assets[end:] if early and each not in raw]
                assets = assets[:end] + [each for each in rest if each not in graph.checks]
            stages[job.index(raw[0]) if raw else -1][key] = tuple(assets)
        for batch in (stages[stage] for stage in sorted(stages)):
            yield from _in_slices(batch) if job[0].slow else [batch]


def _in_slices(batch: Batch) -> Iterator[Batch]:
    """Newest first. Between two, whatever else has become due gets its turn."""
    keys = sorted(batch, reverse=True)
    for start in range(0, len(keys), SLOW_PARTITIONS_AT_A_TIME):
        yield {key: batch[key] for key in keys[start : start + SLOW_PARTITIONS_AT_A_TIME]}


def _with_followers(planner: Planner, wanted: dict[Asset, set[str]], key: str) -> list[Asset]:
    """Each asset that is due for a partition, and those after it that it may make due."""
    taken: list[Asset] = []
    for asset, keys in wanted.items():
        follows = any(needed.asset in taken for needed in asset.inputs)
        allowed = not isinstance(asset, RawAsset) or planner.facts.asks_for(asset.name, key)
        if key in keys or (follows and allowed):
            taken.append(asset)
    return taken


def circumstances(archive: Archive, graph: Graph, *, with_progress: bool = True) -> str:
    """A digest of all that a plan depends on but the clock, at no cost.

    A poll that finds nothing new leaves it as it was. So, without `with_progress`, does all work
    on the bulletins and what follows from them.
    """
    indexes = [asset.name for asset in graph.indexes]
    keys = [WHOLE, *map(str, range(FIRST_YEAR, canary_date(now()).year + 2))]
    sources = dict.fromkeys(each for asset in graph for each in asset.sources)
    with archive.read() as connection:
        parts = [
            ledger.ledger_mark(connection, apart_from=indexes) if with_progress else None,
            sorted(ledger.heads_at(connection, keys, indexes)),
            requests.listed(connection),
            [each.load(connection) for each in sources],
        ]
    files = [asset.files(archive.settings) for asset in graph.derived if asset.files]
    return ledger.fingerprint([parts, files, [asset.code_version for asset in graph]])
