"""The MCP SDK's own client, for tests that are not asynchronous."""

from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client


@contextmanager
def assistant(server):
    """Yields `call(tool, **arguments)`. `call.tools` are those that the server lists."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):

        def call(tool, **arguments):
            return portal.call(client.call_tool, tool, arguments)

        call.tools = portal.call(client.list_tools).tools
        yield call
