"""`withhold`: taking an article or a bulletin out of every outlet, by hand."""

from typing import Annotated

import typer

from bocajarro_assets.alerts.feeds import refresh_feeds
from bocajarro_assets.boc.names import BulletinName, Name
from bocajarro_assets.cli.options import Json, open_archive, read_owner
from bocajarro_assets.cli.output import counted, print_json, print_some, say
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.privacy import tables as withheld_names
from bocajarro_assets.privacy.repetitions import repeating_titles
from bocajarro_assets.privacy.withholding import Reason, withheld
from bocajarro_assets.store import lookup
from bocajarro_assets.store.archive import Archive

app = typer.Typer()


@app.command()
def withhold(
    ref: Annotated[
        str | None,
        typer.Argument(
            metavar="REF",
            help="An article or a bulletin, archived yet or not.",
        ),
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Show it again.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List all that is withheld.")] = False,
    note: Annotated[str | None, typer.Option(help="Why, for your own records.")] = None,
    as_json: Json = False,
) -> None:
    """Keep an article or a bulletin out of search, exports, feeds and the reader."""
    if listing == (ref is not None) or (listing and undo) or (note and (listing or undo)):
        raise UsageError("Use `withhold REF [--note TEXT]`, `withhold --undo REF` or `--list`.")
    with open_archive() as archive:
        if ref is None:
            _list(archive, as_json)
            return
        with archive.read() as connection:
            name = read_owner(connection, ref)
        with archive.write(lasting=True) as connection:
            names = (
                withheld_names.remove(connection, name)
                if undo
                else [withheld_names.add(connection, name, note)]
            )
        refresh_feeds(archive)
        now = _withheld_under(archive, name)
        with archive.read() as connection:
            repeating = {} if undo else repeating_titles(connection, now)
    still = ", ".join(f"{each} ({reason})" for each, reason in now.items())
    remark = f" Still withheld, by robots.txt or under another name: {still}." if now else ""
    if not names:
        raise BocajarroError(f"{ref} was not withheld by hand under that name.{remark}")
    if as_json:
        print_json({"removed" if undo else "added": names, "withheld": now, "repeating": repeating})
    elif undo:
        say(f"No longer withheld by hand: {', '.join(names)}.{remark}")
    elif now:
        say(f"Withheld {names[0]}: {counted(len(now), 'article')}. `--undo` shows it again.")
        print_some(
            "These later articles repeat a withheld title, and are still shown. "
            "`bocajarro withhold ID` hides one:",
            [f"{each}  {title}" for each, title in repeating.items()],
        )
    else:
        say(f"{names[0]} is not in the archive. It will be withheld when it arrives.")


def _withheld_under(archive: Archive, name: Name) -> dict[str, Reason]:
    with archive.read() as connection:
        reasons = withheld(connection).reasons
        ids = lookup.find_articles(connection, name)
        if isinstance(name, BulletinName):
            ids = [
                row["id"]
                for row in lookup.bulletin_articles(connection, lookup.bulletin_key_of(name))
            ]
    return {each: reasons[each] for each in ids if each in reasons}


def _list(archive: Archive, as_json: bool) -> None:
    with archive.read() as connection:
        entries, reasons = withheld_names.entries(connection), withheld(connection).reasons
    if as_json:
        by_hand = [each._asdict() for each in entries]
        print_json({"by_hand": by_hand, "withheld": dict(sorted(reasons.items()))})
        return
    say(f"Withheld: {counted(len(reasons), 'archived article')}.")
    print_some("By hand:", [f"{e.name}  {e.created_at:%Y-%m-%d}  {e.note or ''}" for e in entries])
    print_some("By robots.txt:", sorted(k for k, why in reasons.items() if why is Reason.ROBOTS))
