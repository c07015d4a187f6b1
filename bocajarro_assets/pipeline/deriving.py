"""Running one derived window: all its rows are replaced in one transaction, or none."""

import logging
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from bocajarro_assets.pipeline.attempts import Options, Result, conclude, summarize
from bocajarro_assets.pipeline.contracts import DerivedStep, Source
from bocajarro_assets.pipeline.planner import Planner
from bocajarro_assets.store import ledger
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint

logger = logging.getLogger(__name__)


def derive_window(
    archive: Archive, planner: Planner, step: DerivedStep, key: str, options: Options
) -> Result:
    last = planner.facts.heads[step.name].get(key)
    try:
        return _replace(archive, planner, step, key, options, last)
    except OperationalError:
        raise  # The database is full or away: nothing could be recorded either.
    except Exception as error:
        logger.debug("%s %s crashed", step.name, key, exc_info=True)
        cause = f"{type(error).__name__}: {getattr(error, 'orig', error)}"
        crashed = (last or Attempt(step.name, key, Outcome.FAILED))._replace(
            outcome=Outcome.FAILED, reason=summarize([cause])
        )
        crashed = conclude(planner, archive.settings, step, crashed)
        with archive.write() as connection:
            ledger.record(connection, crashed, options.run_id)
        return Result(step.name, key, crashed, ran=True)


def _replace(
    archive: Archive,
    planner: Planner,
    step: DerivedStep,
    key: str,
    options: Options,
    last: Attempt | None,
) -> Result:
    with archive.read() as connection:
        derived = step.derive(Source(archive, connection, key, planner.facts))
    attempt = Attempt(
        step.name,
        key,
        Outcome.FAILED if derived.problems else Outcome.DONE,
        output_fingerprint=derived.fingerprint,
        facet_fingerprint=None if derived.facet is None else fingerprint(derived.facet),
        reason=summarize(list(dict.fromkeys(derived.problems))),
        **derived.counts._asdict(),
    )
    attempt = conclude(planner, archive.settings, step, attempt)
    details: dict[str, Any] = dict(derived.details)
    if derived.check:
        details["check"] = derived.check._asdict()
    changed = last is None or last.output_fingerprint != attempt.output_fingerprint
    with archive.write() as connection:
        if changed or (last and last.outcome != Outcome.DONE):
            for target, rows in zip(step.targets, derived.rows, strict=True):
                target.replace(connection, key, rows)
        ledger.record(connection, attempt, options.run_id, details)
    return Result(step.name, key, attempt, ran=True, changed=changed, details=details)


def clear_window(
    connection: Connection, step: DerivedStep, key: str, reason: str, run_id: str | None = None
) -> Attempt:
    """Remove a window's rows. The caller holds its lock."""
    for target in step.targets:
        target.replace(connection, key, [])
    attempt = Attempt(step.name, key, Outcome.CLEARED, reason=reason)
    ledger.record(connection, attempt, run_id)
    return attempt
