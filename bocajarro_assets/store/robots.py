"""The robots.txt that the archive holds for a host."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import WHOLE, PageKind, robots_address
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import Rules, parse_robots
from bocajarro_assets.store import pages
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.tables import failure


class StoredRules(NamedTuple):
    rules: Rules
    confirmed_at: datetime
    version: pages.Version | None
    """None when the host answered that it has no robots.txt."""

    @property
    def page_id(self) -> int | None:
        return self.version.id if self.version else None

    def answered_since(self, moment: datetime) -> bool:
        return self.version.served_since(moment) if self.version else self.confirmed_at >= moment


def last_served(connection: Connection, origin: str) -> StoredRules | None:
    """The newest robots.txt that the host served, whatever it answered afterwards."""
    address = robots_address(origin)
    history = pages.versions(connection, WHOLE, [PageKind.ROBOTS]).get(address.url, [])
    for version in reversed(history):
        try:
            rules = parse_robots(address, pages.content(connection, version))
        except ParseError:
            continue
        return StoredRules(rules, version.last_seen, version)
    return None


def in_force(connection: Connection, origin: str) -> StoredRules | None:
    """The rules for downloading: valid from one answer until the next, and a 4xx allows all."""
    served = last_served(connection, origin)
    absent_at = connection.scalar(
        select(failure.c.created_at)
        .where(failure.c.url == robots_address(origin).url, failure.c.kind == FailureKind.GONE)
        .order_by(failure.c.created_at.desc())
        .limit(1)
    )
    if absent_at and (served is None or absent_at > served.confirmed_at):
        return StoredRules(Rules(), absent_at, None)
    return served
