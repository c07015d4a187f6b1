"""An alert's matches as an Atom feed, and the copies of the feeds that the home keeps."""

import hashlib
import re
import uuid
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sqlalchemy import Connection, Row, select

from bocajarro_assets.alerts.tables import Alert, alert_match, saved_alerts
from bocajarro_assets.boc.addresses import at_page
from bocajarro_assets.boc.spanish import CANARY_TIME
from bocajarro_assets.changes.feed import note_withheld
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.files import replacing
from bocajarro_assets.store.tables import article

MEDIA_TYPE = "application/atom+xml"
SPAN = timedelta(days=366)
"""Bounded by age and not by number, so that a busy alert can't push out a late arrival."""

_GAZETTE = "Boletín Oficial de Canarias"
_DEMO = "Demo con textos inventados"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MATCHES = (
    select(*article.c["id", "published_on", "issuer", "url", "pdf_url", "pdf_page", "title", "cve"])
    .add_columns(alert_match.c.excerpt)
    .join(article, article.c.id == alert_match.c.article_id)
    .order_by(article.c.published_on.desc(), article.c.id.desc())
)


def all_matches(connection: Connection, alert: Alert) -> list[Row[Any]]:
    """Newest first."""
    hidden = withheld(connection)
    found = connection.execute(_MATCHES.where(alert_match.c.alert_key == alert.key))
    # While a corrected date moves an article to another day, both days hold it.
    return list({row.id: row for row in found if row.id not in hidden}.values())


def feed_entries(connection: Connection, alert: Alert) -> list[Row[Any]]:
    rows = all_matches(connection, alert)
    return [row for row in rows if rows[0].published_on - row.published_on <= SPAN]


def render_feed(settings: Settings, connection: Connection, alert: Alert) -> bytes:
    """The same matches always give the same bytes."""
    rows = feed_entries(connection, alert)
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": "es"})
    _add(feed, "id", _identifier(alert.name))
    _add(feed, "title", title_of(settings, alert))
    SubElement(feed, "link", rel="self", href=feed_url(settings, alert.name))
    SubElement(feed, "link", href=f"{settings.reader_url}/alerts/{alert.name}")
    _add(feed, "updated", _start_of(rows[0].published_on if rows else alert.since))
    _add(SubElement(feed, "author"), "name", _GAZETTE)
    _add(feed, "rights", _DEMO if settings.invented else f"Fuente: {_GAZETTE}. Texto no oficial.")
    for row in rows:
        entry = SubElement(feed, "entry")
        # An article known from its PDF alone may get another id when its index arrives.
        _add(entry, "id", _identifier(f"{alert.name}/{row.cve or row.id}"))
        _add(entry, "title", row.title)
        SubElement(entry, "link", href=(link := link_to(settings, row)))
        if link != (copy := _copy_of(settings, row)):
            SubElement(entry, "link", rel="related", href=copy, title="Copia del archivo")
        _add(entry, "updated", _start_of(row.published_on))
        _add(SubElement(entry, "author"), "name", row.issuer or _GAZETTE)
        SubElement(entry, "category", term=row.id)
        _add(entry, "summary", row.excerpt)
    indent(feed)
    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document


def title_of(settings: Settings, alert: Alert) -> str:
    return f"{_DEMO if settings.invented else 'BOC'}: {alert.query or alert.name}"


def link_to(settings: Settings, row: Row[Any]) -> str:
    """An invented article's address would lead to a real, unrelated one."""
    original = None if settings.invented else row.url or at_page(row.pdf_url, row.pdf_page)
    return original or _copy_of(settings, row)


def _copy_of(settings: Settings, row: Row[Any]) -> str:
    return f"{settings.reader_url}/articles/{row.id}"


def feed_url(settings: Settings, name: str) -> str:
    return f"{settings.reader_url}/feeds/{name}.atom"


def feed_path(settings: Settings, name: str) -> Path:
    return settings.home / "feeds" / f"{name}.atom"


def write_feeds(archive: Archive) -> dict[str, str]:
    """Make the files say what the archive does now. Returns `written_feeds`."""
    with archive.lock("feed-files"), archive.read() as connection:
        wanted = {feed_path(archive.settings, each.name): each for each in saved_alerts(connection)}
        for path in set(_files(archive.settings)) - wanted.keys():
            path.unlink()
        for path, alert in wanted.items():
            feed = render_feed(archive.settings, connection, alert)
            if not path.exists() or path.read_bytes() != feed:
                with replacing(path) as draft:
                    draft.write_bytes(feed)
        return written_feeds(archive.settings)


def refresh_feeds(archive: Archive) -> None:
    """After a change in what is withheld: the feed of changes, and any Atom files."""
    note_withheld(archive)
    if _files(archive.settings):
        write_feeds(archive)


def written_feeds(settings: Settings) -> dict[str, str]:
    """The digest of each file, by name."""
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in _files(settings)}


def _files(settings: Settings) -> list[Path]:
    pattern = feed_path(settings, "[!.]*")
    return sorted(pattern.parent.glob(pattern.name))


def _add(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = _NOT_XML.sub("\ufffd", text)


def _identifier(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"bocajarro:alert/{name}").urn


def _start_of(day: date) -> str:
    return datetime.combine(day, time(), CANARY_TIME).isoformat()
