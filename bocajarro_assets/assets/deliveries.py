"""Alerts, sent to people."""

from bocajarro_assets.alerts.delivering import deliver
from bocajarro_assets.assets.alerts import ALERTS, WITHHELD_NAMES, alert_matches
from bocajarro_assets.assets.archive import robots
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Partition, Rows, derived_asset, optional


@derived_asset(
    group="search",
    job="feeds",
    deps=[optional(alert_matches), optional(robots)],
    sources=[ALERTS, WITHHELD_NAMES],
    keys=lambda facts: [WHOLE] if facts.source(ALERTS) else [],
    main_home_only=True,
)
def deliveries(whole: Partition) -> Rows:
    """A digest of each alert's new matches, by email, chat or webhook. None is sent twice."""
    done = deliver(whole.archive)
    sent = [delivery.articles for _, delivery in done if not delivery.failure]
    return Rows(
        problems=[f"{to.alert} by {to.service}: {to.failure}" for to, _ in done if to.failure],
        metadata={"digests sent": len(sent), "articles sent": sum(sent)},
    )
