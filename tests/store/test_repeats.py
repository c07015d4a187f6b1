"""Looks that find nothing new cost next to nothing, to keep and to read."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import event

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.boc.addresses import bulletin_address, known_address, year_address
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.history.versions import timeline
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import pages
from bocajarro_assets.store.appending import append
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import Download, Provenance
from bocajarro_assets.store.tables import failure, ledger, page
from tests.support.archiving import archive_everything, poll, rows
from tests.support.clock import clock_ahead

START = datetime(2024, 4, 18, tzinfo=UTC)
INDEX = year_address(2020)
on_sqlite = pytest.mark.parametrize("database_url", [None])


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([2020], 1, 1)])
def test_a_day_of_polls_keeps_one_look(archive, site, gazette):
    def kept():
        looks = rows(archive, page, url=INDEX.url), rows(archive, ledger, step="year_page")
        return tuple(map(len, looks))

    with clock_ahead(hours=12 - now().hour) as clock:
        archive_everything(archive)
        for day in (1, 2):
            for _ in range(3):
                site.reset()
                poll(archive)
                assert INDEX.path in site.paths()
            assert kept() == (1 + day, 1 + day)
            clock.offset += timedelta(days=1)
        gazette.remove(INDEX.path)
        for _ in range(3):
            poll(archive)
    assert len(rows(archive, failure, url=INDEX.url)) == 1


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([2020], 1, 2)])
def test_a_revisit_stores_only_the_articles_that_changed(archive, site, gazette):
    archive_everything(archive)
    gazette.edit("2020/001/002", "Párrafo añadido.")
    with clock_ahead(days=9), Runner(archive, GRAPH) as runner:
        options = Options(refresh_before=(revisited := now()), is_revisit=True)
        list(runner.run(GRAPH.jobs["bulletins"], ["2020-001"], options))
    same, edited = (known_address(f"/boc/2020/001/00{n}.html") for n in (1, 2))
    assert [len(rows(archive, page, url=each.url)) for each in (same, edited)] == [1, 2]
    with archive.read() as connection:
        (version,) = timeline(connection, same, None).versions
    assert version.downloads == 2 and version.last_seen > revisited


def with_repeats(home, repeats):
    """A page as polls every five minutes used to leave it."""
    archive = Archive(Settings(home=home))
    looks = [
        Download(
            INDEX, b"A", START + timedelta(minutes=5 * n), Provenance.SITE, (), 304 if n else 200
        )
        for n in range(repeats)
    ]
    with archive.write() as connection:
        append(connection, INDEX.partition, looks)
    return archive


def work_of(archive, action):
    """Tens of SQLite's instructions, which unlike time are the same in every run."""
    steps = count()
    archive.engine.dispose()

    @event.listens_for(archive.engine, "connect")
    def watch(connection, _):
        connection.set_progress_handler(lambda: next(steps) < 0, 10)

    action()
    return next(steps)


def test_reading_does_not_grow_with_repeats_nor_restoring_faster_than_they(tmp_path):
    def costs(repeats):
        with with_repeats(tmp_path / f"{repeats}", repeats) as archive:

            def read():
                with archive.read() as connection:
                    (version,) = pages.versions_of(connection, INDEX)
                assert version.last_seen == START + timedelta(minutes=5 * (repeats - 1))

            reading = work_of(archive, read)
            backup = export_warc(archive, tmp_path / "backup.warc").path
        with Archive(Settings(home=tmp_path / f"new-{repeats}")) as new:
            restoring = work_of(new, lambda: import_warc(new, backup))
            assert len(rows(new, page, "id")) == repeats
        return reading, restoring / repeats

    few, many = costs(200), costs(1600)
    assert many[0] <= few[0] + 1 and many[1] <= few[1] * 1.2


LOOKS = st.tuples(
    st.integers(0, 12), st.sampled_from([b"A", b"B"]), st.sampled_from([200, 304, "file", "warc"])
)


def test_passing_over_repeats_never_changes_the_versions(archive):
    numbers = count(1)

    @settings(
        max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(LOOKS, min_size=1, max_size=14))
    def check(looks):
        address = bulletin_address(2020, next(numbers))
        with archive.write() as connection:
            for day, content, how in looks:
                is_served = isinstance(how, int)
                source = Provenance.SITE if is_served else Provenance.IMPORT
                headers = [] if how == "file" else [("server", "Apache")]
                served = source, headers, how if is_served else 200
                download = Download(address, content, START + timedelta(day), *served)
                append(connection, address.partition, [download])
            outline, whole = (
                pages.versions(connection, address.partition, every=every)[address.url]
                for every in (False, True)
            )
        assert [(each.id, each.last_seen) for each in outline] == [
            (each.id, each.last_seen) for each in whole
        ]

    check()
