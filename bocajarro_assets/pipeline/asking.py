"""Turning what a user asks for into requests, which the planner honours from then on."""

from collections.abc import Iterable, Sequence

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.pipeline.contracts import Step
from bocajarro_assets.pipeline.facts import known_bulletins, listed_years
from bocajarro_assets.pipeline.graph import (
    ARCHIVE_PAGE,
    ARTICLE_PAGES,
    BULLETIN_PAGE,
    PDFS,
    ROBOTS,
    YEAR_PAGE,
)
from bocajarro_assets.store import requests
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import LAST_KEY
from bocajarro_assets.store.requests import Request

HTML_STEPS = (BULLETIN_PAGE, ARTICLE_PAGES)


def bulletin_steps(*, pdfs: bool) -> tuple[Step, ...]:
    return (*HTML_STEPS, PDFS) if pdfs else HTML_STEPS


def ask(archive: Archive, wanted: Iterable[Request] = ()) -> None:
    """Whatever is asked for needs robots.txt and the archive page."""
    root = [Request(step.name, WHOLE, WHOLE) for step in (ROBOTS, ARCHIVE_PAGE)]
    with archive.write() as connection:
        requests.add(connection, [*root, *wanted])


def ask_windows(archive: Archive, steps: Sequence[Step], keys: Sequence[str]) -> None:
    ask(archive, (Request(step.name, key, key) for step in steps for key in keys))


def ask_from(archive: Archive, first_key: str, steps: Sequence[Step]) -> None:
    """A year or a bulletin, and everything after it, as it is published."""
    years = Request(YEAR_PAGE.name, first_key[:4], LAST_KEY)
    ask(archive, [years, *(Request(step.name, first_key, LAST_KEY) for step in steps)])


def ask_years(archive: Archive, years: Sequence[str], steps: Sequence[Step]) -> None:
    """Asking for the newest year is asking to keep up with the gazette."""
    ask_windows(archive, [YEAR_PAGE], years)
    ask(archive, (Request(step.name, year, year + LAST_KEY) for step in steps for year in years))
    newest = newest_year(archive)
    if current := [year for year in years if int(year) >= newest]:
        ask_from(archive, min(current), steps)


def ask_bulletins(archive: Archive, keys: Sequence[str], steps: Sequence[Step]) -> None:
    """One of the newest year also asks for those that are not listed yet."""
    ask_windows(archive, steps, keys)
    if keys and int(max(keys)[:4]) >= newest_year(archive):
        with archive.read() as connection:
            newest = max([*keys, *known_bulletins(connection)])
        ask_from(archive, newest + LAST_KEY, steps)


def newest_year(archive: Archive) -> int:
    with archive.read() as connection:
        return max(listed_years(connection), default=canary_date(now()).year)


def ask_pdfs_where_asked(archive: Archive) -> None:
    """Extend every earlier request for articles to their PDFs."""
    with archive.write() as connection:
        earlier = requests.of_step(connection, ARTICLE_PAGES.name)
        requests.add(connection, (each._replace(step=PDFS.name) for each in earlier))
