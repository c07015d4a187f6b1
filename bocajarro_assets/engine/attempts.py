"""What a run asks of a partition, and what it hears back."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import WHOLE
from bocajarro_assets.engine.assets import Asset
from bocajarro_assets.engine.planner import LONGEST_FAILURE_PAUSE, LONGEST_GAP_PAUSE, Planner
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import ledger
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.ledger import Attempt, Outcome

# The first pause, in units of BOCAJARRO_RETRY_PAUSE, and the longest. Each is four times the last.
FAILURE_PAUSES = 60, LONGEST_FAILURE_PAUSE
GAP_PAUSES = 900, LONGEST_GAP_PAUSE
_SHOWN_PROBLEMS = 5
_LOCK_STRIPES = 1021


@dataclass(frozen=True)
class Options:
    run_id: str | None = None
    impatient: bool = False
    """Try failed partitions now, without waiting out their pauses."""
    refresh_before: datetime | None = None
    """Download again the pages last seen before this time."""
    insistent: bool = False
    """Build an unpartitioned asset even if it has nothing to read."""
    is_revisit: bool = False
    """Nobody asked for this look, so an unchanged article is only noted in the ledger."""


@dataclass
class Result:
    asset: str
    key: str
    attempt: Attempt | None
    """The partition's last attempt, made now or earlier. None when it is blocked."""
    ran: bool = False
    changed: bool = False
    blocked: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    site_down: str | None = None

    @property
    def failed(self) -> bool:
        return self.attempt is not None and self.attempt.outcome == Outcome.FAILED


def standing(connection: Connection, asset: Asset, key: str) -> Result:
    """How a partition stands, without running it."""
    entry = ledger.latest_entry(connection, asset.name, key)
    if entry is None:
        return Result(asset.name, key, None, blocked="never run")
    return Result(asset.name, key, entry.attempt, details=entry.details)


def lock_name(asset: Asset, key: str) -> str:
    """Held while a partition's pages or rows are written. Many share one, so that they are few."""
    if key == WHOLE:
        return asset.name
    family = asset.name if asset.slow else "partition"  # Or others would wait for it.
    return f"{family}-{int(key.replace('-', '')) % _LOCK_STRIPES}"


def conclude(
    planner: Planner, settings: Settings, asset: Asset, attempt: Attempt, *, has_gaps: bool = False
) -> Attempt:
    """Stamp an attempt with what it was made from, and with when to try again."""
    key = attempt.window_key
    attempt = attempt._replace(
        code_version=asset.code_version,
        input_fingerprint=planner.input_fingerprint(asset, key, attempt),
    )
    if attempt.outcome != Outcome.FAILED and not has_gaps:
        return attempt
    last = planner.facts.heads[asset.name].get(key)
    streak = (last.streak if last else 0) + 1
    first, longest = FAILURE_PAUSES if attempt.outcome == Outcome.FAILED else GAP_PAUSES
    seconds = min(first * settings.retry_pause * 4 ** min(streak - 1, 20), longest.total_seconds())
    return attempt._replace(streak=streak, due_at=now() + timedelta(seconds=seconds))


def summarize(problems: list[str]) -> str | None:
    more = len(problems) - _SHOWN_PROBLEMS
    shown = problems[:_SHOWN_PROBLEMS] + ([f"and {more} more"] if more > 0 else [])
    return "; ".join(shown).replace("\0", "") or None
