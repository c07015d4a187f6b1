"""Running the reader: in a thread beside other work, or in a process for each core."""

import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.web.app import create_app
from bocajarro_assets.web.audience import LOOPBACK, Audience

_SECONDS_TO_STOP = 5


class PortError(BocajarroError):
    pass


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise PortError(f"The reader can't use port {port} of {host}: {error.strerror}.") from None
    # Otherwise a body waits for its headers to be acknowledged, which takes 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(archive: Archive, port: int = 0) -> Iterator[str]:
    """For this machine alone. Yields the reader's URL. Port 0 is any free one."""
    audience = Audience(password=archive.settings.reader_password)
    with listen(LOOPBACK[0], port) as listener:
        server = uvicorn.Server(_config(partial(create_app, archive, audience)))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{LOOPBACK[0]}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(_SECONDS_TO_STOP + 1)


def serve_in_processes(
    settings: Settings, audience: Audience, listener: socket.socket, processes: int
) -> None:
    """Until a signal stops it. A process that dies is replaced."""
    config = _config(partial(_open_in_process, settings, audience), processes)
    Multiprocess(config, sockets=[listener]).run()


def _open_in_process(settings: Settings, audience: Audience) -> FastAPI:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    return create_app(Archive(settings), audience)


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _config(factory: Callable[[], FastAPI], processes: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=processes,
        log_config=None,
        access_log=False,  # What people search for is their own business.
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
        timeout_worker_healthcheck=60,  # A busy machine is slow to start one.
    )
