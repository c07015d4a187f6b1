"""The quality steps, with their contracts."""

from bocajarro_assets.pipeline.contracts import (
    DerivedStep,
    Facts,
    Input,
    Lazy,
    Need,
    Reference,
    Step,
)
from bocajarro_assets.pipeline.windows import Grain
from bocajarro_assets.store.checks import check_result, finding
from bocajarro_assets.store.ledger import Attempt, fingerprint
from bocajarro_assets.store.targets import WindowRows

_RAW_STEPS = ("bulletin_page", "article_pages", "pdfs")
_SOURCES = (
    "boc",
    "store/shelf.py",
    "quality/checks",
    *(
        f"quality/{name}.py"
        for name in ("contracts", "evidence", "gathering", "registry", "results")
    ),
    "pipeline/steps/checks.py",
)
_TARGETS = (WindowRows(check_result), WindowRows(finding))


def _refusals_snapshot(facts: Facts, key: str, last: Attempt | None) -> str:
    """A page that goes leaves what its window holds as it was, so only these counts tell."""
    refused = [
        # While a stored page is gone, each new try may find that it is now another one.
        (name, raw.gone, raw.forbidden, raw.due_at if raw.stored + raw.gone > raw.known else None)
        for name in _RAW_STEPS
        if (raw := facts.heads[name].get(key)) and (raw.gone or raw.forbidden)
    ]
    return fingerprint(refused) if refused else ""


def _outcomes_snapshot(facts: Facts, key: str, last: Attempt | None) -> str:
    """How each of a year's bulletins fared, which a download that gave nothing also changes."""
    keys = facts.calendar.bulletins_in(Grain.YEAR, key)
    return fingerprint(
        [
            (each.outcome, each.known, each.stored, each.gone, each.forbidden, each.failed)
            for name in ("bulletin_page", "article_pages")
            for each in filter(None, map(facts.heads[name].get, keys))
        ]
        + [each.reason for each in filter(None, map(facts.heads["articles"].get, keys))]
    )


def _years_in_hand(facts: Facts) -> list[str]:
    return [
        year
        for year in facts.calendar.years
        if facts.calendar.bulletins_in(Grain.YEAR, year) or year in facts.heads["bulletin_links"]
    ]


BULLETIN_CHECKS = DerivedStep(
    name="bulletin_checks",
    description="A bulletin's checks at the field, record and time levels.",
    grain=Grain.BULLETIN,
    group="bulletins",
    chain="bulletins",
    inputs=(
        Input("articles", Need.REQUIRED),
        *(Input(name, Need.OPTIONAL) for name in _RAW_STEPS),
    ),
    references=(Reference("refusals", lambda archive, connection: None, _refusals_snapshot),),
    derive=Lazy("pipeline.steps.checks:bulletin_checks"),
    sources=_SOURCES,
    targets=_TARGETS,
    check_on="articles",
)
YEAR_CHECKS = DerivedStep(
    name="year_checks",
    description="A year's checks: numbering, links, volume and mix, its index and robots.txt.",
    grain=Grain.YEAR,
    group="reports",
    inputs=(
        *(Input(name, Need.OPTIONAL) for name in ("year_page", "bulletin_links", "articles")),
        Input("robots", Need.OPTIONAL),
        Input("bulletin_links", Need.OPTIONAL, shifts=(-1, 1)),
        Input("articles", Need.OPTIONAL, shifts=(-1, 1)),
    ),
    references=(Reference("outcomes", lambda archive, connection: None, _outcomes_snapshot),),
    windows=_years_in_hand,
    derive=Lazy("pipeline.steps.checks_by_year:year_checks"),
    sources=(*_SOURCES, "store/robots_reach.py", "pipeline/steps/checks_by_year.py"),
    targets=_TARGETS,
    check_on="year_checks",
)

STEPS: tuple[Step, ...] = (BULLETIN_CHECKS, YEAR_CHECKS)
