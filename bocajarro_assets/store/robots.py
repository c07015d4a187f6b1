"""The robots.txt that the archive holds for a host."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import robots_address
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import NO_RULES, Rules, parse_robots
from bocajarro_assets.store import pages
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.tables import failure


class StoredRules(NamedTuple):
    rules: Rules
    confirmed_at: datetime
    version: pages.Version | None
    """The host's last answer. None when that was that it has no robots.txt."""

    def answered_since(self, moment: datetime) -> bool:
        return self.version.served_since(moment) if self.version else self.confirmed_at >= moment


def last_good(connection: Connection, origin: str) -> StoredRules | None:
    """The rules for withholding: of the newest file that has any, and leaves the host open."""
    files = _files(connection, origin)
    return next(
        (each for each in files if each.rules.stated and not each.rules.close(origin)), None
    )


def in_force(connection: Connection, origin: str) -> StoredRules | None:
    """The rules for downloading. An answer without any, such as a 4xx, keeps the last good ones."""
    answer = next(_files(connection, origin), None)
    absent_at = connection.scalar(
        select(failure.c.created_at)
        .where(failure.c.url == robots_address(origin).url, failure.c.kind == FailureKind.GONE)
        .order_by(failure.c.created_at.desc())
        .limit(1)
    )
    if absent_at and (answer is None or absent_at > answer.confirmed_at):
        answer = StoredRules(NO_RULES, absent_at, None)
    if answer and not answer.rules.stated and (good := last_good(connection, origin)):
        delay = max(answer.rules.crawl_delay, good.rules.crawl_delay)
        return answer._replace(rules=Rules(good.rules.paths, delay))
    return answer


def _files(connection: Connection, origin: str) -> Iterator[StoredRules]:
    """Newest first."""
    address = robots_address(origin)
    for version in reversed(pages.versions_of(connection, address)):
        try:
            rules = parse_robots(address, pages.content(connection, version))
        except ParseError:
            continue
        yield StoredRules(rules, version.last_seen, version)
