"""What is withheld, and that it is on no outlet."""

import json
from datetime import date

import pyarrow.parquet
import pytest

from bocajarro_assets import BocajarroError, RemovedArticle, open_archive
from bocajarro_assets.alerts.delivering import deliver
from bocajarro_assets.alerts.destinations import editing
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.assistant.server import create_server
from bocajarro_assets.boc.addresses import WWW, parse_address
from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.datasets.freezing import create_dataset
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.privacy.robots_reach import Reach
from bocajarro_assets.privacy.withholding import withheld, withheld_ids
from bocajarro_assets.references.tables import cited_by, cites
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.filters import ArticleFilter
from tests.support.archiving import archive_everything, settle
from tests.support.assistant import assistant
from tests.support.inboxes import webhook
from tests.support.quality import rewrite
from tests.support.searching import forbid, found
from tests.support.sheets import sheet_text

pytestmark = pytest.mark.usefixtures("site")
on_sqlite = pytest.mark.parametrize("database_url", [None])
PRIVATE, SECRET = "2009/002/002", "Zumaque"


@pytest.fixture
def gazette():
    gazette = Gazette([2009, 2025], 2, 3, annexes=True, pdf_only=["2009-001"])
    gazette.edit(PRIVATE, f"Se notifica a {SECRET}.")
    return gazette


def store_robots(archive, gazette, *patterns):
    """And nothing else: no asset runs after it."""
    forbid(gazette, *patterns)
    with Runner(archive, GRAPH) as runner:
        list(runner.run([GRAPH["robots"]], ["all"], Options(refresh_before=now())))


def hidden(archive):
    with archive.read() as connection:
        return sorted(withheld_ids(connection))


def outlets(archive, cli, folder, article):
    """All that each outlet gives, by name."""
    shown = {
        f"search {name}": cli("search", query, "--limit", 100, "--json").out
        for name, query in {"all": "", "word": SECRET, "id": article.id}.items()
    }
    for choice, options in {
        "all": (),
        "query": ("--query", SECRET),
        "dataset": ("--dataset", "frozen"),
    }.items():
        for name in ("a.csv", "a.jsonl", "a.md", "a.parquet", "a.xlsx", "markdown"):
            path = folder / choice / name
            form = () if path.suffix else ("--format", name)
            assert cli("export", "--output", path, *form, *options).code == 0
            if path.suffix == ".parquet":
                text = str(pyarrow.parquet.read_table(path).to_pylist())
            elif path.suffix == ".xlsx":
                text = sheet_text(path.read_bytes())
            else:
                text = "".join(
                    each.read_text() for each in [path, *path.rglob("*")] if each.is_file()
                )
            shown[f"export {choice} {name}"] = text
    changes = cli("export", "-o", "-", "--format", "jsonl", "--changed-since", "1980-01-01").out
    shown["changes"] = changes.replace(json.dumps({"id": article.id, "removed": True}), "")
    with open_archive() as boc:
        shown["python search"] = str(boc.search(SECRET))
        shown["python articles"] = str(list(boc.articles()))
        shown["python arrow"] = str(boc.articles().to_arrow().to_pylist())
        shown["python changes"] = str(set(boc.changes("1980-01-01")) - {RemovedArticle(article.id)})
        try:
            shown["python article"] = str(boc.article(article.id))
        except BocajarroError as error:
            shown["python article"] = str(error)
    assert cli("export", "--public", "--output", folder / "a.warc").code == 0
    shown["snapshot"] = (folder / "a.warc").read_text(errors="replace")
    shown["alert matches"] = cli("alert", "matches", "watch").out
    with webhook() as inbox:
        cli("alert", "notify", "watch", inbox.url)
        with editing(archive) as (destination,):
            destination.since, destination.after_bulletin = date.min, ""
        deliver(archive)
    shown["digest"] = str(inbox)
    calls = {
        "search": {"query": SECRET},
        "read_article": {"ref": article.id},
        "act_status": {"ref": article.id},
        "bulletin": {"day": article.id[:8]},
    }
    with assistant(create_server(archive)) as call:
        shown |= {f"mcp {name}": str(call(name, **each).content) for name, each in calls.items()}
    shown["feed"] = (archive.settings.home / "feeds" / "watch.atom").read_text()
    return shown


@pytest.mark.parametrize(
    ("way", "database_url"),
    [("robots", "postgresql"), ("hand", "sqlite")],
    indirect=["database_url"],
)
def test_a_withheld_article_is_on_no_outlet(archive, gazette, cli, tmp_path, way):
    article = gazette.article(PRIVATE)
    cli("alert", "add", SECRET, "--name", "watch", "--from", "2009")
    archive_everything(archive)
    create_dataset(archive, "frozen", ArticleFilter())
    traces = (article.id, article.title, SECRET + ".")
    for name, text in outlets(archive, cli, tmp_path / "before", article).items():
        assert article.id in text, name

    if way == "robots":
        store_robots(archive, gazette, article.path)
    else:
        assert cli("withhold", article.id).code == 0

    for name, text in outlets(archive, cli, tmp_path / "after", article).items():
        assert not any(trace in text for trace in traces), name
    answer = cli("search", SECRET, "--json").json
    assert answer == cli("search", "inexistente", "--json").json
    assert (answer["total"], answer["coverage"]["withheld"]) == (0, 1)
    assert cli("search", SECRET, "--from", "2010", "--json").json["coverage"]["withheld"] == 0
    audit = cli("show", article.id)
    assert SECRET in audit.out
    assert "Withheld" in audit.err
    for name in (article.id, WWW + article.path):
        raw = cli("show", name, "--raw")
        assert SECRET in raw.out and "Withheld" in raw.err
    assert article.id in cli("show", "2009/2", "--raw").err
    assert cli("show", "2009/002/001", "--raw").err == ""


@on_sqlite
def test_what_robots_txt_withholds(archive, gazette):
    for path in ("/boc/2009/002/003.html", gazette.article("2009/002/003").pdf_path):
        gazette.remove(path)
    archive_everything(archive, pdfs=True)
    recent, last = (
        gazette.bulletin("2025-001").articles[0],
        gazette.bulletin("2025-002").articles[2],
    )
    for patterns, expected in [
        (["/*.pdf$", "/boc/*/pda/", "/educacion/2009/"], []),
        (["/boc/archivo/2009/002/pda/002.html"], [PRIVATE]),
        (["/boc/2009/002/"], ["2009/002/001", PRIVATE, "2009/002/003"]),
        (["/boc/2009/002/index.html"], ["2009/002/003"]),
        (["/boc/2009/001/index.html"], [f"2009/001/00{n}" for n in (1, 2, 3)]),
        (["/boc/2009/001/boc-2009-001.pdf"], [f"2009/001/00{n}" for n in (1, 2, 3)]),
        (["/*.pdf$", gazette.article(PRIVATE).pdf_path], [PRIVATE]),
        ([gazette.article("2009/002/001").annex_path], ["2009/002/001"]),
        ([recent.pdf_path], [recent.id, "2025/002/005"]),  # With its correction.
        (["/boc/2025/002/003.html"], [last.id]),
        (["/boc/202"], sorted(each.id for each in gazette.articles() if each.id > "2025")),
        ([], []),
    ]:
        store_robots(archive, gazette, *patterns)
        assert hidden(archive) == expected, patterns


def plant_corrections(gazette):
    day = gazette.bulletin("2009-001").published_on
    about = f"sanciona a {SECRET} Pérez por un vertido en el barranco"
    cited = "por el que se corrige error en el Anuncio de {} de enero de 2009, que {} (BOC nº 1)."
    for identifier, words in {
        "2009/001/003": f"por el que se {about}.",
        "2009/002/001": cited.format(1, f"{about[:-12]} de {SECRET}"),
        "2009/002/003": cited.format(2, "regula el alumbrado de los faros"),
        "2009/003/003": cited.format(2, about).replace("nº 1", f"de {day.day}.{day.month}.09"),
    }.items():
        old = gazette.article(identifier).title.partition(", ")[2]
        rewrite(gazette, f"/boc/{identifier[:8]}/", old, words)


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([2009], 3, 3)])
def test_a_correction_is_withheld_with_the_forbidden_article(archive, gazette, cli, tmp_path):
    plant_corrections(gazette)
    archive_everything(archive)
    store_robots(archive, gazette, "/boc/2009/001/003.html")
    assert hidden(archive) == ["2009/001/003", "2009/002/001", "2009/003/003"]
    assert found(archive, SECRET) == []
    assert "Withheld" in cli("show", "2009/003/003").err
    assert cli("export", "--public", "--output", tmp_path / "a.warc").code == 0
    assert SECRET.encode() not in (tmp_path / "a.warc").read_bytes()
    store_robots(archive, gazette)
    assert hidden(archive) == []


@pytest.mark.parametrize(
    ("database_url", "gazette"), [("postgresql", Gazette([2009], 3, 3))], indirect=["database_url"]
)
def test_so_are_all_those_of_a_bulletin_that_was_never_allowed(archive, gazette):
    plant_corrections(gazette)
    forbid(gazette, "/boc/2009/001/")
    archive_everything(archive)
    assert hidden(archive) == ["2009/002/001", "2009/002/003", "2009/003/003"]
    assert found(archive, SECRET) == []


@pytest.mark.parametrize(
    "text",
    [
        "User-agent: *\nDisallow: /boc/\nAllow: /boc/2009/\nAllow: /boc/archivo/2009/",
        "User-agent: other\nDisallow: /boc/2009/002/\nUser-agent: *\nDisallow: /boc/2010/002/",
        "User-agent: *\nDisallow: /x/\nUser-agent: other\nDisallow: /",
        "User-agent: *\nDissallow /*/001.html # why\nDisallow: /boc/archivo/2010/",
        "User-agent: *\nDisallow: /boc/*/pda/\nDisallow: /boc/2009/002/pda/\nDisallow: /*2/00",
        "User-agent: *\nDisallow: /boc/2009/00\nDisallow: /boc/%32010/001/001.html$",
    ],
)
def test_the_shortcut_agrees_with_the_whole_file(text):
    rules = Rules.read(text.encode())
    reach = Reach(rules, pdfs=False)
    for folder in ("2009/001", "2009/002", "2010/001", "2010/002"):
        for name in ("", "001.html", "012.html"):
            address = parse_address(f"/boc/{folder}/{name}")
            assert reach.forbids(address.partition, address.url) != rules.allow(address), address


@on_sqlite
def test_withholding_by_hand_waits_for_the_article_outlasts_a_wipe_and_is_undone(
    archive, gazette, cli
):
    recent = gazette.bulletin("2025-002").articles[0]
    assert "when it arrives" in cli("withhold", recent.cve.lower(), "--note", "asked").out
    cli("withhold", "2009/2")
    archive_everything(archive)
    expected = ["2009/002/001", PRIVATE, "2009/002/003", recent.id]
    assert hidden(archive) == expected
    wipe(archive, GRAPH)
    settle(archive, offline=True)
    assert list(cli("withhold", "--list", "--json").json["withheld"]) == expected
    assert found(archive, SECRET) == []

    alone = cli("withhold", "--undo", PRIVATE)
    assert (alone.code, "Still withheld" in alone.err) == (1, True)
    assert (
        cli("withhold", "--undo", recent.id).code == cli("withhold", "--undo", "2009-002").code == 0
    )
    assert (hidden(archive), found(archive, SECRET)) == ([], [PRIVATE])


@on_sqlite
def test_a_dataset_withholds_an_article_that_the_tables_no_longer_hold(archive, gazette, cli):
    archive_everything(archive)
    create_dataset(archive, "frozen", ArticleFilter())
    store_robots(archive, gazette, f"/boc/{PRIVATE}.html")
    wipe(archive, GRAPH, ["2009"])
    exported = cli("export", "--dataset", "frozen", "--format", "jsonl", "-o", "-")
    assert "this dataset, and not exported: 1 article" in exported.err
    ids = [json.loads(line)["id"] for line in exported.out.splitlines()]
    assert ("2009/002/001" in ids, PRIVATE in ids) == (True, False)
    assert cli("search", SECRET, "--json").json["total"] == 0


@on_sqlite
def test_reports_on_datasets_quote_nothing_withheld_after_a_wipe(archive, gazette, cli):
    archive_everything(archive)
    create_dataset(archive, "before", ArticleFilter())
    gazette.edit(PRIVATE, "Tabaibal.")
    settle(archive, refresh=True)
    create_dataset(archive, "after", ArticleFilter())
    reports = ("check", "--dataset", "before"), ("dataset", "compare", "before", "after")
    assert all(" became " in cli(*each).out for each in reports)
    cli("withhold", PRIVATE)
    wipe(archive, GRAPH, ["2009"])
    for arguments in reports:
        printed = cli(*arguments).out
        assert f"{PRIVATE} withheld" in printed and " became " not in printed


@on_sqlite
@pytest.mark.parametrize("gazette", [Gazette([2019], 4, 6)])
def test_references_neither_come_from_nor_lead_to_a_withheld_article(archive, gazette, cli):
    archive_everything(archive)
    source = next(each for each in gazette.articles() if each.reference)
    target = source.reference[1]

    def linked():
        with archive.read() as connection:
            shown = withheld(connection).references
            return (
                target in [each.target_article_id for each in shown(cites(connection, source.id))],
                source.id in [each.source_id for each in shown(cited_by(connection, target))],
            )

    def exported():
        return cli("export", "--references", "--format", "csv", "-o", "-").out

    assert linked() == (True, True)
    assert target in exported() and source.id in exported()
    cli("withhold", target)
    assert not linked()[0] and target not in exported()
    cli("withhold", "--undo", target)
    cli("withhold", source.id)
    assert not linked()[1] and source.id not in exported()
