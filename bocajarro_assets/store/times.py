"""A moment, as people type it and as commands print it."""

from datetime import UTC, date, datetime, time

from bocajarro_assets.errors import UsageError


def read_time(text: str, of_day: time = time.max) -> datetime:
    """In UTC unless it says otherwise. A date alone takes `of_day`."""
    try:
        if len(text.strip()) <= len("2024-04-18"):
            return datetime.combine(date.fromisoformat(text.strip()), of_day, UTC)
        moment = datetime.fromisoformat(text.strip().upper().removesuffix(" UTC"))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"{text!r} is not a time. Write 2024-04-18 or 2024-04-18T09:30.") from None


def read_since(text: str) -> datetime:
    return read_time(text, time.min)


def spell_time(moment: datetime) -> str:
    """With no "+", which an address would read as a space."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
