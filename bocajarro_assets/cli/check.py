"""`check`, and the printing of a report, which `dataset compare` shares."""

from collections.abc import Mapping
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any

import typer

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli.deriving import derive_what_is_due
from bocajarro_assets.cli.options import Json, Years, open_archive, read_scope
from bocajarro_assets.cli.output import counted, print_json, say, tell
from bocajarro_assets.coverage.sentences import remedy_of
from bocajarro_assets.datasets import checks as dataset_checks
from bocajarro_assets.errors import UsageError
from bocajarro_assets.quality import reporting
from bocajarro_assets.quality.contracts import Check
from bocajarro_assets.quality.registry import CHECKS
from bocajarro_assets.quality.report import CheckReport, Example, Report
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.files import destination, replacing


class Language(StrEnum):
    EN = "en"
    ES = "es"


Examples = Annotated[
    int, typer.Option(min=0, metavar="N", help="How many failures of each check to show.")
]
Html = Annotated[
    Path | None,
    typer.Option(metavar="FILE", dir_okay=False, help="Also write a self-contained report."),
]
LanguageOption = Annotated[
    Language, typer.Option(case_sensitive=False, help="The language of the --html report.")
]
_INDENT, _TITLE = " " * 13, 120
_STYLES = {"error": "bold red", "crashed": "bold red", "warning": "yellow", "n/a": "dim"}


def read_check(name: str) -> Check:
    if (check := CHECKS.get(name.strip().lower().replace("-", "_"))) is None:
        raise UsageError(f"There is no check named {name!r}. Choose from: {', '.join(CHECKS)}.")
    return check


def show_report(
    report: Report,
    html: Path | None,
    language: Language,
    *,
    as_json: bool,
    more: Mapping[str, int] | None = None,
) -> None:
    """Exits 1 if the report has an error."""
    if html:
        from bocajarro_assets.quality.page import render_page

        with replacing(destination(load_settings(), html)) as draft:
            draft.write_text(render_page(report, language.value), encoding="utf-8", newline="\n")
        tell(f"Wrote {html}.")
    if as_json:
        print_json(_report_data(report) | dict(more or {}))
    else:
        _print_report(report)
    if report.errors:
        raise typer.Exit(1)


def _report_data(report: Report) -> dict[str, Any]:
    names = ("years", "datasets", "invented", "errors", "warnings", "unchecked", "withheld")
    return {name: getattr(report, name) for name in names} | {
        "levels": {level: totals._asdict() for level, totals in report.levels.items()},
        "checks": [_check_data(each) for each in report.checks],
    }


def _check_data(each: CheckReport) -> dict[str, Any]:
    def shown(examples: list[Example]) -> list[dict[str, Any]]:
        return [asdict(example) | {"detail": example.describe()} for example in examples]

    counts = ("outcome", "examined", "passed", "failed", "accepted", "crashed")
    return {
        **{name: getattr(each.check, name) for name in ("name", "level", "severity", "version")},
        "rule": each.check.rule.en,
        "problem": each.advice.problem.en if each.failures else None,
        "remedy": each.what_to_do() if each.failures else None,
        **{name: getattr(each, name) for name in counts},
        "not_applicable": {skip.value.en: count for skip, count in each.reasons},
        "examples": {
            "failing": shown(each.failing),
            "accepted": shown(each.known),
            "passing": shown(each.passing),
        },
    }


def _print_report(report: Report) -> None:
    if report.invented:
        say("The demo's archive: everything is invented.")
    for level in report.levels:
        say(f"{level.capitalize()} level", "bold")
        for each in report.checks:
            if each.check.level is level:
                _print_check(each)
    accepted = sum(each.accepted for each in report.checks)
    totals = counted(report.errors, "error"), counted(report.warnings, "warning")
    say(f"{', '.join(totals)}, {accepted:,} accepted.", "bold")
    if report.unchecked:
        say(f"Not checked yet, or out of date: {counted(report.unchecked, 'partition')}.")
    if report.withheld:
        say(f"Withheld, so never quoted: {counted(report.withheld, 'article')}.")
    if not any(each.examined for each in report.checks):
        tell("Nothing was examined. `bocajarro status` shows what the archive holds.")


def _print_check(each: CheckReport) -> None:
    notes = [f"{each.passed:,} of {each.examined:,} passed"] * bool(each.examined)
    notes += [f"{each.accepted:,} accepted"] * bool(each.accepted)
    notes += [f"crashed on {counted(each.crashed, 'partition')}"] * bool(each.crashed)
    notes += [
        f"{count:,} not applicable: {skip.value.en}" if each.examined else skip.value.en
        for skip, count in each.reasons
    ]
    say(f"  {each.verdict:8} {each.check.name:26} {'; '.join(notes)}", _STYLES.get(each.verdict))
    if each.failures:
        say(f"{_INDENT}{each.advice.problem.en}\n{_INDENT}{each.what_to_do()}")
    marked = [("✗", each.failing), ("accepted", each.known), ("✓", each.passing[:1])]
    for mark, examples in marked:
        for example in examples:
            _print_example(mark, example)
        if examples is each.failing and (more := each.failed + each.crashed - len(examples)) > 0:
            say(_INDENT + f"and {more:,} more: --only {each.check.name} --examples N")


def _print_example(mark: str, example: Example) -> None:
    detail = "withheld" if example.withheld else example.describe()
    reason = f"({example.accepted})" if example.accepted else ""
    say(_INDENT + " ".join(filter(None, [mark, example.subject, detail, reason])))
    if example.title and not example.passed:
        say(f"{_INDENT}  {shorten(example.title, _TITLE, placeholder='…')}")
    if example.cause:
        say(f"{_INDENT}  {example.cause.reason} {remedy_of(example.cause)}")


app = typer.Typer()


@app.command()
def check(
    years: Years = None,
    dataset_name: Annotated[
        str | None, typer.Option("--dataset", metavar="NAME", help="A dataset, as it was frozen.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Only this check. Repeatable.")
    ] = None,
    examples: Examples = 5,
    html: Html = None,
    language: LanguageOption = Language.EN,
    as_json: Json = False,
) -> None:
    """Each check, with its figures and examples. Exits 1 on an error, and 0 on warnings alone."""
    if years and dataset_name is not None:
        raise UsageError("Choose --year or --dataset.")
    scope = read_scope(years)
    checks = [read_check(name) for name in only or CHECKS]
    with open_archive() as archive:
        if dataset_name is None:
            derive_what_is_due(archive, scope)
            reporting.take_snapshot(archive, if_changed=True)
            with archive.read() as connection:
                report = reporting.archive_report(
                    archive, connection, GRAPH, scope.years, checks=checks, examples=examples
                )
        else:
            with archive.read() as connection:
                report = dataset_checks.dataset_report(
                    archive, connection, dataset_name, checks=checks, examples=examples
                )
            if not only:
                dataset_checks.keep_totals(archive, report)
    show_report(report, html, language, as_json=as_json)
