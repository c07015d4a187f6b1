"""The examples of docs/programming.md, as they stand there."""

from collections import Counter

import dagster as dg
import pytest

from bocajarro_assets.demo.gazette import Gazette
from tests.support.dagster_ui import eventually
from tests.support.docs import examples

*_, OWN_ASSET, OWN_PROJECT = examples("programming.md", "python")


def test_the_definitions_merge_into_a_project_with_its_own_executor():
    exec(OWN_PROJECT, names := {})
    with dg.DagsterInstance.ephemeral():
        dg.Definitions.validate_loadable(names["defs"])
    assert names["defs"].resolve_job_def("__ASSET_JOB").executor_def.name == "multiprocess"
    assert names["defs"].resolve_job_def("sync_bulletins").executor_def.name == "in_process"


@pytest.mark.slow
def test_a_plain_asset_is_rebuilt_for_just_the_bulletins_that_changed(start_world, tmp_path):
    (file := tmp_path / "my_assets.py").write_text(OWN_ASSET, encoding="utf-8")
    with start_world(Gazette([2019, 2020], 3, 2), assets=file) as world:
        ui = world.ui

        def builds():
            (found,) = ui.node(
                "word_counts", "assetMaterializations(limit: 99) { partition }"
            ).values()
            return Counter(each["partition"] for each in found)

        def settled_builds():
            """A bulletin that arrives during one of the sensor's ticks may be built twice."""
            before = None
            while before != (before := builds()):
                enough = len(ui.ticks("user_assets")) + 2
                eventually(lambda enough=enough: len(ui.ticks("user_assets")) >= enough)
                eventually(lambda: not ui.has_backfills() and ui.is_idle())
            return before

        world.archive_year(2019)
        eventually(lambda: set(builds()) == world.bulletins(2019))
        first = settled_builds()
        words = ui.metadata("word_counts", "2019-002")["words"]

        world.gazette.edit("2019/002/001", "Tres palabras más.")
        assert world.cli("sync", "--year", "2019", "--refresh").code == 0
        assert world.cli("forget", "articles").code == 0
        eventually(lambda: ui.metadata("word_counts", "2019-002")["words"] == words + 3)
        eventually(lambda: ui.metadata("articles", "2019-003")["recomputed"] and ui.is_idle())
        assert set(settled_builds() - first) == {"2019-002"}
        assert ui.unsynced("word_counts") == set()
