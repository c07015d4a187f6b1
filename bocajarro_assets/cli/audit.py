"""`verify` and `replay`, with `why` and `diff`: the commands that audit an archive."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from bocajarro_assets.cli import why
from bocajarro_assets.cli.options import Json, open_archive, read_time
from bocajarro_assets.cli.output import counted, print_json, say, tell
from bocajarro_assets.pipeline.selection import Selection
from bocajarro_assets.store.archive import Archive

app = typer.Typer()
app.add_typer(why.app)


@app.command()
def verify(
    everything: Annotated[
        bool, typer.Option("--all", help="Derive every window again, not a sample of each step's.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    as_json: Json = False,
) -> None:
    """Rehash every page, and derive again to compare with the stored rows. Changes nothing."""
    from bocajarro_assets.pipeline.audit import verifying
    from bocajarro_assets.pipeline.audit.comparing import Findings

    total, problems, steps = Findings(), 0, set()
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
                steps |= {problem.step} if problem.step else set()
    if as_json:
        print_json({"ok": not problems, "seed": None if everything else seed} | vars(total))
    else:
        sample = "" if everything else f" (a sample, seed {seed})"
        say(
            f"Rehashed {counted(total.pages, 'page')}. Compared {counted(total.rows, 'row')} in "
            f"{counted(total.compared.total(), 'window')}{sample}."
        )
        for state, count in total.not_compared.items():
            say(f"Not compared until the next sync: {counted(count, 'window')} of {state}.")
        say(f"Found {counted(problems, 'problem')}." if problems else "All is sound.")
        for step in sorted(steps):
            tell(f"To rebuild its rows: bocajarro forget {step} && bocajarro sync --offline")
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
    from bocajarro_assets.cli import syncing
    from bocajarro_assets.pipeline.audit.replaying import claim_home, copy_as_of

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
