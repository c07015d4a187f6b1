"""Bringing rows up to date before a command reads them."""

from collections.abc import Sequence

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli.output import tell
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.partitions import Scope
from bocajarro_assets.engine.planner import State
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.store.archive import Archive

_NEEDED = (GRAPH["bulletin_links"], GRAPH["article_links"], GRAPH["articles"], *GRAPH.checks)


def derive_what_is_due(archive: Archive, scope: Scope, needed: Sequence[Asset] = _NEEDED) -> None:
    """Through the assets, and never downloading. With nothing due, Dagster is not even imported."""
    planner = plan(archive, GRAPH)
    verdicts = (
        planner.verdict(asset, key)
        for asset in needed
        for key in planner.partitions(asset)
        if scope.holds(asset.partitions, key, planner.facts.calendar)
    )
    if any(each.due and each.state is not State.FAILED for each in verdicts):
        from bocajarro_assets.cli import syncing

        tell("Deriving what has changed, with no download.")
        summary = syncing.run_sync(archive, Selection(scope, offline=True))
        if summary.stopped:
            syncing.exit_with(summary)
