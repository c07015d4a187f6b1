"""The manual's links lead somewhere, and the commands and tables that it names are today's."""

import re

import pytest
from markdown_it import MarkdownIt
from parsel import Selector
from sqlalchemy import inspect
from typer.main import get_command

from bocajarro_assets.cli.main import app
from tests.cli.test_reference import commands
from tests.support.docs import DOCS

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def database_url():
    return None


def rendered(page):
    return Selector(MarkdownIt().enable("table").render(page.read_text(encoding="utf-8")))


def links(page):
    for target in rendered(page).css("a::attr(href), img::attr(src)").getall():
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = rendered(page).css("h1, h2, h3").xpath("string()").getall()
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@each_page
def test_every_link_resolves(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {path for path, _ in links(PAGES[0])}


def test_every_page_that_the_code_names_exists():
    files = [ROOT / "Makefile", *ROOT.glob("bocajarro_assets/**/*.py"), *ROOT.glob("tests/**/*.py")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    assert {ROOT / name for name in re.findall(r"docs/[\w-]+\.md", text)} <= set(PAGES)


@each_page
def test_every_command_shown_exists_with_its_options(page):
    known = dict(commands(get_command(app)))
    for code in rendered(page).css("code::text").getall():
        for call in re.findall(
            r"(?:^|\$ |&& |/bin/)bocajarro ((?:(?! && | # ).)+)",
            code.replace("\\\n", ""),
            re.MULTILINE,
        ):
            words = call.split()
            command = known.get(words[0]) or known[" ".join(words[:2])]
            options = {name for each in command.params for name in each.opts + each.secondary_opts}
            assert {word for word in words if word.startswith("--")} <= options, call


def test_every_table_is_described_and_every_column_of_the_main_ones(archive):
    named = set(rendered(DOCS / "tables.md").css("code::text").getall())
    with archive.read() as connection:
        schema = inspect(connection)
        assert {*schema.get_table_names(), *schema.get_view_names()} <= named
        for table in ("article", "bulletin", "page"):
            assert {column["name"] for column in schema.get_columns(table)} <= named
