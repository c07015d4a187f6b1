"""Search and alerts follow a sync while it runs."""

import time
from concurrent.futures import ThreadPoolExecutor

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import live
from bocajarro_assets.engine.attempts import lock_name
from bocajarro_assets.store.archive import Archive
from tests.support.archiving import archive_everything, settle
from tests.support.searching import found, in_feed


def test_titles_are_found_and_alerted_while_an_old_bulletin_holds_up_a_first_sync(
    archive, gazette, site, cli, monkeypatch
):
    monkeypatch.setattr(live, "SECONDS", 0.2)
    recent = sorted(each.id for each in gazette.articles() if each.id > "2020")
    cli("alert", "add", "-zumaque", "--from", "2020")
    paced = Archive(archive.settings.model_copy(update={"rate": 500}))
    with paced, ThreadPoolExecutor(1) as pool:
        with archive.lock(lock_name(GRAPH["articles"], "2019-001")):
            syncing, deadline = pool.submit(archive_everything, paced), time.monotonic() + 30
            while True:  # At no moment does a search fail.
                seen = sorted(found(archive, "-zumaque", first="2020")), in_feed(archive, "zumaque")
                if seen == (recent, recent) or time.monotonic() > deadline:
                    break
                time.sleep(0.05)
            assert seen == (recent, recent)
            assert site.count(gazette.article(recent[-1]).path) == 0
        syncing.result()
    assert (len(found(archive, "de")), settle(archive)) == (18, [])
