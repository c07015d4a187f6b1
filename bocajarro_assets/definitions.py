"""What Dagster loads, and what your own assets can use. Ours are listed in `assets/__init__.py`."""

import dagster as dg

from bocajarro_assets.engine.partitions import BULLETINS, DAYS, MONTHS, YEARS
from bocajarro_assets.library.opening import OpenArchive, open_archive
from bocajarro_assets.library.records import ArticleRecord
from bocajarro_assets.orchestration.assets import ASSETS, EXTERNAL_ASSETS, JOBS
from bocajarro_assets.orchestration.lineage import PARTITIONS
from bocajarro_assets.orchestration.materializing import engine_resource
from bocajarro_assets.orchestration.schedules import (
    daily_snapshot,
    refresh_archive_page,
    revisit_bulletins,
)
from bocajarro_assets.orchestration.sensors import catch_up, mirror_ledger, watch_gazette

year_partitions = PARTITIONS[YEARS]
month_partitions = PARTITIONS[MONTHS]
day_partitions = PARTITIONS[DAYS]
bulletin_partitions = PARTITIONS[BULLETINS]


class ArchiveResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Reads the archive that BOCAJARRO_HOME names, without what is withheld."""

    def open(self) -> OpenArchive:
        return open_archive()

    def articles(self, bulletin: str) -> list[ArticleRecord]:
        """Those of one partition, such as `context.partition_key`."""
        with self.open() as archive:
            return archive.bulletin(bulletin)


_When = dg.AutomationCondition
_changed = _When.any_deps_match(_When.data_version_changed()) | _When.code_version_changed()
# Unlike `eager`, it builds what is missing already, and ignores an input that came out the same.
when_inputs_change = (
    (
        (_When.missing() & ~_When.execution_failed())
        | _changed.since(_When.newly_requested() & ~_changed)
    )
    & ~_When.any_deps_missing()
    & ~_When.any_deps_in_progress()
    & ~_When.in_progress()
).with_label("when inputs change")

# With no executor, so that a project can merge these and keep its own.
defs = dg.Definitions(
    assets=[*ASSETS, *EXTERNAL_ASSETS],
    jobs=JOBS.values(),
    sensors=[watch_gazette, catch_up, mirror_ledger],
    schedules=[refresh_archive_page, revisit_bulletins, daily_snapshot],
    resources={"bocajarro_engine": engine_resource(), "boc": ArchiveResource()},
)
