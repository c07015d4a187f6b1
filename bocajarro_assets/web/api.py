"""The JSON API. Each page of the site shows what one of these functions returns."""

from dataclasses import dataclass

from fastapi import APIRouter, Depends, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query

from bocajarro_assets.errors import UsageError
from bocajarro_assets.web import (
    acts,
    alerts,
    articles,
    browsing,
    coverage,
    exporting,
    finding,
    provenance,
    reports,
    trends,
)

ARTICLE = "/articles/{year}/{number}/{item}"
BULLETIN = "/bulletins/{year}/{number}"


@dataclass(frozen=True)
class ErrorBody:
    detail: str


def _refuse_unknown_parameters(request: Request) -> None:
    """Ignoring one would quietly drop a filter, and so would keeping the last of several."""
    fields = get_flat_params(request.scope["route"].dependant)
    known = [each.alias for each in fields if isinstance(each.field_info, Query)]
    for name in request.query_params:
        if name not in known:
            takes = f"It takes: {', '.join(known)}." if known else "It takes none."
            raise UsageError(f"This call has no parameter {name[:40]!r}. {takes}")
        if len(request.query_params.getlist(name)) > 1:
            raise UsageError(f"Give the parameter {name} only once.")


router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_refuse_unknown_parameters)],
    responses={"4XX": {"model": ErrorBody, "description": "A wrong call, or nothing to show."}},
)
router.get("/search")(finding.search)
router.get("/changes")(exporting.changes)
router.get("/years")(browsing.overview)
router.get("/years/{year}")(browsing.year)
router.get(BULLETIN)(browsing.bulletin)
router.get(f"{BULLETIN}/history")(provenance.bulletin_history)
router.get(ARTICLE)(articles.article)
router.get(f"{ARTICLE}/provisions/{{anchor}}")(acts.provision)
router.get("/acts")(acts.act)
router.get(f"{ARTICLE}/history")(provenance.article_history)
router.get("/pages/{page_id}")(provenance.stored_page)
router.get(
    "/pages/{page_id}/bytes",
    response_class=Response,
    responses={200: {"content": {"text/plain": {}, "application/octet-stream": {}}}},
)(provenance.stored_bytes)
router.get("/coverage")(coverage.coverage)
router.get("/coverage/missing")(coverage.missing)
router.get("/trends")(trends.trends)
router.get(
    "/trends/export",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}, exporting.XLSX: {}}}},
)(trends.export)
router.get("/quality")(reports.quality)
router.get("/quality/failures")(reports.failures)
router.get("/alerts")(alerts.feeds)
router.get("/alerts/{name}")(alerts.matches)
