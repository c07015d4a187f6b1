"""`why`, `diff`, `verify` and `replay`: the commands that audit an archive."""

import shlex
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy import Connection

from bocajarro_assets.audit.explaining import Explanation, explain
from bocajarro_assets.audit.lineage import AssetRun, Trace
from bocajarro_assets.audit.subjects import Subject, locate, page_named
from bocajarro_assets.cli.options import Json, open_archive, read_name
from bocajarro_assets.cli.output import counted, print_json, say, say_pieces, tell
from bocajarro_assets.coverage.standing import Standing
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.history.differences import ADDED, REMOVED, as_text
from bocajarro_assets.history.versions import PageVersion, Removal, in_order, timeline
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.pages import Provenance
from bocajarro_assets.store.times import read_time

app = typer.Typer()


@app.command()
def verify(
    everything: Annotated[
        bool,
        typer.Option("--all", help="Derive every partition again, not a sample of each asset's."),
    ] = False,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    as_json: Json = False,
) -> None:
    """Rehash every page, and derive again to compare with the stored rows. Changes nothing."""
    from bocajarro_assets.audit import verifying
    from bocajarro_assets.audit.verifying import Findings

    total, problems, assets = Findings(), 0, set()
    with open_archive() as archive:
        for found in verifying.verify(archive, everything=everything, seed=seed):
            total.pages += found.pages
            total.rows += found.rows
            total.compared += found.compared
            total.not_compared += found.not_compared
            problems += len(found.problems)
            if as_json:
                total.problems += found.problems
                continue
            for problem in found.problems:
                place = f" ({problem.step} {problem.window})" if problem.step else ""
                say(f"Bad {problem.table} {problem.name}: {problem.fault}{place}")
                assets |= {problem.step} if problem.step else set()
    if as_json:
        print_json({"ok": not problems, "seed": None if everything else seed} | vars(total))
    else:
        sample = "" if everything else f" (a sample, seed {seed})"
        say(
            f"Rehashed {counted(total.pages, 'page')}. Compared {counted(total.rows, 'row')} in "
            f"{counted(total.compared.total(), 'partition')}{sample}."
        )
        for state, count in total.not_compared.items():
            say(f"Not compared until the next sync: {counted(count, 'partition')} of {state}.")
        say(f"Found {counted(problems, 'problem')}." if problems else "All is sound.")
        for asset in sorted(assets):
            tell(f"To rebuild its rows: bocajarro forget {asset} && bocajarro sync --offline")
    if problems:
        raise typer.Exit(1)


@app.command()
def replay(
    as_of: Annotated[
        str,
        typer.Option(
            metavar="TIME", help="An ISO time, in UTC unless it says; a date means its end."
        ),
    ],
    into: Annotated[Path, typer.Option(metavar="HOME", help="A new or empty folder.")],
    as_json: Json = False,
) -> None:
    """Build a second archive, offline, from the pages stored by a time. Run it again to resume."""
    moment = read_time(as_of)
    from bocajarro_assets.audit.replaying import claim_home, copy_as_of
    from bocajarro_assets.cli import syncing

    with open_archive() as source, Archive(claim_home(source, into, moment)) as target:
        report = copy_as_of(source, target, moment)
        summary = syncing.run_sync(target, Selection(offline=True))
    home, pages = target.settings.home, report.added + report.already_stored
    if as_json:
        about = {"home": home, "as_of": moment, "pages": pages, "added": report.added}
        print_json(about | syncing.summary_data(summary))
    else:
        say(f"{home} holds the {counted(pages, 'page')} stored by {moment.isoformat()}.")
        syncing.print_summary(summary, offline=True)
        unset = "BOCAJARRO_DATABASE_URL= " if source.settings.database_url else ""
        tell(f"To read it: {unset}BOCAJARRO_HOME={shlex.quote(str(home))} bocajarro status")
    syncing.exit_with(summary)


PageRef = Annotated[
    str,
    typer.Argument(
        metavar="REF",
        help="An article or bulletin, named as for `show`; a year; or the URL of any page or PDF.",
    ),
]
_COLOURS = {ADDED: "green", REMOVED: "red"}
_ROBOTS = {True: "forbids it", False: "allows it", None: "has not been fetched from its host"}


@app.command()
def why(ref: PageRef, as_json: Json = False) -> None:
    """Trace something back to the archive page, or say why it is absent."""
    with open_archive() as archive, archive.read() as connection:
        found = explain(archive, connection, _subject(connection, ref))
    if as_json:
        print_json(vars(found.standing) | {k: v for k, v in vars(found).items() if k != "standing"})
    else:
        _print_explanation(ref, found)


@app.command()
def diff(ref: PageRef, as_json: Json = False) -> None:
    """List the versions of a page, or of an article and its PDFs, and the words that changed."""
    with open_archive() as archive, archive.read() as connection:
        address, article, _ = _subject(connection, ref)
        found = timeline(connection, address, article)
    if not found.versions:
        raise BocajarroError(f"No page is stored for {ref}. `bocajarro why` says why.")
    url = (address or found.versions[0]).url
    if as_json:
        print_json({"url": url} | vars(found))
        return
    say(f"{url}: {counted(len(found.versions), 'version')}", "bold")
    for event in in_order(found.versions, found.removals):
        say()
        start = f"{_time(event.first_seen)}  " + f"{event.url}: " * (event.url != url)
        if isinstance(event, Removal):
            end = f"back at {_time(event.back_at)}" if event.back_at else "not seen since"
            say(f"{start}removed from the site ({event.cause}), {end}")
        else:
            _print_version(start, event)


def _subject(connection: Connection, ref: str) -> Subject:
    return locate(connection, page_named(ref) or read_name(ref))


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z"


def _print_version(start: str, version: PageVersion) -> None:
    cause = f": {version.cause}" if version.cause else ""
    say(f"{start}{version.change}{cause}", "bold")
    say(
        f"  {'import' if version.imported else 'download'} {version.page_id}, "
        f"sha256 {version.sha256[:12]}, {version.size:,} bytes; "
        f"seen {counted(version.downloads, 'time')}, last at {_time(version.last_seen)}"
    )
    for passage in version.passages:
        if passage[1:]:
            say_pieces((as_text([each]), _COLOURS.get(each.sign, "")) for each in passage)
        else:
            say(f"  {passage[0].sign} {passage[0].text}", _COLOURS[passage[0].sign])


def _print_explanation(ref: str, found: Explanation) -> None:
    name = found.article["id"] if found.article else ref.strip()
    say(f"{name}: {found.standing.status}", "bold")
    if found.article:
        _field("title", found.article["title"])
    _print_standing(found.standing)
    for note in found.notes:
        _field("note", note)
    _print_asset("derived by", found.derived_by)
    for pdf in found.missing_pdfs:
        say()
        say(f"Missing text is in {pdf.url}: {pdf.standing.status}", "bold")
        _field("robots.txt", _ROBOTS[pdf.robots_forbids])
        _print_standing(pdf.standing)
    for trace in found.chain:
        say()
        _print_trace(trace)


def _field(label: str, text: str) -> None:
    say(f"  {label:<12}{text}")


def _print_standing(standing: Standing) -> None:
    _field("reason", standing.reason)
    if standing.next_try:
        _field("next try", _time(standing.next_try))
    if standing.remedy:
        by_hand = "save it from a browser, then: " if " import " in standing.remedy else ""
        _field("remedy", by_hand + standing.remedy)


def _print_trace(trace: Trace) -> None:
    say(f"{trace.name} {trace.url} ({counted(trace.download_count, 'download')})", "bold")
    for each in trace.downloads:
        holder = each.shared_content_with_page_id
        content = f"the same bytes as copy {holder}" if holder else f"{each.size:,} bytes"
        copy = f"{each.id}, {_time(each.created_at)}"
        is_import = each.source == Provenance.IMPORT
        copy = f"import {copy}" if is_import else f"download {copy}, from {each.source}"
        _field("used" if each.used else "latest", f"{copy}, {content}")
        _field("", f"sha256 {each.sha256}")
    _print_asset("fetched by", trace.downloaded_by)
    if trace.link:
        _field("link", f"{trace.link.id}, found in download {trace.link.page_id}")
        _print_asset("linked by", trace.linked_by)


def _print_asset(label: str, run: AssetRun | None) -> None:
    if run:
        code = f", code {run.code_version}" if run.code_version else ""
        dagster = f", run {run.run_id}" if run.run_id else ""
        _field(label, f"{run.step} {run.window}: {run.state} ({run.reason}){code}{dagster}")
