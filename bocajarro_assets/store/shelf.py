"""A partition's stored pages, parsed. Everything derived reads through here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.boc.html.indexes import parse_index
from bocajarro_assets.boc.records import Entry, ParseError
from bocajarro_assets.store import failures, pages
from bocajarro_assets.store.damage import DamagedPageError
from bocajarro_assets.store.failures import FailureKind
from bocajarro_assets.store.pages import Version, Versions

Entries = Mapping[Address, Entry]
Parser = Callable[[Address, bytes, Entries | None], Any]
"""Only a caller that reads more than indexes gives one, so that only its code version covers it."""


class Parsed(NamedTuple):
    version: Version
    record: Any


def listed_in(connection: Connection, versions: Versions) -> Entries:
    """By the last good version of the bulletin's index, if it is among these pages."""
    for history in versions.values():
        if history[0].address.kind is PageKind.BULLETIN_INDEX:
            for version in reversed(history):
                with suppress(ParseError, DamagedPageError):
                    index = parse_index(version.address, pages.content(connection, version))
                    return {entry.address: entry for entry in index.entries if entry.address}
    return {}


class Shelf:
    """A version that is damaged or doesn't parse is passed over: a problem until one replaces it.

    What reads the past has no partition to fail, so for it damage is an error.
    """

    def __init__(
        self,
        connection: Connection,
        key: str,
        parse: Parser | None = None,
        as_of: datetime | None = None,
    ) -> None:
        self._as_of = as_of
        self._connection, self.key, self._parser = (
            connection,
            key,
            parse or (lambda address, content, _: parse_index(address, content)),
        )
        self.versions = pages.versions(connection, key, as_of=as_of)
        self.reads_the_past = as_of is not None
        self.problems: list[str] = []

    def addresses(self, *kinds: PageKind) -> list[Address]:
        stored = (history[0].address for history in self.versions.values())
        return [address for address in stored if address.kind in kinds]

    def of_its_year(self) -> "Shelf":
        return Shelf(self._connection, self.key[:4], as_of=self._as_of)

    @cached_property
    def listed(self) -> Entries:
        return listed_in(self._connection, self.versions)

    def history(self, address: Address) -> Iterator[Parsed]:
        """Every good version of a page, oldest first."""
        return self._parse(self.versions.get(address.url, []))

    def newest(self, address: Address) -> Parsed | None:
        """The last good version of a page."""
        return self._last_good(self.versions.get(address.url, []))

    def all_newest(self, kind: PageKind) -> list[Parsed]:
        """The last good version of each page of a kind."""
        histories = [self.versions[address.url] for address in self.addresses(kind)]
        good = {found.version.id: found for found in self._parse([each[-1] for each in histories])}
        candidates = (good.get(each[-1].id) or self._last_good(each[:-1]) for each in histories)
        return [found for found in candidates if found]

    def _last_good(self, history: list[Version]) -> Parsed | None:
        return next((found for old in reversed(history) for found in self._parse([old])), None)

    def _parse(self, versions: list[Version]) -> Iterator[Parsed]:
        for version, content in pages.readings(self._connection, versions):
            if isinstance(content, DamagedPageError):
                if self.reads_the_past:
                    raise content
                if version is self.versions[version.address.url][-1]:
                    self.problems.append(str(content))
                continue
            listed = self.listed if version.address.kind is PageKind.BULLETIN_ARTICLE else None
            try:
                yield Parsed(version, self._parser(version.address, content, listed))
            except ParseError as error:
                if self._awaits_a_better(version):
                    self.problems.append(str(error))

    def _awaits_a_better(self, version: Version) -> bool:
        """If no download can replace an article's, its partition would only fail for ever."""
        address = version.address
        history = self.versions[address.url]
        if version is not history[-1]:
            return False
        if address.kind is not PageKind.BULLETIN_ARTICLE:
            return True
        if self.listed and address not in self.listed:
            return False
        last = failures.latest(self._connection, address.partition).get(address.url)
        return not (last and last.kind is not FailureKind.FAILED and last.outlasts(history))
