"""Arguments that several commands share, read as people type them."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Annotated

import typer
from sqlalchemy import Connection

from bocajarro_assets.audit.subjects import address_of_download, owner_of, page_named
from bocajarro_assets.boc.addresses import FIRST_YEAR, bulletin_key
from bocajarro_assets.boc.names import BulletinName, Name, parse_name
from bocajarro_assets.cli.output import tell
from bocajarro_assets.engine.partitions import Scope
from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Years = Annotated[
    list[str] | None,
    typer.Option(
        "--year", metavar="YEAR", help="A year, or a range such as 2019-2021. Repeatable."
    ),
]
Bulletins = Annotated[
    list[str] | None,
    typer.Option("--bulletin", metavar="REF", help="A bulletin, such as 2024/77. Repeatable."),
]
Ref = Annotated[
    str,
    typer.Argument(
        metavar="REF",
        help='An id (2024/77, 2009/037/008), a URL, a CVE or an act ("Decreto 29/2020").',
    ),
]
AsOf = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="An ISO time, in UTC unless it says; a date means its end."),
]

_YEARS = re.compile(r"(\d{4})(?:\s*(?:-|–|\.\.|:)\s*(\d{4}))?", re.ASCII)
_LAST_YEAR = 2099
_STORED_PAGE = re.compile(r"/pages/(\d{1,9})\b")


def open_archive() -> Archive:
    return Archive(load_settings())


def read_name(text: str) -> Name:
    name = parse_name(text)
    if name is None:
        raise UsageError(
            f"{text!r} names no article or bulletin. Try 2024/77, 2009/037/008, a URL, "
            'BOC-A-2026-003-39 or "Decreto 29/2020".'
        )
    return name


def read_owner(connection: Connection, ref: str) -> Name:
    """Takes an annex or one of the reader's stored pages too, for what it belongs to."""
    stored = _STORED_PAGE.search(ref)
    address = address_of_download(connection, int(stored[1])) if stored else page_named(ref)
    return (address and owner_of(connection, address)) or read_name(ref)


def read_scope(years: Iterable[str] | None, bulletins: Iterable[str] | None = None) -> Scope:
    return Scope(
        frozenset(str(year) for text in _listed(years) for year in _read_years(text)),
        frozenset(map(_read_bulletin, _listed(bulletins))),
    )


def _listed(values: Iterable[str] | None) -> Iterator[str]:
    return (part.strip() for value in values or () for part in value.strip(", ").split(","))


def _read_years(text: str) -> range:
    found = _YEARS.fullmatch(text)
    if not found:
        raise UsageError(f"--year {text!r} is not a year, such as 2024, or a range, 2019-2021.")
    first, last = sorted((int(found[1]), int(found[2] or found[1])))
    if first < FIRST_YEAR or last > _LAST_YEAR:
        raise UsageError(
            f"--year {text} is outside the gazette's years, which start in {FIRST_YEAR}."
        )
    return range(first, last + 1)


def _read_bulletin(text: str) -> str:
    name = parse_name(text)
    if not isinstance(name, BulletinName):
        raise UsageError(f"--bulletin {text!r} is not a bulletin, such as 2024/77.")
    return bulletin_key(name.year, name.number)


TAKES_WORDS = {"ignore_unknown_options": True}
"""A command's context settings, so that -word excludes a word as it does inside quotes."""
_LIKE_AN_OPTION = 0.8

From = Annotated[
    str | None,
    typer.Option("--from", metavar="DATE", help="Published from 2024-04-18, 2024-04 or 2024."),
]
To = Annotated[
    str | None,
    typer.Option("--to", metavar="DATE", help="Published up to the end of a day, month or year."),
]
Section = Annotated[
    str | None,
    typer.Option("--section", metavar="NAME", help='A section, such as "Anuncios" or V.'),
]
Subsection = Annotated[
    str | None,
    typer.Option("--subsection", metavar="NAME", help='A subsection, such as "oposiciones".'),
]
Issuer = Annotated[
    str | None,
    typer.Option("--issuer", metavar="NAME", help='Any part of an issuer\'s name: "sanidad".'),
]
Kind = Annotated[
    str | None, typer.Option("--kind", metavar="KIND", help='A kind of act, such as "decreto".')
]
Titles = Annotated[bool, typer.Option("--titles", help="Look for the words in titles alone.")]


def read_query(context: typer.Context, words: list[str] | None) -> str:
    """Only a misspelt option is refused: searching for it would quietly drop a filter."""
    options = [name for each in context.command.params for name in each.opts if name[:2] == "--"]
    for word in words or ():
        name = word.partition("=")[0]  # A real option only gets here after "--".
        if name[:2] == "--" and name[2:3].isalpha() and " " not in word and name not in options:
            if meant := get_close_matches(name, options, 1, _LIKE_AN_OPTION):
                raise UsageError(f"No such option: {word}. Did you mean {meant[0]}?")
            tell(f"{word} is not an option, so it was read as a word to exclude.")
    return " ".join(words or ())
