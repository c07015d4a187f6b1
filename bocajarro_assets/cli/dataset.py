"""`dataset`: freezing a selection of articles, so that a study can be repeated."""

from typing import Annotated, Any

import typer

from bocajarro_assets.cli import options as filters
from bocajarro_assets.cli.check import (
    Examples,
    Html,
    Language,
    LanguageOption,
    show_report,
)
from bocajarro_assets.cli.deriving import derive_what_is_due
from bocajarro_assets.cli.options import Json, open_archive
from bocajarro_assets.cli.output import counted, print_json, print_table, say
from bocajarro_assets.datasets.checks import compare_datasets
from bocajarro_assets.datasets.freezing import create_dataset
from bocajarro_assets.datasets.tables import list_datasets, remove_dataset
from bocajarro_assets.engine.partitions import Scope
from bocajarro_assets.quality.tables import LEVELS
from bocajarro_assets.store.filters import ArticleFilter, read_filter

app = typer.Typer(
    no_args_is_help=True,
    help="Freeze which versions of which articles belong to a study. See also `check --dataset`.",
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The dataset's name.")]
Limit = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="At most N articles: the first, by id.")
]


@app.command()
def create(
    name: Name,
    first: filters.From = None,
    last: filters.To = None,
    section: filters.Section = None,
    subsection: filters.Subsection = None,
    issuer: filters.Issuer = None,
    kind: filters.Kind = None,
    limit: Limit = None,
    as_json: Json = False,
) -> None:
    """Freeze the articles that fit the filters, as they are now, without copying them."""
    _freeze(name, read_filter(first, last, section, issuer, kind, subsection), limit, None, as_json)


@app.command()
def narrow(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The dataset to choose from.")],
    name: Name,
    first: filters.From = None,
    last: filters.To = None,
    section: filters.Section = None,
    subsection: filters.Subsection = None,
    issuer: filters.Issuer = None,
    kind: filters.Kind = None,
    limit: Limit = None,
    as_json: Json = False,
) -> None:
    """Make a dataset from part of another, with the versions that it froze."""
    _freeze(
        name, read_filter(first, last, section, issuer, kind, subsection), limit, source, as_json
    )


@app.command("list")
def list_(as_json: Json = False) -> None:
    """Every dataset, with its filters and its progress through the levels of checks."""
    with open_archive() as archive, archive.read() as connection:
        datasets = list_datasets(connection)
    if as_json:
        print_json(datasets)
    elif datasets:
        print_datasets(datasets)
    else:
        say("There is no dataset. Try `bocajarro dataset create NAME --from 2024`.")


@app.command()
def compare(
    earlier: Annotated[str, typer.Argument(metavar="EARLIER", help="The dataset to start from.")],
    later: Annotated[str, typer.Argument(metavar="LATER", help="The one to set beside it.")],
    examples: Examples = 5,
    html: Html = None,
    language: LanguageOption = Language.EN,
    as_json: Json = False,
) -> None:
    """Run the time checks between two datasets. Exits 1 on an error."""
    with open_archive() as archive, archive.read() as connection:
        report, overlap = compare_datasets(archive, connection, earlier, later, examples)
    if not as_json:
        both, first, second = overlap.values()
        say(f"Articles: {both:,} in both, {first:,} only in {earlier}, {second:,} only in {later}.")
    show_report(report, html, language, as_json=as_json, more=overlap)


@app.command()
def remove(name: Name, as_json: Json = False) -> None:
    """Forget a dataset. Its articles, their pages and the datasets narrowed from it stay."""
    with open_archive() as archive, archive.write() as connection:
        removed = remove_dataset(connection, name)
    print_json({"removed": removed}) if as_json else say(f"Removed the dataset {removed}.")


def print_datasets(datasets: list[dict[str, Any]]) -> None:
    rows = [
        [
            each["name"],
            each["created_at"].date(),
            each["articles"],
            each["with_text"],
            *(_level(each["levels"], level) for level in LEVELS),
            " ".join(f"{key}={value}" for part in each["filters"] for key, value in part.items()),
        ]
        for each in datasets
    ]
    print_table(["name", "frozen", "articles", "with text", *LEVELS, "filters"], rows, "Datasets")


def _level(levels: dict[str, dict[str, int]] | None, level: str) -> str:
    if levels is None:
        return "not checked"
    totals = levels[level]
    found = [counted(totals[name], name[:-1]) for name in ("errors", "warnings") if totals[name]]
    return ", ".join(found) or ("passed" if totals["examined"] else "n/a")


def _freeze(
    name: str, chosen: ArticleFilter, limit: int | None, parent: str | None, as_json: bool
) -> None:
    with open_archive() as archive:
        if parent is None:
            derive_what_is_due(archive, Scope())
        name = create_dataset(archive, name, chosen, limit, parent)
        with archive.read() as connection:
            made = next(each for each in list_datasets(connection) if each["name"] == name)
    if as_json:
        print_json(made)
    else:
        articles = counted(made["articles"], "article")
        say(f"Froze {articles} as {name}, {made['with_text']:,} with text.")
