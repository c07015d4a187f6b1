"""`mcp`: the archive for an AI assistant."""

import typer

from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import existing_archive

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Let an AI assistant read the archive, as an MCP server on standard input and output."""
    from bocajarro_assets.assistant.server import create_server

    with existing_archive(load_settings()) as archive:
        create_server(archive).run("stdio")
