"""The graph as Dagster's assets and jobs. Each job's assets are one operation."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.partitions import UNPARTITIONED, Partitioning
from bocajarro_assets.orchestration.events import check_key, has_asset, shown_as
from bocajarro_assets.orchestration.materializing import Engine, JobRun, PartitionsConfig

PARTITIONS_PER_RUN = 250
PARTITIONS = {
    size: None if size is UNPARTITIONED else dg.DynamicPartitionsDefinition(name=size.value)
    for size in Partitioning
}


def _multi_asset(name: str, assets: Sequence[Asset]) -> dg.AssetsDefinition:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # Checks by partition.
        checks = [
            dg.AssetCheckSpec(
                key.name,
                asset=key.asset_key,
                description=asset.description,
                partitions_def=PARTITIONS[asset.partitions],
            )
            for asset in assets
            if (key := check_key(asset))
        ]
    partitioned = PARTITIONS[assets[0].partitions] is not None

    @dg.multi_asset(
        name=f"build_{name}",
        specs=[_spec(asset) for asset in assets if has_asset(asset)],
        check_specs=checks,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.multi_run(PARTITIONS_PER_RUN) if partitioned else None,
    )
    def operation(
        context: dg.AssetExecutionContext,
        config: PartitionsConfig,
        engine: dg.ResourceParam[Engine],
    ) -> Iterator[Any]:
        yield from JobRun(context, config, engine, assets).events()

    return operation


def _spec(asset: Asset) -> dg.AssetSpec:
    shown = {shown_as(each.asset) for each in asset.deps}
    return dg.AssetSpec(
        asset.name,
        description=asset.description,
        group_name=asset.group,
        code_version=asset.code_version,
        deps=[_dependency(asset, each) for each in sorted(shown, key=lambda each: each.name)],
        partitions_def=PARTITIONS[asset.partitions],
        kinds={"raw" if isinstance(asset, RawAsset) else "derived"},
        metadata={
            "inputs": ", ".join(
                [f"{each.asset} ({each.need})" for each in asset.inputs]
                + [f"{each.name} (source)" for each in asset.sources]
            )
            or "none"
        },
        skippable=True,
    )


def _dependency(asset: Asset, upstream: Asset) -> dg.AssetDep:
    if upstream.partitions in (asset.partitions, UNPARTITIONED):
        return dg.AssetDep(upstream.name)
    # Draws the edge and maps no partition: the planner relates partitions of different sizes.
    return dg.AssetDep(upstream.name, partition_mapping=dg.SpecificPartitionsPartitionMapping([]))


ASSETS = [_multi_asset(name, assets) for name, assets in GRAPH.jobs.items()]
JOBS = {
    name: dg.define_asset_job(f"sync_{name}", [assets])
    for name, assets in zip(GRAPH.jobs, ASSETS, strict=True)
}
