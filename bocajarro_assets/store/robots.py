"""The robots.txt that the archive holds for a host."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import robots_address
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import NO_RULES, PathRule, Rules, parse_robots, particular_rules
from bocajarro_assets.store import failures, pages
from bocajarro_assets.store.columns import is_since
from bocajarro_assets.store.damage import DamagedPageError
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.tables import failure


class StoredRules(NamedTuple):
    rules: Rules
    confirmed_at: datetime
    version: pages.Version | None
    """The host's last answer. None when that was that it has no robots.txt."""

    def answered_since(self, moment: datetime) -> bool:
        version = self.version
        return version.served_since(moment) if version else is_since(self.confirmed_at, moment)


def last_good(connection: Connection, origin: str) -> StoredRules | None:
    """The rules for withholding: of the newest file that has any, and leaves the host open.

    A later file that closes the host frees nothing, but adds its rules against particular pages.
    If one of these files is damaged this raises, because older rules would show what is withheld.
    """
    newest, paths = None, list[PathRule]()
    for each in _files_with_rules(connection, origin):
        if not each.rules.close(origin):
            newest = newest or each
            paths += each.rules.paths
            break
        if particular := particular_rules(each.rules, origin):
            newest = newest or each
            paths += particular
    return newest and newest._replace(rules=_rules_of(tuple(dict.fromkeys(paths))))


_rules_of = lru_cache(maxsize=4)(Rules)
"""The same object for the same rules, so that what is worked out from them can be kept."""


def in_force(connection: Connection, origin: str) -> StoredRules | None:
    """The rules for downloading. An answer without any, such as a 4xx, keeps the last ones."""
    try:
        return _in_force(connection, origin)
    except DamagedPageError:
        return None  # So the file is downloaded again, before anything else is.


def _in_force(connection: Connection, origin: str) -> StoredRules | None:
    answer = next(_files(connection, origin), None)
    absent = connection.execute(
        select(failure.c.created_at, failures.PLACE.label("place"))
        .where(failure.c.url == robots_address(origin).url, failure.c.kind == FailureKind.GONE)
        .order_by(failures.PLACE.desc())
        .limit(1)
    ).first()
    served = answer and answer.version
    if absent and (served is None or absent.place > failures.last_place([served])):
        answer = StoredRules(NO_RULES, absent.created_at, None)
    earlier = _files_with_rules(connection, origin)
    if answer and not answer.rules.stated and (last := next(earlier, None)):
        delay = max(answer.rules.crawl_delay, last.rules.crawl_delay)
        return answer._replace(rules=Rules(last.rules.paths, delay))
    return answer


def _files_with_rules(connection: Connection, origin: str) -> Iterator[StoredRules]:
    yield from (each for each in _files(connection, origin) if each.rules.stated)


def _files(connection: Connection, origin: str) -> Iterator[StoredRules]:
    """Newest first."""
    address = robots_address(origin)
    for version in reversed(pages.versions_of(connection, address)):
        try:
            rules = parse_robots(address, pages.content(connection, version))
        except ParseError:
            continue
        yield StoredRules(rules, version.last_seen, version)
