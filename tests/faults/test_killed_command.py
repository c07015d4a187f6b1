"""`kill -9` of `bocajarro sync`, alone, so that its children have to notice."""

import shutil
import signal
import time
from random import Random

import pytest

from bocajarro_assets.engine.downloading import COMMIT_SECONDS
from tests.support.commands import start
from tests.support.dagster_ui import eventually
from tests.support.processes import family, kill_family
from tests.support.recovery import MOMENTS, SEED, assert_recovers, fixed_gazette, repeats

RATE = 30


@pytest.fixture(params=range(MOMENTS - 2 * (MOMENTS // 5) or 2))
def moment(request):
    return request.param


@pytest.fixture
def is_paced(moment):
    """Long bulletins under a rate limit, or enough short ones for a pool of processes."""
    return moment % 2 == 0


@pytest.fixture
def gazette(is_paced):
    return fixed_gazette(2, 40) if is_paced else fixed_gazette(30, 1)


@pytest.fixture
def database_url(request, moment):
    return request.getfixturevalue("postgres").new_database() if moment % 3 == 2 else None


def test_killed_command(cli, archive, site, gazette, clean, moment, is_paced, report):
    archive.close()
    shutil.rmtree(archive.settings.home)  # Its creation may be cut short too.
    settings = archive.settings.model_copy(update={"rate": RATE * is_paced, "workers": 2})
    random, pages = Random(f"{SEED} command {moment}"), len(list(gazette.paths()))
    phase, requests, seconds = random.choice(
        [
            ("starting", 0, 1.5),
            *[("downloading", random.randrange(1, pages), 0.05)] * 2,
            ("deriving", pages, 0.8),
        ]
    )
    sync = start(settings, "sync", "--all")
    try:
        eventually(
            lambda: (
                sync.poll() is not None or (settings.home.exists() and site.count() >= requests)
            ),
            every=0.005,
        )
        time.sleep(random.uniform(0, seconds))
        sync.kill()
        eventually(lambda: not family(sync), seconds=30, every=0.05)
    finally:
        kill_family(sync)
    assert sync.returncode in (0, -signal.SIGKILL), sync.communicate()
    assert_recovers(cli, archive, clean)
    report(site, phase=phase, paced=is_paced, killed=sync.returncode != 0)
    if is_paced:
        assert repeats(site) <= RATE * COMMIT_SECONDS * 2
