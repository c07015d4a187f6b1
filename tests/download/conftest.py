import threading

import pytest

from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.download.client import Downloader
from bocajarro_assets.store.archive import Archive


@pytest.fixture
def connect(archive, site):
    """Each downloader has an `Archive` of its own, as another process would."""
    opened = []

    def connect(robots="", stop=None, **settings):
        rules = Rules.read(robots.encode())
        own = Archive(archive.settings.model_copy(update=settings))
        opened.append(own)
        opened.append(Downloader(own, lambda _: rules, stop or threading.Event()))
        return opened[-1]

    yield connect
    for each in opened:
        each.close()
