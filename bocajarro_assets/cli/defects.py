"""`defects`: accepting what is known to be wrong at the source."""

from collections.abc import Callable
from typing import Annotated

import typer

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import article_id, bulletin_key
from bocajarro_assets.boc.names import ArticleName, BulletinName
from bocajarro_assets.cli.check import read_check
from bocajarro_assets.cli.options import Json, Years, open_archive, read_owner, read_scope
from bocajarro_assets.cli.output import counted, print_json, print_table, say
from bocajarro_assets.errors import UsageError
from bocajarro_assets.quality import defects
from bocajarro_assets.quality.advice import bulletin_of
from bocajarro_assets.store import lookup
from bocajarro_assets.store.archive import Archive

app = typer.Typer(
    no_args_is_help=True, help="Accept known defects, so that old warnings don't hide new ones."
)

CheckName = Annotated[str, typer.Argument(metavar="CHECK", help="As `check` prints it.")]
Subjects = Annotated[
    list[str] | None,
    typer.Argument(metavar="[REF]...", help="Articles, or bulletins with all their articles."),
]
Everything = Annotated[bool, typer.Option("--all", help="Every failure of the check.")]


@app.command()
def accept(
    name: CheckName,
    reason: Annotated[str, typer.Option(help="Why. Reports show it beside the defect.")],
    subjects: Subjects = None,
    years: Years = None,
    everything: Everything = False,
    errors_too: Annotated[
        bool, typer.Option("--error", help="Needed for a check whose failures are errors.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Accept a check's failures as they are now. A different one, later, is reported again."""
    check = read_check(name)
    if check.severity == "error" and not errors_too:
        raise UsageError(
            f"A failure of {check.name} means that the archive or a parser is wrong. "
            "Add --error if the source is at fault."
        )
    with open_archive() as archive:
        chosen = _chosen(archive, subjects, years, everything)
        count = defects.accept(archive, GRAPH, check, chosen, reason)
    if not count:
        raise UsageError(f"{check.name} has no such failure. `bocajarro check` lists them.")
    print_json({"accepted": count}) if as_json else say(f"Accepted {counted(count, 'defect')}.")


@app.command()
def undo(
    name: CheckName,
    subjects: Subjects = None,
    years: Years = None,
    everything: Everything = False,
    as_json: Json = False,
) -> None:
    """Report accepted defects as failures again."""
    check = read_check(name)
    with open_archive() as archive:
        count = defects.undo(archive, GRAPH, check, _chosen(archive, subjects, years, everything))
    if not count:
        raise UsageError("No such defect was accepted. `bocajarro defects list` lists them.")
    print_json({"undone": count}) if as_json else say(f"Undid {counted(count, 'acceptance')}.")


@app.command("list")
def list_(as_json: Json = False) -> None:
    """The accepted defects, with their reasons."""
    with open_archive() as archive:
        rows = defects.list_accepted(archive)
    if as_json:
        print_json(rows)
    elif rows:
        shown = ([*list(row.values())[:-1], row["created_at"].date()] for row in rows)
        print_table(["check", "subject", "reason", "accepted on"], shown)
    else:
        say("No defect has been accepted.")


def _chosen(
    archive: Archive, subjects: list[str] | None, years: list[str] | None, everything: bool
) -> Callable[[str], bool]:
    if bool(subjects or years) == everything:
        raise UsageError("Name articles, bulletins or --year, or else say --all.")
    in_years = read_scope(years).years
    named = {text.strip() for text in subjects or ()}
    with archive.read() as connection:
        for name in [read_owner(connection, text) for text in named if not text.isdigit()]:
            if isinstance(name, BulletinName):
                named.add(bulletin_key(name.year, name.number))
            else:
                named.update(lookup.find_articles(connection, name))
                if isinstance(name, ArticleName):  # A lost article has no row to find.
                    named.add(article_id(name.year, name.bulletin, name.item))

    def is_chosen(subject: str) -> bool:
        key = bulletin_of(subject) or subject
        return everything or subject in named or key in named or key[:4] in in_years

    return is_chosen
