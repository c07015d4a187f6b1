"""What reads the whole ledger, at full size and in a minute: one year's, copied to the others.

The other years have no pages or articles, and nothing that is timed here reads those.
"""

import itertools
import shutil
import statistics
import time

import httpx
from sqlalchemy import select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.quality.tables import check_result
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import bulletin
from bocajarro_assets.web.serving import serving
from tests.benchmarks.bench import LAST_YEAR, bocajarro, settings_for, table, years
from tests.benchmarks.scale import ARTICLE, built, planning_seconds, sensors

YEARS, BULLETINS_A_YEAR = 47, 195
COMMANDS = ("status", "plan", f"show {ARTICLE}", f"why {ARTICLE}")
PATHS = ("/coverage", f"/articles/{ARTICLE}", "/search?q=subvenciones")


def copy_rows(connection):
    stored = [column for column in bulletin.c if not column.computed]
    bulletins = connection.execute(select(*stored).limit(BULLETINS_A_YEAR)).mappings().all()
    results = connection.execute(select(check_result).limit(BULLETINS_A_YEAR)).mappings().all()
    for year in years(YEARS)[:-1]:
        days = [each["printed_on"].replace(year=year) for each in bulletins]
        moved = [
            {**each, "year": year, "listed_on": day, "printed_on": day}
            for each, day in zip(bulletins, days, strict=True)
        ]
        connection.execute(bulletin.insert(), moved)
        moved = [{**each, "window_key": f"{year}{each['window_key'][4:]}"} for each in results]
        connection.execute(check_result.insert(), moved)


def lengthen(archive):
    """Each new partition gets the outcome of its twin in the real year, and is up to date."""
    with archive.write() as connection:
        copy_rows(connection)
    planner = plan(archive, GRAPH)
    with archive.write() as connection:
        for asset in GRAPH:
            heads = planner.facts.heads[asset.name]
            for key in planner.partitions(asset):
                twin = heads.get(key) or heads[f"{LAST_YEAR}{key[4:]}"]
                inputs = planner.input_fingerprint(asset, key, twin)
                heads[key] = twin._replace(
                    window_key=key, input_fingerprint=inputs, code_version=asset.code_version
                )
                ledger.record(connection, heads[key])


def timings(settings):
    with sensors(settings) as tick:
        found = planning_seconds(settings, tick)
    for command in COMMANDS:
        costs = (bocajarro(settings, *command.split()) for _ in range(3))
        found[f"`{command.split()[0]}`"] = min(each.seconds for each in costs)
    with (
        Archive(settings) as archive,
        serving(archive) as url,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):
        numbers = itertools.count(1)

        def get(path, syncing):
            if syncing:  # All that a sync changes for these pages is the ledger.
                with archive.write() as connection:
                    key = f"{LAST_YEAR}-{next(numbers):03}"
                    ledger.record(connection, ledger.head(connection, "articles", key))
            started = time.perf_counter()
            client.get(path).raise_for_status()
            return time.perf_counter() - started

        for path, syncing in itertools.product(PATHS, (False, True)):
            name = f"`GET {path}`, {'during a sync' if syncing else 'at rest'}"
            found[name] = statistics.median(get(path, syncing) for _ in range(15))
    return found


def measure(folder, size):
    short, long = built(folder, 1)[0], settings_for(folder / "long-ledger")
    shutil.copytree(short.home, long.home)
    with Archive(long) as archive:
        lengthen(archive)
    small, large = timings(short), timings(long)
    row = table("With a long ledger", "Work", "1 year", f"{YEARS} years", "Ratio")
    for work in small:
        cells = (f"{each[work] * 1000:.0f} ms" for each in (small, large))
        row(work, *cells, f"{large[work] / small[work]:.1f}×")
