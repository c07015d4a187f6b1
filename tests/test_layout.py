"""The promises of docs/architecture.md that no linter holds."""

import ast
import subprocess
import sys
from collections import Counter

import bocajarro_assets
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.code_versions import PACKAGE


def nodes(folder, kind):
    for path in (PACKAGE / folder).rglob("*.py"):
        yield from (each for each in ast.walk(ast.parse(path.read_bytes())) if type(each) is kind)


def test_each_class_name_has_one_meaning():
    names = Counter(each.name for each in nodes("", ast.ClassDef) if each.name[0] != "_")
    assert [name for name, count in names.items() if count > 1] == []


def test_the_engine_names_no_asset():
    texts = {each.value for each in nodes("engine", ast.Constant)}
    assert texts.isdisjoint(asset.name for asset in GRAPH)


def test_the_public_names_and_the_reading_commands_load_no_dagster():
    program = (
        "import sys, bocajarro_assets.cli.main\n"
        "from bocajarro_assets import Archive, ArchiveSearch, cites, parse_pdf\n"
        "sys.exit('dagster' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
    assert "decreto" in bocajarro_assets.KINDS
