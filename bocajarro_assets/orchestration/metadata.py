"""What a partition says about itself in Dagster."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc import addresses
from bocajarro_assets.boc.addresses import PageKind
from bocajarro_assets.engine.assets import Asset, RawAsset
from bocajarro_assets.engine.attempts import Result
from bocajarro_assets.engine.partitions import BULLETINS, YEARS
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive

_SHOWN_ITEMS = 200


class Explainer:
    """For one batch of results, whose assets share their partitions' pages."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._reader = archive, archive.settings.reader_url
        self._versions: dict[str, pages.Versions] = {}

    def metadata(self, result: Result) -> dict[str, Any]:
        asset, attempt = GRAPH[result.asset], result.attempt
        assert attempt
        entries = _details(result) | {
            "input fingerprint": attempt.input_fingerprint.strip(".") or "none",
            "output fingerprint": attempt.output_fingerprint or "none",
        }
        if attempt.reason:
            entries["note"] = attempt.reason
        if source := _source(asset, result.key):
            entries["source"] = dg.MetadataValue.url(source.url)
        if path := _reader_path(asset, result.key):
            entries["provenance"] = dg.MetadataValue.url(self._reader + path)
        if rows := list(self._downloads(asset, result.key)):
            entries["downloads"] = dg.MetadataValue.md("\n".join(rows[:_SHOWN_ITEMS]))
        return entries

    def check_metadata(self, result: Result) -> dict[str, Any]:
        return {
            "summary": result.details["check"]["summary"],
            "report": dg.MetadataValue.url(f"{self._reader}/quality"),
            **_details(result),
        }

    def _downloads(self, asset: Asset, key: str) -> Iterator[str]:
        """The newest version of each page that the partition holds or reads."""
        if not (kinds := _page_kinds(asset)):
            return
        if key not in self._versions:
            with self._archive.read() as connection:
                self._versions[key] = pages.versions(connection, key)
        for url, (*_, version) in self._versions[key].items():
            if version.address.kind in kinds:
                stored = version.first
                digest = f"[{stored.sha256}]({self._reader}/pages/{stored.id})"
                yield f"- <{url}> at {stored.created_at:%Y-%m-%d %H:%M:%S} UTC, SHA-256 {digest}"


def _details(result: Result) -> dict[str, Any]:
    return {
        name: ", ".join(map(str, value[:_SHOWN_ITEMS])) if isinstance(value, list) else value
        for name, value in result.details.items()
        if name != "check"
    } | {"recomputed": result.ran}


def _page_kinds(asset: Asset) -> set[PageKind]:
    inputs = [each.asset for each in asset.inputs if each.asset.job == asset.job]
    own = [asset] if isinstance(asset, RawAsset) else inputs
    return {kind for each in own if isinstance(each, RawAsset) for kind in each.kinds}


def _reader_path(asset: Asset, key: str) -> str | None:
    if asset.partitions is BULLETINS:
        return f"/bulletins/{key.replace('-', '/')}/history"
    return f"/years/{key}" if asset.partitions is YEARS else None


def _source(asset: Asset, key: str) -> addresses.Address | None:
    if asset.partitions is BULLETINS:
        return addresses.bulletin_address(*addresses.split_bulletin_key(key))
    if asset.partitions is YEARS:
        return addresses.year_address(int(key))
    if asset.name == "robots":
        return addresses.robots_address(addresses.WWW)
    return addresses.ARCHIVE if asset.job == "archive" else None
