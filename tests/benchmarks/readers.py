"""`serve --public` under a crowd: idle, and while a sync takes in a year."""

import random
import signal
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import chain, islice

from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import article
from tests.benchmarks.bench import settings_for, simulator, table, years
from tests.benchmarks.scale import built
from tests.support.archiving import rows
from tests.support.commands import start
from tests.support.ports import free_port

WORDS = ("subvenciones", "agua", "oposiciones", "vivienda", "ayudas+educacion")


def visits(ids, seed):
    """What a person does: search, read two articles, and look at a bulletin or the front page."""
    chance = random.Random(seed)
    while True:
        yield f"/search?q={chance.choice(WORDS)}"
        yield from (f"/articles/{each}" for each in chance.sample(ids, 2))
        yield chance.choice(["/", f"/bulletins/{chance.choice(ids)[:8]}"])


def crowd(port, ids, readers, seconds):
    """Requests a second, the slowest in seconds, and errors by status. No reader pauses."""
    started = time.monotonic()

    def read(seed):
        found = []
        with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            for path in islice(visits(ids, seed), seed % 4, None):  # Not all at the same step.
                if (asked := time.monotonic()) > started + seconds:
                    return found
                status = None
                with suppress(OSError, HTTPException):
                    connection.request("GET", path)
                    response = connection.getresponse()
                    status = response.read() and response.status
                found.append((time.monotonic() - asked, status))

    with ThreadPoolExecutor(readers) as pool:
        times, statuses = zip(*chain(*pool.map(read, range(readers))), strict=True)
    errors = dict(Counter(each for each in statuses if each != 200))
    return len(times) / (time.monotonic() - started), max(times), errors


@contextmanager
def running(settings, *arguments):
    with start(settings, *arguments, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()


def measure(folder, size):
    measure_home(built(folder, size)[0].home, max(years(size)[0] - 1, FIRST_YEAR))


def measure_home(home, year_to_add, seconds=15):
    settings, port = settings_for(home), free_port()
    with Archive(settings) as archive, archive.read() as connection:
        ids = sorted({each.id for each in rows(archive, article, "id")} - withheld_ids(connection))
    title = f"Readers of {len(ids):,} articles"
    row = table(title, "Readers", "Requests a second", "Speed", "Slowest", "Errors")
    with running(settings, "serve", "--public", "--port", port) as server:
        server.stderr.readline()
        crowd(port, ids, 8, seconds)
        found = {"1": crowd(port, ids, 1, seconds), "50": crowd(port, ids, 50, seconds)}
        with (
            simulator([year_to_add]) as mirror,
            running(settings_for(home, mirror), "sync", "--year", year_to_add, "--refresh"),
        ):
            found["50, during a sync"] = crowd(port, ids, 50, 3 * seconds)
    for name, (rate, slowest, errors) in found.items():
        row(name, f"{rate:.0f}", f"{rate / found['1'][0]:.2f}×", f"{slowest:.1f} s", errors or 0)
