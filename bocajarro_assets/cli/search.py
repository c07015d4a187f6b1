"""`search`, and the commands that take its results elsewhere."""

import sys
from typing import Annotated

import typer
from rich.text import Text

from bocajarro_assets.cli import alerts, export, withhold
from bocajarro_assets.cli.options import (
    TAKES_WORDS,
    From,
    Issuer,
    Json,
    Kind,
    Section,
    Subsection,
    To,
    open_archive,
    read_query,
)
from bocajarro_assets.cli.output import console, counted, print_json, printable, say, tell
from bocajarro_assets.coverage import year_spans
from bocajarro_assets.search.answers import Answer, ArchiveSearch, Coverage
from bocajarro_assets.search.results import Excerpt, Order
from bocajarro_assets.store.filters import read_filter

app = typer.Typer()
for commands in (export, alerts, withhold):
    app.add_typer(commands.app)

_LARGEST_COUNTS = 5


@app.command(context_settings=TAKES_WORDS)
def search(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY", help='Words, a "phrase", this OR that, -word; or an id, CVE or act.'
        ),
    ] = None,
    first: From = None,
    last: To = None,
    section: Section = None,
    subsection: Subsection = None,
    issuer: Issuer = None,
    kind: Kind = None,
    order: Annotated[Order, typer.Option(case_sensitive=False, help="What comes first.")] = (
        Order.RELEVANCE
    ),
    limit: Annotated[int, typer.Option(min=0, help="Results on a page, up to 1,000.")] = 10,
    page: Annotated[int, typer.Option(min=1, help="Which page of results.")] = 1,
    as_json: Json = False,
) -> None:
    """Find articles, whatever their case and accents, and say how much was there to search."""
    query = read_query(context, words)
    chosen = read_filter(first, last, section, issuer, kind, subsection)
    offset = (page - 1) * limit
    with open_archive() as archive:
        answer = ArchiveSearch(archive).search(
            query, chosen, order=order, offset=offset, limit=limit
        )
    if as_json:
        print_json(answer)
    else:
        _print_answer(answer, offset)
    export.tell_if_behind(answer.bulletins_behind)


def _print_answer(answer: Answer, offset: int) -> None:
    for hit in answer.results:
        say("  ".join(filter(None, (hit.id, str(hit.published_on), hit.issuer))), "cyan")
        _print_marked(hit.marked_title, "bold")
        if hit.excerpt.text:
            _print_marked(hit.excerpt, "")
        say()
    shown = len(answer.results)
    part = f", showing {offset + 1:,} to {offset + shown:,}" if 0 < shown < answer.total else ""
    say(f"{counted(answer.total, 'article')}{part}.", "bold")
    if answer.total > 1:
        say("By year: " + ", ".join(f"{y} ({n:,})" for y, n in answer.counts.year.items()))
        for name, counts in (("section", answer.counts.section), ("issuer", answer.counts.issuer)):
            largest = [f"{key} ({n:,})" for key, n in counts.items()][:_LARGEST_COUNTS]
            say(f"By {name}: {'; '.join(largest)}{'; …' if len(counts) > len(largest) else ''}")
    _print_coverage(answer.coverage)
    if answer.named and answer.total == 1 and answer.results:
        tell(f"`bocajarro show {answer.results[0].id}` gives its text and what cites it.")


def _print_marked(excerpt: Excerpt, style: str) -> None:
    if not sys.stdout.isatty():
        say("".join(f"«{text}»" if marked else text for text, marked in excerpt.pieces()))
        return
    pieces = ((printable(text), "reverse" if marked else "") for text, marked in excerpt.pieces())
    console().print(Text.assemble(*pieces, style=style))


def _print_coverage(coverage: Coverage) -> None:
    say(
        f"Archived in this period: {coverage.bulletins_archived:,} of "
        f"{counted(coverage.bulletins_known, 'known bulletin')}, and the text of "
        f"{coverage.articles_archived:,} of their {counted(coverage.articles_known, 'article')}."
    )
    if in_part := coverage.articles_incomplete:
        say(f"Lacking an annex, or with scanned pages: {counted(in_part, 'article')}.")
    if unread := coverage.years_unread:
        say(f"Bulletins may be missing from years whose index is not read: {year_spans(unread)}.")
    if coverage.withheld:
        say(f"Withheld in this period, and not searched: {counted(coverage.withheld, 'article')}.")
