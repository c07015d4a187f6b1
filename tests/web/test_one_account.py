"""An archive with every kind of gap and change: the commands, the API and the pages agree."""

import csv
import io
import re
import shlex
from collections import Counter

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine import selection
from bocajarro_assets.store.columns import now
from bocajarro_assets.web import reports
from bocajarro_assets.wording import in_words
from tests.support.archiving import HTML, settle
from tests.support.postgres import slow_on_postgresql
from tests.support.quality import reprint, rewrite
from tests.support.reader import reading, select, text_of

BULLETINS = {
    "2001/001": "archived",
    "2001/002": "not asked for",
    "2001/003": "forbidden",
    "2001/004": "not asked for",
    "2018/002": "archived",
    "2020/001": "archived",
    "2020/002": "forbidden",
    "2020/003": "gone",
    "2020/004": "failed",
    "2020/005": "failed",
}
YEARS = {"2017": "not asked for", "2018": "not asked for", "2019": "failed"}
ARTICLES = {"2020/001/002": "gone", "2020/001/003": "failed"}
EDITED, REMOVED, WITHHELD, REPRINTED = (
    "2020/006/001",
    "2020/006/002",
    "2020/006/003",
    "2001/001/002",
)
ENGLISH = re.compile(r"\b(the|is|not|of|and|page|fresh|stale|gone|failed|stored|should)\b", re.I)


@pytest.fixture
def gazette():
    pdf_only = ["2001-001", "2001-002", "2001-003"]
    return Gazette([2001, 2017, 2018, 2019, 2020], 6, 3, annexes=True, pdf_only=pdf_only)


def plant_gaps_and_changes(archive, gazette, site, folder):
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/002/\nDisallow: /boc/2001/003/*.pdf$\n"
    site.fail("/boc/archivo/2019/", 403, None)
    gazette.remove("/boc/2020/003/")
    site.fail("/boc/2020/004/", 403, None)
    site.fail("/boc/2020/005/", faults.ErrorPage(), None)
    gazette.remove("/boc/2020/001/002.html")
    site.fail("/boc/2020/001/003.html", 403, None)
    gazette.edit(EDITED, "El plazo será de dos meses desde la publicación.")
    selection.ask(archive, HTML)
    selection.ask_partitions(archive, [GRAPH["year_page"]], ["2001"])
    selection.ask_years(archive, ["2019", "2020"], HTML)
    selection.ask_bulletins(archive, ["2001-002"], HTML)
    with_pdfs = selection.bulletin_downloads(GRAPH, pdfs=True)
    selection.ask_bulletins(archive, ["2001-001", "2001-003"], with_pdfs)
    settle(archive)
    rewrite(gazette, f"/boc/{EDITED}.html", "dos meses desde la pub", "tres meses desde la pub")
    gazette.remove(f"/boc/{REMOVED}.html")
    gazette.edit(WITHHELD, "Zumaque.")
    reprint(gazette, REPRINTED, "en Tacoronte")
    for path in ("/boc/2018/002/", "/boc/2018/002/001.html"):
        saved = folder / (path[1:] + "index.html" * path.endswith("/"))
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(gazette.page(path))
    settle(archive, refresh=True)
    import_saved(archive, folder)
    settle(archive, offline=True)


@pytest.fixture
def reader(archive, gazette, site, cli, tmp_path):
    plant_gaps_and_changes(archive, gazette, site, tmp_path / "saved")
    cli("withhold", WITHHELD)
    with reading(archive) as client:
        yield client


@slow_on_postgresql
def test_commands_api_and_pages_give_one_account(reader, cli, monkeypatch):
    assert_same_figures(reader, cli)
    assert_same_causes(reader, cli)
    assert_same_changes(reader, cli)
    monkeypatch.setattr(reports, "_PER_PAGE", 4)
    assert_same_failures(reader, cli)
    assert_same_trends(reader, cli)
    assert_spanish_throughout(reader)
    assert_no_retry_is_promised_after_a_cancel(reader, cli)


def assert_same_figures(reader, cli):
    status, api = cli("status", "--json").json, reader.get("/api/coverage/missing").json()
    bulletins = {"known": 13, "stored": 4, "pending": 4, "forbidden": 2, "gone": 1, "failed": 2}
    articles = {"known": 12, "stored": 8, "pending": 2, "forbidden": 0, "gone": 2, "failed": 1}
    assert status["total"] == {"bulletins": bulletins, "articles": articles}
    assert (api["bulletins"], api["articles"]) == (bulletins, articles)
    page = reader.get("/coverage")
    cells = list(map(int, select(page, "#tallies tbody td::text").getall()))
    assert (cells[::2], cells[1::2]) == (list(bulletins.values()), list(articles.values()))
    assert len(select(page, ".q-map rect.q-pending")) == bulletins["pending"]

    searched = cli("search", "", "--json").json["coverage"]
    assert (searched["bulletins_archived"], searched["articles_archived"]) == (4, 8)
    assert status["years_without_index"] == api["years_unread"] == searched["years_unread"]
    assert "2017–2019" in text_of(page, "#unread")

    def groups(causes):
        return [(each["kind"], each["status"], each["held"], each["count"]) for each in causes]

    assert groups(status["missing"]) == groups(api["causes"])
    shown = [int(each.split()[0]) for each in select(page, ".cause summary::text").getall()]
    assert shown == [each["count"] for each in api["causes"]]
    assert text_of(reader.get("/coverage/missing"), ".cause") == text_of(page, ".cause")
    assert "for that cause" in text_of(reader.get("/coverage/missing?kind=year&status=gone"))


def assert_same_causes(reader, cli):
    today = in_words("en", now().date())
    for folder, expected in (("bulletins", BULLETINS), ("years", YEARS), ("articles", ARTICLES)):
        for name, status in expected.items():
            why, api = cli("why", name, "--json").json, reader.get(f"/api/{folder}/{name}").json()
            standing = api["standing"] if "standing" in api else api["why_missing"][0]
            assert (why["status"], standing["status"]) == (status, status), name
            assert why["remedy"] == standing["remedy"], name
            page = reader.get(f"/{folder}/{name}")
            said = text_of(page, "#standing, #missing")
            assert bool(said) == (status != "archived"), name
            if said:
                assert standing["reason"] in said and (why["remedy"] or "obeys") in said
                assert (today in said) == (status != "not asked for"), name
                assert "0 articles" not in text_of(page)
    assert "downloaded yet" not in text_of(reader.get("/bulletins/2020/002/history"))
    jump = text_of(reader.get("/bulletins/2001/006"), ".pager.top")
    assert "Next: 2018/002" in jump and jump.count("in between are not known") == 1


def assert_same_changes(reader, cli):
    for name in (EDITED, REMOVED, REPRINTED):
        diff, api = cli("diff", name, "--json").json, reader.get(f"/api/articles/{name}/history")
        for events in ("versions", "removals"):
            told = [
                [(e.get("change"), e.get("passages")) for e in each[events]]
                for each in (diff, api.json())
            ]
            assert told[0] == told[1], name
    whole = reader.get(f"/bulletins/{REPRINTED[:8]}/history")
    assert text_of(whole, "ins").endswith("Tacoronte.") and "boc-2001-001.pdf" in text_of(whole)
    assert "Tacoronte.+}" in cli("diff", REPRINTED[:8]).out
    assert cli("why", REPRINTED[:8], "--json").json["chain"][0]["name"] == "BulletinPdf"
    page = reader.get(f"/articles/{EDITED}/history")
    assert (text_of(page, "del"), text_of(page, "ins")) == ("dos", "tres")
    assert "de [-dos-] {+tres+} meses" in cli("diff", EDITED).out
    assert text_of(reader.get(f"/articles/{REPRINTED}/history"), "ins").endswith("en Tacoronte.")
    assert in_words("en", now().date()) in text_of(reader.get(f"/articles/{REMOVED}"), "#removed")
    assert not select(reader.get(f"/articles/{EDITED}"), "#removed")
    assert "Removed from the site" in text_of(reader.get(f"/articles/{REMOVED}/history"))
    imported = reader.get("/api/articles/2018/002/001/history").json()["versions"][0]
    stored = text_of(reader.get(f"/pages/{imported['page_id']}"))
    assert "a saved file" in stored and "HTTP" not in stored and "Downloaded" not in stored


def assert_same_failures(reader, cli):
    checked = cli("check", "--json", "--examples", 99).json["checks"]
    told = {each["name"]: (each["failed"], each["problem"], each["remedy"]) for each in checked}
    api = reader.get("/api/quality").json()["checks"]
    assert {each["name"]: (each["failed"], each["problem"], each["remedy"]) for each in api} == told
    report = text_of(reader.get("/quality"), ".q-standing")
    for failed, problem, remedy in told.values():
        assert not failed or (problem in report and remedy.replace("`", "") in report)

    listed, opened, path = [], [], "/quality/failures"
    while path:
        page, leaf = reader.get(path), reader.get(f"/api{path}").json()
        listed += leaf["failures"]
        opened += select(page, ".q-listing div > a::attr(href)").getall()
        query = select(page, "a[rel=next]::attr(href)").get()
        path = query and f"/quality/failures{query}"
    every = [one for each in checked for one in each["examples"]["failing"] if not one["withheld"]]
    assert Counter((one["check"], one["subject"], one["title"]) for one in listed) == Counter(
        (one["check"], one["subject"], one["title"]) for one in every
    )
    mendable = [one["mendable"] for one in listed]
    assert mendable == sorted(mendable, reverse=True) and set(mendable) == {True, False}
    assert len(opened) == len(listed) > 4 and leaf["withheld"] == 1
    assert all(reader.get(each).is_success for each in opened)
    causes = {one["subject"]: one["cause"]["status"] for one in listed if one["cause"]}
    assert causes.items() >= {**ARTICLES, "2001-003": "forbidden", "2020-003": "gone"}.items()
    changed = reader.get("/quality/failures?check=text_unchanged")
    assert select(changed, ".q-listing ins::text").getall()[0].endswith("Tacoronte.")
    assert EDITED in text_of(changed) and WITHHELD not in changed.text


def assert_same_trends(reader, cli):
    counted, page = cli("trends", "--json").json, reader.get("/trends")
    assert counted == reader.get("/api/trends").json()
    assert counted["articles"] == sum(map(int, select(page, "#by-section b::text").getall())) > 0
    exported = csv.DictReader(io.StringIO(reader.get("/api/trends/export").text))
    assert sum(int(row["articles"]) for row in exported) == counted["articles"]


def assert_spanish_throughout(reader):
    reader.headers["Accept-Language"] = "es"
    mistakes = ["from=ayer", "from=2020&to=2019", "section=Cocina", "page=0", "order=x", "issuer=-"]
    paths = [
        *("/coverage", "/coverage/missing", "/quality", "/quality/failures", "/trends", "/alerts"),
        *(f"/bulletins/{each}" for each in BULLETINS),
        *(f"/years/{each}" for each in (*YEARS, "x")),
        *(f"/articles/{each}" for each in (*ARTICLES, REMOVED, f"{REMOVED}/history")),
        *(f"/search?{each}" for each in mistakes),
    ]
    for path in paths:
        texts = select(reader.get(path), "main").xpath(
            ".//text()[not(ancestor::code or ancestor::*[@class='q-name'])]"
        )
        assert ENGLISH.findall(" ".join(texts.getall())) == [], path


def assert_no_retry_is_promised_after_a_cancel(reader, cli):
    def next_try():
        return reader.get("/api/bulletins/2020/004").json()["standing"]["next_try"]

    assert next_try()
    cli("cancel", "--bulletin", "2020/004")
    assert next_try() is None


@pytest.mark.slow
@pytest.mark.parametrize("database_url", [None])
def test_the_reports_commands_name_what_failed(reader, cli):
    remedies = " ".join(each["remedy"] or "" for each in cli("check", "--json").json["checks"])
    commands = re.findall("`bocajarro ((?:why|diff|defects) .*?)`", remedies)
    assert {each.split()[0] for each in commands} == {"why", "diff", "defects"}
    assert [each for each in commands if cli(*shlex.split(each)).code] == []


@pytest.mark.slow
@pytest.mark.parametrize("database_url", [None])
def test_each_remedy_works_as_it_is_typed(reader, cli, gazette, site, tmp_path, monkeypatch):
    causes = reader.get("/api/coverage/missing?held=false").json()["causes"]
    remedies = {item["standing"]["remedy"] for each in causes for item in each["items"]} - {None}
    site.heal()
    for path in ("/boc/2020/003/", "/boc/2020/001/002.html"):
        gazette.restore(path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "boc-2001-003.pdf").write_bytes(gazette.page("/boc/2001/003/boc-2001-003.pdf"))
    for remedy in sorted(remedies):
        cli(*shlex.split(remedy)[1:])
    (left,) = reader.get("/api/coverage/missing?held=false").json()["causes"]
    assert [item["subject"] for item in left["items"]] == ["2020/002"]
