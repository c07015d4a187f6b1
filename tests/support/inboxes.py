"""A mail server and a webhook on loopback, which keep what they are sent."""

import email
import email.policy
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.ports import free_port

SECRET = "s3creto9"


class Inbox(list):
    """Of (title, text)."""

    url = ""
    refuses = False

    def take(self):
        taken, self[:] = self[:], []
        return taken


@contextmanager
def webhook():
    inbox = Inbox()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not inbox.refuses:
                inbox.append((sent["title"], sent["message"]))
            self.send_response(503 if inbox.refuses else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        inbox.url = f"json://127.0.0.1:{server.server_port}/hook/{SECRET}"
        try:
            yield inbox
        finally:
            server.shutdown()


@contextmanager
def mail_server():
    inbox = Inbox()

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            message = email.message_from_bytes(envelope.content, policy=email.policy.default)
            inbox.append((message["Subject"], message.get_body().get_content()))
            inbox.media_type = message.get_content_type()
            return "250 OK"

    def authenticate(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == SECRET.encode(), handled=False)

    server = Controller(
        Handler(),
        "127.0.0.1",
        free_port(),
        ready_timeout=60,
        authenticator=authenticate,
        auth_require_tls=False,
    )
    server.start()
    addresses = "from=boc@example.org&to=ana@example.org"
    inbox.url = f"mailto://ana:{SECRET}@127.0.0.1:{server.port}?{addresses}"
    try:
        yield inbox
    finally:
        server.stop()
