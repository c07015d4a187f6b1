"""The entry point: gathers the commands, and turns errors into messages and exit codes."""

import io
import sys
from typing import Annotated

import typer
from sqlalchemy.exc import DBAPIError

from bocajarro_assets import __version__
from bocajarro_assets.cli import (
    alerts,
    audit,
    cancel,
    check,
    dataset,
    defects,
    doctor,
    export,
    plan,
    search,
    show,
    status,
    sync,
    trends,
    ui,
    withhold,
)
from bocajarro_assets.cli.output import say, tell
from bocajarro_assets.errors import BocajarroError, UsageError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
_FOR_EVERY_DAY = doctor, sync, cancel, status, show, search, export, alerts, withhold, trends, ui
for commands in (*_FOR_EVERY_DAY, plan, audit, check):
    app.add_typer(commands.app)
app.add_typer(defects.app, name="defects")
app.add_typer(dataset.app, name="dataset")


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"bocajarro {__version__}")
        raise typer.Exit


@app.callback()
def bocajarro(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Archive the Boletín Oficial de Canarias, and read what you archived."""


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="bocajarro")
    except BocajarroError as error:
        tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except DBAPIError as error:
        tell(f"Error: the database failed: {str(error.orig).strip()}")
        sys.exit(1)
    except UnicodeEncodeError as error:
        tell(f"Error: {error.object!r} is not UTF-8. Check the terminal's encoding.")
        sys.exit(2)
    except OSError as error:
        tell(f"Error: {error}")
        sys.exit(1)
    except Exception as error:
        if not isinstance(error.__cause__, DBAPIError):  # How Dagster's storage gives up.
            raise
        tell(f"Error: the database failed: {str(error.__cause__.orig).strip()}")
        sys.exit(1)
