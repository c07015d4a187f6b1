"""The pages: each is a template around what the API gives at the same path."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from markupsafe import Markup

from bocajarro_assets.boc.names import BulletinName, parse_name
from bocajarro_assets.quality import page as report_page
from bocajarro_assets.quality.advice import bulletin_of
from bocajarro_assets.quality.report import Report
from bocajarro_assets.trends import Trends
from bocajarro_assets.web import (
    acts,
    alerts,
    articles,
    browsing,
    coverage,
    exporting,
    finding,
    pictures,
    provenance,
    trends,
)
from bocajarro_assets.web.api import ARTICLE, BULLETIN
from bocajarro_assets.web.bodies import render_body
from bocajarro_assets.web.outline import Outline
from bocajarro_assets.web.rendering import bars, language_of, render
from bocajarro_assets.web.reports import ChosenLeaf, CurrentReport
from bocajarro_assets.web.visit import Reading, Visit
from bocajarro_assets.wording import say

router = APIRouter(include_in_schema=False)


def _show(path: str, template: str, source: Callable[..., object]) -> None:
    @router.get(path)
    def page(request: Request, data: Annotated[Any, Depends(source)]) -> Response:
        return render(request, template, data=data)


_show("/", "home.html", browsing.overview)
_show("/years", "years.html", browsing.overview)
_show("/years/{year}", "year.html", browsing.year)
_show(BULLETIN, "bulletin.html", browsing.bulletin)
_show(f"{BULLETIN}/history", "history.html", provenance.bulletin_history)
_show(f"{ARTICLE}/history", "history.html", provenance.article_history)
_show("/pages/{page_id}", "stored.html", provenance.stored_page)
_show("/coverage/missing", "missing.html", coverage.missing)
_show("/alerts", "alerts.html", alerts.feeds)
_show("/alerts/{name}", "alert.html", alerts.matches)
router.get("/feeds/{name}.atom")(alerts.feed)
router.get(f"{ARTICLE}/pictures/{{position}}.png")(pictures.image)
router.get("/search.xlsx")(exporting.spreadsheet)


@router.get("/search")
def search(
    request: Request, data: Annotated[finding.Results, Depends(finding.search)], q: str = ""
) -> Response:
    if data.named and data.results:
        first = data.results[0]
        if isinstance(parse_name(q), BulletinName):
            return RedirectResponse(f"/bulletins/{first.id.rpartition('/')[0]}", 303)
        if data.total == 1:
            return RedirectResponse(finding.path_of(first), 303)
    return render(
        request,
        "search.html",
        most_downloaded=exporting.MOST_DOWNLOADED,
        data=data,
        bars=bars(data.counts.year),
        year_period=finding.year_period,
        path_of=finding.path_of,
        names_act=acts.names_act,
    )


@router.get(ARTICLE)
def article(
    request: Request,
    visit: Visit,
    data: Annotated[articles.ArticleDetail, Depends(articles.article)],
) -> Response:
    outline = Outline(data.body or "", data.provisions, data.amendments)

    def body(note: Any) -> Markup:
        text = render_body(visit, data.body or "", partial(outline.marked, note))
        return pictures.with_pictures(visit, data.id, text, language_of(request))

    return render(
        request,
        "article.html",
        data=data,
        outline=outline,
        body=body,
        per_page=articles.REFERENCES_PER_PAGE,
        names_act=acts.names_act,
    )


@router.get("/acts")
def act(request: Request, data: Annotated[acts.NamedAct, Depends(acts.act)]) -> Response:
    if len(data.articles) == 1:
        fragment = f"#{data.provision.anchor}" if data.provision else ""
        return RedirectResponse(f"/articles/{data.articles[0].id}{fragment}", 303)
    return render(request, "act.html", data=data, per_page=articles.REFERENCES_PER_PAGE)


@router.get("/coverage")
def coverage_map(request: Request, visit: Visit, report: CurrentReport) -> Response:
    fragment = _drawn(report_page.render_coverage, request, visit, report)
    data = coverage.missing(visit)
    return render(request, "coverage.html", report=report, fragment=fragment, data=data)


@router.get("/trends")
def trend_chart(request: Request, data: Annotated[Trends, Depends(trends.trends)]) -> Response:
    return render(request, "trends.html", data=data, chart=trends.chart(data))


@router.get("/quality")
def quality(request: Request, visit: Visit, report: CurrentReport) -> Response:
    fragment = _drawn(report_page.render_body, request, visit, report)
    return render(request, "quality.html", fragment=fragment)


@router.get("/quality/failures")
def failures(request: Request, report: CurrentReport, leaf: ChosenLeaf) -> Response:
    language = language_of(request)
    chosen = next((each for each in report.checks if each.check.name == leaf.listing.check), None)
    fragment = report_page.render_failures(report, chosen, leaf.examples, language, _path_of)
    heading = chosen.check.title.say(language) if chosen else say(language, "all failures")
    return render(request, "failures.html", data=leaf.listing, fragment=fragment, heading=heading)


@router.get("/quality.css")
def report_styles() -> Response:
    return Response(report_page.stylesheet(), media_type="text/css")


@router.get("/robots.txt")
def robots() -> Response:
    return PlainTextResponse("User-agent: *\nDisallow: /\n")


def _drawn(draw: Callable[..., Markup], request: Request, visit: Reading, report: Report) -> Markup:
    """Once for each report, as its map has a cell for every bulletin."""
    language = language_of(request)
    kept = visit.library.drawings[draw, language]
    return kept.get([report], lambda: draw(report, language, _path_of))


def _path_of(subject: str) -> str | None:
    """Where a report's subject is in the reader."""
    if (key := bulletin_of(subject)) is None:
        return f"/years/{subject}" if subject.isdigit() else None
    is_article = subject[0].isdigit() and subject.count("/") == 2
    return f"/articles/{subject}" if is_article else f"/bulletins/{key.replace('-', '/')}"
