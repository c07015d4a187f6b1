"""`plan`, `forget` and `wipe`: seeing and steering the planner."""

import sys
from collections import defaultdict
from itertools import groupby
from typing import Annotated, Any

import typer
from rich.filesize import decimal

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.assets.articles import ISSUERS_TOML
from bocajarro_assets.boc.issuers import parse_issuers
from bocajarro_assets.cli.options import Bulletins, Json, Years, open_archive, read_scope
from bocajarro_assets.cli.output import counted, duration, print_json, print_table, say, tell
from bocajarro_assets.datasets.tables import dataset_result
from bocajarro_assets.engine import deriving
from bocajarro_assets.engine.assets import DerivedAsset
from bocajarro_assets.engine.forecast import forecast
from bocajarro_assets.engine.planner import Verdict
from bocajarro_assets.engine.scheduler import plan as read_plan
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.store import issuers
from bocajarro_assets.store.disk import spare_bytes

app = typer.Typer()
_REASONS_SHOWN = 8


@app.command()
def plan(years: Years = None, bulletins: Bulletins = None, as_json: Json = False) -> None:
    """Each partition's state and reason, and what a sync would do. Changes nothing."""
    scope = read_scope(years, bulletins)
    with open_archive() as archive:
        planner = read_plan(archive, GRAPH, impatient=True)
        try:
            with archive.read() as connection:
                edited = issuers.pending_edit(archive, connection)
        except UsageError as mistake:
            tell(f"Warning: {mistake}")
        else:
            if edited is not None:
                planner.facts.sources[ISSUERS_TOML] = parse_issuers(edited)
        calendar, everything = planner.facts.calendar, not scope
        assets = {
            asset.name: {
                key: verdict
                for key, verdict in planner.verdicts(asset).items()
                if everything or scope.holds(asset.partitions, key, calendar)
            }
            for asset in GRAPH
        }
        expected, room = forecast(archive, planner, scope), spare_bytes(archive.settings)
    if as_json:
        partitions: list[dict[str, Any]] = [
            {"step": name, "window": key, "state": verdict.state, "reason": verdict.reason}
            for name, verdicts in assets.items()
            for key, verdict in verdicts.items()
        ]
        print_json({"sync": expected._asdict(), "spare_bytes": room, "windows": partitions})
        return
    rows = [row for name, verdicts in assets.items() for row in _rows(name, verdicts)]
    print_table(["asset", "state", "partitions", "which", "reason"], rows)
    say(
        f"A sync would make about {counted(expected.requests, 'request')} and derive "
        f"{counted(expected.derived_windows, 'partition')}, in about {duration(expected.seconds)}."
    )
    say(f"It would take about {decimal(expected.bytes)}, and the disk can spare {decimal(room)}.")
    if expected.bytes > room:
        say("It would stop before the disk is full. `sync --no-pdfs` needs far less.")


def _rows(asset: str, verdicts: dict[str, Verdict]) -> list[tuple[object, ...]]:
    """One for each state and reason. Where reasons are many, the rest of a state share a row."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, verdict in verdicts.items():
        groups[verdict.state, verdict.reason].append(key)
    rows: list[tuple[object, ...]] = []
    for state, places in groupby(sorted(groups), lambda place: place[0]):
        reasons = sorted(places, key=lambda place: -len(groups[place]))
        shown = [(groups[place], place[1]) for place in reasons[:_REASONS_SHOWN]]
        if rest := sorted(key for place in reasons[_REASONS_SHOWN:] for key in groups[place]):
            shown.append((rest, "other reasons; --json lists them all"))
        rows += [(asset, state, len(keys), _which(keys), reason) for keys, reason in shown]
    return rows


def _which(keys: list[str]) -> str:
    return ", ".join(keys) if len(keys) <= 3 else f"{keys[0]} … {keys[-1]}"


@app.command()
def forget(
    asset: Annotated[str, typer.Argument(help="A derived asset, such as articles.")],
    years: Years = None,
    bulletins: Bulletins = None,
    as_json: Json = False,
) -> None:
    """Mark derived partitions as not done, so that the next sync or sensor tick rebuilds them."""
    scope = read_scope(years, bulletins)
    chosen = {each.name: each for each in GRAPH}.get(asset.strip().lower().replace("-", "_"))
    if not isinstance(chosen, DerivedAsset):
        names = ", ".join(each.name for each in GRAPH.derived)
        hint = " To download pages again, use `bocajarro sync --refresh`." if chosen else ""
        raise UsageError(f"{asset!r} is not a derived asset. These are: {names}.{hint}")
    with open_archive() as archive:
        calendar = read_plan(archive, GRAPH).facts.calendar
        keys = deriving.forget(
            archive, chosen, lambda key: scope.holds(chosen.partitions, key, calendar)
        )
    if as_json:
        print_json({"step": chosen.name, "windows": keys})
    else:
        say(f"Forgot {counted(len(keys), 'partition')} of {chosen.name}.")


@app.command()
def wipe(
    years: Years = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Remove derived rows and results, never pages. `sync --offline` brings everything back."""
    chosen = read_scope(years).years
    with open_archive() as archive:
        if not yes:
            if not sys.stdin.isatty():
                raise UsageError("There is no terminal to ask on, so nothing was wiped. Add --yes.")
            count = sum(map(len, deriving.wipeable(archive, GRAPH, chosen).values()))
            question = (
                f"Remove what was derived for {', '.join(sorted(chosen)) or 'every year'} "
                f"({counted(count, 'partition')}) in {archive.settings.home}? Pages stay."
            )
            if not typer.confirm(question, err=True):
                raise BocajarroError("Nothing was wiped.")
        cleared = deriving.wipe(archive, GRAPH, chosen)
        if not chosen:
            with archive.write() as connection:
                connection.execute(dataset_result.delete())
        if cleared and archive.settings.dagster_home.exists():
            from bocajarro_assets.orchestration.instance import open_instance
            from bocajarro_assets.orchestration.mirror import Mirror

            with open_instance(archive) as instance:
                Mirror(instance, archive).mend()
    if as_json:
        print_json({"windows_wiped": cleared})
    elif cleared:
        say(f"Wiped: {', '.join(f'{asset} {count:,}' for asset, count in cleared.items())}.")
        say("`bocajarro sync --offline` brings everything back.")
    else:
        say("There was nothing to wipe.")
