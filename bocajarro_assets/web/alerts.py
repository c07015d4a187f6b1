"""The saved alerts, their matches and their feeds."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response

from bocajarro_assets.alerts.feeds import MEDIA_TYPE, all_matches, render_feed
from bocajarro_assets.alerts.saving import is_followed
from bocajarro_assets.alerts.tables import Alert, saved_alerts
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.web.audience import LOOPBACK
from bocajarro_assets.web.browsing import from_row
from bocajarro_assets.web.visit import PageNumber, RefusalError, Visit

_PER_PAGE = 25


@dataclass(frozen=True)
class Feed:
    """Unless the archive is `following` the gazette, no new bulletin can bring a match."""

    name: str
    query: str
    section: str | None
    subsection: str | None
    issuer: str | None
    kind: str | None
    since: date
    path: str
    total: int
    following: bool


@dataclass(frozen=True)
class FeedItem:
    id: str
    published_on: date
    issuer: str | None
    title: str
    excerpt: str


@dataclass(frozen=True)
class FeedPage(Feed):
    page: int
    limit: int
    matches: list[FeedItem]


def _saved(visit: Visit, name: str) -> Alert:
    for each in saved_alerts(visit.connection):
        if each.name == name:
            return each
    raise RefusalError(404, "no alert")


Saved = Annotated[Alert, Depends(_saved)]


def feeds(visit: Visit) -> list[Feed]:
    """The saved alerts, each with the path of its Atom feed."""
    following = is_followed(visit.connection, GRAPH)
    return [
        _described(each, following, len(all_matches(visit.connection, each)))
        for each in saved_alerts(visit.connection)
    ]


def matches(visit: Visit, alert: Saved, page: PageNumber = 1) -> FeedPage:
    """All that an alert has matched, newest first. Its feed holds the last year of it."""
    rows = all_matches(visit.connection, alert)
    part = rows[(page - 1) * _PER_PAGE : page * _PER_PAGE]
    return FeedPage(
        **vars(_described(alert, is_followed(visit.connection, GRAPH), len(rows))),
        page=page,
        limit=_PER_PAGE,
        matches=[from_row(FeedItem, each._asdict()) for each in part],
    )


def feed(request: Request, visit: Visit, alert: Saved) -> Response:
    """An alert's Atom feed. It links to the public address, or else to this very reader."""
    settings = visit.library.archive.settings
    if urlsplit(settings.reader_url).hostname in LOOPBACK:
        settings = settings.model_copy(update={"reader_url": str(request.base_url).rstrip("/")})
    return Response(render_feed(settings, visit.connection, alert), media_type=MEDIA_TYPE)


def _described(alert: Alert, following: bool, total: int) -> Feed:
    path = f"/feeds/{alert.name}.atom"
    return from_row(Feed, alert._asdict(), path=path, total=total, following=following)
