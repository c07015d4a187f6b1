"""`cancel`: withdrawing what was asked for."""

from typing import Annotated

import typer

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli.options import Bulletins, Json, Years, open_archive, read_scope
from bocajarro_assets.cli.output import counted, print_json, say
from bocajarro_assets.engine import cancelling
from bocajarro_assets.engine.cancelling import EVERYTHING, Span
from bocajarro_assets.engine.partitions import BULLETINS
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.archive import Archive

app = typer.Typer()


@app.command()
def cancel(
    years: Years = None,
    bulletins: Bulletins = None,
    everything: Annotated[bool, typer.Option("--all", help="Every request.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Stop following new bulletins.")] = False,
    as_json: Json = False,
) -> None:
    """Withdraw requests, so that their downloads stop. With no choice, those not yet finished.

    Nothing stored is lost, new bulletins go on arriving, and asking again resumes.
    """
    scope = read_scope(years, bulletins)
    if scope and everything:
        raise UsageError("Choose --year and --bulletin, or --all.")
    spans = [EVERYTHING] if everything else list(map(Span.of, scope.years | scope.bulletins))
    with open_archive() as archive:
        before = cancelling.unfinished(planner := plan(archive, GRAPH))
        if spans or not new:
            _cancel_runs(archive, spans or [EVERYTHING])
        if spans or new:
            cancelling.withdraw(archive, GRAPH, spans, new=new)
        elif planner.facts.calendar.years:
            cancelling.withdraw_unfinished(archive, planner)
        else:  # Not even the list of years is in hand, so nothing is finished.
            cancelling.withdraw(archive, GRAPH, [EVERYTHING])
        planner = plan(archive, GRAPH)
    dropped = set(before).difference(cancelling.unfinished(planner))
    count = len({key for asset, key in dropped if asset.partitions is BULLETINS})
    asked = cancelling.asked(planner.facts, GRAPH)
    if as_json:
        print_json({"bulletins_withdrawn": count, "asked": asked._asdict()})
    else:
        say(f"{counted(count, 'unfinished bulletin')} will not be downloaded.")
        say(asked)


def _cancel_runs(archive: Archive, spans: list[Span]) -> None:
    """First, or a backfill's next run would ask again."""
    if archive.settings.dagster_home.exists():
        from bocajarro_assets.orchestration.cancelling import cancel_runs
        from bocajarro_assets.orchestration.instance import open_instance

        with open_instance(archive) as instance:
            cancel_runs(instance, spans)
