"""Serving the reader on loopback, in a thread, for as long as a block lasts."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.web.app import create_app

HOST = "127.0.0.1"
_SECONDS_TO_STOP = 5


class PortError(BocajarroError):
    pass


@contextmanager
def serving(archive: Archive, port: int = 0) -> Iterator[str]:
    """Yields the reader's URL. Port 0 is any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise PortError(f"The reader can't use port {port}: {error.strerror}.") from None
    # Otherwise a body waits for its headers to be acknowledged, which takes 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener:
        # No access log: what people search for is their own business.
        server = uvicorn.Server(
            uvicorn.Config(
                create_app(archive),
                log_config=None,
                access_log=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=_SECONDS_TO_STOP,
            )
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{HOST}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(_SECONDS_TO_STOP + 1)
