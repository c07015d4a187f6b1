"""A partition's result, as Dagster's events."""

from typing import Any

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc import addresses
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Asset, DerivedAsset
from bocajarro_assets.engine.attempts import Result
from bocajarro_assets.engine.partitions import BULLETINS, YEARS

_SHOWN_ITEMS = 200


def shown_as(asset: Asset) -> Asset:
    """Itself, unless Dagster shows it as a check of another."""
    return (isinstance(asset, DerivedAsset) and asset.checks) or asset


def has_asset(asset: Asset) -> bool:
    return shown_as(asset) is asset


def check_key(asset: Asset) -> dg.AssetCheckKey | None:
    is_check = asset in GRAPH.checks
    return dg.AssetCheckKey(dg.AssetKey(shown_as(asset).name), asset.name) if is_check else None


def materialization(result: Result) -> dg.AssetMaterialization | None:
    asset, attempt = GRAPH[result.asset], result.attempt
    if attempt is None or result.failed or not has_asset(asset):
        return None
    return dg.AssetMaterialization(
        asset.name,
        partition=_partition(result),
        metadata=metadata(result),
        tags={
            "dagster/data_version": attempt.output_fingerprint or "none",
            "dagster/code_version": asset.code_version,
        },
    )


def check_evaluation(result: Result) -> dg.AssetCheckEvaluation | None:
    key, check = check_key(GRAPH[result.asset]), result.details.get("check")
    if key is None or check is None:
        return None
    return dg.AssetCheckEvaluation(
        asset_key=key.asset_key,
        check_name=key.name,
        partition=_partition(result),
        passed=check["passed"],
        severity=dg.AssetCheckSeverity.ERROR if check["is_error"] else dg.AssetCheckSeverity.WARN,
        metadata={"summary": check["summary"], **metadata(result)},
    )


def metadata(result: Result) -> dict[str, Any]:
    assert result.attempt
    entries: dict[str, Any] = {
        name: ", ".join(map(str, value[:_SHOWN_ITEMS])) if isinstance(value, list) else value
        for name, value in result.details.items()
        if name != "check"
    }
    entries["recomputed"] = result.ran
    entries["input fingerprint"] = result.attempt.input_fingerprint.strip(".") or "none"
    entries["output fingerprint"] = result.attempt.output_fingerprint or "none"
    if result.attempt.reason:
        entries["note"] = result.attempt.reason
    if source := _source(GRAPH[result.asset], result.key):
        entries["source"] = dg.MetadataValue.url(source.url)
    return entries


def _partition(result: Result) -> str | None:
    return None if result.key == WHOLE else result.key


def _source(asset: Asset, key: str) -> addresses.Address | None:
    if asset.partitions is BULLETINS:
        return addresses.bulletin_address(*addresses.split_bulletin_key(key))
    if asset.partitions is YEARS:
        return addresses.year_address(int(key))
    if asset.name == "robots":
        return addresses.robots_address(addresses.WWW)
    return addresses.ARCHIVE if asset.job == "archive" else None
