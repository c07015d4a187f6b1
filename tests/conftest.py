import os
import signal
from functools import partial

import pytest

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from tests.support.commands import run_here
from tests.support.postgres import find_programs, running_postgres

CLOSED_MIRROR = "http://127.0.0.1:1"


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test can reach the real site or the developer's own archive, even by mistake."""
    # A background job ignores it, Dagster copies that to SIGTERM, and children inherit both.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("BOCAJARRO_", "DAGSTER_"))]:
            patch.delenv(name)
        patch.setenv("BOCAJARRO_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("BOCAJARRO_MIRROR", CLOSED_MIRROR)
        patch.setenv("BOCAJARRO_RATE", "0")
        patch.setenv("BOCAJARRO_RETRY_PAUSE", "0.01")
        patch.setenv("BOCAJARRO_READ_SCANS", "false")
        yield


@pytest.fixture(scope="session")
def postgres():
    if find_programs() is None and not os.environ.get("CI"):
        pytest.skip("PostgreSQL's programs are not installed")
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs a test on both databases. Override it with None in a module to use SQLite alone."""
    if request.param == "sqlite":
        return None
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def gazette():
    """Override it in a module for another shape."""
    return Gazette([2019, 2020], bulletins_per_year=3, articles_per_bulletin=3)


@pytest.fixture
def site(gazette):
    with serve(gazette) as site:
        yield site


@pytest.fixture
def archive(request, tmp_path, database_url):
    """An empty archive. If the test uses `site`, that is its mirror."""
    mirror = (
        request.getfixturevalue("site").url if "site" in request.fixturenames else CLOSED_MIRROR
    )
    settings = Settings(home=tmp_path / "home", database_url=database_url, mirror=mirror)
    with Archive(settings) as archive:
        yield archive


@pytest.fixture
def cli(archive, monkeypatch, capsysbinary):
    """`cli("status", "--json")` runs a command on `archive`."""
    for name, value in archive.settings.environment().items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("DAGSTER_HOME", str(archive.settings.dagster_home))
    return partial(run_here, capsysbinary)
