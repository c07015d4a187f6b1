"""The Python API gives what the commands give."""

import json
import subprocess
import sys
from dataclasses import asdict
from datetime import date

import pytest

from bocajarro_assets import BocajarroError, open_archive
from bocajarro_assets.demo.gazette import Gazette
from tests.support.archiving import archive_everything
from tests.support.docs import example

pytestmark = [pytest.mark.usefixtures("site"), pytest.mark.parametrize("database_url", [None])]


@pytest.fixture
def gazette():
    return Gazette([2019, 2020], 3, 6)


def as_json(value):
    return json.loads(json.dumps(value, default=str))


def test_the_manuals_example_runs_without_dagster(archive, cli):
    archive_everything(archive)
    program = example("programming.md", "python")
    program += "import sys; assert most_cited and 'dagster' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_it_agrees_with_the_commands(archive, gazette, cli):
    def exported(*options):
        lines = cli("export", "--format", "jsonl", "-o", "-", *options).out.splitlines()
        return list(map(json.loads, lines))

    archive_everything(archive)
    source = next(each for each in gazette.articles() if each.reference)
    with open_archive(archive.settings.home) as boc:
        chosen = boc.articles("de", first=date(2020, 1, 1), last=2020)
        expected = exported("--query", "de", "--from", "2020")
        assert as_json(list(map(asdict, chosen))) == expected != []
        assert as_json(chosen.to_arrow().to_pylist()) == expected
        assert as_json(asdict(boc.article(expected[0]["url"]))) == expected[0]
        assert as_json(asdict(boc.search("de"))) == cli("search", "de", "--json").json
        assert boc.references().to_arrow().to_pylist() == exported("--references")
        cited = {(each.relation, each.target_article_id) for each in boc.references(source.id)}
        assert source.reference in cited
        assert boc.articles(first=2021).to_arrow().shape == (0, len(expected[0]))


def test_mistakes_are_named(archive, cli, tmp_path):
    with pytest.raises(BocajarroError, match="holds no archive"):
        open_archive(tmp_path / "misspelt")
    assert not (tmp_path / "misspelt").exists()
    with open_archive() as boc:
        for call, message in (
            (lambda: boc.articles(year=2020), "'year' is not a filter"),
            (lambda: boc.articles(first="ayer noche"), "not a date"),
            (lambda: boc.article("2020/1"), "names no article"),
            (lambda: boc.article("2020/001/001"), "No such article"),
        ):
            with pytest.raises(BocajarroError, match=message):
                call()
