"""An archive and a backup made by the released code, which is taken from git's history."""

import io
import json
import os
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from bocajarro_assets.demo.server import Site, serve

RELEASE = "0aec496"
WITHHELD = "2019/002/001"
FORBIDDEN = "2019/001/002"
MISPRINTED = "2020/001/001"
EDITED = "2020/002/001"
GONE = "2019/002/003"
NEW_BULLETIN = "2020/003"
"""Only `later_pages` has it."""
ALERT = "canarias"
DATASET = "frozen"

# The release's own simulator writes the pages, so today's may grow past what the release can read.
_WRITE_PAGES = f"""
import sys
from pathlib import Path
from bocajarro_assets.demo.gazette import Gazette

gazette, folder = Gazette([2019, 2020], 2, 3, annexes=True), Path(sys.argv[1])
gazette.edit("{MISPRINTED}", "Un aÃ±o")
gazette.remove("/boc/{GONE}.html")
gazette.robots = "User-agent: *\\nDisallow: /boc/{FORBIDDEN}.html\\n"
gazette.write_site(folder / "first")
gazette.edit("{EDITED}", "Un párrafo añadido.")
gazette.write_site(folder / "edited")
gazette.publish()
gazette.write_site(folder / "later")
"""
# One process for many commands, because importing Dagster costs more than running them.
_RUN_COMMANDS = """
import contextlib, io, json, sys
from bocajarro_assets.cli.main import main

for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as out:
        try:
            main(json.loads(line))
        except SystemExit as exit:
            assert not exit.code, f"{line} exited with {exit.code}: {out.getvalue()}"
    print(json.dumps(out.getvalue()), flush=True)
"""


class Released(NamedTuple):
    environment: dict[str, str]
    """The `BOCAJARRO_*` variables that name the archive and its mirror."""
    home: Path
    backup: Path
    site: Site
    later_pages: Path
    """The site with one more bulletin. Make it the site's `source`."""
    answers: dict[str, object]
    """What the release printed for each of `QUESTIONS`, and its JSON Lines export as `articles`."""


QUESTIONS = {
    "status": ("status",),
    "verify": ("verify", "--all"),
    "withheld": ("withhold", "--list"),
    "alerts": ("alert", "list"),
    "datasets": ("dataset", "list"),
    "defects": ("defects", "list"),
    "versions": ("diff", EDITED),
}


def released_code(folder):
    """Unpacks the release's package into `folder`."""
    command = ["git", "archive", RELEASE, "bocajarro_assets"]
    root = Path(__file__).resolve().parents[2]
    try:
        packed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        if os.environ.get("CI"):
            raise
        pytest.skip(f"git's history does not reach {RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(packed)) as package:
        package.extraction_filter = getattr(tarfile, "data_filter", None)
        package.extractall(folder)
    return folder


@contextmanager
def released_home(folder, database_url=None):
    """Has the release archive a small gazette in `folder`, with one of each thing users decide."""
    code, pages = released_code(folder / "code"), folder / "pages"
    home, backup = folder / "home", folder / "backup.warc.gz"
    with _python(code, {}, _WRITE_PAGES, pages):
        pass
    with serve(pages / "first") as site:
        environment = {
            "BOCAJARRO_HOME": str(home),
            "BOCAJARRO_DATABASE_URL": database_url or "",
            "BOCAJARRO_MIRROR": site.url,
        }
        with _python(code, environment, _RUN_COMMANDS) as process:

            def run(*arguments):
                print(json.dumps(list(map(str, arguments))), file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            run("alert", "add", ALERT, "--from", "2019")
            run("sync", "--all", "--pdfs")
            run("dataset", "create", DATASET, "--from", "2020")
            site.source = pages / "edited"
            run("sync", "--bulletin", EDITED.rpartition("/")[0], "--refresh")
            run("withhold", WITHHELD, "--note", "Asked for")
            run("defects", "accept", "no_mojibake", MISPRINTED, "--reason", "As printed")
            run("export", "--output", backup)
            answers = {name: json.loads(run(*each, "--json")) for name, each in QUESTIONS.items()}
            run("export", "--output", folder / "articles.jsonl")
        lines = (folder / "articles.jsonl").read_bytes().splitlines()
        answers["articles"] = list(map(json.loads, lines))
        site.reset()
        yield Released(environment, home, backup, site, pages / "later", answers)


@contextmanager
def _python(code, environment, script, *arguments):
    own = {name: value for name, value in os.environ.items() if not name.startswith("DAGSTER_")}
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments],
        cwd=code,
        env=own | environment | {"PYTHONPATH": str(code), "PYTHONUTF8": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process
    assert process.returncode == 0
