"""What must hold after any fault: one sync gives the tables of a clean run."""

import os
import tempfile
from functools import cache
from pathlib import Path

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from tests.support.archiving import archive_everything, derived_tables, settle

SEED = os.environ.get("FAULT_SEED", "0")
MOMENTS = int(os.environ.get("FAULT_MOMENTS", "0"))
"""How many kills the long form makes in all. See docs/reliability.md."""


@cache
def fixed_gazette(bulletins_per_year=4, articles_per_bulletin=4):
    """Shared, so that its clean run is made once. Don't publish in it."""
    return Gazette([2019, 2020], bulletins_per_year, articles_per_bulletin)


def settled_tables(archive):
    while settle(archive):
        pass
    return derived_tables(archive)


@cache
def clean_tables(gazette):
    with (
        tempfile.TemporaryDirectory() as home,
        serve(gazette) as site,
        Archive(
            Settings(home=Path(home), mirror=site.url, database_url=None, broker_url=None)
        ) as archive,
    ):
        archive_everything(archive)
        return settled_tables(archive)


def assert_sound(cli, archive, clean):
    tables = derived_tables(archive)
    assert clean["article"]
    for name in clean:
        assert tables[name] == clean[name], name
    verified = cli("verify", "--all")
    assert verified.code == 0, verified.out + verified.err


def assert_recovers(cli, archive, clean, selection=("--all",)):
    """Returns the sync's summary."""
    synced = cli("sync", *selection, "--json")
    assert synced.code == 0, synced.out + synced.err
    assert_sound(cli, archive, clean)
    return synced.json


def bulletin_requests(site):
    """By page, for bulletins and articles. A sync may rightly ask for the other pages again."""
    return {path: count for path, count in site.counts().items() if path[5:9].isdigit()}


def repeats(site):
    return sum(count - 1 for count in bulletin_requests(site).values())
