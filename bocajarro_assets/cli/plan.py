"""`plan` and `forget`: seeing and steering the planner."""

from collections import defaultdict
from itertools import groupby
from typing import Annotated, Any

import typer

from bocajarro_assets.boc.issuers import parse_issuers
from bocajarro_assets.cli.options import Bulletins, Json, Years, open_archive, read_scope
from bocajarro_assets.cli.output import counted, print_json, print_table, say, tell
from bocajarro_assets.errors import UsageError
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.agenda import plan as read_plan
from bocajarro_assets.pipeline.contracts import DerivedStep
from bocajarro_assets.pipeline.forecast import forecast
from bocajarro_assets.pipeline.forgetting import forget as forget_windows
from bocajarro_assets.pipeline.planner import Verdict
from bocajarro_assets.store import issuers

app = typer.Typer()
_REASONS_SHOWN = 8


@app.command()
def plan(years: Years = None, bulletins: Bulletins = None, as_json: Json = False) -> None:
    """Each window's state and reason, and what a sync would do. Changes nothing."""
    scope = read_scope(years, bulletins)
    with open_archive() as archive:
        planner = read_plan(archive, impatient=True)
        try:
            with archive.read() as connection:
                edited = issuers.pending_edit(archive, connection)
        except UsageError as mistake:
            tell(f"Warning: {mistake}")
        else:
            if edited is not None:
                planner.facts.references[graph.ISSUERS_TOML.name] = parse_issuers(edited)
        calendar, everything = planner.facts.calendar, not scope
        steps = {
            step.name: {
                key: verdict
                for key, verdict in planner.verdicts(step).items()
                if everything or scope.holds(step.grain, key, calendar)
            }
            for step in graph.STEPS
        }
        expected = forecast(archive, planner, scope)
    if as_json:
        windows: list[dict[str, Any]] = [
            {"step": name, "window": key, "state": verdict.state, "reason": verdict.reason}
            for name, verdicts in steps.items()
            for key, verdict in verdicts.items()
        ]
        print_json({"sync": expected._asdict(), "windows": windows})
        return
    rows = [row for name, verdicts in steps.items() for row in _rows(name, verdicts)]
    print_table(["step", "state", "windows", "which", "reason"], rows)
    say(
        f"A sync would make about {counted(expected.requests, 'request')} and derive "
        f"{counted(expected.derived_windows, 'window')}, in about {_duration(expected.seconds)}."
    )


def _rows(step: str, verdicts: dict[str, Verdict]) -> list[tuple[object, ...]]:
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
        rows += [(step, state, len(keys), _which(keys), reason) for keys, reason in shown]
    return rows


def _which(keys: list[str]) -> str:
    return ", ".join(keys) if len(keys) <= 3 else f"{keys[0]} … {keys[-1]}"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@app.command()
def forget(
    step: Annotated[str, typer.Argument(help="A derived step, such as articles.")],
    years: Years = None,
    bulletins: Bulletins = None,
    as_json: Json = False,
) -> None:
    """Mark derived windows as not done, so that the next sync or sensor tick rebuilds them."""
    scope = read_scope(years, bulletins)
    chosen = graph.BY_NAME.get(step.strip().lower().replace("-", "_"))
    if not isinstance(chosen, DerivedStep):
        names = ", ".join(each.name for each in graph.STEPS if isinstance(each, DerivedStep))
        hint = " To download pages again, use `bocajarro sync --refresh`." if chosen else ""
        raise UsageError(f"{step!r} is not a derived step. These are: {names}.{hint}")
    with open_archive() as archive:
        calendar = read_plan(archive).facts.calendar
        keys = forget_windows(archive, chosen, lambda key: scope.holds(chosen.grain, key, calendar))
    if as_json:
        print_json({"step": chosen.name, "windows": keys})
    else:
        say(f"Forgot {counted(len(keys), 'window')} of {chosen.name}.")
