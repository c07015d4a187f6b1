"""The home's files: who can read them, and what they survive."""

import os
import signal
import stat
import subprocess
import sys

import pytest

from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import schema
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.files import replacing
from tests.support.archiving import archive_everything


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def gazette():
    return Gazette([2020], bulletins_per_year=1, articles_per_bulletin=2)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    return sorted(path.name for path in folder.iterdir() if path.stat().st_mode & 0o077)


def test_the_archive_and_its_backups_are_their_owners_alone(site, tmp_path):
    shared, backup = tmp_path / "shared", tmp_path / "shared/backup.warc.gz"
    shared.mkdir()
    backup.touch()
    for home in (shared / "new", shared):
        with Archive(Settings(home=home, mirror=site.url)) as archive:
            archive_everything(archive)
            export_warc(archive, backup)
            assert open_to_others(shared) == []
    assert {"archive.db", "search"} < {path.name for path in shared.iterdir()}
    assert stat.S_IMODE(shared.stat().st_mode) == 0o755


def test_an_upgrade_closes_an_archive_and_its_owner_can_open_it_again(tmp_path, monkeypatch):
    def opened():
        for path in tmp_path.iterdir():
            path.chmod(0o750)
        Archive(Settings(home=tmp_path)).close()
        return open_to_others(tmp_path)

    Archive(Settings(home=tmp_path)).close()
    assert opened() == ["archive.db", "dagster", "locks"]
    monkeypatch.setattr(schema, "REVISION", "9999")
    assert opened() == ["locks"]


def test_a_home_in_postgresql_is_not_taken_for_an_empty_one(tmp_path, postgres):
    url = postgres.new_database()
    Archive(Settings(home=tmp_path, database_url=f"{url}?password=secreto")).close()
    with pytest.raises(UsageError, match=f"is in {url}, and BOCAJARRO_DATABASE_URL is not set"):
        Archive(Settings(home=tmp_path))
    assert not (tmp_path / "archive.db").exists()
    assert "secreto" not in (tmp_path / "POSTGRESQL.txt").read_text()


_WITHOUT_WRITING = """
import sys
from bocajarro_assets.cli.main import main
for command in sys.argv[1:]:
    try:
        main(command.split())
    except SystemExit as exit:
        print("exit", exit.code)
"""


def test_a_read_only_archive_is_searched_and_backed_up(site, gazette, tmp_path):
    settings = Settings(home=tmp_path / "only?read%20", mirror=site.url)
    with Archive(settings) as archive:
        archive_everything(archive)
    for path in [settings.home, *settings.home.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o222)
    word = max(gazette.article("2020/001/001").title.split(), key=len).strip(",.")
    commands = f"search {word}", "status", "export -o backup.warc", "withhold 2020/1/1"
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*bound, sys.executable, "-c", _WITHOUT_WRITING, *commands],
        env=os.environ | settings.environment(),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    exits = [line for line in done.stdout.splitlines() if line.startswith("exit")]
    assert exits == ["exit 0"] * 3 + ["exit 1"], done.stderr
    assert "2020/001/001" in done.stdout and "is read-only" in done.stderr
    assert gazette.page("/boc/2020/001/001.html") in (tmp_path / "backup.warc").read_bytes()


_SLOW_WRITER = """
import sys, time
from pathlib import Path
from bocajarro_assets.store.files import replacing
with replacing(Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(flush=True)
    time.sleep(60)
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_export_leaves_nothing_behind(tmp_path, ending):
    def export():
        with replacing(tmp_path / "other.csv") as draft:
            draft.write_text("whole")

    command = [sys.executable, "-c", _SLOW_WRITER, tmp_path / "killed.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        export()
        assert len(list(tmp_path.iterdir())) == 2
        writer.send_signal(ending)
    if ending is signal.SIGKILL:  # Nothing can catch it, so the next export clears up.
        export()
    assert [path.name for path in tmp_path.iterdir()] == ["other.csv"]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "mine.csv").touch(0o600)
    with replacing(tmp_path / "mine.csv") as draft:
        draft.write_text("new")
    assert open_to_others(tmp_path) == []


@pytest.mark.parametrize("database_url", [None])
def test_a_lasting_write_waits_for_the_disk(archive):
    for lasting, synchronous in (False, 1), (True, 2):
        with archive.write(lasting=lasting) as connection:
            assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == synchronous
