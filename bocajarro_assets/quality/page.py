"""A report as HTML: a page that loads nothing, or its parts for another page to hold."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import cycle, groupby
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bocajarro_assets import __version__
from bocajarro_assets.coverage.sentences import cause_of, remedy_of, why_no_pdf_helps
from bocajarro_assets.history.differences import ADDED, KEPT, REMOVED, Passage
from bocajarro_assets.quality.examples import page_of
from bocajarro_assets.quality.report import CheckReport, Example, MapCell, Point, Report
from bocajarro_assets.wording import counted, in_figures, in_words, say

Href = Callable[[str], str | None]
"""From an article's id, a bulletin's key, a year or a URL to where it leads, if anywhere."""

_TEMPLATES = Path(__file__).with_name("templates")
_STATES = ("complete", "warning", "partial", "refused", "error", "pending")
_FEWEST_COLUMNS = 20
_MARKS = {KEPT: "{}", ADDED: "<ins>{}</ins>", REMOVED: "<del>{}</del>"}


class _MapRow(NamedTuple):
    year: str
    cells: list[MapCell]
    known: int
    stored: int


class _Chart(NamedTuple):
    top: int
    lines: dict[str, list[tuple[float, float]]]
    """Each series' points, in hundredths of the chart's width and height."""


def stylesheet() -> Markup:
    """Every rule is under the class `quality`, which the fragments carry."""
    return Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8"))


def render_page(report: Report, language: str = "en", link: Href | None = None) -> str:
    body = render_body(report, language, link)
    return str(_render("page.html", report, language, link, body=body, css=stylesheet()))


def render_body(report: Report, language: str = "en", link: Href | None = None) -> Markup:
    """Without `link`, examples lead to the gazette's own site, unless they are invented."""
    charts = [
        _chart(report.progress, *names) for names in (("known", "stored"), ("warnings", "errors"))
    ]
    coverage = render_coverage(report, language, link)
    return _render("report.html", report, language, link, charts=charts, coverage=coverage)


def render_failures(
    report: Report,
    chosen: CheckReport | None,
    examples: Sequence[Example],
    language: str,
    link: Href,
) -> Markup:
    """Some failures of one check, or of any."""
    return _render("listing.html", report, language, link, chosen=chosen, examples=examples)


def render_coverage(report: Report, language: str = "en", link: Href | None = None) -> Markup:
    """The map of years by bulletins, with its legend."""
    rows = []
    for year, group in groupby(report.coverage, lambda cell: cell.key[:4]):
        cells = list(group)
        known, stored = sum(cell.known for cell in cells), sum(cell.stored for cell in cells)
        rows.append(_MapRow(year, cells, known, stored))
    columns = max([_FEWEST_COLUMNS, *(int(cell.key[5:]) for cell in report.coverage)])
    tally = Counter(cell.state for cell in report.coverage)
    legend = [(state, tally[state]) for state in _STATES]
    return _render(
        "coverage.html", report, language, link, rows=rows, columns=columns, legend=legend
    )


def _chart(points: Sequence[Point], *names: str) -> _Chart:
    top = max([1, *(getattr(point, name) for point in points for name in names)])
    days = (points[-1].day - points[0].day).days if points else 0
    return _Chart(
        top,
        {
            name: [
                (
                    round(100 * (point.day - points[0].day).days / days, 2) if days else 50,
                    round(100 - 100 * getattr(point, name) / top, 2),
                )
                for point in points
            ]
            for name in names
        },
    )


def _render(name: str, report: Report, language: str, link: Href | None, **values: Any) -> Markup:
    def href(subject: str, url: str | None = None) -> str | None:
        return link(subject) if link else None if report.invented else url or page_of(subject)

    rendered = (
        _environment(language)
        .get_template(name)
        .render(
            report=report,
            link=link,
            version=__version__,
            href=href,
            n=partial(in_figures, language),
            **values,
        )
    )
    return Markup(rendered)


def templates_in(folder: Path, language: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(t=partial(say, language), language=language)
    environment.filters.update(
        counted=partial(counted, language),
        day=partial(in_words, language),
        explained=lambda one: _prose(f"{cause_of(one, language)} {remedy_of(one, language)}"),
        detail=lambda example: example.describe(language, _marked_up),
        why_no_pdf_helps=partial(why_no_pdf_helps, language=language),
        marked_up=_marked_up,
        prose=_prose,
    )
    return environment


def _prose(text: str) -> Markup:
    """Backticks mark a command."""
    forms = cycle(map(Markup, ("{}", "<code>{}</code>")))
    return Markup().join(next(forms).format(part) for part in text.split("`"))


def _marked_up(passage: Passage) -> Markup:
    return Markup(" ").join(Markup(_MARKS[each.sign]).format(each.text) for each in passage)


@cache
def _environment(language: str) -> Environment:
    return templates_in(_TEMPLATES, language)
