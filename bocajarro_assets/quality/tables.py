"""What the checks found, and which of it users have accepted."""

from typing import NamedTuple

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Date,
    Integer,
    Table,
    Text,
    and_,
    func,
    select,
)

from bocajarro_assets.store.columns import Key, UtcTime
from bocajarro_assets.store.tables import KEPT, metadata

LEVELS = ("field", "record", "dataset", "time")

# One row for a bulletin or a year. The totals have columns so that `status` reads no JSON.
check_result = Table(
    "check_result",
    metadata,
    Column("window_key", Key, primary_key=True),
    *(Column(f"{level}_examined", Integer, nullable=False) for level in LEVELS),
    Column("counts", JSON, nullable=False),
)

finding = Table(
    "finding",
    metadata,
    Column("window_key", Key, primary_key=True),
    Column("check_name", Key, primary_key=True),
    Column("subject", Key, primary_key=True),
    Column("digest", Key, primary_key=True),
    Column("level", Text, nullable=False),
    Column("severity", Text, nullable=False),
    Column("crashed", Boolean, nullable=False),
    Column("seen", JSON, nullable=False),
)

# The digest is of what was seen, so a new defect of the same subject is not accepted with it.
acceptance = Table(
    "acceptance",
    metadata,
    *(Column(each.name, Key, primary_key=True) for each in finding.primary_key),
    Column("reason", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    info=KEPT,
)

status_snapshot = Table(
    "status_snapshot",
    metadata,
    Column("day", Date, primary_key=True),
    Column("totals", JSON, nullable=False),
    info=KEPT,
)

_SAME_DEFECT = [each == acceptance.c[each.name] for each in finding.primary_key]
FINDINGS_AND_ACCEPTANCES = finding.outerjoin(acceptance, and_(*_SAME_DEFECT))

Defect = tuple[str, str, str]
"""A check's name, a subject and a digest."""


class LevelTotals(NamedTuple):
    examined: int = 0
    errors: int = 0
    warnings: int = 0
    accepted: int = 0


def accepted_in(connection: Connection, partition: str) -> dict[Defect, str]:
    """The reason for each of a partition's accepted defects."""
    query = select(*acceptance.c["check_name", "subject", "digest", "reason"])
    rows = connection.execute(query.where(acceptance.c.window_key == partition))
    return {(name, subject, digest): reason for name, subject, digest, reason in rows}


def level_totals(connection: Connection) -> dict[str, LevelTotals]:
    sums = (func.coalesce(func.sum(check_result.c[f"{level}_examined"]), 0) for level in LEVELS)
    examined = connection.execute(select(*sums)).one()
    is_open = acceptance.c.reason.is_(None)
    query = select(
        finding.c.level,
        func.count().filter(is_open, finding.c.severity == "error"),
        func.count().filter(is_open, finding.c.severity == "warning"),
        func.count().filter(~is_open),
    )
    rows = connection.execute(query.select_from(FINDINGS_AND_ACCEPTANCES).group_by(finding.c.level))
    found = {level: counts for level, *counts in rows}
    return {
        level: LevelTotals(int(count), *found.get(level, ()))
        for level, count in zip(LEVELS, examined, strict=True)
    }
