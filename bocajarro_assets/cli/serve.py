"""`serve`: the reader, alone."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Annotated

import typer

from bocajarro_assets.cli.options import open_archive
from bocajarro_assets.cli.output import tell
from bocajarro_assets.store.archive import Archive

app = typer.Typer()

USUAL_PORT = 8000
PORT_HELP = f"The reader's port. Default: {USUAL_PORT}, or a free one if that is in use."


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help=PORT_HELP)] = None,
) -> None:
    """Run the reader, a read-only site and JSON API, on this machine alone."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), open_archive() as archive, reader(archive, port):
        while True:
            time.sleep(60)


@contextmanager
def reader(archive: Archive, port: int | None) -> Iterator[None]:
    """A port that was asked for is used, or it is an error."""
    from bocajarro_assets.web.server import PortError, serving

    with ExitStack() as stack:
        try:
            url = stack.enter_context(serving(archive, port or USUAL_PORT))
        except PortError:
            if port:
                raise
            tell(f"Port {USUAL_PORT} is in use, so the reader takes another.")
            url = stack.enter_context(serving(archive))
        tell(f"The reader is at {url} (Ctrl-C stops it)")
        yield
