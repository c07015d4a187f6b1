"""Choosing articles by date, section, issuer and kind, alike for every command and page."""

import calendar
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, select

from bocajarro_assets.boc.acts import KINDS
from bocajarro_assets.boc.issuers import spelling_key
from bocajarro_assets.boc.sections import KNOWN_SECTIONS, SECTIONS, section_name
from bocajarro_assets.boc.spanish import fold
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

_YEAR_FIRST = re.compile(r"(?P<y>\d{4})(?:[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?)?", re.ASCII)
_DAY_FIRST = re.compile(r"(?:(?P<d>\d\d?)[-/.])?(?P<m>\d\d?)[-/.](?P<y>\d{4})", re.ASCII)


@dataclass(frozen=True)
class ArticleFilter:
    """Build one from what a person typed with `read_filter`."""

    first_day: date | None = None
    last_day: date | None = None
    section: str | None = None
    """As `article.section` spells it."""
    issuer: str | None = None
    """A part or some words of the name of an issuer or its unit, however they are typed."""
    kind: str | None = None
    """As `article.kind` spells it."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        """On the `article` table."""
        found: list[ColumnElement[bool]] = []
        if self.first_day:
            found.append(article.c.published_on >= self.first_day)
        if self.last_day:
            found.append(article.c.published_on <= self.last_day)
        if self.section:
            found.append(article.c.section == self.section)
        if self.kind:
            found.append(article.c.kind == self.kind)
        if self.issuer:
            # Neither database folds accents unaided, so the names are matched here.
            names = connection.execute(
                select(article.c.issuer, article.c.unit).where(*found).distinct()
            )
            named = self.issuers_among({name for pair in names for name in pair})
            found.append(article.c.issuer.in_(named) | article.c.unit.in_(named))
        return found

    def rows(
        self, connection: Connection, partitions: Iterable[str] | None = None
    ) -> Iterator[Row]:
        """Of these bulletins or of all, in id order, with one bulletin in memory at a time."""
        conditions = self.conditions(connection)
        if partitions is None:
            partitions = connection.scalars(
                select(article.c.window_key).where(*conditions).distinct()
            )
        query = select(article).where(*conditions).order_by(article.c.id)
        for partition in sorted(partitions):
            for row in connection.execute(query.where(article.c.window_key == partition)).all():
                yield row._asdict()

    def takes(self, row: Row) -> bool:
        """For a row that need not be in the table."""
        day = row["published_on"]
        return (
            (self.first_day or day) <= day <= (self.last_day or day)
            and self.section in (None, row["section"])
            and self.kind in (None, row["kind"])
            and (not self.issuer or bool(self.issuers_among([row["issuer"], row["unit"]])))
        )

    def issuers_among(self, names: Iterable[str | None]) -> list[str]:
        part, words = spelling_key(self.issuer or ""), _words(self.issuer or "")
        return [
            name for name in names if name and (part in spelling_key(name) or words <= _words(name))
        ]


@lru_cache(maxsize=2**14)
def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", fold(name)))


def read_filter(
    first: str | None = None,
    last: str | None = None,
    section: str | None = None,
    issuer: str | None = None,
    kind: str | None = None,
) -> ArticleFilter:
    """A blank value is no filter. A mistake raises `UsageError`."""
    first, last, section, issuer, kind = (
        (text or "").strip() for text in (first, last, section, issuer, kind)
    )
    first_day = _read_period(first)[0] if first else None
    last_day = _read_period(last)[1] if last else None
    if first_day and last_day and first_day > last_day:
        raise UsageError(f"The period ends ({last_day}) before it starts ({first_day}).")
    if issuer and not spelling_key(issuer):
        raise UsageError(f"{issuer!r} is no part of an issuer's name.")
    return ArticleFilter(
        first_day,
        last_day,
        _read_section(section) if section else None,
        issuer or None,
        _one_of(KINDS, kind, "kind") if kind else None,
    )


def _read_period(text: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day. Spain puts no month before its day."""
    if found := _YEAR_FIRST.fullmatch(text) or _DAY_FIRST.fullmatch(text):
        year, month, day = found.group("y", "m", "d")
        with suppress(ValueError):
            first = date(int(year), int(month or 1), int(day or 1))
            last_month = int(month or 12)
            days = calendar.monthrange(first.year, last_month)[1]
            return first, date(first.year, last_month, int(day or days))
    raise UsageError(f"{text!r} is not a date. Write 2024-04-18, 18/04/2024, 2024-04 or 2024.")


def _read_section(typed: str) -> str:
    """An early section takes its whole name, so that "personal" still means today's."""
    name = section_name(typed)
    return name if name in KNOWN_SECTIONS else _one_of(SECTIONS, name, "section")


def _one_of(names: tuple[str, ...], typed: str, what: str) -> str:
    """The name itself, or the only one that holds what was typed."""
    key = spelling_key(typed)
    found = [name for name in names if key == spelling_key(name)]
    found = found or [name for name in names if key in spelling_key(name)]
    if len(found) != 1:
        raise UsageError(f"{typed!r} is not a {what}. Choose from: {', '.join(found or names)}.")
    return found[0]
