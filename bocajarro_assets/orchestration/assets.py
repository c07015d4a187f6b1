"""One Dagster operation for each chain of steps, built from their declarations."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from bocajarro_assets.orchestration.events import check_key, has_asset
from bocajarro_assets.orchestration.materializing import ChainRun, WindowsConfig
from bocajarro_assets.orchestration.names import operation_name
from bocajarro_assets.orchestration.resources import Pipeline
from bocajarro_assets.pipeline.contracts import RawStep, Step
from bocajarro_assets.pipeline.graph import BY_NAME
from bocajarro_assets.pipeline.windows import Grain

WINDOWS_PER_RUN = 250
PARTITIONS = {
    grain: None if grain is Grain.WHOLE else dg.DynamicPartitionsDefinition(name=grain.value)
    for grain in Grain
}


def chain_assets(name: str, steps: Sequence[Step]) -> dg.AssetsDefinition:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # Checks by partition.
        checks = [
            dg.AssetCheckSpec(
                key.name,
                asset=key.asset_key,
                description=step.description,
                partitions_def=PARTITIONS[step.grain],
            )
            for step in steps
            if (key := check_key(step))
        ]
    partitioned = PARTITIONS[steps[0].grain] is not None

    @dg.multi_asset(
        name=operation_name(name),
        specs=[_spec(step) for step in steps if has_asset(step)],
        check_specs=checks,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.multi_run(WINDOWS_PER_RUN) if partitioned else None,
    )
    def assets(
        context: dg.AssetExecutionContext,
        config: WindowsConfig,
        pipeline: dg.ResourceParam[Pipeline],
    ) -> Iterator[Any]:
        yield from ChainRun(context, config, pipeline, steps).events()

    return assets


def _spec(step: Step) -> dg.AssetSpec:
    upstream = [BY_NAME[name] for name in step.upstream]
    shown = {
        each if has_asset(each) else BY_NAME[getattr(each, "check_on", "")] for each in upstream
    }
    return dg.AssetSpec(
        step.name,
        description=step.description,
        group_name=step.group,
        code_version=step.code_version,
        deps=[_dependency(step, each) for each in sorted(shown, key=lambda each: each.name)],
        partitions_def=PARTITIONS[step.grain],
        kinds={"raw" if isinstance(step, RawStep) else "derived"},
        metadata={
            "inputs": ", ".join(
                [f"{needed.step} ({needed.need})" for needed in step.inputs]
                + [f"{reference.name} (reference)" for reference in step.references]
            )
            or "none"
        },
        skippable=True,
    )


def _dependency(step: Step, upstream: Step) -> dg.AssetDep:
    if upstream.grain in (step.grain, Grain.WHOLE):
        return dg.AssetDep(upstream.name)
    # Draws the edge and maps no partition: the planner relates windows of different sizes.
    return dg.AssetDep(upstream.name, partition_mapping=dg.SpecificPartitionsPartitionMapping([]))
