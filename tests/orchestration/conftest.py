"""One UI for each module and database. Each test has years of its own, so any order will do."""

from contextlib import contextmanager
from typing import NamedTuple

import pytest

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import Site, serve
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from tests.support.commands import run_apart
from tests.support.dagster_ui import DagsterUi, eventually, running_ui


class World(NamedTuple):
    ui: DagsterUi
    archive: Archive
    site: Site
    gazette: Gazette

    def cli(self, *arguments):
        return run_apart(self.archive.settings, *arguments)

    def bulletins(self, year):
        return {key for key in self.gazette.bulletin_keys() if key.startswith(str(year))}

    def archived(self):
        return self.ui.partitions("articles")["materialized"]

    def archive_year(self, year):
        run = self.ui.materialize(["year_page"], str(year))
        assert self.ui.outcome(run) == "SUCCESS", self.ui.errors(run)

    def requests_for(self, *years):
        paths = self.site.counts().items()
        return sum(count for path, count in paths if any(f"/{year}/" in path for year in years))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def start_world(request, tmp_path_factory):
    @contextmanager
    def start(gazette, **options):
        on_postgres = request.param == "postgresql"
        url = request.getfixturevalue("postgres").new_database() if on_postgres else None
        options = {"poll_seconds": 1, "retry_pause": 0.05, "workers": 1} | options
        with serve(gazette) as site:
            home = tmp_path_factory.mktemp("daemon")
            settings = Settings(home=home, database_url=url, mirror=site.url, **options)
            with Archive(settings) as archive, running_ui(settings) as ui:
                eventually(lambda: ui.partitions("year_page")["unmaterialized"])
                yield World(ui, archive, site, gazette)
                ticks = [
                    tick
                    for each in ("catch_up", "watch_gazette", "mirror_ledger")
                    for tick in ui.ticks(each)
                ]
                # Dagster fails a tick that meets its own shutdown.
                ticks = [tick for tick in ticks if tick["timestamp"] > ui.started_at]
                assert [tick["error"] for tick in ticks if tick["status"] == "FAILURE"] == []

    if request.param == "postgresql":
        request.getfixturevalue("postgres")
    return start


@pytest.fixture(scope="module")
def shared_world(start_world, module_gazette):
    with start_world(module_gazette) as world:
        yield world


@pytest.fixture
def world(shared_world):
    yield shared_world
    shared_world.site.heal()
    shared_world.site.latency = 0
