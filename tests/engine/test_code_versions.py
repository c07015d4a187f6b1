"""What makes an asset's partitions stale, and what must not."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine import code_versions
from bocajarro_assets.engine.code_versions import PACKAGE, ingredients
from bocajarro_assets.engine.planner import State
from tests.support.archiving import archive_everything, verdict

LINKS = {"year_links", "bulletin_links", "article_links"}
PRINT_VERSIONS = """
import json
from bocajarro_assets.assets import GRAPH
print(json.dumps({asset.name: asset.code_version for asset in GRAPH}))
"""


@pytest.fixture
def database_url():
    return None


def users_of(ingredient):
    name = ingredient if "." not in ingredient else f"{PACKAGE.name}.{ingredient}"
    return {asset.name for asset in GRAPH.derived if name in ingredients(asset.function)}


def changed_by(folder, edits):
    """The assets that a copy of the package, with these replacements, gives other versions."""
    copy = shutil.copytree(PACKAGE, folder / PACKAGE.name)
    for path, (old, new) in edits.items():
        text = (copy / path).read_text()
        assert old in text
        (copy / path).write_text(text.replace(old, new, 1))
    printed = subprocess.check_output([sys.executable, "-c", PRINT_VERSIONS], cwd=folder)
    return {name for name, code in json.loads(printed).items() if code != GRAPH[name].code_version}


def test_comments_docstrings_and_layout_change_nothing(tmp_path):
    edits = {
        "boc/addresses.py": ('"""', '# A comment.\n\n"""Reworded. '),
        "assets/articles.py": ('"""A bulletin\'s rows in', '# Why.\n    """Rows in'),
    }
    assert changed_by(tmp_path, edits) == set()


def test_an_edit_reaches_only_the_assets_that_can_run_it(tmp_path):
    edits = {
        "boc/citations/__init__.py": ("\ndef ", "\nEDITED = True\n\n\ndef "),
        "assets/alerts.py": ('"feeds": len(written)', '"files": len(written)'),
    }
    changed = changed_by(tmp_path, edits)
    assert changed >= {"articles", "feeds"}
    assert changed.isdisjoint({*LINKS, "activity"})


def test_imports_are_followed_to_the_end():
    assert users_of("boc.html.page") >= {*LINKS, "articles", "bulletin_checks"}
    assert users_of("boc.html.article").isdisjoint(LINKS)
    assert "alert_matches" in users_of("boc.spanish") & users_of("store.filters")
    assert "feeds" not in users_of("alerts.matching")


def test_libraries_count_where_they_decide_the_result():
    assert users_of("lxml") >= {*LINKS, "articles"}
    assert "articles" in users_of("pypdfium2") and users_of("pypdfium2").isdisjoint(LINKS)
    assert users_of("tantivy") >= {"search_index", "alert_matches"}
    for asset in GRAPH.derived:
        assert "not installed" not in ingredients(asset.function).values()


def test_a_new_library_makes_its_partitions_stale(archive, site, monkeypatch):
    archive_everything(archive)
    upgraded = lambda name: "99" if name == "pypdfium2" else version(name)  # noqa: E731
    monkeypatch.setattr("importlib.metadata.version", upgraded)
    monkeypatch.setattr(code_versions, "_version", code_versions._version.__wrapped__)
    for asset in GRAPH.derived:
        monkeypatch.setitem(vars(asset), "code_version", code_versions.of_function(asset.function))
    assert verdict(archive, "articles", "2020-001")[:2] == (State.STALE, "its code changed")
    assert verdict(archive, "article_links", "2020-001").state is State.FRESH
