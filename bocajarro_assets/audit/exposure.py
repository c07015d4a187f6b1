"""How much of a stored page may be shown, given the articles that are withheld.

The rule names articles, and bytes can't be edited, so a page that might hold one is kept back.
"""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property

from sqlalchemy import Connection, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.audit.lineage import Lineage
from bocajarro_assets.boc.addresses import SEDE, Address, PageKind
from bocajarro_assets.boc.pages import defect_of
from bocajarro_assets.engine.planner import State
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.store import lookup, pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import page

_ABOUT_THE_PAGE = ("content-type", "date", "etag", "last-modified")
_OF_ALL_ARTICLES = (PageKind.BULLETIN_INDEX, PageKind.BULLETIN_PDF, PageKind.SUMMARY_PDF)


class Exposure(Enum):
    NOTHING = auto()
    METADATA = auto()
    BYTES = auto()


class Exposures:
    """For the pages of one partition."""

    def __init__(self, archive: Archive, connection: Connection, partition: str) -> None:
        self._connection, self._partition = connection, partition
        kept_back = withheld(connection)
        self._rule = kept_back.rule
        self._any_rule = bool(kept_back.rule.starts)
        self._guarded, self._shown = False, set[str]()
        if "-" not in partition or not partition.startswith(kept_back.rule.starts):
            return
        rows = lookup.bulletin_articles(connection, partition)
        # Pages that were not yet read into rows may hold articles that the rule will withhold.
        derived = Lineage(archive, connection).asset_run(GRAPH["articles"], partition)
        self._guarded = derived.state is not State.FRESH or any(
            row["id"] in kept_back for row in rows
        )
        stored = select(page.c.id, page.c.url).where(page.c.window_key == partition)
        urls = {each.id: each.url for each in connection.execute(stored)}
        hidden: set[str] = set()
        for row in rows:
            used = (urls.get(each) for each in (row["page_id"], *(row["pdf_page_ids"] or ())))
            owner = hidden if row["id"] in kept_back else self._shown
            owner.update(filter(None, (row["url"], row["pdf_url"], *used)))
        self._shown -= hidden

    def of(self, address: Address) -> Exposure:
        if address.kind in (PageKind.ROOT, PageKind.ROBOTS):
            # The front page may quote any bulletin, and robots.txt lists what is withheld.
            return Exposure.METADATA if self._any_rule else Exposure.BYTES
        if address.kind in _OF_ALL_ARTICLES and (
            self._rule.forbids(address) or self._rule.forbids_index(address.partition)
        ):
            return Exposure.METADATA
        if not self._guarded:
            return Exposure.BYTES
        if address.kind in _OF_ALL_ARTICLES:
            return Exposure.METADATA
        if address.url not in self._shown:
            return Exposure.NOTHING
        # Up to 2009 an article's PDF is whole printed pages, with its neighbours on them.
        alone = address.kind is PageKind.BULLETIN_ARTICLE or address.origin == SEDE
        return Exposure.BYTES if alone else Exposure.METADATA

    def shows_bytes(self, version: pages.Version) -> bool:
        """Not if they are some other page than their address names, which may be a withheld one."""
        if self.of(version.address) is not Exposure.BYTES:
            return False
        return not self._any_rule or self.is_its_page(version)

    def is_its_page(self, version: pages.Version) -> bool:
        content = pages.content(self._connection, version)
        return not defect_of(version.address, content, self._shelf.listed)

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self._connection, self._partition)


def about_the_page(headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The others may be about whoever asked for it: cookies, a proxy's name, an address."""
    return [(name, value) for name, value in headers if name.lower() in _ABOUT_THE_PAGE]
