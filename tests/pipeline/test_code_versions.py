"""A change to a parser can't be released without making its windows stale."""

import shutil

import grimp
import pytest

from bocajarro_assets.pipeline import contracts, graph
from bocajarro_assets.pipeline.contracts import PACKAGE, DerivedStep

DERIVED = [step for step in graph.STEPS if isinstance(step, DerivedStep)]


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph(PACKAGE.name, cache_dir=None)


@pytest.mark.parametrize("step", DERIVED, ids=lambda step: step.name)
def test_a_version_covers_the_step_and_each_parser_it_imports(imports, step):
    own = f"{PACKAGE.name}.{step.derive.module}"
    direct = imports.find_modules_directly_imported_by(own)
    for module in {own} | {each for each in direct if ".boc." in each or ".quality." in each}:
        path = module.removeprefix(f"{PACKAGE.name}.").replace(".", "/")
        assert any(path.startswith(source.removesuffix(".py")) for source in step.sources), module


def test_editing_a_parser_changes_the_version(tmp_path, monkeypatch):
    shutil.copytree(PACKAGE / "boc", tmp_path / "boc")
    monkeypatch.setattr(contracts, "PACKAGE", tmp_path)
    before = contracts._digest.__wrapped__("boc")
    with (tmp_path / "boc/html/article.py").open("a") as parser:
        parser.write("EDITED = True\n")
    assert contracts._digest.__wrapped__("boc") != before
    assert "boc" in graph.ARTICLES.sources
