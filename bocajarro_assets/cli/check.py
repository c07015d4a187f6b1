"""`check`, and with it the commands for known defects, datasets and wiping."""

from typing import Annotated

import typer

from bocajarro_assets.cli import dataset, defects, wipe
from bocajarro_assets.cli.checking import (
    Examples,
    Html,
    Language,
    LanguageOption,
    derive_what_is_due,
    read_check,
    show_report,
)
from bocajarro_assets.cli.options import Json, Years, open_archive, read_scope
from bocajarro_assets.errors import UsageError
from bocajarro_assets.pipeline.assurance.snapshots import take_snapshot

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
    from bocajarro_assets.pipeline.assurance import dataset_checks, reporting
    from bocajarro_assets.quality.registry import CHECKS

    scope = read_scope(years)
    checks = [read_check(name) for name in only or CHECKS]
    with open_archive() as archive:
        if dataset_name is None:
            derive_what_is_due(archive, scope)
            take_snapshot(archive, if_changed=True)
            with archive.read() as connection:
                report = reporting.archive_report(
                    archive, connection, scope.years, checks=checks, examples=examples
                )
        else:
            with archive.read() as connection:
                report = dataset_checks.dataset_report(
                    archive, connection, dataset_name, checks=checks, examples=examples
                )
            if not only:
                dataset_checks.keep_totals(archive, report)
    show_report(report, html, language, as_json=as_json)


app.add_typer(defects.app, name="defects")
app.add_typer(dataset.app, name="dataset")
app.add_typer(wipe.app)
