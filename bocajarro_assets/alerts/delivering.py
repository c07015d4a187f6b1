"""Sending each alert's new matches, as one digest to each of its destinations."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from sqlalchemy import Row

from bocajarro_assets.alerts.destinations import Delivery, Destination, destinations, editing
from bocajarro_assets.alerts.feeds import all_matches, link_to, title_of
from bocajarro_assets.alerts.sending import send, service_of
from bocajarro_assets.alerts.tables import Alert, saved_alerts
from bocajarro_assets.boc.addresses import bulletin_key_of_id
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now

_MOST_LISTED = 25
_LOGGED = 100


def deliver(archive: Archive) -> list[tuple[Destination, Delivery]]:
    """Each is saved as it is sent, so a kill can repeat one digest at most."""
    done = []
    for place in range(len(destinations(archive.settings))):
        with editing(archive) as found:
            for each in found[place : place + 1]:  # None, if one has just been removed.
                if delivery := _deliver(archive, each):
                    each.log = [*each.log, delivery][-_LOGGED:]
                    done.append((each, delivery))
    return done


def send_test(settings: Settings, alert: Alert) -> list[tuple[str, str | None]]:
    """Each service, and why it failed if it did. It counts as no delivery."""
    title, body = f"{_subject(settings, alert)} (prueba)", "Las novedades llegarán aquí."
    own = (each for each in destinations(settings) if each.alert == alert.name)
    return [(each.service, send(each.url, title, body)) for each in own]


def _deliver(archive: Archive, destination: Destination) -> Delivery | None:
    with archive.snapshot() as connection:
        alert = next((a for a in saved_alerts(connection) if a.name == destination.alert), None)
        if alert is None:
            return None
        news = [row for row in all_matches(connection, alert) if _is_news(row, destination)]
    if not news:
        destination.failure = None
        return None
    room = service_of(destination.url).body_maxlen
    destination.failure = send(destination.url, *_digest(archive.settings, alert, news, room))
    if not destination.failure:
        destination.sent.update(name for row in news for name in (row.id, row.cve) if name)
    return Delivery(created_at=now(), articles=len(news), failure=destination.failure)


def _is_news(row: Row[Any], destination: Destination) -> bool:
    """However late it turns up, as when a scan is read or a missing page comes back."""
    return (
        row.published_on >= destination.since
        and bulletin_key_of_id(row.id) > destination.after_bulletin
        and destination.sent.isdisjoint((row.id, row.cve))
    )


def _subject(settings: Settings, alert: Alert) -> str:
    return shorten(title_of(settings, alert), 100, placeholder="…")


def _digest(
    settings: Settings, alert: Alert, news: Sequence[Row[Any]], room: int
) -> tuple[str, str]:
    """As many as the service's message holds, and a link to the rest."""
    count = "1 artículo nuevo" if len(news) == 1 else f"{len(news)} artículos nuevos"
    title = f"{_subject(settings, alert)} ({count})"
    entries = [
        f"{row.published_on:%d/%m/%Y} {row.issuer or ''}\n"
        f"{shorten(row.title, 400, placeholder='…')}\n{link_to(settings, row)}"
        for row in news[:_MOST_LISTED]
    ]
    while True:
        left = len(news) - len(entries)
        rest = [f"{left} más en {settings.reader_url}/alerts/{alert.name}"] if left else []
        body = "\n\n".join([*entries, *rest])
        if not entries or len(title) + len(body) < 0.9 * room:  # Markup takes some.
            return title, body
        entries.pop()
