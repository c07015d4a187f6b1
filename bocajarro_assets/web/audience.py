"""Who the reader is for: this machine, those with the password, or anyone."""

import secrets
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from anyio import Semaphore
from fastapi import Request, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import Settings
from bocajarro_assets.web.visit import RefusalError

LOOPBACK = ("127.0.0.1", "localhost")
USER = "boc"
_AT_ONCE = 3


@dataclass(frozen=True)
class Audience:
    hosts: tuple[str, ...] = LOOPBACK
    """The names that it answers to. Another site could point its own at it, and then read it."""
    password: str | None = field(default=None, repr=False)
    public: bool = False


def audience_of(settings: Settings, host: str, public: bool) -> Audience:
    """A proxy may bring others to a reader on loopback, so its address counts as its host does."""
    name = str(urlsplit(settings.reader_url).hostname)
    if (host not in LOOPBACK or name not in LOOPBACK) and not (settings.reader_password or public):
        raise UsageError(
            "Others could reach this reader. Set BOCAJARRO_READER_PASSWORD, or pass --public to "
            "let anyone read it."
        )
    if host not in LOOPBACK and "reader_url" not in settings.model_fields_set:
        raise UsageError(
            "Set BOCAJARRO_READER_URL to the address that people will use, "
            "such as http://boc.example.org:8000."
        )
    hosts = dict.fromkeys((*LOOPBACK, f"[{name}]" if ":" in name else name))
    return Audience(tuple(hosts), settings.reader_password, public)


async def refuse_alerts(request: Request) -> None:
    """What the operator watches is not for the public."""
    if request.scope["path"].removeprefix("/api").startswith(("/alerts", "/feeds")):
        raise RefusalError(404, "no page")


class PasswordGate:
    """HTTP basic authentication, which browsers, feed readers and curl all speak."""

    def __init__(self, app: ASGIApp, password: str) -> None:
        self._app, self._wanted = app, b64encode(f"{USER}:{password}".encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "basic" and secrets.compare_digest(given.encode(), self._wanted):
            await self._app(scope, receive, send)
        else:
            challenge = {"WWW-Authenticate": 'Basic realm="Bocajarro", charset="UTF-8"'}
            await Response(status_code=401, headers=challenge)(scope, receive, send)


class Turnstile:
    """A crowd waits its turn: threads would only share one core, and each holds connections."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._places = app, Semaphore(_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        async with self._places:
            await self._app(scope, receive, keep)
        for message in answer:  # Outside, so that a slow client keeps nobody waiting.
            await send(message)
