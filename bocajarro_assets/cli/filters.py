"""The options that choose articles. `store.filters.read_filter` takes them in this order."""

from difflib import get_close_matches
from typing import Annotated

import typer

from bocajarro_assets.cli.output import tell
from bocajarro_assets.errors import UsageError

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
    str | None, typer.Option("--section", metavar="NAME", help='A section, such as "Anuncios".')
]
Issuer = Annotated[
    str | None,
    typer.Option("--issuer", metavar="NAME", help='Any part of an issuer\'s name: "sanidad".'),
]
Kind = Annotated[
    str | None, typer.Option("--kind", metavar="KIND", help='A kind of act, such as "decreto".')
]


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
