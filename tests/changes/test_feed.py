"""A copy that follows the change feed stays equal to a full export."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import duckdb
import pytest

from bocajarro_assets import RemovedArticle, open_archive
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.changes import tables as changes
from bocajarro_assets.engine.deriving import forget, wipe
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows, settle
from tests.support.docs import example
from tests.support.reader import reading
from tests.support.searching import forbid

pytestmark = pytest.mark.usefixtures("site")
on_sqlite = pytest.mark.parametrize("database_url", [None])
LATE, EDITED, PRIVATE = "2019/001/003", "2019/002/001", "2020/001/002"


class Copy:
    """Kept as the manual says."""

    def __init__(self, cli):
        self.cli, self.database, self.since = cli, duckdb.connect(), "1980-01-01"

    def pull(self):
        done = self.cli("export", "-o", "changes.parquet", "--changed-since", self.since, "--json")
        self.since = done.json["next_since"]
        self.database.execute(example("programming.md", "sql"))
        return dict(self.database.sql("SELECT id, removed FROM 'changes.parquet'").fetchall())

    def catch_up(self):
        pulled = self.pull()
        self.cli("export", "-o", "all.parquet")
        whole = self.database.sql("FROM 'all.parquet'").fetchall()
        assert self.database.sql("FROM article ORDER BY id").fetchall() == whole != []
        return pulled


@pytest.fixture
def copy(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Copy(cli)


def test_a_duckdb_copy_follows_every_kind_of_change(archive, gazette, cli, copy):
    gazette.remove(f"/boc/{LATE}.html")
    with ThreadPoolExecutor() as pool:
        sync = pool.submit(archive_everything, archive)
        while not sync.done():
            copy.pull()
        sync.result()
    copy.catch_up()
    assert copy.catch_up() == {}

    gazette.edit(EDITED, "Un párrafo más.")
    gazette.restore(f"/boc/{LATE}.html")
    settle(archive, refresh=True)
    assert copy.catch_up() == {EDITED: False, LATE: False}

    cli("withhold", PRIVATE)
    assert copy.catch_up() == {PRIVATE: True}
    cli("withhold", "--undo", PRIVATE)
    assert copy.catch_up() == {PRIVATE: False}
    forbid(gazette, f"/boc/{PRIVATE}.html")
    settle(archive, refresh=True)
    assert copy.catch_up() == {PRIVATE: True}

    forget(archive, GRAPH["articles"], lambda key: True)
    wipe(archive, GRAPH, ["2019"])
    settle(archive, offline=True)
    assert copy.catch_up() == {}


def replace(connection, key, change):
    target = next(each for each in GRAPH["articles"].targets if each.table is article)
    target.replace(connection, key, change(target.stored(connection, key)))


def retitled(found):
    return [found[0] | {"title": "Otro"}, *found[1:]]


def test_a_change_that_commits_late_is_not_missed(archive, copy):
    archive_everything(archive)
    copy.pull()
    started = Event()

    def other():
        started.set()
        with archive.write() as connection:
            replace(connection, "2020-001", lambda found: found[1:])

    with ThreadPoolExecutor() as pool, archive.write() as connection:
        replace(connection, "2019-001", retitled)
        pool.submit(other)
        started.wait()
        pulled = copy.pull() | copy.pull()
    assert pulled | copy.catch_up() == {"2019/001/001": False, "2020/001/001": True}


@on_sqlite
def test_nor_is_one_made_after_the_clock_went_back(archive, copy, monkeypatch):
    archive_everything(archive)
    copy.pull()
    monkeypatch.setattr(changes, "now", lambda: now() - timedelta(days=30))
    with archive.write() as connection:
        replace(connection, "2019-001", retitled)
    assert copy.catch_up() == {"2019/001/001": False}


@on_sqlite
def test_the_command_and_both_apis_give_the_same_changes(archive, gazette, cli):
    archive_everything(archive)
    since = now().isoformat()
    gazette.edit(EDITED, "Un párrafo más.")
    settle(archive, refresh=True)
    cli("withhold", PRIVATE)
    done = cli("export", "-o", "-", "--format", "jsonl", "--changed-since", since)
    printed = sorted(map(json.loads, done.out.splitlines()), key=lambda row: row["id"])
    assert printed[1:] == [{"id": PRIVATE, "removed": True}]
    assert printed[0]["body"] == rows(archive, article, id=EDITED)[0].body

    with reading(archive) as client:
        first = client.get("/api/changes", params={"since": since, "limit": 1}).json()
        second = client.get(f"/api/changes?since={first['next_since']}").json()
        assert client.get("/api/changes?since=ayer").status_code == 400
    assert first["changes"] + second["changes"] == printed
    assert (first["more"], second["more"]) == (True, False)
    assert f"--changed-since {second['next_since']}" in done.err

    with open_archive() as boc:
        stream = boc.changes(since)
        assert set(stream) == {boc.article(EDITED), RemovedArticle(PRIVATE)}
        assert stream.next_since == second["next_since"]
        assert len(list(boc.changes(now().date()))) == 18
        outside = {each for each in boc.changes("1980-01-01", first=2020) if each.id < "2020"}
        assert outside == {RemovedArticle(EDITED)}


@on_sqlite
def test_a_wiped_archive_is_not_passed_off_as_empty(archive, cli, tmp_path):
    archive_everything(archive)
    wipe(archive, GRAPH)
    done = cli("export", "-o", tmp_path / "a.csv", "--changed-since", "1980-01-01")
    assert (done.code, "sync --offline" in done.err) == (1, True)
