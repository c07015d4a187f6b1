"""Runs the simulated site as a process of its own, and prints its URL once it is ready."""

import signal
import threading
from contextlib import suppress
from typing import Annotated

import typer

from bocajarro_assets.demo.gazette import FULL_YEARS, Gazette
from bocajarro_assets.demo.server import serve


def main(
    first_year: Annotated[int, typer.Option(help="The first year.")] = FULL_YEARS[0],
    last_year: Annotated[int, typer.Option(help="The last year.")] = FULL_YEARS[-1],
    bulletins: Annotated[int, typer.Option(help="Bulletins in a year.")] = 5,
    articles: Annotated[int, typer.Option(help="Articles in a bulletin.")] = 4,
    full_size: Annotated[bool, typer.Option(help="Use real counts and lengths instead.")] = False,
    seed: Annotated[int, typer.Option(help="Another seed gives another text.")] = 0,
    latency: Annotated[float, typer.Option(min=0, help="Seconds before each answer.")] = 0.0,
    gzip: Annotated[bool, typer.Option(help="Compress for clients that accept it.")] = False,
    prerender: Annotated[bool, typer.Option(help="Write all pages into memory first.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
) -> None:
    """Serve an invented gazette on loopback. Ctrl-C stops it and prints how much was asked."""
    if first_year > last_year:
        raise typer.BadParameter("--first-year is after --last-year")
    try:
        years = range(first_year, last_year + 1)
        gazette = Gazette(years, bulletins, articles, seed, realistic=full_size)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
    if prerender:
        gazette.prerender()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serve(gazette, latency, gzip=gzip, record=False, port=port) as site:
        with suppress(KeyboardInterrupt):
            print(site.url, flush=True)
            threading.Event().wait()
        print(f"requests: {site.count()}, pages: {len(site.counts())}")


if __name__ == "__main__":
    typer.run(main)
