"""`wipe`: removing what can be derived again."""

import sys
from typing import Annotated

import typer

from bocajarro_assets.cli.options import Json, Years, open_archive, read_scope
from bocajarro_assets.cli.output import counted, print_json, say
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.pipeline import wiping

app = typer.Typer()


@app.command()
def wipe(
    years: Years = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Remove derived rows and results, never pages. `sync --offline` brings everything back."""
    chosen = read_scope(years).years
    with open_archive() as archive:
        if not yes:
            if not sys.stdin.isatty():
                raise UsageError("There is no terminal to ask on, so nothing was wiped. Add --yes.")
            count = sum(map(len, wiping.wipeable(archive, chosen).values()))
            question = (
                f"Remove what was derived for {', '.join(sorted(chosen)) or 'every year'} "
                f"({counted(count, 'window')}) in {archive.settings.home}? Pages stay."
            )
            if not typer.confirm(question, err=True):
                raise BocajarroError("Nothing was wiped.")
        cleared = wiping.wipe(archive, chosen)
    if as_json:
        print_json({"windows_wiped": cleared})
    elif cleared:
        say(f"Wiped: {', '.join(f'{step} {count:,}' for step, count in cleared.items())}.")
        say("`bocajarro sync --offline` brings everything back.")
    else:
        say("There was nothing to wipe.")
