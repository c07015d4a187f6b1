"""What an assistant gets through the SDK's client."""

import json
import os
import sys

import pytest
from mcp import StdioServerParameters

from bocajarro_assets.assistant import tools
from bocajarro_assets.assistant.server import create_server
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows
from tests.support.assistant import assistant
from tests.support.docs import example

pytestmark = [pytest.mark.usefixtures("site"), pytest.mark.parametrize("database_url", [None])]
LAW = "2019/001/001"


@pytest.fixture
def gazette():
    gazette = Gazette([2019], 4, 6)
    gazette.edit(LAW, "Se plantarán zumaques.")
    return gazette


@pytest.mark.slow
def test_the_manuals_settings_start_a_read_only_server(archive):
    archive_everything(archive)
    (settings,) = json.loads(example("search.md", "json"))["mcpServers"].values()
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "bocajarro_assets", *settings["args"]],
        env=os.environ | archive.settings.environment(),
    )
    with assistant(command) as call:
        assert {each.name: each.annotations.read_only_hint for each in call.tools} == dict.fromkeys(
            ["search", "read_article", "act_status", "bulletin", "coverage"], True
        )
        found = call("search", query="zumaques").structured_content
    assert [each["article"]["id"] for each in found["results"]] == [LAW]


def test_each_answer_is_cited_bounded_and_says_what_is_missing(archive, gazette, cli, monkeypatch):
    gazette.remove("/boc/2019/004/006.html")
    archive_everything(archive)
    monkeypatch.setattr(tools, "CHARACTERS", 300)
    later = next(
        each for each in gazette.articles() if each.reference and each.reference[0] != "cites"
    )
    relation, target = later.reference
    row, shown = rows(archive, article, id=LAW)[0], cli("show", LAW, "--json").json
    with assistant(create_server(archive)) as call:

        def ask(tool, **arguments):
            reply = call(tool, **arguments).structured_content
            assert "Boletín Oficial de Canarias" in reply["source"]
            assert reply["official_url"].startswith("https://")
            return reply

        first = ask("read_article", ref=row.url)
        assert (first["article"]["citation"], first["official_url"]) == (
            shown["citation"],
            row.pdf_url,
        )
        pages = [ask("read_article", ref=LAW, page=n + 1) for n in range(first["pages"])]
        assert "".join(each["text"] for each in pages) == row.body and len(pages) > 1
        assert "articulo-2" in [anchor for each in pages for anchor in each["provisions"]]
        part = ask("read_article", ref=LAW, provision="artículo 1")["text"]
        assert part in row.body and "Artículo 1." in part and "Artículo 2." not in part

        status = ask("act_status", ref=target)
        assert status["status"] == cli("show", target, "--json").json["status"]["line"]
        assert (relation, later.id) in [(e["relation"], e["by"]["id"]) for e in status["changes"]]

        day = ask("bulletin", day=f"{row.published_on:%d/%m/%Y}")
        assert [e["id"] for e in day["articles"]] == [f"2019/001/00{n}" for n in "123456"]
        assert day["coverage"]["complete"]
        newest = ask("bulletin")
        assert ([e["id"] for e in newest["bulletins"]], newest["coverage"]["complete"]) == (
            ["2019/003", "2019/004"],
            False,
        )
        whole = ask("coverage", first="2019")
        assert whole["coverage"] == cli("search", "--from", "2019", "--json").json["coverage"]
        assert whole["oldest_archived"] == str(row.published_on)
        assert (ask("search", query="de")["pages"], len(ask("search")["results"])) == (3, 10)

        for tool, arguments, message in (
            ("read_article", {"ref": "2019/009/001"}, '"complete": false'),
            ("read_article", {"ref": LAW, "provision": "articulo-99"}, "No articulo-99"),
            ("read_article", {"ref": LAW, "page": 999}, "The last page is"),
            ("bulletin", {"day": "2019"}, "not one day"),
            ("search", {"first": "hace poco"}, "is not a date"),
        ):
            refused = call(tool, **arguments)
            assert refused.is_error and message in refused.content[0].text
