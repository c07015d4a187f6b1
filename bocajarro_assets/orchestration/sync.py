"""`bocajarro sync`, and what it has to report."""

from dataclasses import dataclass, field
from itertools import takewhile

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.orchestration.instance import (
    open_instance,
    register_windows,
    restore_materializations,
)
from bocajarro_assets.orchestration.runs import fail_dead_runs
from bocajarro_assets.orchestration.session import NoProgress, Progress, Session
from bocajarro_assets.orchestration.walk import Walk
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.contracts import RawStep
from bocajarro_assets.pipeline.progress import failed_windows, standing_failures
from bocajarro_assets.pipeline.runner import Runner
from bocajarro_assets.pipeline.selection import Selection
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt


@dataclass
class Summary:
    pages_new: int = 0
    pages_unchanged: int = 0
    bytes: int = 0
    derived: dict[str, int] = field(default_factory=dict)
    """Windows recomputed, by step."""
    restored: int = 0
    """Materializations that Dagster's storage lacked."""
    gaps: list[Failure] = field(default_factory=list)
    """Pages in scope that are gone or forbidden."""
    failed: list[Attempt] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    nothing_asked: bool = False
    stopped: bool = False

    @property
    def ok(self) -> bool:
        return not (self.failed or self.errors or self.stopped)


def sync(runner: Runner, selection: Selection, progress: Progress | None = None) -> Summary:
    """Setting `runner.stop` ends it cleanly, and the same selection resumes it."""
    archive, restored = runner.archive, 0
    issuers.accept_edit(archive)
    with open_instance(archive) as instance:
        fail_dead_runs(instance, archive)
        session = Session(instance, runner, progress or NoProgress())
        walk = Walk(archive, session, selection)
        walk.run()
        if not session.stopped:
            register_windows(instance, walk.planner)
            restoring = restore_materializations(instance, archive, walk.planner)
            restored = sum(1 for _ in takewhile(lambda _: not session.stopped, restoring))
            session.show_failures()
    facts, offline = walk.planner.facts, selection.offline
    failed = [
        last
        for last in failed_windows(facts)
        if _in_scope(walk, last) and not (offline and isinstance(graph.BY_NAME[last.step], RawStep))
    ]
    return Summary(
        session.totals["pages new"],
        session.totals["pages unchanged"],
        session.totals["bytes"],
        dict(session.derived),
        restored,
        gaps=[] if offline else _gaps(archive, walk),
        failed=failed,
        errors=[session.site_down, *walk.errors] if session.site_down else walk.errors,
        nothing_asked=not (offline or facts.requests.cover(graph.ROBOTS.name, WHOLE)),
        stopped=session.stopped,
    )


def _in_scope(walk: Walk, last: Attempt) -> bool:
    grain = graph.BY_NAME[last.step].grain
    return walk.scope.holds(grain, last.window_key, walk.planner.facts.calendar)


def _gaps(archive: Archive, walk: Walk) -> list[Failure]:
    """Of the windows that were named or, with none named, of those that were tried."""
    with archive.read() as connection:
        return [
            failure
            for step in (graph.BULLETIN_PAGE, graph.ARTICLE_PAGES, graph.PDFS)
            for key, last in sorted(walk.planner.facts.heads[step.name].items())
            if last.gone or last.forbidden
            if (_in_scope(walk, last) if walk.scope else (step.name, key) in walk.tried)
            for failure in standing_failures(connection, step, key)
            if failure.kind is not FailureKind.FAILED
        ]
