"""Choosing articles by date, section, issuer and kind, alike for every command and page."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache, partial
from typing import Self

from sqlalchemy import ColumnElement, Connection, select

from bocajarro_assets.boc.acronyms import FULL_NAMES
from bocajarro_assets.boc.acts import KINDS, TYPED_ABBREVIATION, kind_of
from bocajarro_assets.boc.issuers import spelling_key
from bocajarro_assets.boc.periods import Period, read_period
from bocajarro_assets.boc.sections import (
    KNOWN_SECTIONS,
    SECTIONS,
    SUBSECTIONS,
    numbered,
    section_name,
    subsection_name,
)
from bocajarro_assets.boc.spanish import fold
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

_QUOTED = re.compile(r'["“«](.+)["”»]')
_LETTER = re.compile(r"^(?:[IVX]+[-. ]*)?[AB][-.) ]+(?=\w{3})", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[lnry])es\b|(?<=[ao])s\b")


@dataclass(frozen=True)
class ArticleFilter:
    """Build one from what a person typed with `read_filter`."""

    first_day: date | None = None
    last_day: date | None = None
    section: str | None = None
    """As `article.section` spells it."""
    issuer: str | None = None
    """A part or some words of the name of an issuer or its unit. In quotes, the exact name."""
    kind: str | None = None
    """As `article.kind` spells it."""
    subsection: str | None = None
    """As typed. Once `settled`, as `subsection_name` spells it."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def days(self) -> tuple[date, date]:
        """The first and the last, where an open end is the furthest date there is."""
        return self.first_day or date.min, self.last_day or date.max

    def within(self, first: date, last: date) -> Self:
        """Narrowed to these days."""
        first, last = max(first, self.first_day or first), min(last, self.last_day or last)
        return replace(self, first_day=first, last_day=last)

    def settled(self, connection: Connection) -> Self:
        """See `settled_among`. Whoever keeps a filter keeps this, so that its meaning stays."""
        return self.settled_among(partial(_stored_names, connection))

    def settled_among(self, names: Callable[[str], Collection[str]]) -> Self:
        """Given the names that a column holds, a name that the counts list means that one alone."""
        issuer, subsection = self.issuer, self.subsection
        if issuer:
            known, quoted = names("issuer"), _QUOTED.fullmatch(issuer)
            name = quoted[1] if quoted else issuer
            if quoted and name not in known:
                name = min(_spelt_like(name, known), default=name)
            issuer = f'"{name}"' if quoted or name in known else issuer
        if subsection and subsection not in SUBSECTIONS and subsection not in names("subsection"):
            held = _spelt_like(subsection, sorted(names("subsection")))
            name = _LETTER.sub("", subsection)
            subsection = held[0] if held else _one_of(SUBSECTIONS, name, "subsection")
        return replace(self, issuer=issuer, subsection=subsection)

    def conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        """On the `article` table."""
        return self.settled(connection)._conditions(connection)

    def _conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        found: list[ColumnElement[bool]] = []
        if self.first_day:
            found.append(article.c.published_on >= self.first_day)
        if self.last_day:
            found.append(article.c.published_on <= self.last_day)
        if self.section:
            found.append(article.c.section == self.section)
        if self.kind:
            found.append(article.c.kind == self.kind)
        if self.subsection:
            labels = connection.scalars(select(article.c.subsection).where(*found).distinct())
            found.append(article.c.subsection.in_(list(filter(self._is_its_subsection, labels))))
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
        """For a row that need not be in the table. The filter is `settled`."""
        day = row["published_on"]
        return (
            (self.first_day or day) <= day <= (self.last_day or day)
            and self.section in (None, row["section"])
            and self.kind in (None, row["kind"])
            and (not self.subsection or self._is_its_subsection(row["subsection"]))
            and (not self.issuer or bool(self.issuers_among([row["issuer"], row["unit"]])))
        )

    def issuers_among(self, names: Iterable[str | None]) -> list[str]:
        typed = self.issuer or ""
        if typed[:1] == typed[-1:] == '"':
            return [name for name in names if name and name == typed[1:-1]]
        part, words = spelling_key(typed), _words(typed)
        if part in FULL_NAMES:  # As a part of a name, "ICI" would find every "Servicio".
            meant = [_words(each) for each in (part, *FULL_NAMES[part])]
            return [name for name in names if name and any(each <= _words(name) for each in meant)]
        return [
            name for name in names if name and (part in spelling_key(name) or words <= _words(name))
        ]

    def _is_its_subsection(self, label: str | None) -> bool:
        return label is not None and subsection_name(label) == self.subsection


def _stored_names(connection: Connection, column: str) -> set[str]:
    names = filter(None, connection.scalars(select(article.c[column]).distinct()))
    return set(map(subsection_name, names) if column == "subsection" else names)


@lru_cache(maxsize=2**14)
def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", fold(name)))


def read_filter(
    first: str | None = None,
    last: str | None = None,
    section: str | None = None,
    issuer: str | None = None,
    kind: str | None = None,
    subsection: str | None = None,
) -> ArticleFilter:
    """A blank value is no filter. A mistake raises `UsageError`."""
    first, last, section, issuer, kind, subsection = (
        (text or "").strip() for text in (first, last, section, issuer, kind, subsection)
    )
    first_day = _read_period(first).first if first else None
    last_day = _read_period(last).last if last else None
    if first_day and last_day and first_day > last_day:
        raise UsageError(
            f"The period ends ({last_day}) before it starts ({first_day}).",
            f"El periodo acaba ({last_day}) antes de empezar ({first_day}).",
        )
    if issuer and not spelling_key(issuer):
        raise UsageError(
            f"{issuer!r} is no part of an issuer's name.",
            f"«{issuer}» no es parte del nombre de un organismo.",
        )
    if _is_a_subsection(section):
        section, subsection = "", subsection or section
    return ArticleFilter(
        first_day,
        last_day,
        _read_section(section) if section else None,
        issuer or None,
        _read_kind(kind) if kind else None,
        numbered(subsection or section)[1] or subsection or None,
    )


def _read_period(text: str) -> Period:
    if period := read_period(text):
        return period
    raise UsageError(
        f"{text!r} is not a date. Write 2024-04-18, 18/04/2024, 2024-04, abril de 2024 or 2024.",
        f"«{text}» no es una fecha. Escribe 18/04/2024, 2024-04-18, abril de 2024 o 2024.",
    )


def _is_a_subsection(typed: str) -> bool:
    """People call "Oposiciones" a section."""
    is_section = numbered(typed)[0] or _holding(typed, KNOWN_SECTIONS)
    return not is_section and bool(_holding(_LETTER.sub("", typed), SUBSECTIONS))


def _read_section(typed: str) -> str:
    """An early section takes its whole name, so that "personal" still means today's."""
    name = numbered(typed)[0] or section_name(typed)
    return name if name in KNOWN_SECTIONS else _one_of(SECTIONS, name, "section")


def _read_kind(typed: str) -> str:
    if re.fullmatch(TYPED_ABBREVIATION, typed.lower()):
        return kind_of(typed)
    singular = _spelt_like(_PLURAL.sub("", fold(typed)), KINDS)
    return singular[0] if singular else _one_of(KINDS, typed, "kind")


def _spelt_like(typed: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if spelling_key(typed) == spelling_key(name)]


def _holding(typed: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if spelling_key(typed) in spelling_key(name)]


def _one_of(names: tuple[str, ...], typed: str, what: str) -> str:
    """The name itself, or the only one that holds what was typed."""
    found = _spelt_like(typed, names) or _holding(typed, names)
    if len(found) != 1:
        choices = ", ".join(found or names)
        raise UsageError(
            f"{typed!r} is not a {what}. Choose from: {choices}.",
            f"«{typed}» no es una de las opciones: {choices}.",
        )
    return found[0]
