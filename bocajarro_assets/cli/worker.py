"""`worker`: doing the UI's runs on another machine."""

from enum import StrEnum
from typing import Annotated

import typer

from bocajarro_assets.cli.output import tell
from bocajarro_assets.settings import load_settings
from bocajarro_assets.store.archive import Archive

app = typer.Typer()


class Work(StrEnum):
    DOWNLOAD = "download"
    DERIVE = "derive"


@app.command()
def worker(
    work: Annotated[
        list[Work] | None,
        typer.Option(
            "--queue", case_sensitive=False, help="Take only this queue's runs. Repeatable."
        ),
    ] = None,
    for_ui: Annotated[bool, typer.Option("--for-ui", hidden=True)] = False,
) -> None:
    """Do the runs that `ui` sends through RabbitMQ. Needs BOCAJARRO_BROKER_URL."""
    from bocajarro_assets.orchestration.instance import open_instance
    from bocajarro_assets.orchestration.queues import Queue, require_celery

    settings = load_settings()
    require_celery(settings)
    from bocajarro_assets.orchestration.celery_worker import serve

    queues = [Queue.HOME] if for_ui else [Queue(each) for each in dict.fromkeys(work or Work)]
    with Archive(settings) as archive, open_instance(archive) as instance:
        tell(f"Starting a worker for: {', '.join(queues)}")
        raise typer.Exit(serve(instance, settings, queues))
