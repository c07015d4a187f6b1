"""A plan that is kept and updated says what a new one would."""

import random
import time
from datetime import timedelta

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.engine.replanning import Replanner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.search.index import index_folder, remove_index
from bocajarro_assets.store import ledger
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import Outcome
from tests.support.archiving import archive_everything, everything_in, poll


@pytest.fixture
def gazette():
    return Gazette(range(2016, 2021), 2, 1)


@pytest.fixture
def plans(archive, site):
    archive_everything(archive)
    plans = Replanner(GRAPH)
    everything_in(plans.plan(archive))
    return plans


def record(archive, attempt):
    with archive.write() as connection:
        ledger.record(connection, attempt)


def test_any_attempts_are_taken_in_without_a_new_plan(archive, plans):
    rolls, heads = random.Random(0), plan(archive, GRAPH).facts.heads
    attempts = [last for name in sorted(heads) if name != "robots" for last in heads[name].values()]
    changes = [
        {"output_fingerprint": "other", "facet_fingerprint": "other"},
        {"outcome": Outcome.CLEARED, "output_fingerprint": None},
        {"outcome": Outcome.FAILED, "reason": "broken", "due_at": now() + timedelta(hours=2)},
        {"outcome": Outcome.FORGOTTEN},
    ]
    for last in rolls.sample(attempts, 40):
        for attempt in (last._replace(**rolls.choice(changes)), last):
            record(archive, attempt)
            assert everything_in(plans.plan(archive)) == everything_in(plan(archive, GRAPH))
            assert not plans.is_new


def test_what_the_ledger_does_not_tell_is_seen_too(archive, plans, gazette):
    def due(name):
        return plans.plan(archive).due(GRAPH[name])

    remove_index(index_folder(archive.settings))
    assert due("search_index") == ["all"]
    gazette.publish(2020)
    poll(archive)
    assert due("bulletin_page") == ["2020-003"]
    selection.ask_partitions(archive, [GRAPH["pdfs"]], ["2016-001"])
    assert due("pdfs") == ["2016-001"]
    forget(archive, GRAPH["articles"], "2017-001".__eq__)
    assert due("articles") == ["2017-001"]
    last = plan(archive, GRAPH).facts.heads["article_pages"]["2018-001"]
    record(archive, last._replace(due_at=(moment := now() + timedelta(seconds=0.5))))
    assert due("article_pages") == [] or now() >= moment
    time.sleep(0.5)
    assert due("article_pages") == ["2018-001"]
