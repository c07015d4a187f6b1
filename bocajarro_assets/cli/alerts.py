"""`alert`: saved searches, published as Atom feeds."""

from typing import Annotated, Any

import typer
from sqlalchemy import Connection

from bocajarro_assets import wording
from bocajarro_assets.alerts.feeds import all_matches, feed_entries, feed_path, feed_url
from bocajarro_assets.alerts.saving import (
    add_alert,
    check_urls,
    follow_the_gazette,
    is_followed,
    remove_alert,
    set_destinations,
)
from bocajarro_assets.alerts.tables import Alert, saved_alerts
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.cli import notifying
from bocajarro_assets.cli.deriving import derive_what_is_due
from bocajarro_assets.cli.options import (
    TAKES_WORDS,
    Issuer,
    Json,
    Kind,
    Section,
    Subsection,
    Titles,
    open_archive,
    read_query,
)
from bocajarro_assets.cli.output import counted, print_json, print_table, say, tell
from bocajarro_assets.engine.partitions import EVERYWHERE
from bocajarro_assets.search.query import in_titles
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.filters import read_filter

app = typer.Typer()
alert_app = typer.Typer(no_args_is_help=True, help="Saved searches, as Atom feeds or messages.")
app.add_typer(alert_app, name="alert")
alert_app.add_typer(notifying.app)


@alert_app.command(context_settings=TAKES_WORDS)
def add(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY", help="As for `search`.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The feed's name. By default, the query's words.")
    ] = None,
    section: Section = None,
    subsection: Subsection = None,
    issuer: Issuer = None,
    kind: Kind = None,
    titles: Titles = False,
    first: Annotated[
        str | None,
        typer.Option("--from", metavar="DATE", help="Start at this date instead of from now on."),
    ] = None,
    urls: Annotated[
        list[str] | None, typer.Option("--notify", metavar="URL", help=notifying.URL_HELP)
    ] = None,
    as_json: Json = False,
) -> None:
    """Watch new bulletins for a search. Each sync adds what it finds to the alert's feed."""
    query = in_titles(read_query(context, words), titles)
    chosen = read_filter(first, None, section, issuer, kind, subsection)
    with open_archive() as archive:
        services = check_urls(archive, urls or [])
        saved = add_alert(archive, query, chosen, name)
        set_destinations(archive, saved.name, services)
        began_following = follow_the_gazette(archive, GRAPH)
        if first:
            derive_what_is_due(archive, EVERYWHERE, [GRAPH["alert_matches"]])
        with archive.read() as connection:
            described = _described(archive.settings, connection, saved)
    if as_json:
        print_json(described | {"began_following": began_following})
        return
    after = f", after bulletin {saved.after_bulletin.replace('-', '/')}"
    say(
        f"The alert {saved.name} watches from {saved.since}{after if saved.after_bulletin else ''}."
    )
    if first:
        say(f"It matches {counted(described['matches'], 'archived article')}.")
    if described["entries"] < described["matches"]:
        say(f"A feed holds a year of matches, so it has the newest {described['entries']:,}.")
    if began_following:
        say("The archive was not following new bulletins, so this has asked for them from now on.")
    say("New matches arrive while `bocajarro ui` runs, or with each `bocajarro sync`.")
    say(f"Subscribe at {described['url']} while `bocajarro ui` or `bocajarro serve` runs.")
    say(f"The same feed is kept in {described['feed']}")
    notifying.say_where(services, saved.name)


@alert_app.command("list")
def list_(as_json: Json = False) -> None:
    """The saved searches, with their feeds."""
    with open_archive() as archive, archive.read() as connection:
        found = [_described(archive.settings, connection, a) for a in saved_alerts(connection)]
        if found and not is_followed(connection, GRAPH):
            tell(wording.say("en", "not following"))
    if as_json:
        print_json(found)
    elif found:
        headers = ["name", "query", "section", "subsection", "issuer", "kind", "since"]
        headers += ["matches", "url"]
        print_table(headers, [[each[header] for header in headers] for each in found])
        for each in found:
            notifying.say_deliveries(each["name"], each["destinations"])
    else:
        say("There are no alerts. `bocajarro alert add QUERY` saves one.")


@alert_app.command()
def remove(name: notifying.AlertName) -> None:
    """Stop watching, and delete the feed."""
    with open_archive() as archive:
        remove_alert(archive, name)
    say(f"Removed the alert {name}.")


def _described(settings: Settings, connection: Connection, alert: Alert) -> dict[str, Any]:
    counts = {
        "matches": len(all_matches(connection, alert)),
        "entries": len(feed_entries(connection, alert)),
    }
    sent_to = notifying.described_destinations(settings, alert.name)
    where = {"feed": feed_path(settings, alert.name), "url": feed_url(settings, alert.name)}
    return alert._asdict() | counts | {"destinations": sent_to} | where
