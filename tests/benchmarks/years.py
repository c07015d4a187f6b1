"""Five years of polls, revisits and new bulletins, on a clock that is moved on day by day.

Every bulletin is published and seen in its index. One in `SHARE` is archived and revisited, so
sizes are multiplied by that, which overstates what the polls keep.
"""

import os
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import partial
from statistics import median
from unittest.mock import patch

import dagster as dg
from sqlalchemy import func, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WHOLE, year_address
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.forecast import choose_revisits, last_looks
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.orchestration import retention
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.orchestration.sensors import catch_up, watch_gazette
from bocajarro_assets.quality.reporting import take_snapshot
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import page
from tests.benchmarks.bench import bocajarro, settings_for, table
from tests.support.archiving import HTML, settle
from tests.support.clock import clock_ahead

YEARS = range(2021, 2026)
SHARE = 12
POLLS_A_DAY = 3
"""Of 288. The ticks that are timed show that the others would store nothing."""
TICKS = 50


class Life:
    """An archive that follows a gazette from its first bulletin."""

    def __init__(self, archive, runner, site):
        self.archive, self.runner, self.site, self.gazette = archive, runner, site, site.source
        self.asked = ["2021-001"]
        selection.ask_from(archive, str(YEARS[0]), [GRAPH["year_page"]])
        selection.ask_partitions(archive, HTML, self.asked)
        settle(archive)

    def look(self, assets, keys, **options):
        list(self.runner.run(assets, keys, Options(refresh_before=now(), **options)))

    def live(self, day):
        key = self.gazette.publish(day.year) if day.weekday() < 5 else None
        for _ in range(POLLS_A_DAY):
            for poll in selection.polls(self.archive, GRAPH):
                self.look(*poll)
        if key and int(key[5:]) % SHARE == 0:
            self.asked.append(key)
            selection.ask_partitions(self.archive, HTML, [key])
            settle(self.archive)
        self.look(GRAPH.jobs["archive"], [WHOLE])
        with self.archive.read() as connection:
            looks = last_looks(connection)
        due = choose_revisits(
            plan(self.archive, GRAPH), looks, self.archive.settings.revisit_budget
        )
        self.look(
            [each for each in GRAPH.jobs["bulletins"] if each.name != "pdfs"], due, is_revisit=True
        )
        if day.toordinal() % SHARE == 0:
            take_snapshot(self.archive)
        self.site.reset()

    def pages(self):
        with self.archive.read() as connection:
            return connection.scalar(select(func.count()).select_from(page))


@contextmanager
def life(home):
    with (
        serve(Gazette([YEARS[0]], 1, 24)) as site,
        Archive(settings_for(home, site.url, workers=1, pdfs=False)) as archive,
        Runner(archive, GRAPH) as runner,
    ):
        yield Life(archive, runner, site)


def set_clock(clock, day):
    clock.offset = datetime(day.year, day.month, day.day, 12, tzinfo=UTC) - datetime.now(UTC)


def megabytes(archive):
    with archive.read() as connection:
        connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return (archive.settings.home / "archive.db").stat().st_size / 1e6


def synced_once(lived, home):
    """The size of the gazette's own content: an archive of the same bulletins, with no history."""
    with Archive(lived.archive.settings.model_copy(update={"home": home})) as archive:
        years = sorted({key[:4] for key in lived.asked})
        selection.ask_partitions(archive, [GRAPH["year_page"]], years)
        selection.ask_partitions(archive, HTML, lived.asked)
        settle(archive)
        size = megabytes(archive)
    shutil.rmtree(home)
    return size


def ticks(lived, clock, day):
    """Yields the CPU time of each: a poll that finds nothing, and `catch_up` finding nothing."""
    set_clock(clock, day)
    settle(lived.archive)
    index = year_address(day.year).path
    lived.gazette.replace(index, lived.gazette.page(index))  # So that serving it costs nothing.
    with open_instance(lived.archive) as instance:
        context, cursor = partial(dg.build_sensor_context, instance=instance), None
        for number in range(TICKS):
            set_clock(clock, day)
            clock.offset += timedelta(minutes=5 * (number + 1))
            # The sensor would plan on every tick if the real time were not the archive's.
            with (
                patch.dict(os.environ, lived.archive.settings.environment()),
                patch("time.time", lambda: now().timestamp()),
            ):
                lived.site.reset()
                started = time.process_time()
                watch_gazette(context())
                cursor = catch_up(context(cursor=cursor)).cursor
                spent = time.process_time() - started
            assert lived.site.count(index) == 1
            yield spent


def dagster_megabytes(home):
    """In use, since SQLite keeps a file's free pages for what comes next."""
    used = "SELECT (page_count - freelist_count) * page_size / 1e6 FROM "
    used += "pragma_page_count, pragma_freelist_count, pragma_page_size"
    total = 0
    for path in home.glob("dagster/**/*.db"):
        with closing(sqlite3.connect(path)) as connection:
            total += connection.execute(used).fetchone()[0]
    return total


def measure_dagster(folder):
    """What stays of a year's runs once they are old. That depends only on the partitions."""
    row = table("Dagster's storage", "Looks at each bulletin", "MB", "Once old, MB a year")
    with serve(Gazette([YEARS[0]], 21, 24)) as site, patch.dict(os.environ):
        settings = settings_for(folder / "dagster", site.url, pdfs=False)
        with Archive(settings) as archive:
            open_instance(archive).dispose()
            empty = dagster_megabytes(settings.home)
            for looks in (1, 2, 3):
                bocajarro(settings, "sync", "--all", "--refresh")
                before = dagster_megabytes(settings.home)
                with clock_ahead(days=31 * looks), open_instance(archive) as instance:
                    retention.tidy(instance, archive)
                kept = (dagster_megabytes(settings.home) - empty) * SHARE
                row(looks, f"{before:.1f}", f"{kept:.0f}")


def measure(folder, size):
    measure_dagster(folder)
    row = table("Years of running", "Year", "Bulletins", "Content, MB", "Beyond the content, MB")
    first, last = date(YEARS[0], 1, 4), date(YEARS[-1], 12, 31)
    with clock_ahead() as clock:
        set_clock(clock, first)
        with life(folder / "young") as young, life(folder / "old") as old:
            before = 0, 0, 0
            for day in (first + timedelta(n) for n in range(1, (last - first).days + 1)):
                set_clock(clock, day)
                old.live(day)
                if (day.month, day.day) == (12, 31):
                    content = synced_once(old, folder / "once")
                    totals = len(old.asked), content, megabytes(old.archive) - content
                    added = (round((a - b) * SHARE) for a, b in zip(totals, before, strict=True))
                    row(day.year, *added)
                    before = totals
            stored = old.pages()
            pairs = list(zip(ticks(young, clock, first), ticks(old, clock, last), strict=True))
            day_one, year_five = (median(each) * 1000 for each in zip(*pairs, strict=True))
            row = table("A tick", "Day one, ms", "After five years, ms", "Ratio", "Pages it stored")
            ratio = f"{year_five / day_one:.2f}"
            row(f"{day_one:.0f}", f"{year_five:.0f}", ratio, old.pages() - stored)
