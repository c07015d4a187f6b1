"""`search`: finding articles."""

import sys
from typing import Annotated

import typer
from rich.text import Text

from bocajarro_assets.cli.export import tell_if_behind
from bocajarro_assets.cli.options import (
    TAKES_WORDS,
    From,
    Issuer,
    Json,
    Kind,
    Section,
    Subsection,
    Titles,
    To,
    open_archive,
    read_query,
)
from bocajarro_assets.cli.output import console, counted, print_json, printable, say, tell
from bocajarro_assets.coverage.progress import year_spans
from bocajarro_assets.search.answers import Answer, ArchiveSearch, Coverage, HitWithStatus
from bocajarro_assets.search.query import in_titles
from bocajarro_assets.search.results import Counts, Excerpt, Order
from bocajarro_assets.store.filters import read_filter

app = typer.Typer()
_LARGEST_COUNTS = 5


@app.command(context_settings=TAKES_WORDS)
def search(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY", help='Words, a "phrase", a OR b, -word, word*; an id, act or date.'
        ),
    ] = None,
    first: From = None,
    last: To = None,
    section: Section = None,
    subsection: Subsection = None,
    issuer: Issuer = None,
    kind: Kind = None,
    titles: Titles = False,
    order: Annotated[Order, typer.Option(case_sensitive=False, help="What comes first.")] = (
        Order.RELEVANCE
    ),
    limit: Annotated[int, typer.Option(min=0, help="Results on a page, up to 1,000.")] = 10,
    page: Annotated[int, typer.Option(min=1, help="Which page of results.")] = 1,
    as_json: Json = False,
) -> None:
    """Find articles, whatever their case and accents, and say how much was there to search."""
    query = in_titles(read_query(context, words), titles)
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
    tell_if_behind(answer.bulletins_behind)


def _print_answer(answer: Answer, offset: int) -> None:
    _print_hits(answer.results)
    shown = len(answer.results)
    part = f", showing {offset + 1:,} to {offset + shown:,}" if 0 < shown < answer.total else ""
    say(f"{counted(answer.total, 'article')}{_published(answer)}{part}.", "bold")
    if answer.filters_ignored:
        say("The filters were ignored, because they leave out what you named.")
    if answer.total > 1:
        _print_counts(answer.counts)
    if answer.suggestion:
        say(f"Did you mean: {answer.suggestion}", "yellow")
    if answer.closest:
        say()
        say("The closest articles, which lack some of your words and are not counted:", "bold")
        say()
        _print_hits(answer.closest)
    _print_coverage(answer.coverage)
    if answer.named and answer.total == 1 and answer.results:
        tell(f"`bocajarro show {answer.results[0].id}` gives its text and what cites it.")


def _published(answer: Answer) -> str:
    if not answer.published:
        return ""
    first, last = answer.published.first_day, answer.published.last_day
    return f" published on {first}" if first == last else f" published from {first} to {last}"


def _print_hits(hits: list[HitWithStatus]) -> None:
    for hit in hits:
        say("  ".join(filter(None, (hit.id, str(hit.published_on), hit.issuer))), "cyan")
        _print_marked(hit.marked_title, "bold")
        if hit.excerpt.text:
            _print_marked(hit.excerpt, "", f"[{hit.provision}] " if hit.provision else "")
        say(f"Status: {hit.status.line}", "red" if hit.status.by else "dim")
        say()


def _print_counts(counts: Counts) -> None:
    for name, own in vars(counts).items():
        listed = [f"{key} ({n:,})" for key, n in own.items()]
        if name != "year" and len(listed) > _LARGEST_COUNTS:
            listed[_LARGEST_COUNTS:] = ["…"]
        if listed:
            say(f"By {name}: {(', ' if name == 'year' else '; ').join(listed)}")


def _print_marked(excerpt: Excerpt, style: str, label: str = "") -> None:
    if not sys.stdout.isatty():
        say(label + "".join(f"«{text}»" if marked else text for text, marked in excerpt.pieces()))
        return
    pieces = ((printable(text), "reverse" if marked else "") for text, marked in excerpt.pieces())
    console().print(Text.assemble((printable(label), "dim"), *pieces, style=style))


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
