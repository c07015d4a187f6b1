"""`watch_gazette`, when the site doesn't answer."""

from datetime import timedelta

import dagster as dg
import pytest

from bocajarro_assets.orchestration import sensors
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.store.columns import now
from tests.support.archiving import archive_everything


@pytest.mark.parametrize("database_url", [None])
def test_a_stalled_handshake_ends_at_the_deadline_and_is_reported(cli, archive, site, monkeypatch):
    archive_everything(archive)
    site.listener.stalls = True
    monkeypatch.setenv("BOCAJARRO_MIRROR", site.url.replace("http:", "https:"))
    monkeypatch.setenv("BOCAJARRO_TIMEOUT", "3600")
    monkeypatch.setenv("BOCAJARRO_POLL_SECONDS", "1")
    monkeypatch.setattr(sensors, "now", lambda: now() + timedelta(seconds=1))
    monkeypatch.setattr(sensors, "_POLL_DEADLINE_SECONDS", 0.2)
    with open_instance(archive) as instance:
        in_the_future = str((now() + timedelta(days=30)).timestamp())  # Which delays no poll.
        tick = sensors.watch_gazette(dg.build_sensor_context(instance, in_the_future))
        assert instance.get_sensor_settings()["use_threads"], "`catch_up` must not wait for it"
    assert tick.skip_reason.skip_message == "The site did not answer within 0.2 s."
    assert float(tick.cursor) <= now().timestamp(), "the next poll waits its turn"
