"""`ui`, `demo`, `worker`, `serve` and `mcp`: the commands that stay up."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from enum import StrEnum
from typing import Annotated
from urllib.parse import urlsplit

import typer

from bocajarro_assets.cli.options import open_archive
from bocajarro_assets.cli.output import tell
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.settings import USUAL_PORT, Settings, load_settings
from bocajarro_assets.store.archive import Archive, existing_archive

app = typer.Typer()

_MOST_READER_PROCESSES = 4
PORT_HELP = f"The reader's port. Default: {USUAL_PORT}, or a free one if that is in use."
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
    with open_archive() as archive:
        _run_ui(archive, port, browser, reader_port, with_reader)


def _run_ui(
    archive: Archive, port: int, browser: bool, reader_port: int | None, with_reader: bool
) -> None:
    from bocajarro_assets.cli.dagster_server import run_dagster

    settings = archive.settings
    with reader(archive, reader_port) if with_reader else nullcontext() as url:
        if url and settings.reader_url == Settings.model_fields["reader_url"].default:
            settings = settings.model_copy(update={"reader_url": url.rstrip("/")})
        run_dagster(archive, settings, port, browser)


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
    from bocajarro_assets.demo.trial import trial

    with trial(load_settings()) as (settings, scope), Archive(settings) as archive:
        tell("This is a demo. Every bulletin, article and name in it is invented.")
        tell(f"To run other commands on it, set BOCAJARRO_HOME={settings.home}")
        summary = syncing.run_sync(archive, Selection(scope, pdfs=True))
        syncing.print_summary(summary)
        syncing.exit_with(summary)
        if with_ui:
            tell("Older years are left for you to archive.")
            _run_ui(archive, port, browser, reader_port, with_reader)


class Work(StrEnum):
    DOWNLOAD = "download"
    DERIVE = "derive"


@app.command()
def worker(
    work: Annotated[
        list[Work] | None,
        typer.Option(
            "--queue", case_sensitive=False, help="Take only this queue's runs. Repeatable."
        ),
    ] = None,
    for_ui: Annotated[bool, typer.Option("--for-ui", hidden=True)] = False,
) -> None:
    """Do the runs that `ui` sends through RabbitMQ. Needs BOCAJARRO_BROKER_URL."""
    from bocajarro_assets.orchestration.celery.queues import Queue, require_celery
    from bocajarro_assets.orchestration.instance import open_instance

    settings = load_settings()
    require_celery(settings)
    from bocajarro_assets.orchestration.celery.worker import serve

    queues = [Queue.HOME] if for_ui else [Queue(each) for each in dict.fromkeys(work or Work)]
    with Archive(settings) as archive, open_instance(archive) as instance:
        tell(f"Starting a worker for: {', '.join(queues)}")
        raise typer.Exit(serve(instance, settings, queues))


@app.command()
def serve(
    port: ReaderPort = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 is every network.")
    ] = "127.0.0.1",
    public: Annotated[
        bool, typer.Option("--public", help="Need no password, and hide your alerts.")
    ] = False,
) -> None:
    """Run the reader, a read-only site and JSON API, for yourself or for others."""
    from bocajarro_assets.web.audience import LOOPBACK, Audience, audience_of
    from bocajarro_assets.web.serving import listen, serve_in_processes

    settings = load_settings()
    audience = audience_of(settings, host, public)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Archive(settings) as archive:
        if audience == Audience() and host in LOOPBACK:
            with reader(archive, port):
                while True:
                    time.sleep(60)
        # On loopback, the address's own port is a proxy's.
        port = port or (host not in LOOPBACK and urlsplit(settings.reader_url).port) or USUAL_PORT
        with listen(host, port) as listener:
            url = f"http://{host}:{port}"
            if audience.hosts != LOOPBACK or host not in LOOPBACK:
                url = f"{settings.reader_url}, and listens on {host}:{port}"
            tell(f"The reader is at {url} (Ctrl-C stops it)")
            processes = min(settings.worker_count, _MOST_READER_PROCESSES)
            serve_in_processes(settings, audience, listener, processes)


@app.command()
def mcp() -> None:
    """Let an AI assistant read the archive, as an MCP server on standard input and output."""
    from bocajarro_assets.assistant.server import create_server

    with existing_archive(load_settings()) as archive:
        create_server(archive).run("stdio")


@contextmanager
def reader(archive: Archive, port: int | None) -> Iterator[str]:
    """A port that was asked for is used, or it is an error."""
    from bocajarro_assets.web.serving import PortError, serving

    with ExitStack() as stack:
        try:
            url = stack.enter_context(serving(archive, port or USUAL_PORT))
        except PortError:
            if port:
                raise
            tell(f"Port {USUAL_PORT} is in use, so the reader takes another.")
            url = stack.enter_context(serving(archive))
        tell(f"The reader is at {url} (Ctrl-C stops it)")
        yield url
