"""The JSON API. Each page of the site shows what one of these functions returns."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from bocajarro_assets.web import articles, browsing, finding, provenance, reports

ARTICLE = "/articles/{year}/{number}/{item}"
BULLETIN = "/bulletins/{year}/{number}"


@dataclass(frozen=True)
class ErrorBody:
    detail: str


router = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": ErrorBody, "description": "A wrong call, or nothing to show."}},
)
router.get("/search")(finding.search)
router.get("/years")(browsing.overview)
router.get("/years/{year}")(browsing.year)
router.get(BULLETIN)(browsing.bulletin)
router.get(f"{BULLETIN}/history")(provenance.bulletin_history)
router.get(ARTICLE)(articles.article)
router.get(f"{ARTICLE}/history")(provenance.article_history)
router.get("/pages/{page_id}")(provenance.stored_page)
router.get(
    "/pages/{page_id}/bytes",
    response_class=Response,
    responses={200: {"content": {"text/plain": {}, "application/octet-stream": {}}}},
)(provenance.stored_bytes)
router.get("/coverage")(reports.coverage)
router.get("/quality")(reports.quality)
router.get("/alerts")(finding.feeds)
