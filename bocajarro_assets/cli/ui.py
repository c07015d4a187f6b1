"""`ui` and `demo`: Dagster's webserver and daemon, and the reader, on loopback."""

from contextlib import nullcontext
from typing import Annotated

import typer

from bocajarro_assets.cli.options import open_archive
from bocajarro_assets.cli.output import tell
from bocajarro_assets.cli.serve import PORT_HELP, reader
from bocajarro_assets.pipeline.selection import Selection
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive

app = typer.Typer()

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port of Dagster's UI.")]
Browser = Annotated[bool, typer.Option(help="Open it in a browser.")]
ReaderPort = Annotated[int | None, typer.Option(min=1, max=65535, help=PORT_HELP)]
WithReader = Annotated[bool, typer.Option("--reader/--no-reader", help="Run the reader too.")]


@app.command()
def ui(
    port: Port = 3000,
    browser: Browser = True,
    reader_port: ReaderPort = None,
    with_reader: WithReader = True,
) -> None:
    """Run Dagster's UI and daemon, which keep the archive up to date, and the reader."""
    from bocajarro_assets.cli.dagster_server import run_dagster

    with open_archive() as archive, reader(archive, reader_port) if with_reader else nullcontext():
        run_dagster(archive, port, browser)


@app.command()
def demo(
    port: Port = 3000,
    browser: Browser = True,
    reader_port: ReaderPort = None,
    with_reader: WithReader = True,
    with_ui: Annotated[bool, typer.Option("--ui/--no-ui", help="Go on to open the UI.")] = True,
) -> None:
    """Archive an invented gazette into a home of its own, with no network, and open the UI."""
    from bocajarro_assets.cli import syncing
    from bocajarro_assets.cli.dagster_server import run_dagster
    from bocajarro_assets.demo.trial import trial

    with trial(load_settings()) as (settings, scope), Archive(settings) as archive:
        tell("This is a demo. Every bulletin, article and name in it is invented.")
        tell(f"To run other commands on it, set BOCAJARRO_HOME={settings.home}")
        summary = syncing.run_sync(archive, Selection(scope, pdfs=True))
        syncing.print_summary(summary)
        syncing.exit_with(summary)
        if with_ui:
            tell("Older years are left for you: materialize one partition of `year_page`.")
            with reader(archive, reader_port) if with_reader else nullcontext():
                run_dagster(archive, port, browser)
