"""Ranked search with its counts, beside PostgreSQL's full-text search over the same articles.

Each side gives the top ten with their titles, the total, and the counts by year, section and
issuer, from a warm cache, through a connection that is already open. Neither makes excerpts.

`python -m tests.benchmarks.search FOLDER --years 47` feeds the index from the simulator,
and compares CPU times, which hold on a busy machine. It needs Linux.
"""

import argparse
import csv
import io
import json
import os
import resource
import statistics
import time
from collections import Counter
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from random import Random

import psycopg2
from sqlalchemy import select

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.search.analysis import searchable
from bocajarro_assets.search.answers import ArchiveSearch
from bocajarro_assets.store.filters import ArticleFilter, read_filter
from bocajarro_assets.store.tables import article
from tests.benchmarks.bench import years
from tests.support.indexing import IndexedTexts, article_row
from tests.support.postgres import running_postgres

REPEATS = 3
EACH_KIND = 5
SAMPLED_ARTICLES = 1000
SCHEMA = """
CREATE UNLOGGED TABLE article (
    id text PRIMARY KEY, published_on date, section text, issuer text, title text, words tsvector);
CREATE TEMPORARY TABLE arriving (
    id text, published_on date, section text, issuer text, title text, body text);
"""
# A tsvector holds at most 1 MB. The body is left out of the table, which only makes it smaller.
STORE = """
INSERT INTO article SELECT id, published_on, section, issuer, title,
    setweight(to_tsvector('spanish', title), 'A')
    || to_tsvector('spanish', concat_ws(' ', issuer, left(body, 1000000))) FROM arriving;
TRUNCATE arriving;
"""
# One pass over the matches serves the ranking and all the counts.
SEARCH = """
WITH hit AS MATERIALIZED (
    SELECT id, extract(year FROM published_on)::int AS year, section, issuer,
        ts_rank(words, websearch_to_tsquery('spanish', %(query)s)) AS rank
    FROM article
    WHERE words @@ websearch_to_tsquery('spanish', %(query)s)
        AND published_on BETWEEN %(first)s AND %(last)s)
SELECT
    (SELECT json_agg(top) FROM (
        SELECT id, title FROM (SELECT id, rank FROM hit ORDER BY rank DESC LIMIT 10) best
        JOIN article USING (id) ORDER BY rank DESC) top),
    (SELECT json_agg(counted) FROM (
        SELECT year, section, issuer, count(*) FROM hit
        GROUP BY GROUPING SETS ((year), (section), (issuer))) counted),
    (SELECT count(*) FROM hit)
"""


def mixed_queries(connection):
    """(kind, query, filter), drawn from the archive's own words by how many articles have them."""
    random = Random(0)
    ids = connection.scalars(select(article.c.id).order_by(article.c.id)).all()
    sample = random.sample(ids, min(SAMPLED_ARTICLES, len(ids)))
    bodies = connection.scalars(select(article.c.body).where(article.c.id.in_(sample)))
    texts = sorted(searchable(body).lower().split() for body in bodies if body)

    def is_long(word):
        return word.isalpha() and len(word) > 6

    spread = Counter(word for text in texts for word in set(filter(is_long, text)))
    ranked = sorted(spread, key=lambda word: (-spread[word], word))
    tenth = len(ranked) // 10
    common, middling, rare = ranked[:tenth], ranked[tenth : 6 * tenth], ranked[6 * tenth :]
    pairs = [
        " ".join(pair)
        for text in texts[:: len(texts) // 50 + 1]
        for pair in pairwise(text[:2000])
        if all(map(is_long, pair))
    ]
    pick, last_year = random.choice, int(ids[-1][:4])
    kinds = {
        "common word": lambda: pick(common),
        "middling word": lambda: pick(middling),
        "rare word": lambda: pick(rare),
        "two words": lambda: f"{pick(common)} {pick(middling)}",
        "phrase": lambda: f'"{pick(pairs)}"',
        "either": lambda: f"{pick(middling)} OR {pick(rare)}",
        "exclusion": lambda: f"{pick(middling)} -{pick(rare)}",
        "last five years": lambda: pick(middling),
    }
    recent = read_filter(str(last_year - 4))
    return [
        (kind, make(), recent if kind == "last five years" else ArticleFilter())
        for kind, make in kinds.items()
        for _ in range(EACH_KIND)
    ]


def tune(server):
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2**20
    with (server.folder / "data" / "postgresql.conf").open("a") as settings:
        settings.write(
            f"shared_buffers = {min(memory // 4, 4096)}MB\n"
            f"effective_cache_size = {memory // 2}MB\n"
            "work_mem = 256MB\nmaintenance_work_mem = 512MB\nrandom_page_cost = 1.1\njit = off\n"
        )
    server.stop()
    server.start()


def load(connection, cursor):
    cursor.execute(SCHEMA)
    query = select(*article.c["id", "published_on", "section", "issuer", "title", "body"])
    for batch in connection.execute(query.execution_options(yield_per=500)).partitions():
        lines = io.StringIO()
        csv.writer(lines).writerows((*row[:-1], searchable(row.body)) for row in batch)
        lines.seek(0)
        cursor.copy_expert("COPY arriving FROM STDIN (FORMAT csv)", lines)
        cursor.execute(STORE)
    cursor.execute("CREATE INDEX ON article USING gin (words)")
    cursor.execute("CREATE INDEX ON article (published_on)")
    cursor.execute("VACUUM ANALYZE article")


def timed(clock, run, *arguments):
    """The total, from a run that warms the caches, and the median milliseconds of the next."""
    total, times = run(*arguments), []
    for _ in range(REPEATS):
        start = clock()
        run(*arguments)
        times.append((clock() - start) * 1000)
    return {"total": total, "ms": round(statistics.median(times), 3)}


def cpu_clock(cursor):
    """The server's, for this connection, whose work must then stay in one process."""
    cursor.execute("SET max_parallel_workers_per_gather = 0; SELECT pg_backend_pid()")
    counters = Path(f"/proc/{cursor.fetchone()[0]}/schedstat")
    return lambda: int(counters.read_text().split()[0]) / 1e9


def measure(archive, searcher=None, cpu=False):
    searcher = searcher or ArchiveSearch(archive).searcher
    with archive.read() as connection, running_postgres() as server:

        def ours(query, chosen):
            return searcher.search(connection, query, chosen, excerpts=False).total

        def theirs(query, chosen):
            period = {"first": chosen.first_day or "-infinity", "last": "infinity"}
            cursor.execute(SEARCH, {"query": query} | period)
            return cursor.fetchone()[-1]

        articles = ours("", ArticleFilter())
        tune(server)
        with closing(psycopg2.connect(server.new_database())) as peer:
            peer.autocommit = True
            cursor = peer.cursor()
            load(connection, cursor)
            own, other = (time.process_time, cpu_clock(cursor)) if cpu else [time.perf_counter] * 2
            queries = [
                {"kind": kind, "query": asked[0]}
                | {"ours": timed(own, ours, *asked), "postgresql": timed(other, theirs, *asked)}
                for kind, *asked in mixed_queries(connection)
            ]
    report = {"articles": articles, "queries": queries}
    for name, cut in (("median", 9), ("p95", 18)):
        ms = {
            side: statistics.quantiles([q[side]["ms"] for q in queries], n=20, method="inclusive")
            for side in ("ours", "postgresql")
        }
        report[name] = {f"{side}_ms": round(cuts[cut], 2) for side, cuts in ms.items()}
        report[name]["ratio"] = round(ms["postgresql"][cut] / ms["ours"][cut], 1)
    return report


def simulated_rows(span):
    for each in Gazette.full_size(span).articles():
        yield article_row(
            each.id,
            "\n".join(each.paragraphs),
            each.title,
            published_on=each.slot.published_on,
            section=each.section,
            subsection=each.subsection,
            issuer=each.issuer,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the articles and their index between runs")
    parser.add_argument("--years", type=int, default=4)
    options = parser.parse_args()
    is_new = not options.folder.exists()
    with IndexedTexts(options.folder) as texts:
        if is_new:
            texts.store(simulated_rows(years(options.years)))
        started = time.process_time()
        texts.index()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"Indexing: {time.process_time() - started:.0f} CPU-seconds, {peak} MB", flush=True)
        print(json.dumps(measure(texts.archive, texts.searcher, cpu=True), ensure_ascii=False))
