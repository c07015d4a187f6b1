"""Saving and removing alerts, and deciding from when one watches."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import Connection, select

from bocajarro_assets.alerts.destinations import Destination, editing
from bocajarro_assets.alerts.feeds import refresh_feeds, write_feeds
from bocajarro_assets.alerts.sending import service_of
from bocajarro_assets.alerts.tables import Alert, alert, saved_alerts
from bocajarro_assets.boc.addresses import bulletin_key, year_address
from bocajarro_assets.boc.spanish import canary_date, fold
from bocajarro_assets.engine import cancelling, selection
from bocajarro_assets.engine.assets import Graph
from bocajarro_assets.engine.facts import ledger_facts, listed_years
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.search.query import parse_query, tidy
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.tables import bulletin

_LONGEST_NAME = 60
_UP_TO_DATE = timedelta(days=7)


def alert_name(text: str) -> str:
    """Fit for a file's name and a URL."""
    return "-".join(re.findall("[a-z0-9]+", fold(text)))[:_LONGEST_NAME].rstrip("-")


def add_alert(
    archive: Archive, query: str, chosen: ArticleFilter, name: str | None = None
) -> Alert:
    """`chosen.first_day` makes it watch from that day, whatever is already archived."""
    query, filters = tidy(query), (chosen.section, chosen.subsection, chosen.issuer, chosen.kind)
    if not parse_query(query) and not any(filters):
        raise UsageError("An alert needs words, or --section, --subsection, --issuer or --kind.")
    name = alert_name(name or " ".join(filter(None, (query, *filters))))
    if not name:
        raise UsageError("Give the alert a --name that has Latin letters or digits.")
    with archive.write(lasting=True) as connection:
        start = (chosen.first_day, "") if chosen.first_day else _from_now_on(connection)
        kept = chosen.settled(connection)
        saved = Alert(name, query, kept.section, kept.issuer, kept.kind, *start, kept.subsection)
        if any(each.name == name for each in saved_alerts(connection)):
            raise UsageError(f"The alert {name} exists. Remove it, or choose another --name.")
        connection.execute(alert.insert(), saved._asdict())
    write_feeds(archive)
    return saved


def is_followed(connection: Connection, graph: Graph) -> bool:
    """As `status` tells it. Unless new bulletins are asked for, no alert can ever fire."""
    return cancelling.asked(ledger_facts(connection, ()), graph).follows


def follow_the_gazette(archive: Archive, graph: Graph) -> bool:
    """Asks for the bulletins to come, and for no earlier one. False if they were asked for."""
    with archive.read() as connection:
        if is_followed(connection, graph):
            return False
        since, newest = _from_now_on(connection)
    if newest and since < canary_date(now()):
        downloads = selection.bulletin_downloads(graph, pdfs=archive.settings.pdfs)
        selection.ask_from(archive, newest + LAST_KEY, downloads)
    else:
        selection.ask_from_day(archive, graph, since)
    return True


def find_alert(archive: Archive, name: str) -> Alert:
    with archive.read() as connection:
        for each in saved_alerts(connection):
            if each.name == alert_name(name):
                return each
    raise BocajarroError(f"No alert is named {name!r}. `bocajarro alert list` names them.")


def remove_alert(archive: Archive, name: str) -> None:
    name = find_alert(archive, name).name
    set_destinations(archive, name, {})
    with archive.write(lasting=True) as connection:
        connection.execute(alert.delete().where(alert.c.name == name))
    refresh_feeds(archive)


def check_urls(archive: Archive, urls: Sequence[str]) -> dict[str, str]:
    """The name of each one's service."""
    if urls and not archive.settings.is_main_home:
        raise UsageError("Alerts are sent from the machine of `bocajarro ui`. Run this there.")
    return {url.strip(): str(service_of(url).service_name) for url in urls}


def set_destinations(archive: Archive, name: str, services: dict[str, str]) -> None:
    """A new one hears of nothing earlier, which it may have heard of before a restore."""
    with archive.read() as connection:
        since, after = _from_now_on(connection, timedelta(days=1))
    with editing(archive) as found:
        known = {each.url: each for each in found if each.alert == name}
        found[:] = [each for each in found if each.alert != name]
        for url, service in services.items():
            new = Destination(
                alert=name, url=url, service=service, since=since, after_bulletin=after
            )
            found.append(known.get(url, new))


def _from_now_on(connection: Connection, up_to_date: timedelta = _UP_TO_DATE) -> tuple[date, str]:
    """After the newest bulletin if the archive is up to date, and otherwise from today.

    Either way, filling in the past later on brings no news.
    """
    today = canary_date(now())
    query = select(bulletin).order_by(bulletin.c.year.desc(), bulletin.c.number.desc()).limit(1)
    newest = connection.execute(query).first()
    if newest is None or listed_years(connection)[-1:] != [newest.year]:
        return today, ""
    indexes = pages.versions_of(connection, year_address(newest.year))
    recent = indexes and now() - indexes[-1].last_seen < up_to_date
    since = newest.published_on if recent and newest.published_on else today
    return since, bulletin_key(newest.year, newest.number)
