"""The application: its routes, the headers on every answer, and errors as clear pages."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import DBAPIError
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from bocajarro_assets import __version__
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.search.index import IndexUnavailableError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.web import api, site
from bocajarro_assets.web.audience import Audience, PasswordGate, Turnstile, refuse_alerts
from bocajarro_assets.web.rendering import language_of, render
from bocajarro_assets.web.visit import Library, RefusalError
from bocajarro_assets.wording import say

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    # What is shown now may be withheld in a moment.
    "Cache-Control": "private, no-cache",
}


def create_app(archive: Archive, audience: Audience) -> FastAPI:
    app = FastAPI(
        title="Bocajarro",
        version=__version__,
        description=say("en", "credit"),
        docs_url=None,  # Both viewers load their scripts from elsewhere.
        redoc_url=None,
        dependencies=[Depends(refuse_alerts)] if audience.public else [],
    )
    app.state.library = Library(archive, audience.public)
    app.include_router(api.router)
    app.include_router(site.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Turnstile)
    if audience.password:
        app.add_middleware(PasswordGate, audience.password)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=audience.hosts, www_redirect=False)
    app.middleware("http")(_add_headers)
    for kind in (RefusalError, HTTPException, RequestValidationError, BocajarroError, DBAPIError):
        app.add_exception_handler(kind, _explain)
    return app


async def _add_headers(
    request: Request, answer: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await answer(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _explain(request: Request, error: Exception) -> Response:
    is_api = request.scope["path"].startswith("/api/")
    status, wording, detail = _describe(error, not is_api and language_of(request) == "es")
    if is_api:
        return JSONResponse({"detail": detail or say("en", wording)}, status)
    return render(request, "error.html", status, code=status, wording=wording, detail=detail)


def _describe(error: Exception, in_spanish: bool) -> tuple[int, str, str | None]:
    """Only complaints about what the visitor typed are passed on: others could quote an article."""
    match error:
        case RefusalError():
            return error.status, error.wording, None
        case HTTPException():
            return error.status_code, "read only" if error.status_code == 405 else "no page", None
        case RequestValidationError() if in_spanish:
            values = dict.fromkeys(f"«{str(each.get('input'))[:40]}»" for each in error.errors())
            return 400, "wrong call", f"No se admite aquí: {', '.join(values)}."
        case RequestValidationError():
            mistakes = dict.fromkeys(f"{e['loc'][-1]}: {e['msg']}." for e in error.errors())
            return 400, "wrong call", " ".join(mistakes)
        case UsageError():
            return 400, "wrong call", error.spanish if in_spanish else str(error)
        case IndexUnavailableError():
            return 503, "no index", None
    return 503, "unreadable", None
