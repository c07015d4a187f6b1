"""Just enough HTTP/1.1, on loopback.

`http.server` spends more on parsing a request than a benchmark can spare, and can't misbehave.
"""

import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from http.client import responses

from bocajarro_assets.demo.faults import Reply

Responder = Callable[[str, dict[str, str]], Reply]
"""From a request's target and its headers, named in lower case."""
_LONGEST_HEAD = 65536


class Listener:
    """Serves each connection in a thread of its own, until closed."""

    def __init__(self, respond: Responder, port: int, tls: ssl.SSLContext | None) -> None:
        self.stalls = False
        """Takes connections and says nothing on them, not even its part of a TLS handshake."""
        self._respond = respond
        self._tls = tls
        self._socket = socket.create_server(("127.0.0.1", port), backlog=128)
        self.port: int = self._socket.getsockname()[1]
        self._connections: set[socket.socket] = set()
        self._closing = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        self._closing = True
        # Not every system wakes accept() when its socket closes; a last visitor does.
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", self.port)).close()
        self._acceptor.join()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with self._socket:
            while not self._closing:
                with suppress(OSError):
                    connection, _ = self._socket.accept()
                    if self._tls and not self.stalls:
                        connection = self._tls.wrap_socket(
                            connection, server_side=True, do_handshake_on_connect=False
                        )
                    self._connections.add(connection)
                    threading.Thread(target=self._attend, args=[connection], daemon=True).start()

    def _attend(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(ConnectionError, ssl.SSLError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while self.stalls and connection.recv(_LONGEST_HEAD):
                    pass
                self._converse(connection)
        finally:
            self._connections.discard(connection)

    def _converse(self, connection: socket.socket) -> None:
        pending = b""
        while True:
            while b"\r\n\r\n" not in pending:
                received = connection.recv(_LONGEST_HEAD)
                if not received or len(pending) > _LONGEST_HEAD:
                    return
                pending += received
            head, _, pending = pending.partition(b"\r\n\r\n")
            if not self._exchange(connection, head.decode("latin-1")):
                return

    def _exchange(self, connection: socket.socket, head: str) -> bool:
        """Answers one request, and says whether the connection stays open."""
        request_line, *lines = head.split("\r\n")
        words = request_line.split()
        if len(words) != 3 or words[0] not in ("GET", "HEAD"):
            connection.sendall(_head(Reply(400, {"Content-Length": "0", "Connection": "close"})))
            return False
        method, target, version = words
        fields = (line.partition(":") for line in lines)
        headers = {name.lower(): value.strip() for name, _, value in fields}
        answer = self._respond(target, headers)
        if method == "HEAD":
            answer = answer._replace(body=b"", more=())
        if answer.status:
            connection.sendall(_head(answer) + answer.body)
        for piece in answer.more:
            connection.sendall(piece)
        while answer.then == "wait" and connection.recv(_LONGEST_HEAD):
            pass
        last = version != "HTTP/1.1" or headers.get("connection", "").lower() == "close"
        return answer.then == "continue" and not last


def _head(answer: Reply) -> bytes:
    headers = {"Content-Type": "text/html", **answer.headers}
    fields = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
    return f"HTTP/1.1 {answer.status} {responses.get(answer.status, '')}\r\n{fields}\r\n".encode()
