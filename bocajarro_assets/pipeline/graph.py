"""Every step, with its contract, in the order they run."""

from datetime import timedelta

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import PDF_KINDS, WHOLE, PageKind
from bocajarro_assets.pipeline import quality_graph, search_graph
from bocajarro_assets.pipeline.contracts import (
    DerivedStep,
    Facts,
    Input,
    Lazy,
    Need,
    RawStep,
    Reference,
    Step,
)
from bocajarro_assets.pipeline.windows import Grain
from bocajarro_assets.store import issuers, ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, fingerprint
from bocajarro_assets.store.references import reference
from bocajarro_assets.store.tables import activity, article, link
from bocajarro_assets.store.targets import LISTED_BULLETINS, PRINTED_BULLETIN, WindowRows

READING = ("boc", "store/shelf.py", "store/bulletins.py")


def _robots_in_force(archive: Archive, connection: Connection) -> str:
    last = ledger.head(connection, "robots", WHOLE)
    return f"{last.output_fingerprint}+{last.gone}" if last else ""


def _robots_snapshot(facts: Facts, key: str, last: Attempt | None) -> str:
    # New rules can only give a window more to download if the old ones held something back.
    return str(facts.references[ROBOTS_TXT.name]) if last and last.forbidden else ""


def _issuers_snapshot(facts: Facts, key: str, last: Attempt | None) -> str:
    rules, day = facts.references[ISSUERS_TOML.name], facts.calendar.dates.get(key)
    names = rules.names_on(day) if day and rules.rules else None
    return fingerprint(names) if names else ""


ROBOTS_TXT = Reference("robots.txt", _robots_in_force, _robots_snapshot)
ISSUERS_TOML = Reference(
    "issuers.toml", lambda archive, connection: issuers.accepted(connection), _issuers_snapshot
)

ROBOTS = RawStep(
    name="robots",
    description="Each host's robots.txt, never more than a day old when a page is requested.",
    grain=Grain.WHOLE,
    group="archive",
    chain="archive",
    kinds=(PageKind.ROBOTS,),
    addresses=Lazy("pipeline.steps.addresses:robots_files"),
    gaps_allowed=True,
    max_age=timedelta(hours=23, minutes=50),
    # New rules may withhold an article that is in a feed.
    afterwards=Lazy("search.feeds:refresh_feeds"),
)
ARCHIVE_PAGE = RawStep(
    name="archive_page",
    description="The page that lists the gazette's years.",
    grain=Grain.WHOLE,
    group="archive",
    chain="archive",
    after=("robots",),
    references=(ROBOTS_TXT,),
    kinds=(PageKind.ARCHIVE, PageKind.ROOT),
    addresses=Lazy("pipeline.steps.addresses:archive_page"),
)
YEAR_LINKS = DerivedStep(
    name="year_links",
    description="Links to each year's index, in the `link` table.",
    grain=Grain.WHOLE,
    group="archive",
    chain="archive",
    inputs=(Input("archive_page", Need.REQUIRED),),
    derive=Lazy("pipeline.steps.links:year_links"),
    sources=(*READING, "pipeline/steps/links.py"),
    targets=(WindowRows(link),),
)
YEAR_PAGE = RawStep(
    name="year_page",
    description="A year's index. Materialize it to ask for the whole year, through to `articles`.",
    grain=Grain.YEAR,
    group="years",
    chain="years",
    after=("year_links",),
    references=(ROBOTS_TXT,),
    kinds=(PageKind.YEAR_INDEX,),
    addresses=Lazy("pipeline.steps.addresses:year_page"),
)
BULLETIN_LINKS = DerivedStep(
    name="bulletin_links",
    description="A year's bulletins, in `link` and `bulletin`. Each becomes a partition.",
    grain=Grain.YEAR,
    group="years",
    chain="years",
    inputs=(Input("year_page", Need.REQUIRED),),
    derive=Lazy("pipeline.steps.links:bulletin_links"),
    sources=YEAR_LINKS.sources,
    targets=(WindowRows(link), LISTED_BULLETINS),
)
BULLETIN_PAGE = RawStep(
    name="bulletin_page",
    description="A bulletin's index of articles.",
    grain=Grain.BULLETIN,
    group="bulletins",
    chain="bulletins",
    after=("bulletin_links",),
    references=(ROBOTS_TXT,),
    kinds=(PageKind.BULLETIN_INDEX,),
    addresses=Lazy("pipeline.steps.addresses:bulletin_page"),
)
ARTICLE_LINKS = DerivedStep(
    name="article_links",
    description="Links to a bulletin's articles and PDFs, in the `link` table.",
    grain=Grain.BULLETIN,
    group="bulletins",
    chain="bulletins",
    inputs=(Input("bulletin_page", Need.REQUIRED),),
    derive=Lazy("pipeline.steps.links:article_links"),
    sources=YEAR_LINKS.sources,
    targets=(WindowRows(link),),
)
ARTICLE_PAGES = RawStep(
    name="article_pages",
    description="The page of each of a bulletin's articles. A 404 is a gap, tried again later.",
    grain=Grain.BULLETIN,
    group="bulletins",
    chain="bulletins",
    inputs=(
        Input("article_links", Need.REQUIRED),
        # Which article is at each address: if that changes, a stored page is another's.
        Input("article_links", Need.OPTIONAL, facet=True),
    ),
    references=(ROBOTS_TXT,),
    kinds=(PageKind.BULLETIN_ARTICLE,),
    addresses=Lazy("pipeline.steps.addresses:article_pages"),
    gaps_allowed=True,
)
PDFS = RawStep(
    name="pdfs",
    description="The PDFs that add text to a bulletin. Downloaded only when asked for.",
    grain=Grain.BULLETIN,
    group="bulletins",
    chain="bulletins",
    inputs=(
        Input("article_pages", Need.REQUIRED),
        # Which pages are gone: their PDFs stand in for them.
        Input("article_pages", Need.OPTIONAL, facet=True),
        Input("bulletin_page", Need.OPTIONAL),
    ),
    references=(ROBOTS_TXT,),
    kinds=PDF_KINDS,
    addresses=Lazy("pipeline.steps.addresses:pdfs"),
    gaps_allowed=True,
)
ARTICLES = DerivedStep(
    name="articles",
    description="A bulletin's rows in `article`, `reference` and `bulletin`, from its pages.",
    grain=Grain.BULLETIN,
    group="bulletins",
    chain="bulletins",
    inputs=tuple(Input(raw.name, Need.OPTIONAL) for raw in (BULLETIN_PAGE, ARTICLE_PAGES, PDFS)),
    references=(ISSUERS_TOML,),
    derive=Lazy("pipeline.steps.articles:articles"),
    sources=(*READING, "store/references.py", "pipeline/steps/articles.py"),
    targets=(PRINTED_BULLETIN, WindowRows(article), WindowRows(reference)),
)
ACTIVITY = DerivedStep(
    name="activity",
    description="Articles by section and issuer, for a month and the twelve months ending in it.",
    grain=Grain.MONTH,
    group="reports",
    inputs=(
        # Only the year's index can say which bulletins the month has.
        Input("bulletin_links", Need.REQUIRED, facet=True),
        Input("articles", Need.REQUIRED, facet=True),
        Input("articles", Need.OPTIONAL, shifts=range(-11, 0), facet=True),
    ),
    derive=Lazy("pipeline.steps.activity:activity"),
    sources=("pipeline/steps/activity.py",),
    targets=(WindowRows(activity),),
)

STEPS: tuple[Step, ...] = (
    ROBOTS,
    ARCHIVE_PAGE,
    YEAR_LINKS,
    YEAR_PAGE,
    BULLETIN_LINKS,
    BULLETIN_PAGE,
    ARTICLE_LINKS,
    ARTICLE_PAGES,
    PDFS,
    ARTICLES,
    *quality_graph.STEPS,
    ACTIVITY,
    *search_graph.STEPS,
)
BY_NAME = {step.name: step for step in STEPS}
RAW_STEP_OF = {kind: step for step in STEPS if isinstance(step, RawStep) for kind in step.kinds}


def _chains() -> dict[str, tuple[Step, ...]]:
    chains: dict[str, tuple[Step, ...]] = {}
    for step in STEPS:
        chains[step.chain_name] = (*chains.get(step.chain_name, ()), step)
    return chains


CHAINS = _chains()
INDEX_STEPS = (*CHAINS["archive"], *CHAINS["years"])
"""Those above the bulletins, which have few windows."""


def stages(steps: tuple[Step, ...]) -> list[tuple[Step, ...]]:
    """Steps of one chain, split so that every bulletin's index comes before any article."""
    if ARTICLE_PAGES not in steps and PDFS not in steps:
        return [steps]  # No article is downloaded, and together they parse each index once.
    indexes = tuple(step for step in steps if step in (BULLETIN_PAGE, ARTICLE_LINKS))
    rest = tuple(step for step in steps if step not in indexes)
    return [stage for stage in (indexes, rest) if stage]
