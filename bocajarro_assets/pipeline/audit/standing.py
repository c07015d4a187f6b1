"""Whether a page is in the archive; if not, why not, and what would bring it."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind, bulletin_id
from bocajarro_assets.pipeline import graph
from bocajarro_assets.pipeline.audit.lineage import Lineage, StepRun, Trace, parent_of
from bocajarro_assets.pipeline.planner import State
from bocajarro_assets.store import failures, robots
from bocajarro_assets.store.failures import Failure, FailureKind

DERIVE = "bocajarro sync --offline"
_UNKNOWN = ", so what it lists is unknown"


class Status(StrEnum):
    ARCHIVED = "archived"
    NOT_LISTED = "not listed"
    NOT_ASKED = "not asked for"
    FORBIDDEN = "forbidden"
    GONE = "gone"
    FAILED = "failed"
    PENDING = "pending"


@dataclass(frozen=True)
class Standing:
    status: Status
    reason: str
    remedy: str | None = None
    next_try: datetime | None = None


def standing_of(lineage: Lineage, address: Address) -> Standing:
    trace = lineage.trace(address)
    failure = failures.latest(lineage.connection, address.window).get(address.url)
    last_seen = trace.downloads[-1].created_at if trace.downloads else None
    if failure and (last_seen is None or failure.created_at >= last_seen):
        return _after_failure(lineage, trace, failure)
    if last_seen:
        return Standing(Status.ARCHIVED, f"{address.url} is stored")
    # An annex is linked from its article, and an old bulletin's PDF may be from nowhere.
    if (parent := parent_of(address)) and not trace.link and address.kind not in PDF_KINDS:
        return not_listed_by(lineage, parent, trace.linked_by)
    if forbids(lineage, address):
        return _forbidden(address)
    step = graph.RAW_STEP_OF[address.kind]
    if not lineage.planner(step, address.window).facts.requests.cover(step.name, address.window):
        return Standing(Status.NOT_ASKED, f"no sync has asked for {address.url}", sync_for(address))
    if address.kind in PDF_KINDS and trace.downloaded_by.state is State.FRESH:
        return Standing(Status.NOT_ASKED, f"{address.url} would add no text, so no sync wants it")
    return Standing(Status.PENDING, f"{address.url} is yet to be downloaded", "bocajarro sync")


def not_listed_by(lineage: Lineage, index: Address, reading: StepRun | None) -> Standing:
    """For something that an index is not known to list: perhaps the index itself is lacking."""
    own = standing_of(lineage, index)
    if not lineage.trace(index).downloads:
        return replace(own, reason=own.reason.removesuffix(_UNKNOWN) + _UNKNOWN)
    if reading and (unread := unfinished(reading)):
        return own if own.status is Status.FAILED else unread
    again = f"{sync_for(index)} --refresh" if index.year else "bocajarro sync --latest 1"
    return Standing(Status.NOT_LISTED, f"no stored version of {index.url} lists it", again)


def unfinished(run: StepRun) -> Standing | None:
    """What a derived window that is not fresh means for the rows it lacks."""
    if run.state is State.FRESH:
        return None
    reason = f"{run.step} {run.window} is {run.state}: {run.reason}"
    if run.state is State.FAILED:
        return Standing(Status.FAILED, reason, None, run.next_try)
    return Standing(Status.PENDING, reason, DERIVE)


def forbids(lineage: Lineage, address: Address) -> bool | None:
    """None until the host's robots.txt has been fetched."""
    stored = robots.in_force(lineage.connection, address.origin)
    return (
        address.kind is not PageKind.ROBOTS and not stored.rules.allow(address) if stored else None
    )


def sync_for(address: Address) -> str:
    if address.bulletin:
        pdfs = " --pdfs" if address.kind in PDF_KINDS else ""
        return f"bocajarro sync --bulletin {bulletin_id(address.year, address.bulletin)}{pdfs}"
    return f"bocajarro sync --year {address.year}" if address.year else "bocajarro sync --latest 1"


def _after_failure(lineage: Lineage, trace: Trace, failure: Failure) -> Standing:
    address = failure.address
    reason = f"{address.url}, at {failure.created_at:%Y-%m-%d %H:%M} UTC: {failure.cause}"
    if failure.kind is not FailureKind.FORBIDDEN:
        return Standing(
            Status(failure.kind.value), reason, sync_for(address), trace.downloaded_by.next_try
        )
    if trace.downloaded_by.state is State.STALE and forbids(lineage, address) is False:
        return Standing(Status.PENDING, f"robots.txt now allows {address.url}", "bocajarro sync")
    return replace(_forbidden(address), reason=reason)


def _forbidden(address: Address) -> Standing:
    name = address.url.rpartition("/")[2]
    remedy = f"bocajarro import {name}" if address.kind in PDF_KINDS else None
    return Standing(Status.FORBIDDEN, f"robots.txt forbids {address.url}", remedy)
