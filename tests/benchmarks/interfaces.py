"""Every other command, both APIs, MCP and the reader: small and large, on both databases."""

import os
import shlex
from functools import partial
from unittest.mock import patch

import httpx

from bocajarro_assets import open_archive
from bocajarro_assets.assistant.server import create_server
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.web.serving import serving
from tests.benchmarks import search
from tests.benchmarks.bench import LAST_YEAR, best_seconds, bocajarro, table
from tests.benchmarks.scale import ARTICLE, built, tenth
from tests.support.assistant import assistant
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
    "trends",
    "verify",
    f"export --format jsonl --output - --changed-since 2020-01-01 --from {LAST_YEAR}-12",
    f"export --format csv --output - --references --from {LAST_YEAR}-12",
    f"export --output {{folder}}/month.xlsx --from {LAST_YEAR}-12",
    f"export --output {{folder}}/public.warc.gz --public --from {LAST_YEAR}-12",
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
    "/trends",
    "/api/search?q=subvenciones",
    f"/api/articles/{ARTICLE}",
    "/api/changes?since=2020-01-01",
)
TOOLS = {
    "search": {"query": "subvenciones"},
    "read_article": {"ref": ARTICLE},
    "act_status": {"ref": ARTICLE},
    "bulletin": {"day": BULLETIN},
    "coverage": {},
}
METHODS = {"search": "subvenciones", "article": ARTICLE, "bulletin": BULLETIN}


def milliseconds(action):
    first, again = (best_seconds(times, action) for times in (1, 5))
    return f"{again * 1000:.0f} ms ({first * 1000:.0f})"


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

        found |= {f"GET {path}": milliseconds(partial(get, path)) for path in PATHS}
    with Archive(settings) as archive, assistant(create_server(archive)) as call:

        def use(tool):
            assert not call(tool, **TOOLS[tool]).is_error

        found |= {f"MCP {tool}": milliseconds(partial(use, tool)) for tool in TOOLS}
    with patch.dict(os.environ, settings.environment()), open_archive() as library:
        for name, argument in METHODS.items():
            found[f"archive.{name}()"] = milliseconds(partial(getattr(library, name), argument))
    return found


def measure(folder, size):
    columns = {
        f"SQLite, {count} y": timings(folder, built(folder, count)[0])
        for count in sorted({1, size})
    }
    with running_postgres() as server:
        for count in sorted({1, tenth(size)}):
            settings, _ = built(folder, count, server.new_database())
            columns[f"PostgreSQL, {count} y"] = timings(folder, settings)
    row = table("Commands, and calls (with the first one)", "Call", *columns)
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
