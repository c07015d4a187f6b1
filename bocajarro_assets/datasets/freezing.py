"""Freezing a dataset, and deriving its articles again from the pages it froze."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from datetime import datetime
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from bocajarro_assets.assets.articles import articles, bulletin_rows
from bocajarro_assets.boc.issuers import parse_issuers
from bocajarro_assets.boc.pages import with_readings
from bocajarro_assets.datasets.tables import (
    dataset,
    dataset_bulletin,
    dataset_name,
    dataset_partitions,
    find_dataset,
)
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.quality.bulletin_evidence import refusals
from bocajarro_assets.quality.evidence import Measure
from bocajarro_assets.scans.keeping import readings_as_of
from bocajarro_assets.store import issuers, pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.pages import Versions
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

_NAME = re.compile(r"[^\W_][\w.-]{0,63}")


class Member(NamedTuple):
    """What was true of an article when it was frozen."""

    fields: int
    characters: int
    refusal: str | None
    has_text: bool

    @property
    def measure(self) -> Measure:
        return Measure(self.fields, self.characters)


class FrozenBulletin(NamedTuple):
    key: str
    members: dict[str, Member]
    versions: Versions
    rows: dict[str, Row]
    """Of all its articles, members or not, by id."""


def dataset_rows(connection: Connection, name: str) -> Iterator[Row]:
    """The columns of `article` and the `sha256` of the text's page, in id order."""
    found = find_dataset(connection, name)  # Here, so that a wrong name fails before any row.
    return (
        _member_row(frozen, identifier)
        for key in dataset_partitions(connection, found.name)
        if (frozen := thaw(connection, found, key))
        for identifier in sorted(frozen.members)
    )


def thaw(connection: Connection, found: Any, key: str) -> FrozenBulletin | None:
    """One bulletin of a row of `dataset`, as today's parser reads its frozen pages."""
    if (stored := _stored_bulletin(connection, found.name, key)) is None:
        return None
    versions = _only(pages.versions(connection, key), stored.pages)
    members = {identifier: Member(*each) for identifier, each in stored.members.items()}
    rows = derive_rows(connection, key, versions, found)
    return FrozenBulletin(key, members, versions, rows)


def derive_rows(connection: Connection, key: str, versions: Versions, found: Any) -> dict[str, Row]:
    """The articles that these versions of a bulletin's pages give in a dataset, by id."""
    readings = readings_as_of(connection, key, _frozen_at(connection, found))
    shelf = Shelf(connection, key, with_readings(readings))
    shelf.versions, shelf.reads_the_past = versions, True
    rows = bulletin_rows(shelf, parse_issuers(found.issuers)).tables[article]
    digests = {each.id: each.first.sha256 for history in versions.values() for each in history}
    return {row["id"]: row | {"sha256": digests.get(row["page_id"])} for row in rows}


def _frozen_at(connection: Connection, found: Any) -> datetime:
    """Scans that are read later add nothing to a dataset, nor to the subsets made from it."""
    earlier = dataset.c.name == found.parent, dataset.c.created_at < found.created_at
    whole = connection.execute(select(dataset).where(*earlier)).first()
    moment: datetime = _frozen_at(connection, whole) if whole else found.created_at
    return moment


def members_of(rows: Iterable[Row], refused: Mapping[str, str]) -> dict[str, Member]:
    return {
        row["id"]: Member(*Measure.of(row), refused.get(row["url"]), bool(row["body"]))
        for row in rows
    }


def create_dataset(
    archive: Archive,
    name: str,
    chosen: ArticleFilter,
    limit: int | None = None,
    parent: str | None = None,
) -> str:
    """Freeze the first `limit` articles, by id, of the archive as it is or of another dataset."""
    name = dataset_name(name)
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r} can't name a dataset: use up to 64 letters, digits, . - and _.")
    row: Row = {"name": name, "created_at": now(), "articles": 0, "with_text": 0}
    with archive.lock("datasets"), archive.read() as connection:
        if connection.scalar(select(dataset.c.name).where(dataset.c.name == name)):
            raise UsageError(f"The dataset {name!r} exists. Remove it, or choose another name.")
        chosen = chosen.settled(connection)
        asked = asdict(chosen) | {"limit": limit}
        filters = {key: str(value) for key, value in asked.items() if value}
        if parent is None:
            row |= {"filters": [filters], "parser": articles.code_version}
            row["issuers"] = issuers.accepted_text(connection)
            bulletins = _from_archive(connection, chosen, limit)
        else:
            whole = find_dataset(connection, parent)
            row |= {"filters": [*whole.filters, filters], "parser": whole.parser}
            row |= {"issuers": whole.issuers, "parent": whole.name}
            bulletins = _from_dataset(connection, whole.name, chosen, limit)
        _store(archive, row, bulletins)
    return name


_Frozen = Iterator[tuple[str, dict[str, Member], dict[str, list[str]]]]


def _store(archive: Archive, row: Row, bulletins: _Frozen) -> None:
    """In short transactions, so that a sync can go on. The dataset's own row, last, makes it."""
    unfinished = dataset_bulletin.c.dataset.not_in(select(dataset.c.name))
    with archive.write() as connection:
        connection.execute(dataset_bulletin.delete().where(unfinished))
    for key, members, held in bulletins:
        row["articles"] += len(members)
        row["with_text"] += sum(member.has_text for member in members.values())
        frozen = {"dataset": row["name"], "window_key": key, "members": members, "pages": held}
        with archive.write() as connection:
            connection.execute(dataset_bulletin.insert(), frozen)
    if not row["articles"]:
        raise UsageError("No article fits those filters, so no dataset was made.")
    with archive.write(lasting=True) as connection:
        connection.execute(dataset.insert(), row)


def _from_archive(connection: Connection, chosen: ArticleFilter, limit: int | None) -> _Frozen:
    for key, own in _by_bulletin(chosen.rows(connection), limit):
        versions = pages.versions(connection, key)
        yield key, members_of(own, refusals(connection, key, versions)), pages.digests(versions)


def _from_dataset(
    connection: Connection, name: str, chosen: ArticleFilter, limit: int | None
) -> _Frozen:
    rows = (row for row in dataset_rows(connection, name) if chosen.takes(row))
    for key, own in _by_bulletin(rows, limit):
        stored = _stored_bulletin(connection, name, key)
        yield key, {row["id"]: Member(*stored.members[row["id"]]) for row in own}, stored.pages


def _by_bulletin(rows: Iterable[Row], limit: int | None) -> Iterator[tuple[str, Iterator[Row]]]:
    return groupby(islice(rows, limit and min(limit, sys.maxsize)), lambda row: row["window_key"])


def _stored_bulletin(connection: Connection, name: str, key: str) -> Any:
    query = select(dataset_bulletin).filter_by(dataset=name, window_key=key)
    return connection.execute(query).first()


def _only(versions: Versions, frozen: dict[str, list[str]]) -> Versions:
    """The frozen versions, whatever has been stored since, even with an earlier date."""
    kept: Versions = {}
    for url, digests in sorted(frozen.items()):
        stored = {each.first.sha256: each for each in reversed(versions.get(url, []))}
        if not stored.keys() >= set(digests):
            raise BocajarroError(f"The archive lacks a version of {url} that the dataset froze.")
        in_order = iter(versions[url])
        kept[url] = [
            next((each for each in in_order if each.first.sha256 == digest), stored[digest])
            for digest in digests
        ]
    return kept


def _member_row(frozen: FrozenBulletin, identifier: str) -> Row:
    if identifier not in frozen.rows:
        raise BocajarroError(
            f"Today's parser no longer finds article {identifier} in the dataset's pages. "
            "`bocajarro check --dataset` shows all that it loses."
        )
    return frozen.rows[identifier]
