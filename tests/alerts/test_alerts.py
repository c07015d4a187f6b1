"""Each new article reaches the feed once, and nothing old does."""

import json
from xml.etree import ElementTree

import pytest

from bocajarro_assets.alerts.feeds import feed_path
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.deriving import forget, wipe
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import article
from tests.support.archiving import HTML, archive_everything, rows, settle
from tests.support.reader import reading, select
from tests.support.searching import ATOM, feed, in_feed

pytestmark = pytest.mark.usefixtures("site")
TODAY = canary_date(now())
on_sqlite = pytest.mark.parametrize("database_url", [None])


def publish(gazette, **when):
    first = gazette.bulletin(gazette.publish(**when)).articles[0]
    gazette.edit(first.id, "Plantación de zumaques.")
    return first


def test_new_articles_appear_once_however_late_and_old_ones_never(archive, gazette, cli):
    for old in ("2019/001/001", "2020/003/001"):
        gazette.edit(old, "Plantación de zumaques.")
    selection.ask_from(archive, "2020", selection.bulletin_downloads(GRAPH, pdfs=False))
    settle(archive)
    assert plan(archive, GRAPH).partitions(GRAPH["alert_matches"]) == []
    assert cli("alert", "add", "Zumaque").code == 0
    archive_everything(archive)
    assert feed(archive, "zumaque") == []

    same_day, late, prompt = publish(gazette, same_day=True), publish(gazette), publish(gazette)
    gazette.remove(late.path)
    settle(archive, refresh=True)
    assert in_feed(archive, "zumaque") == [same_day.id, prompt.id]
    before = set(feed(archive, "zumaque"))

    gazette.restore(late.path)
    settle(archive)
    assert in_feed(archive, "zumaque") == [same_day.id, late.id, prompt.id]
    assert before < set(feed(archive, "zumaque"))

    path = feed_path(archive.settings, "zumaque")
    written = path.read_bytes()
    forget(archive, GRAPH["articles"], lambda key: True)
    settle(archive)
    assert path.read_bytes() == written
    wipe(archive, GRAPH)
    assert feed(archive, "zumaque") == []
    settle(archive, offline=True)
    assert path.read_bytes() == written
    path.unlink()
    assert settle(archive) == [("feeds", "all")]
    assert (path.read_bytes(), settle(archive)) == (written, [])


@on_sqlite
def test_an_alert_on_an_empty_archive_hears_nothing_of_its_backfill(archive, cli):
    cli("alert", "add", "de")
    archive_everything(archive)
    assert feed(archive, "de") == []


@on_sqlite
def test_alerts_match_as_search_does_and_can_be_replaced(archive, gazette, cli):
    query = 'resolución OR "<b>&\x01 decreto" -zumaque'
    gazette.edit("2020/001/001", "Resolución ]]> <script> & zumaque \ufffe.")
    options = ("--from", "2020", "--issuer", "consejeria")
    name = cli("alert", "add", query, *options, "--name", "../Mis Avisos", "--json").json["name"]
    cli("alert", "add", "zumaque", "--from", "2020")
    archive_everything(archive)
    expected = [hit["id"] for hit in cli("search", query, *options, "--json").json["results"]]
    assert (name, in_feed(archive, name)) == ("mis-avisos", sorted(expected))
    assert expected
    summary = ElementTree.parse(feed_path(archive.settings, "zumaque")).find(f".//{ATOM}summary")
    assert "]]> <script> & zumaque" in summary.text

    assert cli("alert", "add", "agua", "--name", name).code == cli("alert", "add", "¿?").code == 2
    assert [cli("alert", "remove", name).code for _ in range(2)] == [0, 1]
    assert not feed_path(archive.settings, name).exists()
    cli("alert", "add", "inexistente", "--name", name, "--from", "2020")
    listed = cli("alert", "list", "--json").json
    assert [(each["name"], each["entries"]) for each in listed] == [(name, 0), ("zumaque", 1)]


@on_sqlite
def test_search_and_alerts_take_loose_words_and_leading_hyphens(cli):
    assert cli("alert", "add", "-anuncio", "ley", "--json").json["query"] == "-anuncio ley"
    unknown = cli("search", "--foo", "-anuncio", "ley")
    assert (unknown.code, "--foo is not an option" in unknown.err) == (0, True)
    assert cli("search", "--", "--json").code == 0
    misspelt = cli("alert", "add", "ley", "--isuer", "sanidad")
    assert (misspelt.code, "Did you mean --issuer" in misspelt.err) == (2, True)


@on_sqlite
def test_a_subsection_chooses_the_same_in_alerts_exports_and_datasets(archive, gazette, cli):
    label = next(
        each.subsection for each in gazette.articles() if each.subsection and each.id > "2020"
    )
    expected = sorted(each.id for each in gazette.articles() if each.subsection == label)
    chosen = ("--subsection", label.upper())
    cli("alert", "add", *chosen, "--from", "2020", "--name", "mine")
    archive_everything(archive)
    cli("dataset", "create", "all")
    cli("dataset", "create", "made", *chosen)
    cli("dataset", "narrow", "all", "narrowed", *chosen)
    for options in (
        chosen,
        ("--query", "de", *chosen),
        ("--dataset", "made"),
        ("--dataset", "narrowed"),
    ):
        lines = cli("export", "--format", "jsonl", "-o", "-", *options).out.splitlines()
        assert [json.loads(line)["id"] for line in lines] == expected
    assert in_feed(archive, "mine") == [each for each in expected if each > "2020"] != []
    wrong = cli("alert", "add", "--subsection", "zumaque")
    assert (wrong.code, "not a subsection" in wrong.err) == (2, True)


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([TODAY.year - 1, TODAY.year], 2, 2, until=TODAY)])
def test_an_alert_follows_the_gazette_from_today_and_says_so(archive, gazette, site, cli):
    selection.ask_years(archive, [str(TODAY.year - 1)], HTML)
    settle(archive)
    assert "was not following" in cli("alert", "add", "zumaque").out
    assert "was not following" not in cli("alert", "add", "agua").out
    new = publish(gazette)
    while new.slot.published_on < TODAY:
        new = publish(gazette)
    with Runner(archive, GRAPH) as runner:
        Sync(runner, selection.Selection()).run()
    assert in_feed(archive, "zumaque")[-1] == new.id
    days = rows(archive, article, "published_on", year=TODAY.year)
    assert min(days) >= (TODAY,), "the year's earlier bulletins were not asked for"


@on_sqlite
def test_an_alert_follows_the_gazette_whenever_status_says_that_nothing_does(archive, cli):
    selection.ask_years(archive, [str(TODAY.year)], HTML)
    cli("cancel", "--year", TODAY.year)
    assert not cli("status", "--json").json["asked"]["follows"]
    assert cli("alert", "add", "zumaque", "--json").json["began_following"]


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([2010, 2020], 1, 2)])
def test_the_command_counts_the_matches_that_the_page_does(archive, gazette, cli):
    archive_everything(archive)
    said = cli("alert", "add", "de", "--from", "2010").out
    assert "matches 4 archived articles" in said and "the newest 2." in said
    with reading(archive) as client:
        shown = client.get("/api/alerts").json()[0]["total"]
    assert cli("alert", "list", "--json").json[0]["matches"] == shown == 4


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([2001], 2, 2, pdf_only=["2001-002"])])
def test_a_feed_is_filled_at_once_and_leads_to_each_article(archive, gazette, cli):
    archive_everything(archive, pdfs=True)
    added = cli("alert", "add", "de", "--from", "2001", "--json").json
    assert (added["entries"], added["url"]) == (4, "http://127.0.0.1:8000/feeds/de.atom")
    assert len(feed(archive, "de")) == 4

    def links(client):
        entries = ElementTree.fromstring(client.get("/feeds/de.atom").content).iter(f"{ATOM}entry")
        return [[link.get("href") for link in each.iter(f"{ATOM}link")] for each in entries]

    with reading(archive) as client:
        (pdf, copy), *_, (page, _) = links(client)
        assert pdf.startswith(WWW + gazette.bulletin("2001-002").pdf_path)
        assert page == f"{WWW}/boc/2001/001/001.html"
        assert client.get(copy).url.path == "/articles/2001/002/002"
        opened = client.get(select(client.get("/alerts"), ".hits h2 a").attrib["href"])
        shown = select(opened, ".hits h2 a::attr(href)").getall()
        assert sorted(shown) == [f"/articles/{each}" for each in in_feed(archive, "de")]
        (archive.settings.home / "INVENTED.txt").touch()
        assert links(client)[0] == [copy] and WWW not in client.get("/feeds/de.atom").text
