"""Ports for servers that take seconds to bind them."""

import os
import socket
from contextlib import suppress
from itertools import cycle

_EACH = 100
# Below those that the system hands out, and each test process has its own.
_FIRST = 20_000 + os.getpid() % 120 * _EACH
_PORTS = cycle(range(_FIRST, _FIRST + _EACH))


def free_port():
    for _ in range(_EACH):
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port
    raise OSError(f"no port is free from {_FIRST} to {_FIRST + _EACH}")
