"""`sync` and `import`: the ways pages get into the archive."""

from pathlib import Path
from typing import Annotated

import typer

from bocajarro_assets.alerts.feeds import refresh_feeds
from bocajarro_assets.cli.options import Bulletins, Json, Years, open_archive, read_scope
from bocajarro_assets.cli.output import counted, print_json, say
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.errors import BocajarroError, UsageError

app = typer.Typer()


@app.command()
def sync(
    years: Years = None,
    bulletins: Bulletins = None,
    latest: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The newest N bulletins.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every year.")] = False,
    pdfs: Annotated[
        bool | None,
        typer.Option(
            "--pdfs/--no-pdfs",
            help="The PDFs that add text come by default. --pdfs alone adds them to all that "
            "was asked for before.",
        ),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Download stored pages again.")
    ] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Only derive.")] = False,
    as_json: Json = False,
) -> None:
    """Download and derive. With no choice, finish what was asked before and take what is new."""
    selection = Selection(read_scope(years, bulletins), latest, everything, pdfs, refresh, offline)
    if sum(map(bool, (selection.scope, latest, everything))) > 1:
        raise UsageError("Choose --year and --bulletin, or --latest, or --all.")
    if offline and (refresh or pdfs):
        raise UsageError("--offline downloads nothing, so it can't go with --refresh or --pdfs.")
    from bocajarro_assets.cli import syncing

    with open_archive() as archive:
        summary = syncing.run_sync(archive, selection)
    if as_json:
        print_json(syncing.summary_data(summary))
    else:
        syncing.print_summary(summary, offline=offline)
    syncing.exit_with(summary)


@app.command("import")
def import_(
    paths: Annotated[
        list[Path],
        typer.Argument(
            exists=True,
            metavar="PATH...",
            help="A saved page or PDF, a folder of them, or a WARC file.",
        ),
    ],
    as_json: Json = False,
) -> None:
    """Store saved pages as downloads, and derive from them. Importing twice adds nothing."""
    from bocajarro_assets.backup.importing import ImportReport
    from bocajarro_assets.backup.restoring import import_warc, is_warc
    from bocajarro_assets.backup.saved_files import import_saved
    from bocajarro_assets.cli import notifying, syncing

    report = ImportReport()
    with open_archive() as archive:
        if archive.settings.invented:
            raise UsageError(
                f"{archive.settings.home} is the demo's home, for invented pages only."
            )
        try:
            warcs = list(filter(is_warc, paths))
            for path in warcs:
                report.include(import_warc(archive, path))
            report.include(import_saved(archive, *(path for path in paths if path not in warcs)))
        finally:
            refresh_feeds(archive)  # A robots.txt or withheld names may have come in.
        if warcs:
            notifying.tell_if_sent_nowhere(archive)
        summary = syncing.run_sync(archive, Selection(offline=True))
    summary.failed = [last for last in summary.failed if last.window_key in report.partitions]
    if as_json:
        skipped = [each._asdict() for each in report.skipped]
        counts = {"added": report.added, "already_stored": report.already_stored}
        print_json(counts | {"skipped": skipped} | syncing.summary_data(summary))
    else:
        say(f"Imported {counted(report.added, 'page')}; {report.already_stored:,} already stored.")
        for name, reason in report.skipped:
            say(f"Skipped {name}: {reason}")
        syncing.print_summary(summary, offline=True)
    syncing.exit_with(summary)
    if not report.partitions:
        raise BocajarroError("No page of the BOC was found there.")
