"""`status`: how much of the gazette is in hand."""

from dataclasses import astuple, fields
from typing import Any

import typer

from bocajarro_assets.cli.dataset import print_datasets
from bocajarro_assets.cli.options import Json, open_archive
from bocajarro_assets.cli.output import counted, print_json, print_some, print_table, say
from bocajarro_assets.coverage import (
    Tally,
    failed_partitions,
    only_in_pdfs,
    pdfs_to_save,
    progress_by_year,
    total_of,
)
from bocajarro_assets.datasets.tables import list_datasets
from bocajarro_assets.engine.facts import ledger_facts
from bocajarro_assets.quality.tables import LevelTotals, level_totals

app = typer.Typer()


@app.command()
def status(as_json: Json = False) -> None:
    """By year: bulletins and articles known, stored, pending, forbidden, gone and failed.

    Then what each level of checks has found, and each dataset's progress through them.
    """
    with open_archive() as archive, archive.read() as connection:
        facts = ledger_facts(connection)
        years = progress_by_year(facts)
        report: dict[str, Any] = {
            "home": archive.settings.home,
            "invented": archive.settings.invented,
            "years": [
                {"year": year, "bulletins": each.bulletins, "articles": each.articles}
                for year, each in years.items()
            ],
            "total": vars(total_of(years.values())),
            "years_without_index": [
                int(year) for year in facts.calendar.years if int(year) not in years
            ],
            "failed": [
                {"step": last.step, "window": last.window_key, "reason": last.reason}
                for last in failed_partitions(facts)
            ],
            "only_in_pdfs": only_in_pdfs(facts),
            "pdfs_to_save": pdfs_to_save(connection, facts),
            "levels": {name: each._asdict() for name, each in level_totals(connection).items()},
            "datasets": list_datasets(connection),
        }
    if as_json:
        print_json(report)
    else:
        _print(report)


def _print(report: dict[str, Any]) -> None:
    say(f"Archive in {report['home']}" + " (the demo: everything is invented)" * report["invented"])
    if not report["years"]:
        say("No bulletin is known yet. Try `bocajarro sync --latest 5`.")
    for level in ("bulletins", "articles") if report["years"] else ():
        rows = [(str(each["year"]), *astuple(each[level])) for each in report["years"]]
        rows.append(("total", *astuple(report["total"][level])))
        print_table(["year", *(each.name for each in fields(Tally))], rows, level.capitalize())
    if report["years"]:
        rows = [(level, *totals.values()) for level, totals in report["levels"].items()]
        print_table(["level", *LevelTotals._fields], rows, "Checks")
    if report["datasets"]:
        print_datasets(report["datasets"])
    if unread := report["years_without_index"]:
        say(f"The index of {counted(len(unread), 'more year')} has not been read.")
    print_some(
        "Failed:",
        [f"{each['step']} {each['window']}: {each['reason']}" for each in report["failed"]],
    )
    print_some(
        "These bulletins list no articles. `bocajarro sync --pdfs` reads them from their PDFs:",
        report["only_in_pdfs"],
    )
    print_some(
        "robots.txt forbids these PDFs, which hold missing text. "
        "Save them with a browser, then `bocajarro import FILE.pdf`:",
        report["pdfs_to_save"],
    )
