"""A failing site, a restarting database, a full disk and deleted folders."""

import resource
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial

import pytest
from dagster import AssetKey
from sqlalchemy import inspect, text
from sqlalchemy.exc import OperationalError

from bocajarro_assets.demo import faults
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import metadata, pace
from tests.support.archiving import archive_everything, rows
from tests.support.commands import start
from tests.support.dagster_ui import eventually
from tests.support.recovery import MOMENTS, SEED, assert_recovers, repeats

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@on_sqlite
@pytest.mark.parametrize("turn", range(MOMENTS // 10 or 1))
def test_a_site_that_fails_a_third_of_its_requests(cli, archive, site, gazette, clean, turn):
    site.fail_randomly(1 / 3, seed=f"{SEED} {turn}")
    # Chance alone could leave a kind of fault out.
    articles = [path for path in gazette.paths() if path.endswith(".html")]
    for path, fault in zip(articles, faults.ALL, strict=False):
        site.fail(path, fault)
    with Archive(archive.settings.model_copy(update={"timeout": 0.3})) as impatient:
        archive_everything(impatient)
    assert any(request.status != 200 for request in site.requests)
    site.heal()
    assert_recovers(cli, archive, clean)


@on_postgresql
def test_postgresql_restarting_mid_run(cli, archive, site, clean, postgres):
    site.latency = 0.1
    sync = start(archive.settings, "sync", "--all")
    eventually(lambda: site.count() > 20 or sync.poll() is not None, every=0.01)
    postgres.stop()
    postgres.start()
    _, said = sync.communicate(timeout=120)
    assert sync.returncode == 1
    assert_says_plainly(said, b"connection", b"database")
    site.latency = 0
    assert_recovers(cli, archive, clean)


@on_postgresql
def test_nothing_is_written_under_a_lock_that_was_lost(archive, postgres):
    before = rows(archive, pace)
    with archive.lock("partition"):
        postgres.stop()
        postgres.start()
        for _ in range(2):
            with pytest.raises(OperationalError), archive.write() as connection:
                connection.execute(pace.update().values(paused_until=1234))
    assert rows(archive, pace) == before


def assert_says_plainly(said, *causes):
    assert b"Traceback" not in said, said.decode()
    assert any(cause in said.rpartition(b"Error: ")[2] for cause in causes), said.decode()


@contextmanager
def small_disk(folder, kibibytes):
    """Yields options for `Popen`. Afterwards the folder holds the same, with room to grow."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={kibibytes}k", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        limit = kibibytes * 1024 // 4
        yield {"preexec_fn": partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))}
        return
    try:
        yield {}
        shutil.copytree(folder, folder.with_name("moved"))
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
    shutil.copytree(folder.with_name("moved"), folder, dirs_exist_ok=True)


@on_sqlite
@pytest.mark.parametrize("kibibytes", (40, 200, 600, 1200, 2000, 3000) if MOMENTS else [3000])
def test_a_full_disk(cli, archive, site, clean, kibibytes):
    home = archive.settings.home
    archive.close()
    shutil.rmtree(home)
    home.mkdir()
    with small_disk(home, kibibytes) as options:
        sync = start(archive.settings, "sync", "--all", **options)
        _, said = sync.communicate(timeout=120)
    assert sync.returncode == 1
    assert_says_plainly(said, b"disk", b"space", b"too large")
    assert_recovers(cli, archive, clean)


def delete_dagsters_storage(archive):
    shutil.rmtree(archive.settings.dagster_home)
    if archive.settings.database_url:
        with archive.write() as connection:
            ours = {*metadata.tables, "bocajarro_version"}
            theirs = set(inspect(connection).get_table_names()) - ours
            assert {"runs", "event_logs"} <= theirs
            connection.execute(text(f"DROP TABLE {', '.join(theirs)} CASCADE"))


def test_dagsters_storage_and_the_search_index_deleted(cli, archive, site, gazette, clean):
    assert cli("sync", "--all").code == 0
    found = cli("search", "canarias", "--json")
    delete_dagsters_storage(archive)
    shutil.rmtree(archive.settings.home / "search")
    summary = assert_recovers(cli, archive, clean)
    assert summary["windows_derived"] == {"search_index": 1}
    assert repeats(site) == 0
    assert cli("search", "canarias", "--json") == found
    with open_instance(archive) as instance:
        restored = instance.get_materialized_partitions(AssetKey("articles"))
    assert restored == set(gazette.bulletin_keys())


@on_sqlite
def test_two_syncs_may_restore_the_same_events(archive, site):
    archive_everything(archive)
    syncs = [start(archive.settings, "sync") for _ in range(2)]
    assert [sync.wait(120) for sync in syncs] == [0, 0]
    with open_instance(archive) as instance:
        events = instance.fetch_materializations(AssetKey("articles"), limit=100).records
    assert sorted(each.partition_key for each in events) == site.source.bulletin_keys()
