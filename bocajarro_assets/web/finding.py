"""Searching."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated

from fastapi import Depends, Query

from bocajarro_assets.boc.sections import KNOWN_SECTIONS
from bocajarro_assets.search.answers import Answer
from bocajarro_assets.search.query import in_titles
from bocajarro_assets.search.results import Hit, Order
from bocajarro_assets.store.filters import ArticleFilter, read_filter
from bocajarro_assets.web.visit import PageNumber, Reading, Visit

_PERIOD = "A year, a month or a day: 2024, 2024-04, 2024-04-18."


@dataclass(frozen=True, kw_only=True)
class Results(Answer):
    page: int
    limit: int


def _query(
    q: Annotated[
        str, Query(description='Words, "a phrase", OR, -word, word*; a name or date.')
    ] = "",
    titles: Annotated[bool, Query(description="Look for the words in titles alone.")] = False,
) -> str:
    return in_titles(q, titles)


FirstDay = Annotated[str, Query(alias="from", max_length=40, description=_PERIOD)]
LastDay = Annotated[str, Query(alias="to", max_length=40, description=_PERIOD)]
SectionName = Annotated[str, Query(max_length=200)]
IssuerName = Annotated[str, Query(max_length=1000, description="Any part of its name.")]


def read_chosen(
    visit: Visit,
    first: FirstDay = "",
    last: LastDay = "",
    section: SectionName = "",
    subsection: Annotated[str, Query(max_length=1000)] = "",
    issuer: IssuerName = "",
    kind: Annotated[str, Query(max_length=200)] = "",
) -> ArticleFilter:
    if _is_old_section(visit, section):
        return replace(read_filter(first, last, None, issuer, kind, subsection), section=section)
    return read_filter(first, last, section, issuer, kind, subsection)


Asked = Annotated[str, Depends(_query)]
Chosen = Annotated[ArticleFilter, Depends(read_chosen)]


def search(
    visit: Visit,
    query: Asked,
    chosen: Chosen,
    order: Order = Order.RELEVANCE,
    page: PageNumber = 1,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> Results:
    """Articles with marked excerpts, counts of all that match, and how much was archived.

    When they fill less than a page, `closest` has articles that lack some word. They count nowhere.
    """
    offset = (page - 1) * limit
    answer = visit.library.search.search(query, chosen, order=order, offset=offset, limit=limit)
    return Results(**vars(answer), page=page, limit=limit)


def path_of(hit: Hit) -> str:
    """It opens at the provision that matched."""
    return f"/articles/{hit.id}#{hit.anchor}" if hit.anchor else f"/articles/{hit.id}"


def year_period(asked: Mapping[str, str], year: int) -> dict[str, object]:
    """What a year's bar links to. It stays within the period asked for, as its count does."""
    whole = date(year, 1, 1), date(year, 12, 31)
    part = read_filter(asked.get("from"), asked.get("to")).within(*whole)
    if (part.first_day, part.last_day) == whole:
        return {"from": year, "to": year}
    return {"from": part.first_day, "to": part.last_day}


def _is_old_section(visit: Reading, section: str) -> bool:
    """An early bulletin may have a section of its own, which the counts list and link to."""
    if section in ("", *KNOWN_SECTIONS) or not section.isprintable():
        return False
    exactly = ArticleFilter(section=section)
    return visit.library.search.searcher.search(visit.connection, "", exactly, limit=0).total > 0
