"""A window's result, as Dagster's events."""

from typing import Any

import dagster as dg

from bocajarro_assets.boc import addresses
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.pipeline.attempts import Result
from bocajarro_assets.pipeline.contracts import DerivedStep, Step
from bocajarro_assets.pipeline.graph import BY_NAME, ROBOTS
from bocajarro_assets.pipeline.windows import Grain

_SHOWN_ITEMS = 200


def check_key(step: Step) -> dg.AssetCheckKey | None:
    if isinstance(step, DerivedStep) and step.check_on:
        return dg.AssetCheckKey(dg.AssetKey(step.check_on), step.name)
    return None


def has_asset(step: Step) -> bool:
    return not isinstance(step, DerivedStep) or step.check_on in (None, step.name)


def materialization(result: Result) -> dg.AssetMaterialization | None:
    step, attempt = BY_NAME[result.step], result.attempt
    if attempt is None or result.failed or not has_asset(step):
        return None
    return dg.AssetMaterialization(
        step.name,
        partition=_partition(result),
        metadata=metadata(result),
        tags={
            "dagster/data_version": attempt.output_fingerprint or "none",
            "dagster/code_version": step.code_version,
        },
    )


def check_evaluation(result: Result) -> dg.AssetCheckEvaluation | None:
    key, check = check_key(BY_NAME[result.step]), result.details.get("check")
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
    if source := _source(BY_NAME[result.step], result.window):
        entries["source"] = dg.MetadataValue.url(source.url)
    return entries


def _partition(result: Result) -> str | None:
    return None if result.window == WHOLE else result.window


def _source(step: Step, key: str) -> addresses.Address | None:
    if step.grain is Grain.BULLETIN:
        return addresses.bulletin_address(*addresses.split_bulletin_key(key))
    if step.grain is Grain.YEAR:
        return addresses.year_address(int(key))
    if step is ROBOTS:
        return addresses.robots_address(addresses.WWW)
    return addresses.ARCHIVE if step.chain == ROBOTS.chain else None
