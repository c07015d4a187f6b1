"""What the archive recorded about a page; and if it is absent, why, and what would bring it."""

from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, func, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import (
    ARCHIVE,
    PDF_KINDS,
    Address,
    PageKind,
    bulletin_address,
    year_address,
)
from bocajarro_assets.coverage.standing import DERIVE, Presence, Standing, Standings, sync_for
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.facts import load_facts_for
from bocajarro_assets.engine.planner import Planner, State
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.pages import Capture
from bocajarro_assets.store.tables import link, page

LINKS_STEP = {
    PageKind.ARCHIVE: GRAPH["year_links"],
    PageKind.YEAR_INDEX: GRAPH["bulletin_links"],
    PageKind.BULLETIN_INDEX: GRAPH["article_links"],
}
_COUNT = select(func.count()).where(
    page.c.window_key == bindparam("partition"), page.c.url == bindparam("url")
)


@dataclass(frozen=True)
class AssetRun:
    step: str
    window: str
    state: State
    reason: str
    code_version: str | None
    run_id: str | None
    """Dagster's. None after an import or a `forget`, which are not runs."""
    recorded_at: datetime | None
    next_try: datetime | None


@dataclass(frozen=True)
class PageDownload:
    id: int
    created_at: datetime
    sha256: str
    size: int
    status: int
    source: str
    shared_content_with_page_id: int | None
    used: bool
    """Whether the row, or the link, was made from it."""


@dataclass(frozen=True)
class FoundLink:
    id: int
    page_id: int
    """The download that it was first found in."""


@dataclass(frozen=True)
class Trace:
    url: str
    name: PageKind
    downloads: list[PageDownload]
    """The one that was used, and the latest."""
    download_count: int
    downloaded_by: AssetRun
    link: FoundLink | None
    linked_by: AssetRun | None


def parent_of(address: Address) -> Address | None:
    """The index that would list a page."""
    if address.kind is PageKind.YEAR_INDEX:
        return ARCHIVE
    if address.kind is PageKind.BULLETIN_INDEX:
        return year_address(address.year)
    return bulletin_address(address.year, address.bulletin) if address.bulletin else None


class Lineage:
    """Every query is bounded by one partition, whatever the size of the archive."""

    def __init__(self, archive: Archive, connection: Connection) -> None:
        self._archive, self.connection = archive, connection
        self._planners: dict[str, Planner] = {}
        self.standings = Standings(connection)

    def asset_run(self, asset: Asset, key: str) -> AssetRun:
        if key not in self._planners:
            facts = load_facts_for(self._archive, self.connection, GRAPH.jobs[asset.job], key)
            self._planners[key] = Planner(GRAPH, facts)
        verdict = self._planners[key].verdict(asset, key)
        entry = ledger.latest_entry(self.connection, asset.name, key)
        return AssetRun(
            asset.name,
            key,
            verdict.state,
            verdict.reason,
            entry.attempt.code_version or None if entry else None,
            entry.run_id if entry else None,
            entry.created_at if entry else None,
            entry.attempt.due_at if entry else None,
        )

    def chain(self, address: Address | None, used: int | None = None) -> list[Trace]:
        """From a page up to the archive page, through the download that held each link."""
        if address is None:
            return []
        trace = self.trace(address, used)
        return [trace, *self.chain(parent_of(address), trace.link.page_id if trace.link else None)]

    def trace(self, address: Address, used: int | None = None) -> Trace:
        own = pages.captures(self.connection, address.partition, every=False)[address.url]
        shown = [each for each in own if each.id == used or each is own[-1]]
        parent = parent_of(address)
        return Trace(
            address.url,
            address.kind,
            [_download(each, used) for each in shown],
            self.connection.execute(
                _COUNT, {"partition": address.partition, "url": address.url}
            ).scalar_one(),
            self.asset_run(GRAPH.downloader_of(address.kind), address.partition),
            self._link(parent, address) if parent else None,
            self.asset_run(LINKS_STEP[parent.kind], parent.partition) if parent else None,
        )

    def _link(self, parent: Address, address: Address) -> FoundLink | None:
        query = select(link.c.id, link.c.page_id).where(
            link.c.window_key == parent.partition, link.c.url == address.url
        )
        row = self.connection.execute(query).first()
        return FoundLink(*row) if row else None


def _download(capture: Capture, used: int | None) -> PageDownload:
    shared = (each.name for each in fields(PageDownload) if each.name != "used")
    return PageDownload(
        **{name: getattr(capture, name) for name in shared}, used=capture.id == used
    )


_UNKNOWN = ", so what it lists is unknown"


def standing_of(lineage: Lineage, address: Address) -> Standing:
    """For any address, even one that nothing links to."""
    own = lineage.standings.of_page(address)
    if own.held or address.url in lineage.standings.failures(address.partition):
        return own
    trace = lineage.trace(address)
    # An annex is linked from its article, and an old bulletin's PDF may be from nowhere.
    if (parent := parent_of(address)) and not trace.link and address.kind not in PDF_KINDS:
        return not_listed_by(lineage, parent, trace.linked_by)
    is_settled = own.status is Presence.PENDING and trace.downloaded_by.state is State.FRESH
    if address.kind in PDF_KINDS and is_settled:
        return Standing(Presence.NOT_ASKED, f"{address.url} would add no text, so no sync wants it")
    return own


def not_listed_by(lineage: Lineage, index: Address, reading: AssetRun | None) -> Standing:
    """For something that an index is not known to list: perhaps the index itself is lacking."""
    own = standing_of(lineage, index)
    if not lineage.trace(index).downloads:
        return replace(own, reason=own.reason.removesuffix(_UNKNOWN) + _UNKNOWN)
    if reading and (unread := unfinished(reading)):
        return own if own.status is Presence.FAILED else unread
    again = f"{sync_for(index)} --refresh" if index.year else "bocajarro sync --latest 1"
    return Standing(Presence.NOT_LISTED, f"no stored version of {index.url} lists it", again)


def unfinished(run: AssetRun) -> Standing | None:
    """What a derived partition that is not fresh means for the rows it lacks."""
    if run.state is State.FRESH:
        return None
    reason = f"{run.step} {run.window} is {run.state}: {run.reason}"
    if run.state is State.FAILED:
        return Standing(Presence.FAILED, reason, None, run.next_try, unreadable=True)
    return Standing(Presence.PENDING, reason, DERIVE)
