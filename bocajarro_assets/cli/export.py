"""`export`: articles for other tools, or the whole archive as a backup."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bocajarro_assets.cli.options import (
    From,
    Issuer,
    Json,
    Kind,
    Section,
    Subsection,
    To,
    open_archive,
)
from bocajarro_assets.cli.output import counted, print_json, say, tell
from bocajarro_assets.errors import UsageError
from bocajarro_assets.export.formats import Format, format_of
from bocajarro_assets.export.listings import Choice
from bocajarro_assets.export.writing import export_to_path, export_to_stream
from bocajarro_assets.store.filters import ArticleFilter, read_filter
from bocajarro_assets.store.times import read_since

app = typer.Typer()


@app.command()
def export(
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            readable=False,
            help="A file, or - for standard output. For Markdown, a new folder or one .md file.",
        ),
    ],
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default, the path's suffix."),
    ] = None,
    query: Annotated[str | None, typer.Option(help="Only what this search finds.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="A frozen dataset.")] = None,
    changed_since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Only what changed or was removed after this ISO time."),
    ] = None,
    references: Annotated[
        bool, typer.Option("--references", help="What the articles cite, and not the articles.")
    ] = False,
    public: Annotated[
        bool, typer.Option("--public", help="A WARC that can be shared, and not a backup.")
    ] = False,
    first: From = None,
    last: To = None,
    section: Section = None,
    subsection: Subsection = None,
    issuer: Issuer = None,
    kind: Kind = None,
    as_json: Json = False,
) -> None:
    """Write articles with their source and its digest, or back up every page as a WARC."""
    form = form or format_of(output)
    if form is None:
        raise UsageError(f"Choose a --format for {output}: {', '.join(Format)}.")
    streamed = str(output) == "-"
    if streamed and (as_json or form in (Format.XLSX, Format.PARQUET, Format.WARC)):
        raise UsageError("Standard output takes csv, jsonl or markdown, and no --json.")
    chosen = read_filter(first, last, section, issuer, kind, subsection)
    since = None if changed_since is None else read_since(changed_since)
    choice = Choice(query, chosen, dataset, since, references)
    if public:
        period = ArticleFilter(chosen.first_day, chosen.last_day)
        if form is not Format.WARC or choice != Choice(filter=period):
            raise UsageError("--public writes a .warc.gz, and takes only --from and --to.")
        _share(period, output, as_json)
        return
    if form is Format.WARC:
        if choice != Choice():
            raise UsageError("A WARC is the whole archive: it takes no query, filter or dataset.")
        _back_up(output, as_json)
        return
    with open_archive() as archive:
        if streamed:
            done = export_to_stream(archive, choice, form, sys.stdout.buffer)
        else:
            done = export_to_path(archive, choice, form, output)
    noun = "reference" if references else "change" if since else "article"
    if as_json:
        report = {f"{noun}s": done.rows, "output": output, "format": form}
        print_json(report | {k: v for k, v in vars(done).items() if k != "rows" and v is not None})
    else:
        if not streamed:
            say(f"Exported {counted(done.rows, noun)} to {output}.")
        if done.next_since:
            (tell if streamed else say)(f"Next time use --changed-since {done.next_since}")
    if done.withheld:
        where = "period" if dataset is None else "dataset"
        tell(f"Withheld in this {where}, and not exported: {counted(done.withheld, 'article')}.")
    tell_if_behind(done.bulletins_behind)


def tell_if_behind(bulletins: int) -> None:
    if bulletins:
        tell(
            f"The search index is behind on {counted(bulletins, 'bulletin')}. "
            "`bocajarro sync --offline` brings it up to date."
        )


def _share(period: ArticleFilter, output: Path, as_json: bool) -> None:
    from bocajarro_assets.export.snapshot import export_snapshot

    with open_archive() as archive:
        report = export_snapshot(archive, period, output)
    if as_json:
        print_json(report)
        return
    say(f"Wrote {counted(report.pages, 'download')} to {output}. `bocajarro import` reads it.")
    if report.kept_back:
        tell(
            f"Left out: {counted(report.kept_back, 'page')} that may hold or name a withheld "
            "article, or that the site did not serve properly."
        )


def _back_up(output: Path, as_json: bool) -> None:
    from bocajarro_assets.backup.writing import export_warc

    with open_archive() as archive:
        report = export_warc(archive, output)
    if as_json:
        print_json(report)
    else:
        say(f"Backed up {counted(report.pages, 'download')} to {output}.")
    tell("A backup holds the pages of withheld articles too. Don't publish it: use --public.")
