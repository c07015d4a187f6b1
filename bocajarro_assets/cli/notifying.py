"""`alert notify`, `test` and `matches`: getting an alert's matches out of the archive."""

from typing import Annotated, Any

import typer

from bocajarro_assets.alerts.delivering import send_test
from bocajarro_assets.alerts.destinations import destinations, destinations_file
from bocajarro_assets.alerts.feeds import feed_entries, link_to
from bocajarro_assets.alerts.saving import check_urls, find_alert, set_destinations
from bocajarro_assets.alerts.tables import saved_alerts
from bocajarro_assets.cli.options import From, Json, open_archive
from bocajarro_assets.cli.output import print_json, say, tell
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import read_filter

app = typer.Typer()
AlertName = Annotated[str, typer.Argument(help="As `alert list` gives it.")]
URL_HELP = "An Apprise URL to send new matches to: email, Telegram, Slack or webhook. Repeatable."


@app.command()
def notify(
    name: AlertName,
    urls: Annotated[list[str] | None, typer.Argument(metavar="URL...", help=URL_HELP)] = None,
    stop: Annotated[bool, typer.Option("--stop", help="Send it nowhere.")] = False,
) -> None:
    """Say where an alert is sent. These URLs take the place of those that it had."""
    if stop == bool(urls):
        raise UsageError("Give one or more URLs, or --stop.")
    with open_archive() as archive:
        alert = find_alert(archive, name)
        services = check_urls(archive, urls or [])
        set_destinations(archive, alert.name, services)
    say_where(services, alert.name)


def say_where(services: dict[str, str], name: str) -> None:
    if services:
        say(f"Matches in bulletins still to come are sent by {', '.join(services.values())}.")
        say(f"`bocajarro alert test {name}` sends a trial message.")
    else:
        say(f"It goes only to its feed. `bocajarro alert notify {name} URL` would send it too.")


@app.command()
def test(name: AlertName) -> None:
    """Send a trial message to each of an alert's URLs."""
    with open_archive() as archive:
        outcomes = send_test(archive.settings, find_alert(archive, name))
    if not outcomes:
        raise BocajarroError(f"It is sent nowhere. Run `bocajarro alert notify {name} URL`.")
    for service, failure in outcomes:
        say(f"{service}: {f'failed. {failure}' if failure else 'sent.'}")
    if any(failure for _, failure in outcomes):
        raise typer.Exit(1)


@app.command()
def matches(name: AlertName, first: From = None, as_json: Json = False) -> None:
    """What is in an alert's feed, newest first: the id, date, link and title, between tabs."""
    chosen = read_filter(first)
    with open_archive() as archive, archive.read() as connection:
        found = [
            row._asdict() | {"link": link_to(archive.settings, row)}
            for row in feed_entries(connection, find_alert(archive, name))
            if row.published_on >= (chosen.first_day or row.published_on)
        ]
    if as_json:
        print_json(found)
        return
    for row in found:
        say("\t".join(str(row[column]) for column in ("id", "published_on", "link", "title")))


def tell_if_sent_nowhere(archive: Archive) -> None:
    """After a restore, which brings back the alerts and not their URLs."""
    with archive.read() as connection:
        names = [each.name for each in saved_alerts(connection)]
    if names and not destinations(archive.settings):
        tell(
            f"A backup holds no URLs, so these alerts go only to their feeds: {', '.join(names)}. "
            f"To send them, copy {destinations_file(archive.settings).name} from the old home, "
            "or run `bocajarro alert notify NAME URL`."
        )


def described_destinations(settings: Settings, name: str) -> list[dict[str, Any]]:
    own = (each for each in destinations(settings) if each.alert == name)
    return [each.model_dump(include={"service", "failure", "log"}) for each in own]


def say_deliveries(name: str, described: list[dict[str, Any]]) -> None:
    for each in described:
        sent = [delivery["created_at"] for delivery in each["log"] if not delivery["failure"]]
        state = f"last sent {sent[-1]:%Y-%m-%d %H:%M} UTC" if sent else "nothing sent yet"
        if each["failure"]:
            state = f"failed, and will be tried again. {each['failure']}"
        say(f"{name} by {each['service']}: {state}")
