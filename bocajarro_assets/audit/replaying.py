"""A second archive, holding what the first had stored by some time."""

from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup import importing, kept_rows
from bocajarro_assets.backup.importing import Copier, ImportReport
from bocajarro_assets.engine.facts import load_facts
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.privacy.tables import withholding
from bocajarro_assets.privacy.withholding import Reason, withheld
from bocajarro_assets.scans.tables import reading, reading_pass
from bocajarro_assets.settings import INVENTED_MARKER, Settings
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.scanning import scan
from bocajarro_assets.store.tables import failure, issuers_snapshot, page

MARKER = "REPLAY.txt"
_FORBIDDEN_NOTE = "Forbidden by robots.txt when this replay was made."


def claim_home(source: Archive, into: Path, as_of: datetime) -> Settings:
    """Settings for an empty home, or for one where this same replay was begun."""
    own, home = source.settings, into.expanduser().resolve()
    if home.is_relative_to(own.home):
        raise UsageError(f"{into} is in this archive's own home. Choose a folder outside it.")
    url = source.engine.url
    origin = f"{url.host}:{url.port}/{url.database}" if own.database_url else own.home
    claim = f"A replay of the archive at {origin}, as of {as_of.astimezone(UTC).isoformat()}.\n"
    marker = home / MARKER
    if home.exists() and not home.is_dir():
        raise UsageError(f"{into} is not a folder.")
    claimed = marker.read_text(encoding="utf-8", errors="replace") if marker.is_file() else ""
    if claimed and claimed != claim:
        raise UsageError(f"{into} holds another replay. {claimed.strip()} Choose an empty folder.")
    if not claimed:
        if home.exists() and any(child != marker for child in home.iterdir()):
            raise UsageError(f"{into} is not empty. Choose a new or empty folder.")
        home.mkdir(parents=True, exist_ok=True)
        marker.write_text(claim, encoding="utf-8")
    if own.invented:
        (home / INVENTED_MARKER).write_bytes((own.home / INVENTED_MARKER).read_bytes())
    return own.model_copy(
        update={"home": home, "database_url": None, "broker_url": None, "read_scans": False}
    )


def copy_as_of(source: Archive, target: Archive, as_of: datetime) -> ImportReport:
    """Requests and alerts stay behind, so the copy neither downloads nor tells anyone anything."""
    with source.snapshot() as connection, Copier(target) as copier:
        _require_rows_to_judge(source, connection)
        # Today's, whatever the time: going back must not undo a decision to withhold.
        for rows in kept_rows.batches(connection, withholding):
            kept_rows.merge_rows(target, withholding, rows)
        # By name, because the copy's own robots.txt is that of its time.
        forbidden = [
            {"name": name, "note": _FORBIDDEN_NOTE, "created_at": now()}
            for name, reason in withheld(connection).reasons.items()
            if reason is Reason.ROBOTS
        ]
        kept_rows.merge_rows(target, withholding, forbidden)
        for table in (issuers_snapshot, failure, reading, reading_pass):
            for rows in kept_rows.batches(connection, table, table.c.created_at <= as_of):
                kept_rows.merge_rows(target, table, rows)
        issuers.restore_file(target)
        for scanned in scan(connection, page.c.created_at <= as_of):
            if scanned.damage:
                raise BocajarroError(
                    f"Page {scanned.row.id} ({scanned.row.url}) can't be copied: {scanned.damage}."
                )
            copier.add(scanned.download())
    importing.count_failures(target)
    return copier.report


def _require_rows_to_judge(source: Archive, connection: Connection) -> None:
    """Only an article that has its row can be found to be forbidden."""
    planner = Planner(GRAPH, load_facts(source, connection, GRAPH))
    within_reach = withheld(connection).rule.starts
    if any(key.startswith(within_reach) for key in planner.due(GRAPH["articles"])):
        raise BocajarroError(
            "Some bulletins that may hold withheld articles are not derived. "
            "Run `bocajarro sync --offline`, and then this again."
        )
