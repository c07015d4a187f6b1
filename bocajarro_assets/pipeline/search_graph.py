"""The search steps, with their contracts."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from bocajarro_assets.boc.addresses import WHOLE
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
from bocajarro_assets.search.feeds import write_feeds, written_feeds
from bocajarro_assets.search.seal import sealed_contents
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import withheld_names
from bocajarro_assets.store.alerts import Alert, alert_match, saved_alerts
from bocajarro_assets.store.ledger import Attempt, fingerprint
from bocajarro_assets.store.targets import WindowRows

_STEPS = "pipeline/steps/search.py"
_DOCUMENTS = (_STEPS, "search/analysis.py", "search/documents.py", "boc/markdown.py")
_tantivy_version = cache(lambda: version("tantivy"))


def index_folder(settings: Settings) -> Path:
    """Named for the code that wrote it: other code, or another stemmer, makes other terms."""
    return settings.home / "search" / f"{SEARCH_INDEX.code_version}-{_tantivy_version()}"


def _files_in_the_home(name: str, read: Callable[[Settings], object]) -> Reference:
    """Makes a step stale when its files stop being the output that the ledger recorded.

    The step puts what it wrote in `facts.references`, since they were read before it ran.
    """

    def snapshot(facts: Facts, key: str, last: Attempt | None) -> str:
        same = last and last.output_fingerprint == fingerprint(facts.references[name])
        return "as written" if same else "altered"

    return Reference(name, lambda archive, connection: read(archive.settings), snapshot)


def alerts_on(facts: Facts, day: str) -> list[Alert]:
    return [each for each in facts.references[ALERTS.name] if each.since.isoformat() <= day]


def _watched_days(facts: Facts) -> list[str]:
    if not facts.references.get(ALERTS.name):
        return []
    first = min(each.since for each in facts.references[ALERTS.name]).isoformat()
    return [day for day in facts.calendar.windows(Grain.DAY) if day >= first]


def _feed_contents(facts: Facts, key: str, last: Attempt | None) -> str:
    matches = facts.heads[ALERT_MATCHES.name]
    outputs = [(day, matches[day].output_fingerprint) for day in sorted(matches)]
    return fingerprint([facts.references[ALERTS.name], outputs])


INDEX_FILES = _files_in_the_home("the index on disk", lambda s: sealed_contents(index_folder(s)))
FEED_FILES = _files_in_the_home("the feeds on disk", written_feeds)
ALERTS = Reference(
    "saved alerts",
    lambda archive, connection: saved_alerts(connection),
    lambda facts, key, last: fingerprint(alerts_on(facts, key)),
)
MATCHES = Reference("alerts and their matches", lambda archive, connection: None, _feed_contents)
WITHHELD_NAMES: Reference = Reference(
    "what is withheld by hand",
    lambda archive, connection: withheld_names.names(connection),
    lambda facts, key, last: fingerprint(facts.references[WITHHELD_NAMES.name]),
)

SEARCH_INDEX = DerivedStep(
    name="search_index",
    description="The full-text index, in the home. Only bulletins that changed are indexed again.",
    grain=Grain.WHOLE,
    group="search",
    main_home_only=True,
    inputs=(Input("articles", Need.OPTIONAL),),
    references=(INDEX_FILES,),
    derive=Lazy("pipeline.steps.search:search_index"),
    discard=Lazy("pipeline.steps.search:discard_index"),
    sources=(*_DOCUMENTS, "search/index.py"),
)
ALERT_MATCHES = DerivedStep(
    name="alert_matches",
    description="The articles of a day that match each saved search, in `alert_match`.",
    grain=Grain.DAY,
    group="search",
    main_home_only=True,
    inputs=(Input("articles", Need.OPTIONAL),),
    references=(ALERTS,),
    windows=_watched_days,
    derive=Lazy("pipeline.steps.search:alert_matches"),
    sources=(
        *_DOCUMENTS,
        *(f"search/{name}.py" for name in ("query", "matching", "excerpts", "alerts")),
        "search/act_numbers.py",
        "store/filters.py",
    ),
    targets=(WindowRows(alert_match),),
)
FEEDS = DerivedStep(
    name="feeds",
    description="An Atom file for each alert, in the home, without what is withheld.",
    grain=Grain.WHOLE,
    group="search",
    main_home_only=True,
    after=(ALERT_MATCHES.name,),
    inputs=(Input("articles", Need.OPTIONAL), Input("robots", Need.OPTIONAL)),
    references=(MATCHES, WITHHELD_NAMES, FEED_FILES),
    windows=lambda facts: [WHOLE] if facts.references.get(ALERTS.name) else [],
    derive=Lazy("pipeline.steps.search:feeds"),
    discard=write_feeds,
    sources=(_STEPS, "search/feeds.py", "store/withholding.py", "store/robots_reach.py"),
)

STEPS: tuple[Step, ...] = (SEARCH_INDEX, ALERT_MATCHES, FEEDS)
