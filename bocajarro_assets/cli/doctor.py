"""`doctor`: a safe first run."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bocajarro_assets.cli.options import Json
from bocajarro_assets.cli.output import counted, print_json, say, tell
from bocajarro_assets.doctor.findings import Diagnosis, Health
from bocajarro_assets.settings import load_settings

app = typer.Typer()
_STYLES = {Health.OK: None, Health.WARNING: "yellow", Health.PROBLEM: "bold red"}
_MARGIN = 31


@app.command()
def doctor(
    save: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Save each page that is not understood, and why."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check the set-up and a sample of the site, and store nothing. Exits 1 on a problem."""
    from bocajarro_assets.doctor.examination import Examination

    examination = Examination(load_settings(), save)
    tell("Checking the set-up and about a hundred pages. This takes two minutes at most.")
    found = []
    for diagnosis in examination.diagnoses():
        found.append(diagnosis)
        if not as_json:
            _print(diagnosis)
    problems = sum(each.health is Health.PROBLEM for each in found)
    visit, saved = examination.visit, examination.saved
    if as_json:
        print_json(
            {
                "ok": not problems,
                "checks": [asdict(each) for each in found],
                "requests": visit.requests,
                "full_sync": visit.estimate and visit.estimate._asdict(),
                "saved": saved,
            }
        )
    else:
        say()
        if whole := visit.estimate:
            say(
                f"`bocajarro sync --all` would fetch about {whole.bulletins:,} bulletins, "
                f"{whole.articles:,} articles and {whole.pdfs:,} PDFs, in {whole.hours:.1f} hours. "
                f"That is {whole.download_gigabytes:.1f} GB to download, and "
                f"{whole.disk_gigabytes:.1f} GB on disk. These are rough figures from a small "
                "sample, which take a PDF to be 1 MB."
            )
        if save:
            say(f"Saved {counted(len(saved), 'page')} in {save}. Pages may name real people.")
        verdict = f"Found {counted(problems, 'problem')}" if problems else "Found no problem"
        say(f"{verdict}, in {counted(visit.requests, 'request')}.")
    if problems:
        raise typer.Exit(1)


def _print(diagnosis: Diagnosis) -> None:
    first, *more = diagnosis.finding.split("\n")
    say(f"{diagnosis.health:<9}{diagnosis.check:<22}{first}", _STYLES[diagnosis.health])
    for line in [*more, *([f"To fix: {diagnosis.remedy}"] if diagnosis.remedy else [])]:
        say(" " * _MARGIN + line)
