"""`sync` and `import` beside Scrapy, deriving beside BeautifulSoup, and all beside the release."""

import compileall
import re
import shutil
import sqlite3
import time
from contextlib import closing

import zstandard
from bs4 import BeautifulSoup

from bocajarro_assets.engine.code_versions import PACKAGE
from tests.benchmarks.bench import Cost, bocajarro, run, settings_for, simulator, table, years
from tests.support.released import released_code

HARMLESS_CHANGE = "\nEDITED = True\n"
CHANGE_TO_EVERY_BODY = """
import dataclasses as _dataclasses
_unchanged = parse_article
def parse_article(address, content):
    page = _unchanged(address, content)
    return _dataclasses.replace(page, body=page.body + "\\n\\nFin.")
"""


def count_articles(database):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT count(*) FROM article WHERE body != ''").fetchone()[0]


def derive_after(change, settings, folder, package=PACKAGE):
    """Time `sync --offline` from a copy of the package whose article parser has been edited."""
    copy = folder / "edited" / PACKAGE.name
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(package, copy)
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


def soup_cost(database):
    with closing(sqlite3.connect(database)) as connection:
        stored = connection.execute(
            "SELECT name, content FROM page WHERE name IN ('BulletinIndex', 'BulletinArticle')"
        )
        pages = [(name, zstandard.decompress(content)) for name, content in stored]
    started, cpu = time.perf_counter(), time.process_time()
    for name, content in pages:
        soup_fields(name, content)
    return Cost(time.perf_counter() - started, time.process_time() - cpu)


def works(package, folder, mirror):
    """Yields each work's cost, so that two versions can take turns under the same load."""
    settings, restored = settings_for(folder / "home", mirror), settings_for(folder / "restored")
    backup, code = folder / "backup.warc.gz", package.parent
    yield bocajarro(settings, "sync", "--all", cwd=code)
    yield bocajarro(settings, "export", "--output", backup, cwd=code)
    yield bocajarro(restored, "import", backup, cwd=code)
    for change in (HARMLESS_CHANGE, CHANGE_TO_EVERY_BODY):
        yield derive_after(change, settings, folder, package)


def measure(folder, size):
    span, ours, theirs = years(min(size, 3)), folder / "peers", folder / "released"
    released = released_code(theirs / "code") / PACKAGE.name
    compileall.compile_dir(released, quiet=1)
    with simulator(span, "--prerender") as mirror:
        spider = run("tests.benchmarks.spider", mirror, folder / "spider.db", *span)
        turns = zip(works(PACKAGE, ours, mirror), works(released, theirs, mirror), strict=True)
        sync, backup, restore, same, changed = turns
        html = bocajarro(settings_for(ours / "html", mirror), "sync", "--all", "--no-pdfs")
    articles = count_articles(folder / "spider.db")
    homes = ours / "home", ours / "html", ours / "restored", theirs / "home", theirs / "restored"
    for home in homes:
        assert count_articles(home / "archive.db") == articles
    soup = soup_cost(ours / "home" / "archive.db")
    title = f"Beside peers: {articles:,} articles, with CPU seconds in brackets"
    row = table(title, "Work", "Ours", "Version 0.1.0", "Peer", "Speed")
    for work, (now, before), peer in (
        ("`import` of a backup, beside Scrapy", restore, spider),
        ("`sync`, beside Scrapy", sync, spider),
        ("`sync --no-pdfs`, which fetches what they do", (html, sync[1]), spider),
        ("Deriving after a parser change that alters no row, beside BeautifulSoup", same, soup),
        ("The same, when it alters every body", changed, soup),
        ("Writing a backup, beside version 0.1.0", backup, backup[1]),
    ):
        row(work, now, before, peer, f"{peer.seconds / now.seconds:.2f}×")
