"""`trends`: how much the gazette publishes."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from bocajarro_assets import trends as counting
from bocajarro_assets.cli.options import From, Issuer, Json, Section, To, open_archive
from bocajarro_assets.cli.output import counted, print_json, print_table, say
from bocajarro_assets.errors import UsageError
from bocajarro_assets.export.formats import WRITERS, Format, format_of
from bocajarro_assets.store.files import destination, replacing
from bocajarro_assets.store.filters import read_filter

app = typer.Typer()
_ISSUERS_SHOWN = 15


@app.command()
def trends(
    first: From = None,
    last: To = None,
    section: Section = None,
    issuer: Issuer = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a .csv, .xlsx, .jsonl or .parquet file."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Count articles by month, section and issuer."""
    chosen, form = read_filter(first, last, section, issuer), output and format_of(output)
    if output and form in (None, Format.MARKDOWN, Format.WARC):
        raise UsageError(f"{output} must end in .csv, .xlsx, .jsonl or .parquet.")
    with open_archive() as archive, archive.snapshot() as connection:
        found = counting.trends(connection, chosen)
        if output and form:
            rows = counting.trend_rows(connection, chosen)
            with (
                replacing(destination(archive.settings, output)) as draft,
                draft.open("wb") as file,
            ):
                WRITERS[form](lambda: iter(rows), file, counting.COLUMNS)
    if as_json:
        print_json(found)
        return
    if output:
        say(f"Wrote the counts of {counted(found.articles, 'article')} to {output}.")
    if not found.months:
        say("No month of that period is counted yet. `bocajarro sync --year YEAR` brings twelve.")
    elif not output:
        _print(found)


def _print(found: counting.Trends) -> None:
    months: list[tuple[object, ...]] = []
    for is_counted, group in groupby(found.months, lambda each: each.articles is not None):
        run = list(group)
        if is_counted:
            for each in run:
                note = "" if each.whole else "bulletins missing"
                months.append((each.month, each.articles, each.articles_12m, note))
        else:
            ends = dict.fromkeys([run[0].month, run[-1].month])
            months.append((" to ".join(ends), None, None, "not counted"))
    print_table(["month", "articles", "in 12 months", ""], months)
    print_table(["section", "articles"], found.sections.items())
    print_table(["issuer", "articles"], list(found.issuers.items())[:_ISSUERS_SHOWN])
    if (more := len(found.issuers) - _ISSUERS_SHOWN) > 0:
        say(f"And {counted(more, 'more issuer')}: --json and --output have them all.")
