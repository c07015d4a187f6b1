"""`sync` beside Scrapy, and deriving beside BeautifulSoup."""

import re
import shutil
import sqlite3
import time
from contextlib import closing

import zstandard
from bs4 import BeautifulSoup

from bocajarro_assets.engine.code_versions import PACKAGE
from tests.benchmarks.bench import bocajarro, run, settings_for, simulator, table, years

HARMLESS_CHANGE = "\nEDITED = True\n"
CHANGE_TO_EVERY_BODY = """
import dataclasses as _dataclasses
_unchanged = parse_article
def parse_article(address, content):
    page = _unchanged(address, content)
    return _dataclasses.replace(page, body=page.body + "\\n\\nFin.")
"""


def count_rows(database, rows):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def count_articles(database):
    return count_rows(database, "article WHERE body != ''")


def derive_after(change, settings, folder):
    """Time `sync --offline` from a copy of the package whose article parser has been edited."""
    copy = folder / "edited" / PACKAGE.name
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(PACKAGE, copy)
    with (copy / "boc" / "html" / "article.py").open("a") as parser:
        parser.write(change)
    return bocajarro(settings, "sync", "--offline", cwd=copy.parent)


def soup_fields(name, content):
    page = BeautifulSoup(content.decode("utf-8", "replace"), "html.parser").find(class_="conten")
    heading = page.h2.get_text(" ", strip=True)
    if name == "BulletinArticle":
        body = "\n\n".join(each.get_text(" ", strip=True) for each in page.h3.find_next_siblings())
        pdf = page.find("a", href=re.compile(r"\.pdf$"))
        return heading, page.h5.get_text(strip=True), page.h3.get_text(strip=True), pdf, body
    entries, rubrics = [], {}
    for element in page.find_all(["h3", "h4", "h5", "li"]):
        if element.name != "li":
            rubrics[element.name] = element.get_text(strip=True)
        elif element.b:
            links = [(link["href"], link.get_text(strip=True)) for link in element("a")]
            entries.append((element.b.get_text(), links, *rubrics.values()))
    return heading, entries


def soup_seconds(database):
    with closing(sqlite3.connect(database)) as connection:
        stored = connection.execute(
            "SELECT name, content FROM page WHERE name IN ('BulletinIndex', 'BulletinArticle')"
        )
        pages = [(name, zstandard.decompress(content)) for name, content in stored]
    started = time.perf_counter()
    for name, content in pages:
        soup_fields(name, content)
    return time.perf_counter() - started


def measure(folder, size):
    span, database = years(min(size, 3)), folder / "peers" / "archive.db"
    with simulator(span, "--prerender") as mirror:
        spider = run("tests.benchmarks.spider", mirror, folder / "spider.db", *span).seconds
        settings = settings_for(database.parent, mirror)
        ours = bocajarro(settings, "sync", "--all").seconds
    articles = count_articles(database)
    assert articles == count_articles(folder / "spider.db")
    row = table(f"Beside peers: {articles:,} articles", "Work", "Ours", "Peer", "Speed")
    row("`sync`, beside Scrapy", f"{ours:.1f} s", f"{spider:.1f} s", f"{spider / ours:.2f}×")
    soup = soup_seconds(database)
    for label, change in (("no row", HARMLESS_CHANGE), ("every body", CHANGE_TO_EVERY_BODY)):
        ours = derive_after(change, settings, folder).seconds
        work = f"Deriving after a parser change that alters {label}, beside BeautifulSoup"
        row(work, f"{ours:.1f} s", f"{soup:.1f} s", f"{soup / ours:.2f}×")
