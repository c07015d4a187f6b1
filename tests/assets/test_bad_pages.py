"""Gaps, error pages and robots.txt, as the partitions see them."""

import re
from datetime import datetime, timedelta
from unittest.mock import Mock

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.progress import Tally, failed_partitions
from bocajarro_assets.demo import faults
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.planner import State
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import activity, article, failure, page
from tests.support.archiving import archive_everything, rows, settle, verdict
from tests.support.quality import failing, report_of, rewrite

ARTICLE, ARTICLE_ID, WINDOW = "/boc/2020/002/002.html", "2020/002/002", "2020-002"
URL = f"https://www.gobiernodecanarias.org{ARTICLE}"


def body(archive):
    return rows(archive, article, "body", id=ARTICLE_ID)[0].body


def progress(archive):
    with archive.read() as connection:
        return holdings(connection).by_year[2020]


def head(archive, asset):
    return plan(archive, GRAPH).facts.heads[asset][WINDOW]


def test_a_404_is_a_gap_that_is_filled_later(archive, site, gazette):
    gazette.remove(ARTICLE)
    archive_everything(archive)
    assert verdict(archive, "article_pages", WINDOW)[:2] == (State.FRESH, "1 gone")
    assert progress(archive).articles == Tally(known=9, stored=8, gone=1)
    assert body(archive) is None
    planner = plan(archive, GRAPH)
    planner.facts.now += timedelta(days=2)
    assert planner.due(GRAPH["article_pages"]) == [WINDOW]
    gazette.restore(ARTICLE)
    site.reset()
    assert [key for asset, key in settle(archive) if asset == "articles"] == [WINDOW]
    assert site.paths() == [ARTICLE]
    assert body(archive)


def test_a_page_that_goes_is_noticed_and_not_lost(archive, site, gazette):
    archive_everything(archive)
    before = body(archive)
    gazette.remove(ARTICLE)
    gazette.remove("/boc/2020/002/")
    settle(archive, refresh=True)
    assert body(archive) == before
    assert progress(archive).articles == Tally(known=9, stored=9, gone=1)
    assert progress(archive).bulletins == Tally(known=3, stored=3, gone=1)


def test_a_bulletin_listed_before_it_is_served_waits_with_growing_pauses(archive, site, gazette):
    gazette.remove("/boc/2020/002/")
    archive_everything(archive)
    month = gazette.bulletin(WINDOW).published_on.replace(day=1)
    assert "HTTP 404" in verdict(archive, "bulletin_page", WINDOW).reason
    assert verdict(archive, "articles", WINDOW).state is State.BLOCKED
    assert verdict(archive, "activity", f"{month:%Y-%m}").reason == f"waits for articles {WINDOW}"
    assert not rows(archive, activity, month=month)
    settle(archive)
    settle(archive)
    assert head(archive, "bulletin_page").streak == 3
    assert head(archive, "bulletin_page").due_at > now() + timedelta(seconds=4)
    assert settle(archive, impatient=False) == []
    gazette.restore("/boc/2020/002/")
    settle(archive)
    assert body(archive) and rows(archive, activity, month=month)


@pytest.mark.parametrize("stored_before", [False, True])
def test_an_error_page_is_kept_but_never_used(archive, site, stored_before):
    if stored_before:
        archive_everything(archive)
    before = body(archive) if stored_before else None
    site.fail(ARTICLE, faults.ErrorPage())
    settle(archive, refresh=True) if stored_before else archive_everything(archive)
    assert len(rows(archive, page, url=URL)) == 1 + stored_before
    assert body(archive) == before
    for asset in ("article_pages", "articles"):
        found = verdict(archive, asset, WINDOW)
        assert found.state is State.FAILED and URL in found.reason
    assert verdict(archive, "articles", "2020-001").state is State.FRESH
    site.reset()
    settle(archive)
    assert site.paths() == [ARTICLE]
    assert "if-none-match" not in site.requests[0].headers
    assert body(archive) and verdict(archive, "articles", WINDOW).state is State.FRESH


@pytest.mark.parametrize("stored_before", [False, True])
def test_a_siblings_page_is_kept_but_never_used(archive, site, gazette, stored_before):
    if stored_before:
        archive_everything(archive)
    before, own = body(archive) if stored_before else None, gazette.page(ARTICLE)
    gazette.replace(ARTICLE, gazette.page("/boc/2020/002/003.html"))
    settle(archive, refresh=True) if stored_before else archive_everything(archive)
    assert body(archive) == before
    for asset in ("article_pages", "articles"):
        reason = verdict(archive, asset, WINDOW).reason
        assert reason == f"{URL}: the page belongs to article 2020/002/003"
    gazette.replace(ARTICLE, own)
    settle(archive)
    assert body(archive) and verdict(archive, "articles", WINDOW).state is State.FRESH


def test_pages_are_fetched_again_when_the_index_moves_their_articles(archive, site, gazette):
    archive_everything(archive)
    index, other = "/boc/2020/002/", "/boc/2020/002/003.html"
    pages = {path: gazette.page(path) for path in (index, ARTICLE, other)}
    before = rows(archive, article, "body", id="2020/002/003")[0].body
    crossed = {b"002/002.html": b"002/003.html", b"002/003.html": b"002/002.html"}
    gazette.replace(index, re.sub(rb"002/00[23]\.html", lambda m: crossed[m[0]], pages[index]))
    gazette.replace(ARTICLE, pages[other])
    gazette.replace(other, pages[ARTICLE])
    with Runner(archive, GRAPH) as runner:
        list(runner.run([GRAPH["bulletin_page"]], [WINDOW], Options(refresh_before=now())))
    settle(archive)
    assert body(archive) == before and verdict(archive, "articles", WINDOW).state is State.FRESH


def test_an_error_page_that_nothing_can_replace_fails_no_partition(
    archive, site, gazette, tmp_path
):
    site.fail(ARTICLE, faults.ErrorPage())
    archive_everything(archive)
    gazette.remove(ARTICLE)
    unlisted = tmp_path / "boc/2020/002/099.html"
    unlisted.parent.mkdir(parents=True)
    unlisted.write_text("<html><body>En obras</body></html>")
    assert import_saved(archive, unlisted).added == 1
    settle(archive)
    assert failed_partitions(plan(archive, GRAPH).facts) == []
    assert failing(report_of(archive))["page_identity"] == [ARTICLE_ID, "2020/002/099"]


def test_a_wrong_date_leaves_no_month_behind(archive, site, gazette):
    index, day = "/boc/2020/002/", "1 de mayo de 2020"
    months = []
    for printed in ("1 de junio de 2020", "1 de enero de 2020", day):
        gazette.restore(index)
        rewrite(gazette, index, "BOC Nº 002. ", "BOC - 2020/002. ")
        rewrite(gazette, index, day, printed)
        archive_everything(archive)
        settle(archive, refresh=True)
        assert not plan(archive, GRAPH).due(GRAPH["activity"])
        months.append({row.window_key for row in rows(archive, activity, "window_key")})
    assert [each - months[1] for each in months] == [{"2020-06"}, set(), {"2020-05"}]


def test_an_imported_robots_txt_permits_no_download(archive, site, gazette, tmp_path):
    (tmp_path / "saved/boc").mkdir(parents=True)
    (tmp_path / "saved/robots.txt").write_text("User-agent: *\nDisallow:\n")
    assert import_saved(archive, tmp_path / "saved").added == 1
    gazette.robots = f"User-agent: *\nDisallow: {ARTICLE}\n"
    archive_everything(archive)
    assert (site.count("/robots.txt"), site.count(ARTICLE)) == (2, 0)


def test_a_cut_off_body_is_never_stored(archive, site):
    site.fail(ARTICLE, faults.CutOffUnmeasured(), times=None)
    archive_everything(archive)
    assert rows(archive, page, url=URL) == []
    assert "cut off" in rows(archive, failure, "cause", url=URL)[0].cause
    assert progress(archive).articles == Tally(known=9, stored=8, failed=1)


@pytest.mark.parametrize("database_url", [None])
class TestRobots:
    @pytest.mark.parametrize(
        "rule", [ARTICLE, "/boc/archivo/2020/002/002.html", "/boc/2020/002/pda/002.html"]
    )
    def test_any_spelling_forbids_the_page_until_the_rule_goes(self, archive, site, gazette, rule):
        gazette.robots = f"User-agent: *\nDisallow: {rule}\n"
        archive_everything(archive)
        assert site.count(ARTICLE) == 0
        assert progress(archive).articles == Tally(known=9, stored=8, forbidden=1)
        assert settle(archive) == []
        gazette.robots = "User-agent: *\nDisallow:\n"
        settle(archive, refresh=True)
        assert body(archive)

    def test_a_forbidden_bulletin_is_no_failure(self, archive, site, gazette):
        gazette.robots = "User-agent: bocajarro\nDisallow: /boc/2020/002/index.html\n"
        archive_everything(archive)
        assert site.count("/boc/2020/002/") == 0
        assert progress(archive).bulletins == Tally(known=3, stored=2, forbidden=1)

    def test_a_4xx_allows_all(self, archive, site):
        site.fail("/robots.txt", 403, times=None)
        archive_everything(archive)
        assert body(archive) and site.count("/robots.txt") == 2  # Once for each host.

    @pytest.mark.parametrize("fault", [503, faults.HangUp(), faults.ErrorPage()], ids=repr)
    def test_no_answer_allows_nothing(self, archive, site, fault):
        site.fail("/robots.txt", fault, times=None)
        with pytest.raises(SiteUnavailableError, match=r"without robots\.txt"):
            archive_everything(archive)
        assert set(site.paths()) == {"/robots.txt"}

    def test_a_day_later_new_rules_rerun_only_the_partitions_held_back(
        self, archive, site, gazette, monkeypatch
    ):
        gazette.robots = f"User-agent: *\nDisallow: {ARTICLE}\n"
        archive_everything(archive)
        gazette.robots = "User-agent: *\nDisallow: /elsewhere\n"
        site.reset()
        tomorrow = Mock(now=lambda zone: datetime.now(zone) + timedelta(days=1))
        monkeypatch.setattr("bocajarro_assets.store.columns.datetime", tomorrow)
        ran = settle(archive)
        assert [key for asset, key in ran if asset == "article_pages"] == [WINDOW]
        assert (site.paths()[0], site.paths()[-1]) == ("/robots.txt", ARTICLE)
        assert set(site.paths()) == {"/robots.txt", ARTICLE}
