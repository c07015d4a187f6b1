"""Every other command, the API and the reader: small and large, on both databases."""

import shlex
from functools import partial

import httpx

from bocajarro_assets.store.archive import Archive
from bocajarro_assets.web.serving import serving
from tests.benchmarks import search
from tests.benchmarks.bench import LAST_YEAR, best_seconds, bocajarro, table
from tests.benchmarks.scale import ARTICLE, built, tenth
from tests.support.postgres import running_postgres

BULLETIN = f"{LAST_YEAR}/100"
COMMANDS = (
    "status",
    "plan",
    f"show {ARTICLE}",
    f"why {ARTICLE}",
    f"diff {ARTICLE}",
    "search subvenciones",
    f"check --year {LAST_YEAR}",
    "verify",
    f"export --format csv --output - --from {LAST_YEAR}-12",
    "export --output {folder}/backup.warc.gz",
)
PATHS = (
    "/",
    "/search?q=subvenciones",
    f"/bulletins/{BULLETIN}",
    f"/articles/{ARTICLE}",
    f"/articles/{ARTICLE}/history",
    "/coverage",
    "/quality",
    "/api/search?q=subvenciones",
    f"/api/articles/{ARTICLE}",
)


def timings(folder, settings):
    found = {}
    for command in COMMANDS:
        cost = bocajarro(settings, *shlex.split(command.format(folder=shlex.quote(str(folder)))))
        found[command.replace("{folder}/", "")] = f"{cost.seconds:.1f} s"
    (folder / "backup.warc.gz").unlink()
    with (
        Archive(settings) as archive,
        serving(archive) as url,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):

        def get(path):
            client.get(path).raise_for_status()

        for path in PATHS:
            first, again = (best_seconds(times, partial(get, path)) for times in (1, 5))
            found[f"GET {path}"] = f"{again * 1000:.0f} ms ({first * 1000:.0f})"
    return found


def measure(folder, size):
    columns = {
        f"SQLite, {count} y": timings(folder, built(folder, count)[0]) for count in (1, size)
    }
    with running_postgres() as server:
        for count in sorted({1, tenth(size)}):
            settings, _ = built(folder, count, server.new_database())
            columns[f"PostgreSQL, {count} y"] = timings(folder, settings)
    row = table("Commands, and pages (with their first request)", "Call", *columns)
    for call in next(iter(columns.values())):
        row(f"`{call}`", *(column[call] for column in columns.values()))


def measure_search(folder, size):
    with Archive(built(folder, size)[0]) as archive:
        report = search.measure(archive)
    title = f"Search: {len(report['queries'])} queries over {report['articles']:,} articles"
    row = table(title, "", "Ours", "PostgreSQL", "Speed")
    for name in ("median", "p95"):
        found = report[name]
        row(name, f"{found['ours_ms']} ms", f"{found['postgresql_ms']} ms", f"{found['ratio']}×")
