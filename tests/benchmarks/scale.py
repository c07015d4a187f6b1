"""What grows with the archive: the time of doing nothing, and peak memory."""

import os
import time
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.definitions import defs
from bocajarro_assets.download.client import Downloader
from bocajarro_assets.engine.replanning import Replanner
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from tests.benchmarks.bench import (
    LAST_YEAR,
    best_seconds,
    bocajarro,
    settings_for,
    simulator,
    table,
    years,
)
from tests.benchmarks.peers import HARMLESS_CHANGE, count_articles, derive_after

ARTICLE = f"{LAST_YEAR}/100/001"
IDLE_COMMANDS = ("sync", "status", "plan", f"show {ARTICLE}", f"why {ARTICLE}")


def tenth(size):
    """The latest years are the fullest: 4 of the 47 hold a tenth of the articles."""
    return max(1, round(size / 12))


@cache
def built(folder, size, database_url=None):
    """An archive of the last `size` years, which the benchmarks share, and what it cost."""
    home = folder / f"years{size}{'-postgresql' if database_url else ''}"
    with simulator(years(size)) as mirror:
        cost = bocajarro(settings_for(home, mirror, database_url=database_url), "sync", "--all")
    return settings_for(home, database_url=database_url), cost


def idle_seconds(folder, size):
    home = built(folder, size)[0].home
    with simulator(years(size)) as mirror:
        settings = settings_for(home, mirror)
        found = {
            f"`{command.split()[0]}`": min(
                bocajarro(settings, *command.split()).seconds for _ in range(3)
            )
            for command in IDLE_COMMANDS
        }
        return found | tick_seconds(settings)


@contextmanager
def sensors(settings):
    """Yields a function that runs one tick of a sensor, which must launch nothing."""
    repository = defs.get_repository_def()
    with (
        patch.dict(os.environ, settings.environment() | {"BOCAJARRO_POLL_SECONDS": "1"}),
        Archive(settings) as archive,
        open_instance(archive) as instance,
    ):

        def tick(name, cursor=None):
            context = dg.build_sensor_context(instance, cursor, repository_def=repository)
            outcome = defs.resolve_sensor_def(name).evaluate_tick(context)
            assert not outcome.run_requests
            return outcome.cursor

        yield tick


def planning_seconds(settings, tick):
    def after_an_attempt():
        """It reaches every asset after `articles`, and leaves nothing to launch."""
        with Archive(settings) as archive, archive.write() as connection:
            last = ledger.head(connection, "articles", f"{LAST_YEAR}-100")
            ledger.record(connection, last._replace(incomplete=last.incomplete ^ 1))
        return best_seconds(1, lambda: tick("catch_up"))

    def afresh():
        with patch("bocajarro_assets.orchestration.sensors._PLANS", Replanner(GRAPH)):
            return best_seconds(1, lambda: tick("catch_up"))

    return {
        "A `catch_up` tick that plans after a change": min(after_an_attempt() for _ in range(6)),
        "A `catch_up` tick that plans afresh": min(afresh() for _ in range(3)),
    }


def tick_seconds(settings):
    with sensors(settings) as tick:

        def poll_seconds():
            time.sleep(1)  # An index that was seen a moment ago is not asked for.
            with patch.object(
                Downloader, "fetch", autospec=True, side_effect=Downloader.fetch
            ) as spy:
                seconds = best_seconds(1, lambda: tick("watch_gazette"))
            assert spy.called
            return seconds

        cursor = tick("catch_up")
        return {
            "A `watch_gazette` tick that polls": min(poll_seconds() for _ in range(3)),
            "A `catch_up` tick after that": best_seconds(5, lambda: tick("catch_up", cursor)),
        } | planning_seconds(settings, tick)


def measure_idle(folder, size):
    small, large = idle_seconds(folder, 1), idle_seconds(folder, size)
    row = table("With nothing to do", "Work", "1 year", f"{size} years", "Ratio")
    for work in small:
        row(
            work,
            f"{small[work]:.3f} s",
            f"{large[work]:.3f} s",
            f"{large[work] / small[work]:.1f}×",
        )


def costs(folder, size):
    settings, first_sync = built(folder, size)
    exported = folder / "export.parquet"
    found = {
        "`sync --all`": first_sync,
        "`verify --all`": bocajarro(settings, "verify", "--all"),
        "`check --html`": bocajarro(settings, "check", "--html", folder / "report.html"),
        "`export --format parquet`": bocajarro(settings, "export", "--output", exported),
        # Last, as it leaves the archive derived by other code.
        "Deriving everything again": derive_after(HARMLESS_CHANGE, settings, folder),
    }
    exported.unlink()
    return count_articles(settings.home / "archive.db"), found


def measure_memory(folder, size):
    (few, small), (many, large) = costs(folder, tenth(size)), costs(folder, size)
    sizes = f"{few:,} articles", f"{many:,} articles"
    row = table("Peak memory of the largest process", "Work", *sizes, "Ratio")
    for work in small:
        cells = (
            f"{each.megabytes:.0f} MB, {each.seconds:.0f} s" for each in (small[work], large[work])
        )
        row(work, *cells, f"{large[work].megabytes / small[work].megabytes:.2f}×")
