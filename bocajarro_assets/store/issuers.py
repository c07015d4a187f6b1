"""The accepted copy of `issuers.toml`, which every process and machine derives from."""

import socket
from datetime import datetime

from sqlalchemy import Connection, func, select

from bocajarro_assets.boc.issuers import Issuers, IssuersError, parse_issuers
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import INSTANT, now
from bocajarro_assets.store.tables import issuers_snapshot

_LATEST = (
    select(issuers_snapshot.c.content, issuers_snapshot.c.home)
    .order_by(issuers_snapshot.c.created_at.desc())
    .limit(1)
)


def accepted_text(connection: Connection, as_of: datetime | None = None) -> str:
    query = _LATEST.where(issuers_snapshot.c.created_at <= as_of) if as_of else _LATEST
    return str(connection.scalar(query) or "")


def accepted(connection: Connection) -> Issuers:
    return parse_issuers(accepted_text(connection))


def pending_edit(archive: Archive, connection: Connection) -> str | None:
    """The file's text, if it is valid and not the accepted one. A mistake raises `UsageError`."""
    if not archive.settings.is_main_home:
        return None
    path = archive.settings.issuers_file
    text, home = connection.execute(_LATEST).first() or ("", None)
    try:
        edited = path.read_text(encoding="utf-8-sig")
        parse_issuers(edited)
    except FileNotFoundError:
        # Only the home that gave the file can take it away: other machines never had it.
        return "" if text and home == _this_home(archive) else None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}: line {line} is not UTF-8. Save the file as UTF-8.") from None
    except (IssuersError, OSError) as error:
        raise UsageError(f"{path}: {error}. Nothing was changed.") from None
    return edited if edited != text else None


def accept_edit(archive: Archive) -> None:
    with archive.read() as connection:
        edited = pending_edit(archive, connection)
    if edited is not None:
        with archive.write() as connection:
            # After the last one, even if a clock that was ahead dated that.
            last = connection.scalar(select(func.max(issuers_snapshot.c.created_at)))
            moment = max(now(), last + INSTANT) if last else now()
            row = {"created_at": moment, "home": _this_home(archive), "content": edited}
            connection.execute(issuers_snapshot.insert(), row)


def _this_home(archive: Archive) -> str:
    return f"{socket.gethostname()}:{archive.settings.home}"


def restore_file(archive: Archive) -> None:
    """Give a home that has no `issuers.toml` the one that its archive last accepted."""
    with archive.read() as connection:
        text = accepted_text(connection)
    path = archive.settings.issuers_file
    if text and not path.exists():
        draft = path.with_suffix(".partial")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
