"""The options that choose articles. `store.filters.read_filter` takes them in this order."""

from typing import Annotated

import typer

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
