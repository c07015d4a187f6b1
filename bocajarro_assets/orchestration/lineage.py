"""How the graph is drawn in Dagster: its keys, its partitions and its edges."""

from functools import cache
from typing import NamedTuple

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.engine.assets import Asset, DerivedAsset
from bocajarro_assets.engine.partitions import BULLETINS, UNPARTITIONED, Partitioning

PARTITIONS = {
    size: dg.DynamicPartitionsDefinition(name=size.value)
    for size in Partitioning
    if size is not UNPARTITIONED
}


class Bridge(NamedTuple):
    """An external asset, drawn between an asset and an input that it can do without.

    Dagster warns before any run whose direct input is not materialized, unless that is external.
    """

    name: str
    upstream: Asset
    partitions: Partitioning
    description: str


BRIDGES = {
    GRAPH["year_page"]: Bridge(
        "listed_years",
        GRAPH["year_links"],
        UNPARTITIONED,
        "The years that the site lists. Asking for a year reads this list first.",
    ),
    GRAPH["articles"]: Bridge(
        "supplements",
        GRAPH["pdfs"],
        BULLETINS,
        "What `articles` reads if it is there: PDFs, the text of their scans, and issuers.toml.",
    ),
}


def shown_as(asset: Asset) -> Asset:
    """Itself, unless Dagster shows it as a check of another."""
    return (isinstance(asset, DerivedAsset) and asset.checks) or asset


def has_asset(asset: Asset) -> bool:
    return shown_as(asset) is asset


def asset_check_key(asset: Asset) -> dg.AssetCheckKey | None:
    is_check = asset in GRAPH.checks
    return dg.AssetCheckKey(dg.AssetKey(shown_as(asset).name), asset.name) if is_check else None


@cache
def parents(asset: Asset) -> list[Asset | Bridge]:
    """An edge that others imply is left out, unless Dagster can tell staleness by it."""
    deps = list(dict.fromkeys(shown_as(each.asset) for each in asset.deps))
    implied = {above for each in deps for above in each.ancestors}
    bridge = BRIDGES.get(asset)
    return [
        bridge if bridge and each is bridge.upstream else each
        for each in deps
        if each not in implied or each.partitions is asset.partitions is not UNPARTITIONED
    ]


@cache
def compared(asset: Asset) -> list[Asset | Bridge]:
    """The parents whose data versions Dagster compares: it can't relate sizes of partition."""
    return [each for each in parents(asset) if each.partitions in (asset.partitions, UNPARTITIONED)]


def assets_of(run: dg.DagsterRun) -> list[Asset]:
    """Those of ours that it materializes, as a project may have others."""
    names = {key.to_user_string() for key in run.asset_selection or ()}
    names |= {key.name for key in run.asset_check_selection or ()}
    if names or run.job_name == "__ASSET_JOB":
        return [asset for asset in GRAPH if asset.name in names or not names]
    return [asset for asset in GRAPH if run.job_name == job_name(asset.job)]


def job_name(job: str) -> str:
    return f"sync_{job}"
