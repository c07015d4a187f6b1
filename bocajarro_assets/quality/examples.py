"""Giving each failure its title, its own cause and somewhere to open."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection, bindparam, func, select

from bocajarro_assets.boc.addresses import (
    WWW,
    Address,
    bulletin_address,
    known_address,
    split_bulletin_key,
    year_address,
)
from bocajarro_assets.coverage.sentences import for_anyone
from bocajarro_assets.coverage.standing import Presence, Standing, Standings
from bocajarro_assets.quality.advice import OF_ANNEXES, bulletin_of
from bocajarro_assets.quality.report import Example
from bocajarro_assets.scans.progress import articles_behind
from bocajarro_assets.store import lookup
from bocajarro_assets.store.tables import article

_ROW = select(article.c.title, func.coalesce(article.c.url, article.c.pdf_url).label("url")).where(
    article.c.id == bindparam("id")
)
_OF_BULLETIN_PDFS = "pdf_bulletin_read"
_OF_WRONG_PAGES = "page_identity"
_OF_ITS_OWN_PAGE = ("links_served", "still_served", _OF_WRONG_PAGES, "year_page_identity")


def rank(connection: Connection, standings: Standings, failures: list[Example]) -> None:
    """Says which can be mended, and puts those first. It is quick enough for all of them."""
    unread = articles_behind(connection) if failures else set()
    for each in failures:
        if each.check == _OF_WRONG_PAGES and _is_unlisted(connection, each.subject):
            each.mendable = False  # No sync asks for it, so none can replace it.
        elif pages := _pages_at_fault(each):
            each.mendable = each.advice.mendable and any(map(standings.may_come, pages))
        elif each.check == OF_ANNEXES:
            each.mendable = each.subject in unread
        else:
            each.mendable = each.advice.mendable
    failures.sort(key=lambda each: each.urgency)


def _is_unlisted(connection: Connection, subject: str) -> bool:
    return "/" in subject and not connection.execute(_ROW, {"id": subject}).first()


def described(
    connection: Connection, standings: Standings, examples: Iterable[Example]
) -> list[Example]:
    return [each if each.withheld else _described(connection, standings, each) for each in examples]


def _described(connection: Connection, standings: Standings, example: Example) -> Example:
    subject, key = example.subject, bulletin_of(example.subject)
    if row := connection.execute(_ROW, {"id": subject}).first():
        title, opens = row.title, subject
    elif key and lookup.bulletin_row(connection, *split_bulletin_key(key)):
        title, opens = None, key
    else:
        title, opens = None, (key or subject)[:4]
    url = (row and row.url) or page_of(subject if subject.startswith("https://") else opens)
    cause = None if example.passed or example.crashed else _cause(standings, example)
    return replace(example, title=title, opens=opens, url=url, cause=cause and for_anyone(cause))


def _cause(standings: Standings, example: Example) -> Standing | None:
    if example.check == _OF_BULLETIN_PDFS:
        found = [standings.of_bulletin(example.subject)]
    else:
        found = [standings.of_page(each) for each in _pages_at_fault(example)]
    return next((each for each in found if each.status is not Presence.ARCHIVED), None)


def _pages_at_fault(example: Example) -> list[Address]:
    subject = example.subject
    if example.crashed:
        return []
    if example.check == OF_ANNEXES:
        return [known_address(url) for urls in example.seen for url in urls.split()]
    if example.check not in _OF_ITS_OWN_PAGE:
        return []
    if subject.startswith("https://"):
        return [known_address(subject)]
    # These checks name an article after the address of its page.
    return [known_address(f"{WWW}/boc/{subject}.html" if "/" in subject else page_of(subject))]


def page_of(subject: str) -> str:
    """The nearest page that a subject alone can name: an article's address is never built."""
    if subject.startswith("https://"):
        return subject
    key = bulletin_of(subject)
    return (bulletin_address(*split_bulletin_key(key)) if key else year_address(int(subject))).url
