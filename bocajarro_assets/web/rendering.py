"""Templates, in the visitor's language."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from bocajarro_assets.boc.acts import KINDS
from bocajarro_assets.boc.addresses import at_page, page_range
from bocajarro_assets.boc.sections import SECTIONS, SUBSECTIONS
from bocajarro_assets.coverage.progress import year_spans
from bocajarro_assets.history.versions import in_order
from bocajarro_assets.quality.page import templates_in
from bocajarro_assets.wording import in_figures, month_of

_TALLEST = 64
_MOST_LABELS = 8


class Bar(NamedTuple):
    """Across, in hundredths of the chart, so that its text keeps its size on any screen."""

    year: int
    hits: int
    left: float
    width: float
    height: float
    """In pixels."""
    labelled: bool


def bars(hits: Mapping[int, int]) -> list[Bar]:
    """One for every year from the first to the last, so that gaps show."""
    if not hits:
        return []
    years, top = range(min(hits), max(hits) + 1), max(hits.values())
    width = 100 / len(years)
    step = next((each for each in (1, 2, 5) if len(years) <= each * _MOST_LABELS), 10)
    return [
        Bar(
            year,
            hits.get(year, 0),
            round(place * width, 3),
            round(width, 3),
            round(max(2, _TALLEST * hits[year] / top), 1) if year in hits else 0,
            year % step == 0,
        )
        for place, year in enumerate(years)
    ]


LANGUAGES = ("es", "en")
_COOKIE = "bocajarro_language"
_YEAR_IN_SECONDS = 365 * 24 * 3600
_ACCEPTED = re.compile(r"(es|en)(?:-[a-z0-9-]+)?(?:;q=([01](?:\.[0-9]*)?))?")


def language_of(request: Request) -> str:
    """The switch's choice, or else the browser's. With neither, the gazette's own."""
    for chosen in (request.query_params.get("lang"), request.cookies.get(_COOKIE)):
        if chosen in LANGUAGES:
            return str(chosen)
    header = request.headers.get("accept-language", "").lower().replace(" ", "")
    offers = filter(None, map(_ACCEPTED.fullmatch, header.split(",")))
    weighed = [(float(each[2] or 1), each[1]) for each in offers]
    weight, language = max(weighed, key=lambda pair: pair[0], default=(0, ""))
    return language if weight else "es" if not header.strip("*") else "en"


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    language = language_of(request)
    page = _environment(language).get_template(template)
    html = page.render(
        path=request.scope["path"],
        asked=request.query_params,
        changed=partial(_changed, request),
        public=request.app.state.library.public,
        invented=request.app.state.library.archive.settings.invented,
        **values,
    )
    response = HTMLResponse(html, status, {"Content-Language": language})
    if request.query_params.get("lang") == language:
        response.set_cookie(_COOKIE, language, _YEAR_IN_SECONDS, httponly=True)
    return response


def _changed(request: Request, **changes: object) -> str:
    """This page's query with some values changed, back at the first page unless one is given."""
    query = {**request.query_params, "page": None, "lang": None, **changes}
    return "?" + urlencode({name: value for name, value in query.items() if value})


@cache
def _environment(language: str) -> Environment:
    environment = templates_in(Path(__file__).with_name("templates"), language)
    environment.globals.update(in_order=in_order, at_page=at_page, page_range=page_range)
    environment.globals.update(sections=SECTIONS, subsections=SUBSECTIONS, kinds=KINDS)
    environment.filters.update(
        n=partial(in_figures, language),
        month=partial(month_of, language),
        moment=_moment,
        spans=partial(year_spans, dash="–"),
    )
    return environment


def _moment(when: datetime) -> str:
    return when.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")
