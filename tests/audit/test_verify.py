"""`verify` names what is bad, and only that."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest
import zstandard

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.audit import verifying
from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.store.tables import page
from tests.support.archiving import archive_everything, rows, settle
from tests.support.tampering import tamper


def faults(cli, table):
    outcome = cli("verify", "--all", "--json")
    assert outcome.code == 1
    return {
        each["name"]: each["fault"] for each in outcome.json["problems"] if each["table"] == table
    }


def test_each_bad_page_is_named(archive, site, cli):
    archive_everything(archive)
    settle(archive, refresh=True)
    sound = cli("verify", "--json")
    assert (sound.code, sound.json["pages"]) == (0, len(rows(archive, page)))
    assert sound.json["compared"]["articles"] == 6

    def downloads(name):
        return rows(archive, page, url=f"{WWW}/boc/{name}.html")

    names = ("2019/001/001", "2019/001/002", "2019/001/003", "2020/001/001")
    rotten, altered, misled, forged = map(downloads, names)
    change = "UPDATE page SET content = :new WHERE id = :id"
    tamper(archive, change, id=rotten[0].id, new=b"rot")
    tamper(archive, change, id=altered[0].id, new=zstandard.compress(b"x" * altered[0].size))
    mislead = "UPDATE page SET shared_content_with_page_id = :new WHERE id = :id"
    tamper(archive, mislead, id=misled[1].id, new=forged[0].id)
    tamper(archive, change, id=forged[0].id, new=zstandard.compress(b"x"))
    forge = "UPDATE page SET sha256 = :new, size = 1 WHERE url = :url"
    tamper(archive, forge, url=forged[0].url, new=hashlib.sha256(b"x").hexdigest())

    found = {int(name.split()[0]): fault for name, fault in faults(cli, "page").items()}
    assert set(found) == {each.id for each in (*rotten, *altered, misled[1])}
    assert "not a sound zstd frame" in found[rotten[0].id]
    assert f"shares with page {altered[0].id} hashes to" in found[altered[1].id]
    assert "another page" in found[misled[1].id]
    assert "not those that the ledger recorded" in faults(cli, "ledger")["article_pages 2020-001"]


def test_each_bad_row_is_named_and_a_rebuild_mends_it(archive, site, cli):
    archive_everything(archive)
    tamper(archive, "UPDATE article SET body = 'x', kind = 'x' WHERE id = '2019/001/001'")
    tamper(archive, "UPDATE article SET id = '2019/002/009' WHERE id = '2019/002/001'")
    assert faults(cli, "article") == {
        "2019/001/001": "the pages give another kind, body",
        "2019/002/001": "it is missing",
        "2019/002/009": "the pages don't give it",
    }
    assert "Bad article 2019/001/001" in cli("verify").out

    forget(archive, GRAPH["articles"], lambda key: key < "2020")
    stale = cli("verify", "--json")
    assert (stale.code, stale.json["not_compared"]["articles: stale"]) == (0, 3)
    settle(archive)
    assert "All is sound" in cli("verify").out

    tamper(archive, "UPDATE article SET window_key = 'x' WHERE id = '2020/001/001'")
    tamper(archive, "INSERT INTO bulletin (year, number, page_id) VALUES (1999, 7, 1)")
    assert "Bad article 2020/001/001: no partition owns it" in cli("verify").out
    assert faults(cli, "bulletin") == {"1999 / 7": "no partition owns it"}


def test_a_sync_beside_it_raises_no_alarm(archive, site, gazette):
    def keep_syncing():
        archive_everything(archive)
        gazette.edit("2020/001/001", "Párrafo añadido.")
        gazette.publish()
        settle(archive, refresh=True)

    with ThreadPoolExecutor(1) as thread:
        syncing = thread.submit(keep_syncing)
        while not syncing.done():
            assert not any(found.problems for found in verifying.verify(archive, everything=True))
        syncing.result()


@pytest.mark.parametrize("database_url", [None])
def test_the_seed_chooses_the_sample_and_processes_find_the_same(archive, site, monkeypatch):
    def bad_partitions(**options):
        problems = (
            each for found in verifying.verify(archive, **options) for each in found.problems
        )
        return {each.window for each in problems if each.table == "article"}

    archive_everything(archive)
    tamper(archive, "UPDATE article SET title = 'x'")
    monkeypatch.setattr(verifying, "SAMPLE", 2)
    assert len(bad_partitions(seed=1)) == 2
    assert bad_partitions(seed=1) == bad_partitions(seed=1) != bad_partitions(seed=2)
    monkeypatch.setattr(verifying, "_TASKS_WORTH_PROCESSES", 1)
    assert len(bad_partitions(everything=True)) == 6


def test_a_partition_with_one_bad_page_is_compared_all_the_same(archive, site, gazette, cli):
    gazette.replace("/boc/2020/002/001.html", "<html><body>En obras</body></html>")
    archive_everything(archive)
    tamper(archive, "UPDATE article SET title = 'Otro' WHERE id = '2020/002/002'")
    assert faults(cli, "article") == {"2020/002/002": "the pages give another title"}
