"""Only stale partitions are recomputed, and a partition is replaced whole or not at all."""

import pytest
from sqlalchemy import event

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.engine.planner import State
from bocajarro_assets.store.tables import activity, article, ledger, link, page
from tests.support.archiving import archive_everything, derived_tables, rows, settle, verdict

CORE = (
    GRAPH["year_links"],
    GRAPH["bulletin_links"],
    GRAPH["article_links"],
    GRAPH["articles"],
    GRAPH["activity"],
)


@pytest.fixture
def synced(archive, site):
    archive_everything(archive)
    site.reset()
    return archive


def derived(ran):
    return sorted(place for place in ran if GRAPH[place[0]] in CORE)


def test_a_sync_stores_the_gazette_with_one_request_for_each_page(archive, site, gazette):
    archive_everything(archive)
    assert site.counts() == dict.fromkeys(gazette.paths(), 1) | {"/robots.txt": 2}
    assert [tuple(row) for row in rows(archive, article, "id", "number", "title")] == [
        (each.id, each.number, each.title) for each in gazette.articles()
    ]
    assert settle(archive) == []
    assert site.count() == len(list(gazette.paths())) + 1  # Each host has a robots.txt.


@pytest.mark.parametrize("conditional", [True, False])
def test_an_unchanged_download_recomputes_nothing(synced, site, conditional):
    site.conditional = conditional
    stored = len(rows(synced, page))
    assert derived(settle(synced, refresh=True)) == []
    assert {request.status for request in site.requests} == {304 if conditional else 200}
    repeats = rows(synced, page)[stored:]
    assert len(repeats) == stored
    assert all(row.content is None and row.shared_content_with_page_id for row in repeats)


def test_one_changed_article_recomputes_one_bulletin(synced, gazette):
    gazette.edit("2020/002/001", "Párrafo añadido.")
    assert derived(settle(synced, refresh=True)) == [("articles", "2020-002")]
    assert rows(synced, article, "body", id="2020/002/001")[0].body.endswith("Párrafo añadido.")


def test_a_parser_change_derives_again_with_no_request(synced, site, gazette, monkeypatch):
    before = derived_tables(synced)
    for asset in (GRAPH["article_links"], GRAPH["articles"]):
        monkeypatch.setitem(vars(asset), "code_version", "another")
    assert verdict(synced, "articles", "2020-001")[:2] == (State.STALE, "its code changed")
    assert derived(settle(synced)) == [
        (asset, key) for asset in ("article_links", "articles") for key in gazette.bulletin_keys()
    ]
    assert site.count() == 0
    assert derived_tables(synced) == before


def test_a_partition_that_fails_halfway_is_left_as_it_was(synced, gazette):
    before = rows(synced, article)

    def refuse(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO article "):
            raise ValueError("no room")

    gazette.edit("2020/002/001", "Párrafo añadido.")
    event.listen(synced.engine, "before_cursor_execute", refuse)
    settle(synced, refresh=True)
    assert rows(synced, article) == before
    assert verdict(synced, "articles", "2020-002")[:2] == (State.FAILED, "ValueError: no room")
    event.remove(synced.engine, "before_cursor_execute", refuse)
    assert derived(settle(synced)) == [("articles", "2020-002")]


def test_an_entry_dropped_from_its_index_keeps_its_link_and_its_row(synced, gazette):
    links = rows(synced, link)
    gazette.unlist("2020/001/002")
    settle(synced, refresh=True)
    assert rows(synced, link) == links
    (dropped,) = rows(synced, article, id="2020/001/002")
    assert dropped.body and not dropped.listed


def test_a_forgotten_partition_is_rebuilt_and_its_history_stays(synced):
    before = rows(synced, article)
    with synced.write() as connection:
        connection.execute(article.delete().where(article.c.id == "2019/001/001"))
    assert forget(synced, GRAPH["articles"], lambda key: key == "2019-001") == ["2019-001"]
    assert derived(settle(synced)) == [("articles", "2019-001")]
    assert rows(synced, article) == before
    history = rows(synced, ledger, "outcome", step="articles", window_key="2019-001")
    assert [row.outcome for row in history] == ["done", "forgotten", "done"]


def test_activity_counts_the_month_and_the_twelve_ending_in_it(synced, gazette):
    months = [
        (day.year * 12 + day.month, len(gazette.bulletin(key).articles), day.replace(day=1))
        for key in gazette.bulletin_keys()
        for day in [gazette.bulletin(key).published_on]
    ]
    for index, _, month in months:
        found = rows(synced, activity, month=month)
        assert sum(row.articles for row in found) == sum(n for i, n, _ in months if i == index)
        trailing = sum(n for i, n, _ in months if index - 12 < i <= index)
        assert sum(row.articles_12m for row in found) == trailing
    assert trailing > months[-1][1]
