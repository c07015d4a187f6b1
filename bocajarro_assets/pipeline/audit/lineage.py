"""What the archive recorded about one page, and about the steps around it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select

from bocajarro_assets.boc.addresses import (
    ARCHIVE,
    Address,
    PageKind,
    bulletin_address,
    year_address,
)
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.contracts import Step
from bocajarro_assets.pipeline.facts import load_facts_for
from bocajarro_assets.pipeline.planner import Planner, State
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.pages import Capture
from bocajarro_assets.store.tables import link, page

LINKS_STEP = {
    PageKind.ARCHIVE: graph.YEAR_LINKS,
    PageKind.YEAR_INDEX: graph.BULLETIN_LINKS,
    PageKind.BULLETIN_INDEX: graph.ARTICLE_LINKS,
}


@dataclass(frozen=True)
class StepRun:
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
class Link:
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
    downloaded_by: StepRun
    link: Link | None
    linked_by: StepRun | None


def parent_of(address: Address) -> Address | None:
    """The index that would list a page."""
    if address.kind is PageKind.YEAR_INDEX:
        return ARCHIVE
    if address.kind is PageKind.BULLETIN_INDEX:
        return year_address(address.year)
    return bulletin_address(address.year, address.bulletin) if address.bulletin else None


class Lineage:
    """Every query is bounded by one window, whatever the size of the archive."""

    def __init__(self, archive: Archive, connection: Connection) -> None:
        self._archive, self.connection = archive, connection
        self._planners: dict[str, Planner] = {}

    def planner(self, step: Step, key: str) -> Planner:
        if key not in self._planners:
            facts = load_facts_for(self._archive, self.connection, graph.STEPS, step, key)
            self._planners[key] = Planner(graph.STEPS, facts)
        return self._planners[key]

    def step_run(self, step: Step, key: str) -> StepRun:
        verdict = self.planner(step, key).verdict(step, key)
        entry = ledger.latest_entry(self.connection, step.name, key)
        return StepRun(
            step.name,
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
        own = (page.c.window_key == address.window) & (page.c.url == address.url)
        shown = {*self._latest(own), *(self._latest(page.c.id == used) if used else ())}
        parent = parent_of(address)
        return Trace(
            address.url,
            address.kind,
            [_download(each, used) for each in sorted(shown) if each.url == address.url],
            self.connection.execute(select(func.count()).where(own)).scalar_one(),
            self.step_run(graph.RAW_STEP_OF[address.kind], address.window),
            self._link(parent, address) if parent else None,
            self.step_run(LINKS_STEP[parent.kind], parent.window) if parent else None,
        )

    def _latest(self, condition: ColumnElement[bool]) -> list[Capture]:
        query = select(*page.c[Capture._fields]).where(condition)
        newest = query.order_by(page.c.created_at.desc(), page.c.id.desc()).limit(1)
        return list(map(Capture._make, self.connection.execute(newest)))

    def _link(self, parent: Address, address: Address) -> Link | None:
        query = select(link.c.id, link.c.page_id).where(
            link.c.window_key == parent.window, link.c.url == address.url
        )
        row = self.connection.execute(query).first()
        return Link(*row) if row else None


def _download(capture: Capture, used: int | None) -> PageDownload:
    fields = {
        name: value for name, value in capture._asdict().items() if name not in ("url", "name")
    }
    return PageDownload(**fields, used=capture.id == used)
