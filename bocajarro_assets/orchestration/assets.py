"""The graph as Dagster's assets and jobs. Each job's assets are one operation."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.partitions import UNPARTITIONED
from bocajarro_assets.orchestration.lineage import (
    BRIDGES,
    PARTITIONS,
    Bridge,
    asset_check_key,
    compared,
    has_asset,
    job_name,
    parents,
)
from bocajarro_assets.orchestration.materializing import Engine, JobRun, PartitionsConfig
from bocajarro_assets.orchestration.years import YEAR_PAGE

PARTITIONS_PER_RUN = 250


def _multi_asset(name: str, assets: Sequence[Asset]) -> dg.AssetsDefinition:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # Checks by partition.
        checks = [
            dg.AssetCheckSpec(
                key.name,
                asset=key.asset_key,
                description=asset.description,
                partitions_def=PARTITIONS.get(asset.partitions),
            )
            for asset in assets
            if (key := asset_check_key(asset))
        ]

    @dg.multi_asset(
        name=f"build_{name}",
        specs=[_spec(asset) for asset in assets if has_asset(asset)],
        check_specs=checks,
        can_subset=True,
        backfill_policy=_backfill_policy(name, assets),
    )
    def operation(
        context: dg.AssetExecutionContext,
        config: PartitionsConfig,
        bocajarro_engine: dg.ResourceParam[Engine],
    ) -> Iterator[Any]:
        yield from JobRun(context, config, bocajarro_engine, assets).events()

    return operation


def _backfill_policy(name: str, assets: Sequence[Asset]) -> dg.BackfillPolicy | None:
    if assets[0].partitions is UNPARTITIONED:
        return None
    if YEAR_PAGE in assets:
        return dg.BackfillPolicy.multi_run(1)  # It lasts until its bulletins are archived.
    # A backfill puts jobs with equal policies in one ranged run, which runs only the first.
    alike = [job for job, own in GRAPH.jobs.items() if own[0].partitions is assets[0].partitions]
    return dg.BackfillPolicy.multi_run(PARTITIONS_PER_RUN - alike.index(name))


def _spec(asset: Asset) -> dg.AssetSpec:
    return dg.AssetSpec(
        asset.name,
        description=asset.description,
        group_name=asset.group,
        code_version=asset.code_version,
        deps=[_dependency(asset, each) for each in parents(asset)],
        partitions_def=PARTITIONS.get(asset.partitions),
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


def _dependency(asset: Asset, upstream: Asset | Bridge) -> dg.AssetDep:
    if upstream in compared(asset):
        return dg.AssetDep(upstream.name)
    # Draws the edge and maps no partition: the planner relates partitions of different sizes.
    return dg.AssetDep(upstream.name, partition_mapping=dg.SpecificPartitionsPartitionMapping([]))


def _job(name: str, assets: dg.AssetsDefinition) -> Any:
    names = ", ".join(f"`{asset}`" for asset in GRAPH.jobs[name])
    return dg.define_asset_job(
        job_name(name),
        [assets],
        description=f"Materializes {names}. `catch_up` launches it for what is due.",
        # The runner has its own processes, and Dagster's cost 16 s a run to start.
        executor_def=dg.in_process_executor,
    )


ASSETS = [_multi_asset(name, assets) for name, assets in GRAPH.jobs.items()]
JOBS = {name: _job(name, assets) for name, assets in zip(GRAPH.jobs, ASSETS, strict=True)}
EXTERNAL_ASSETS = [
    dg.AssetSpec(
        bridge.name,
        description=bridge.description,
        group_name=bridge.upstream.group,
        deps=[bridge.upstream.name],
        partitions_def=PARTITIONS.get(bridge.partitions),
    )
    for bridge in BRIDGES.values()
]
