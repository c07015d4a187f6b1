"""`status`: how much of the gazette is in hand."""

from dataclasses import astuple, fields
from typing import Any

import typer
from sqlalchemy import Connection

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli.dataset import print_datasets
from bocajarro_assets.cli.options import Json, open_archive
from bocajarro_assets.cli.output import counted, duration, print_json, print_some, print_table, say
from bocajarro_assets.coverage.account import Cause
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.progress import Tally, failed_partitions, pdfs_to_save, year_spans
from bocajarro_assets.datasets.tables import list_datasets
from bocajarro_assets.engine.cancelling import Asked, asked
from bocajarro_assets.engine.facts import ledger_facts
from bocajarro_assets.quality.tables import LevelTotals, level_totals
from bocajarro_assets.scans import progress
from bocajarro_assets.settings import Settings

app = typer.Typer()


@app.command()
def status(as_json: Json = False) -> None:
    """By year: bulletins and articles known, stored, pending, forbidden, gone and failed.

    Then what each level of checks has found, and each dataset's progress through them.
    """
    with open_archive() as archive, archive.read() as connection:
        facts = ledger_facts(connection)
        held = holdings(connection)
        report: dict[str, Any] = {
            "home": archive.settings.home,
            "invented": archive.settings.invented,
            "asked": asked(facts, GRAPH)._asdict(),
            "years": [
                {"year": year, "bulletins": each.bulletins, "articles": each.articles}
                for year, each in held.by_year.items()
            ],
            "total": vars(held.total),
            "years_without_index": held.years_unread,
            "articles_incomplete": held.incomplete,
            "missing": list(map(_described, held.causes)),
            "failed": [
                {"step": last.step, "window": last.window_key, "reason": last.reason}
                for last in failed_partitions(facts)
            ],
            "only_in_pdfs": held.only_in_pdfs,
            "pdfs_to_save": pdfs_to_save(connection, facts),
            "scans": _scans(connection, archive.settings),
            "levels": {name: each._asdict() for name, each in level_totals(connection).items()},
            "datasets": list_datasets(connection),
        }
    if as_json:
        print_json(report)
    else:
        _print(report)


def _described(cause: Cause) -> dict[str, Any]:
    """What is merely awaited is counted and not listed: it may be the whole gazette."""
    listed = cause.gaps if cause.gaps[0].standing.is_refusal else cause.gaps[:1]
    gaps = [{"subject": each.subject} | vars(each.standing) for each in listed]
    return cause._asdict() | {"count": cause.size, "gaps": gaps}


def _print_missing(causes: list[dict[str, Any]]) -> None:
    rows = [
        (
            f"{each['kind']}s",
            each["status"] + " (copy kept)" * each["held"],
            each["count"],
            first["subject"],
            first["tried_at"] and first["tried_at"].date(),
            first["remedy"],
        )
        for each in causes
        for first in each["gaps"][:1]
    ]
    headers = ["what", "cause", "count", "first", "tried on", "its remedy"]
    print_table(headers, rows, "Missing, by cause (`bocajarro why` explains any one)")


def _scans(connection: Connection, settings: Settings) -> dict[str, Any]:
    return {
        "pages": progress.scanned_pages(connection)._asdict(),
        "seconds_left": progress.seconds_to_read(progress.pictures_left(connection), settings),
        "not_reading": progress.why_not_reading(settings),
        "wholly_scanned": progress.awaiting_articles(connection),
    }


def _print_scans(scans: dict[str, Any]) -> None:
    pages = scans["pages"]
    if any(pages.values()):
        counts = (f"{pages[name]:,} {name.replace('_', ' ')}" for name in reversed(pages))
        say(f"Scanned pages: {', '.join(counts)}.")
    if pages["unread"] and scans["not_reading"]:
        say(f"The unread ones wait, as {scans['not_reading']}.")
    elif pages["unread"]:
        left = duration(scans["seconds_left"])
        say(f"`bocajarro sync --offline` or `ui` reads the rest, in about {left}.")
    print_some(
        "These PDFs are wholly scanned, and give no article until read:", scans["wholly_scanned"]
    )


def _print(report: dict[str, Any]) -> None:
    say(f"Archive in {report['home']}" + " (the demo: everything is invented)" * report["invented"])
    say(Asked(**report["asked"]))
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
    if report["years"] and (unread := report["years_without_index"]):
        say(f"The bulletins of {counted(len(unread), 'year')} are unknown: {year_spans(unread)}.")
    if report["articles_incomplete"]:
        say(
            f"Part of the text, such as an annex, is missing from "
            f"{counted(report['articles_incomplete'], 'stored article')}: "
            "`bocajarro check --only annexes_in_hand` says why."
        )
    _print_scans(report["scans"])
    if report["years"] and report["missing"]:
        _print_missing(report["missing"])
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
