"""What Dagster loads. The assets themselves are listed in `assets/__init__.py`."""

import dagster as dg

from bocajarro_assets.orchestration.assets import ASSETS, JOBS
from bocajarro_assets.orchestration.materializing import engine_resource
from bocajarro_assets.orchestration.schedules import (
    daily_snapshot,
    refresh_archive_page,
    revisit_bulletins,
)
from bocajarro_assets.orchestration.sensors import catch_up, watch_gazette

defs = dg.Definitions(
    assets=ASSETS,
    jobs=JOBS.values(),
    sensors=[watch_gazette, catch_up],
    schedules=[refresh_archive_page, revisit_bulletins, daily_snapshot],
    resources={"engine": engine_resource()},
    # The runner has its own processes, and Dagster's cost 16 s a run to start.
    executor=dg.in_process_executor,
)
