"""What `bocajarro ui` loads: our definitions, with those in BOCAJARRO_ASSETS."""

import runpy
import sys
import warnings
from pathlib import Path
from types import ModuleType

import dagster as dg

from bocajarro_assets import definitions
from bocajarro_assets.orchestration.runs import LANE_TAG, Lane
from bocajarro_assets.settings import load_settings


def _user_definitions(path: Path) -> dg.Definitions:
    """Its `Definitions` or, if it has none, its assets and checks."""
    sys.path.append(str(path.parent))  # It may import its neighbours.
    module = ModuleType(path.stem)
    vars(module).update(runpy.run_path(str(path), run_name=path.stem))
    own = [each for each in vars(module).values() if isinstance(each, dg.Definitions)]
    if own := [each for each in own if each is not definitions.defs]:
        return dg.Definitions.merge(*own)
    assets = dg.load_assets_from_modules([module])
    return dg.Definitions(assets, asset_checks=dg.load_asset_checks_from_modules([module]))


def _automated(user: dg.Definitions) -> dg.Definitions:
    """An asset with no automation condition of its own follows its inputs."""

    def follow(spec: dg.AssetSpec) -> dg.AssetSpec:
        condition = spec.automation_condition or (spec.deps and definitions.when_inputs_change)
        return spec.replace_attributes(automation_condition=condition or None)

    sensor = dg.AutomationConditionSensorDefinition(
        "user_assets",
        target=dg.AssetSelection.all(),
        description="Builds your own assets for the partitions whose inputs have changed.",
        default_status=dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=15,
        run_tags={LANE_TAG: Lane.USER.value},
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)
        automated = user.map_asset_specs(func=follow)
    return dg.Definitions.merge(automated, dg.Definitions(sensors=[sensor]))


def _workspace() -> dg.Definitions:
    path = load_settings().assets
    user = _automated(_user_definitions(path)) if path else dg.Definitions()
    # The runner has its own processes, and Dagster's cost 16 s a run to start.
    executor = dg.Definitions(executor=None if user.executor else dg.in_process_executor)
    return dg.Definitions.merge(definitions.defs, user, executor)


defs = _workspace()
