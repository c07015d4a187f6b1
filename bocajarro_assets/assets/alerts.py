"""What each saved search matches, and its feed."""

from bocajarro_assets.alerts.feeds import write_feeds, written_feeds
from bocajarro_assets.alerts.matching import match_day
from bocajarro_assets.alerts.tables import Alert, alert_match, saved_alerts
from bocajarro_assets.assets.archive import robots
from bocajarro_assets.assets.articles import articles
from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Partition, Rows, Source, derived_asset, optional
from bocajarro_assets.engine.facts import Facts
from bocajarro_assets.engine.partitions import DAYS
from bocajarro_assets.privacy.tables import names
from bocajarro_assets.store.ledger import fingerprint


def _watching(alerts: list[Alert], day: str) -> list[Alert]:
    return [each for each in alerts if day == WHOLE or each.since.isoformat() <= day]


ALERTS = Source(
    "saved alerts", saved_alerts, lambda each, key, *_: fingerprint(_watching(each, key))
)
WITHHELD_NAMES = Source("what is withheld by hand", names)


def _watched_days(facts: Facts) -> list[str]:
    first = min((each.since.isoformat() for each in facts.source(ALERTS)), default=None)
    return [day for day in facts.calendar.keys(DAYS) if day >= first] if first else []


@derived_asset(
    partitions=DAYS,
    group="search",
    deps=[optional(articles)],
    sources=[ALERTS],
    keys=_watched_days,
    main_home_only=True,
    live=True,
    tables=[alert_match],
)
def alert_matches(day: Partition) -> Rows:
    """The articles of a day that match each saved search, in `alert_match`."""
    alerts = _watching(day.facts.source(ALERTS), day.key)
    bulletins = day.facts.calendar.bulletins_in(DAYS, day.key)
    rows = match_day(day.connection, day.key, bulletins, alerts) if alerts else []
    return Rows({alert_match: rows}, metadata={"alerts": len(alerts), "matches": len(rows)})


@derived_asset(
    group="search",
    deps=[optional(alert_matches), optional(articles), optional(robots)],
    sources=[ALERTS, WITHHELD_NAMES],
    keys=lambda facts: [WHOLE] if facts.source(ALERTS) else [],
    main_home_only=True,
    live=True,
    files=written_feeds,
    discard=write_feeds,
)
def feeds(whole: Partition) -> Rows:
    """An Atom file for each alert, in the home, without what is withheld."""
    written = write_feeds(whole.archive)
    return Rows(files=written, metadata={"feeds": len(written)})
