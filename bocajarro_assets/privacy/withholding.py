"""The privacy rule. Every outlet asks it, at the time of reading, what to leave out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, func, or_, select

from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    SEDE,
    WHOLE,
    WWW,
    Address,
    article_id,
    bulletin_address,
    robots_address,
    split_bulletin_key,
)
from bocajarro_assets.boc.assembly import LAST_ADDRESSED_BY_POSITION, TextSource
from bocajarro_assets.boc.names import ArticleName, BulletinName, NumberName
from bocajarro_assets.boc.robots import NO_RULES, Rules
from bocajarro_assets.privacy import corrections
from bocajarro_assets.privacy import tables as withheld_names
from bocajarro_assets.privacy.robots_reach import Reach
from bocajarro_assets.references.tables import Reference, Resolution
from bocajarro_assets.store import robots
from bocajarro_assets.store.ledger import LAST_KEY, mark_query
from bocajarro_assets.store.lookup import bulletin_key_of, match_articles
from bocajarro_assets.store.tables import article, ledger_head, page
from bocajarro_assets.store.targets import Row

_KEY_LENGTH = len("2024-077")
_COLUMNS = ("id", "window_key", "position", "number", "published_on", "url", "pdf_url")
_COLUMNS_OF_SOURCES = ("page_id", "pdf_page_ids", "text_source")
_ROWS = select(*article.c[(*_COLUMNS, *_COLUMNS_OF_SOURCES)]).order_by(article.c.window_key)
_ROBOTS_STORED = select(func.count()).where(
    page.c.window_key == WHOLE,
    (page.c.url == robots_address(WWW).url) | (page.c.url == robots_address(SEDE).url),
)
_MARKS = select(mark_query().scalar_subquery(), _ROBOTS_STORED.scalar_subquery())


class Reason(StrEnum):
    ROBOTS = "robots.txt"
    HAND = "by hand"


@dataclass(frozen=True, eq=False)
class Withheld:
    """The same object is returned for as long as nothing that decides it changes."""

    reasons: Mapping[str, Reason]
    """By article id."""
    days: Sequence[date]
    """When each was published."""
    rule: "WithholdingRule"

    def __contains__(self, identifier: object) -> bool:
        return identifier in self.reasons

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(self.reasons)

    def count(self, first_day: date | None = None, last_day: date | None = None) -> int:
        """By period alone: how many match a query would confirm what they say."""
        first, last = first_day or date.min, last_day or date.max
        return sum(first <= day <= last for day in self.days)

    def references(self, found: Iterable[Reference]) -> list[Reference]:
        """Without those that withheld articles make. One that leads to them leads nowhere."""
        return [self._unlinked(each) for each in found if each.source_id not in self]

    def _unlinked(self, reference: Reference) -> Reference:
        candidates = tuple(each for each in reference.candidates if each not in self)
        if reference.target_article_id in self or (reference.candidates and not candidates):
            reference = replace(
                reference,
                status=Resolution.UNRESOLVED,
                target_article_id=None,
                target_bulletin=None,
            )
        return replace(reference, candidates=candidates)


class _Judged(NamedTuple):
    mark: object
    inputs: object
    """Those of the rule."""
    derived: object
    withheld: Withheld


_known: WeakKeyDictionary[Engine, _Judged] = WeakKeyDictionary()


def withheld(connection: Connection) -> Withheld:
    names = withheld_names.names(connection)
    mark, robots_stored = connection.execute(_MARKS).one()
    inputs, known = (robots_stored, names), _known.get(connection.engine)
    if known and known.inputs != inputs:
        known = None
    if known and known.mark == mark:
        return known.withheld
    rule = known.withheld.rule if known else _rule(connection, names)
    rule = rule.reaching(connection.scalars(rule.correcting))
    derived = rule.starts, _last_derived(connection, rule.starts)
    # Most of a sync is out of the rule's reach, and every request of the reader asks.
    same = known and known.derived == derived
    found = replace(known.withheld) if known and same else _evaluate(connection, rule)
    _known[connection.engine] = _Judged(mark, inputs, derived, found)
    return found


def _last_derived(connection: Connection, starts: Sequence[str]) -> object:
    """Changes whenever the rows of a bulletin whose key starts in one of these ways may have."""
    key, whole = ledger_head.c.window_key, [each for each in starts if len(each) == _KEY_LENGTH]
    within = [key.between(each, each + LAST_KEY) for each in set(starts).difference(whole)]
    reached = (ledger_head.c.step == "articles") & or_(key.in_(whole), *within)
    # A year's index dates the bulletins, and a correction may cite one by its date.
    listed = ledger_head.c.step == "bulletin_links"
    total = select(func.sum(ledger_head.c.ledger_id))
    return [connection.scalar(total.where(each)) for each in (reached, listed)]


def withheld_ids(connection: Connection) -> frozenset[str]:
    return withheld(connection).ids


def withheld_in(connection: Connection, rows: Sequence[Row]) -> dict[str, Reason]:
    """For rows of one bulletin, at a cost that does not grow with the archive."""
    rule = _rule(connection, withheld_names.names(connection))
    return rule.reaching(row["window_key"] for row in rows).among(connection, rows)


def _rule(connection: Connection, stored_names: Sequence[str]) -> "WithholdingRule":
    served = [robots.last_good(connection, origin) for origin in (WWW, SEDE)]
    www, sede = (each.rules if each else NO_RULES for each in served)
    return WithholdingRule(www, sede, stored_names)


def _evaluate(connection: Connection, rule: "WithholdingRule") -> Withheld:
    reasons: dict[str, Reason] = {}
    days: list[date] = []
    for partition, rows in _bulletins(connection, rule.starts):
        found = rule.judge(connection, partition, rows)
        reasons |= found
        days += [row["published_on"] for row in rows if row["id"] in found]
    return Withheld(reasons, days, rule)


class WithholdingRule:
    """Each host's robots.txt, and the names that the operator gave."""

    def __init__(self, www: Rules, sede: Rules, stored_names: Sequence[str]) -> None:
        self._pages = _reach(www, pdfs=False)
        self._pdfs = {WWW: _reach(www, pdfs=True), SEDE: _reach(sede, pdfs=True)}
        self._names: dict[str, list[BulletinName | ArticleName | NumberName]] = {}
        for name in map(withheld_names.read, stored_names):
            self._names.setdefault(bulletin_key_of(name), []).append(name)
        self._robots_starts = self._pages.starts.union(*(e.starts for e in self._pdfs.values()))
        self.starts = tuple(sorted({*self._names, *self._robots_starts}))
        """How the keys of the bulletins that it could touch start."""
        self.correcting = corrections.correcting_query(self._robots_starts)
        """Finds the others that it could touch, through their corrections."""

    def reaching(self, keys: Iterable[str]) -> "WithholdingRule":
        """The same rule, with these bulletins among its `starts`."""
        rule = copy(self)
        rule.starts = tuple(sorted({*self._names, *self._robots_starts, *keys}))
        return rule

    def forbids(self, address: Address) -> bool:
        """Whether robots.txt forbids one of a bulletin's pages or PDFs."""
        if address.kind in PDF_KINDS:
            return self._forbids_pdf(address.partition, address.url)
        return self._pages.forbids(address.partition, address.url)

    def forbids_index(self, partition: str) -> bool:
        return self.forbids(bulletin_address(*split_bulletin_key(partition)))

    def among(self, connection: Connection, rows: Sequence[Row]) -> dict[str, Reason]:
        """For some rows of one bulletin. A dataset's need not be in `article` any more."""
        if not rows or not (partition := rows[0]["window_key"]).startswith(self.starts):
            return {}
        stored = [row for _, own in _bulletins(connection, [partition]) for row in own]
        gone = {row["id"] for row in rows} - {row["id"] for row in stored}
        found = self.judge(
            connection, partition, stored + [row for row in rows if row["id"] in gone]
        )
        return {row["id"]: found[row["id"]] for row in rows if row["id"] in found}

    def judge(
        self, connection: Connection, partition: str, rows: Sequence[Row]
    ) -> dict[str, Reason]:
        """`rows` are all of the bulletin's: which one an address means depends on the others."""
        found = dict.fromkeys(self._named(partition, rows), Reason.HAND)
        forbidden = {*self._forbidden(connection, partition, rows)}
        forbidden.update(self._corrections(connection, partition))
        return found | {row["id"]: Reason.ROBOTS for row in rows if row["id"] in forbidden}

    def _corrections(self, connection: Connection, partition: str) -> Iterator[str]:
        """Those of forbidden articles. `withhold` lists the others for the operator to judge."""
        found = corrections.corrections_in(connection, partition) if self._robots_starts else {}
        keys = [key for key in found if key.startswith(tuple(self._robots_starts))]
        archived = dict(_bulletins(connection, keys))
        for key in keys:
            rows = archived.get(key, [])
            forbidden = set(self._forbidden(connection, key, rows))
            is_named = self.forbids_index(key) or (not rows and key in self._robots_starts)
            if is_named and len(forbidden) == len(rows):
                yield from found[key]  # The archive lacks the title that would tell which.
            elif forbidden:
                yield from corrections.about(connection, found[key], forbidden)

    def _named(self, partition: str, rows: Sequence[Row]) -> Iterator[str]:
        for name in self._names.get(partition, ()):
            if isinstance(name, BulletinName):
                yield from (row["id"] for row in rows)
            else:
                yield from match_articles(name, rows)

    def _forbidden(
        self, connection: Connection, partition: str, rows: Sequence[Row]
    ) -> Iterator[str]:
        index_forbidden = self.forbids_index(partition)
        pdfs = _text_giving_pdfs(connection, rows)
        ids = {row["id"] for row in rows}
        for row in rows:
            second_hand = row["page_id"] is None or row["text_source"] == TextSource.BULLETIN_PDF
            own_pdfs = [row["pdf_url"], *(pdfs[each] for each in row["pdf_page_ids"] or ())]
            if (
                (index_forbidden and second_hand)
                or any(self._pages.forbids(partition, url) for url in _page_urls(row, ids))
                or any(self._forbids_pdf(partition, url) for url in own_pdfs if url)
            ):
                yield row["id"]

    def _forbids_pdf(self, partition: str, url: str) -> bool:
        return self._pdfs[SEDE if url.startswith(SEDE) else WWW].forbids(partition, url)


_reach = lru_cache(maxsize=6)(Reach)


def _page_urls(row: Row, taken: set[str]) -> set[str]:
    """A recent article answers at its position and at its number, unless another does."""
    ids = {row["id"]}
    bulletin = split_bulletin_key(row["window_key"])
    if bulletin > LAST_ADDRESSED_BY_POSITION:
        items = filter(None, (row["position"], row["number"]))
        ids |= {article_id(*bulletin, item) for item in items} - taken
    urls = {f"{WWW}/boc/{each}.html" for each in ids}
    return urls | {row["url"].replace("/pda/", "/")} if row["url"] else urls


def _text_giving_pdfs(connection: Connection, rows: Sequence[Row]) -> dict[int, str]:
    ids = {each for row in rows for each in row["pdf_page_ids"] or ()}
    if not ids:
        return {}
    query = select(page.c.id, page.c.url).where(page.c.id.in_(ids))
    return {row.id: row.url for row in connection.execute(query)}


def _bulletins(connection: Connection, starts: Sequence[str]) -> Iterator[tuple[str, list[Row]]]:
    """The articles of each bulletin whose key starts in one of these ways."""
    keys = [start for start in starts if len(start) == _KEY_LENGTH]
    for start in sorted(set(starts).difference(keys)):
        within = article.c.window_key.between(start, start + LAST_KEY)
        keys += connection.scalars(select(article.c.window_key).where(within).distinct())
    keys = sorted(set(keys))
    for first in range(0, len(keys), 200):
        found = connection.execute(_ROWS.where(article.c.window_key.in_(keys[first : first + 200])))
        columns = list(found.keys())
        rows = (dict(zip(columns, row, strict=True)) for row in found.all())
        for partition, own in groupby(rows, lambda row: str(row["window_key"])):
            yield partition, list(own)
