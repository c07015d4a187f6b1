"""The index follows the archive, and survives what happens to its files."""

import os
import shutil
import subprocess
import sys

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.search.answers import ArchiveSearch
from bocajarro_assets.search.index import IndexUnavailableError, index_folder
from bocajarro_assets.store import ledger
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.filters import read_filter
from tests.support.archiving import HTML, archive_everything, settle, verdict
from tests.support.searching import found

pytestmark = pytest.mark.usefixtures("site")
EDITED = "2019/002/001"
KILLED_BEFORE_SEALING = """
import os
from bocajarro_assets.cli.options import open_archive
from bocajarro_assets.search.index import index_folder
from bocajarro_assets.search import index

index.write_seal = lambda *_: os.kill(os.getpid(), 9)
archive = open_archive()
index.update_index(archive.read(), index_folder(archive.settings))
"""


@pytest.fixture
def database_url():
    return None


def indexed(archive):
    with archive.read() as connection:
        return ledger.latest_entry(connection, "search_index", "all").details["bulletins indexed"]


def change_without_indexing(archive, gazette):
    gazette.edit(EDITED, "Zumaque.")
    with Runner(archive, GRAPH) as runner:
        list(runner.run(GRAPH.jobs["bulletins"], ["2019-002"], Options(refresh_before=now())))


def test_only_what_changed_is_indexed_and_search_says_when_it_is_behind(archive, gazette):
    archive_everything(archive)
    search = ArchiveSearch(archive).search
    assert (indexed(archive), search("").bulletins_behind, settle(archive)) == (6, 0, [])
    change_without_indexing(archive, gazette)
    assert (search("zumaque").total, search("zumaque").bulletins_behind) == (0, 1)
    settle(archive)
    assert (indexed(archive), search("zumaque").total, search("").bulletins_behind) == (1, 1, 0)
    assert search("").total == 18


def test_a_lost_or_damaged_index_is_reported_and_rebuilt(archive):
    archive_everything(archive)
    folder = index_folder(archive.settings)

    def zero(path):
        path.write_bytes(bytes(20) + path.read_bytes()[20:])

    for harm in (
        lambda: shutil.rmtree(folder.parent),
        lambda: folder.rename(folder.with_name("another-version")),
        lambda: (folder / "meta.json").write_text("{"),
        lambda: next(folder.glob("*.pos")).unlink(),
        lambda: zero(next(folder.glob("*.idx"))),
    ):
        harm()
        with pytest.raises(IndexUnavailableError, match="sync --offline"):
            found(archive, "de")
        assert found(archive, EDITED) == [EDITED]
        assert verdict(archive, "search_index", "all").reason == "its files changed on disk"
        assert settle(archive, offline=True) == [("search_index", "all")]
        assert (len(found(archive, "de")), list(folder.parent.iterdir())) == (18, [folder])


def test_a_copied_index_is_checked_and_kept(archive):
    archive_everything(archive)
    for path in index_folder(archive.settings).iterdir():
        os.utime(path, (1, 1))
    assert len(found(archive, "de")) == 18
    settle(archive)
    assert (indexed(archive), settle(archive)) == (0, [])


def test_a_killed_writer_loses_nothing_that_it_committed(archive, gazette):
    archive_everything(archive)
    change_without_indexing(archive, gazette)
    environment = os.environ | archive.settings.environment()
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_SEALING], env=environment)
    assert (killed.returncode, found(archive, "zumaque")) == (-9, [EDITED])
    settle(archive)
    assert (indexed(archive), len(found(archive, "")), settle(archive)) == (0, 18, [])


def test_wiping_empties_the_index(archive):
    archive_everything(archive)
    wipe(archive, GRAPH, ["2019"])
    assert {each[:4] for each in found(archive, "de")} == {"2020"}
    wipe(archive, GRAPH)
    assert not index_folder(archive.settings).exists()
    assert found(archive, "de") == []
    settle(archive, offline=True)
    assert len(found(archive, "de")) == 18


def test_an_answer_says_how_much_of_the_period_is_archived(archive, gazette, cli):
    assert "is not read: 1980-" in cli("search", "agua").out
    gazette.remove("/boc/2020/001/001.html")
    selection.ask(archive, HTML)
    selection.ask_partitions(archive, [GRAPH["year_page"]], ["2020"])
    selection.ask_bulletins(archive, ["2020-001", "2020-003"], selection.bulletin_downloads(GRAPH))
    settle(archive)
    assert cli("search", "zumaque", "-agua", "--json").json["coverage"] == {
        "bulletins_known": 3,
        "bulletins_archived": 2,
        "articles_known": 6,
        "articles_archived": 5,
        "articles_incomplete": 0,
        "years_unread": [2019],
        "withheld": 0,
        "complete": False,
    }
    last_day = str(gazette.bulletin("2020-003").slot.published_on)
    assert ArchiveSearch(archive).search("", read_filter(last_day)).coverage.complete
    assert "«de»" in cli("search", "de").out
    assert cli("search", "de", "--form", "2020").code == 2
