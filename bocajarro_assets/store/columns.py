"""Column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import JSON, BigInteger, Column, DateTime, Dialect, Integer, Text, TypeDecorator

Id = BigInteger().with_variant(Integer(), "sqlite")
Key = Text().with_variant(Text(collation="C"), "postgresql")
"""Text that sorts by its bytes, whatever the server's locale."""
CLOCK_SKEW = timedelta(minutes=5)
"""How far the clocks of two machines may disagree before one is taken to be wrong."""
INSTANT = timedelta(microseconds=1)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def is_ahead(moment: datetime) -> bool:
    """Whether a time that should be past was written by a clock that was ahead of this one."""
    return moment > now() + CLOCK_SKEW


def is_since(moment: datetime, cutoff: datetime) -> bool:
    """A time that has not come yet proves nothing to be recent."""
    return moment >= cutoff and not is_ahead(moment)


def python_type(column: Column[Any]) -> Any:
    """As an annotation."""
    kind = getattr(column.type, "impl_instance", column.type)
    if isinstance(kind, JSON):
        return Any
    return kind.python_type | None if column.nullable else kind.python_type
