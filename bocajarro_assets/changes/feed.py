"""What a copy of the archive must take in, and let go, to be up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection, select

from bocajarro_assets.changes.tables import LAST_CHANGE, article_change, note, take_turn
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import article
from bocajarro_assets.store.targets import Row

_NOTED = article_change.c
_ROWS_PER_READ = 50


def note_withheld(archive: Archive) -> None:
    """The rule is asked at the time of reading, so what it changes has to be looked for."""
    with archive.write() as connection:
        take_turn(connection)
        note(connection, _unnoted(connection))


def _unnoted(connection: Connection) -> list[Row]:
    hidden = withheld_ids(connection)
    noted = set(connection.scalars(select(_NOTED.id).where(_NOTED.withheld.is_(True))))
    return [{"id": each, "withheld": each in hidden} for each in sorted(hidden ^ noted)]


@contextmanager
def noted_snapshot(archive: Archive) -> Iterator[Connection]:
    """One in which `article_change` agrees with the rule."""
    while True:
        with archive.snapshot() as connection:
            if not _unnoted(connection):
                yield connection
                return
        note_withheld(archive)


class ChangeFeed:
    """The changes after a time, oldest first, in a `noted_snapshot`."""

    def __init__(self, connection: Connection, since: datetime, limit: int | None = None) -> None:
        self._connection = connection
        query = (
            select(article_change, article.c.id.label("held"))
            .outerjoin(article, article.c.id == _NOTED.id)
            .where(_NOTED.changed_at > since)
        )
        query = query.order_by(_NOTED.changed_at, _NOTED.id)
        # Articles from before this table share their bulletin's time, and so must share a page.
        if limit and (last := connection.execute(query.offset(limit - 1).limit(1)).first()):
            query = query.where(_NOTED.changed_at <= last.changed_at)
        self._changes = connection.execute(query).all()
        if any(each.digest is not None and each.held is None for each in self._changes):
            raise BocajarroError(
                "Some articles that changed were wiped. Run `bocajarro sync --offline` first."
            )
        # Not the clock's time: a change that is being committed may be earlier than that.
        newest = connection.scalar(LAST_CHANGE) or since
        self.next_since: datetime = self._changes[-1].changed_at if self._changes else newest
        self.more: bool = self.next_since < newest

    def batches(self, chosen: ArticleFilter) -> Iterator[tuple[list[Row], list[str]]]:
        """Rows of `article` to take in, and ids to let go."""
        query = select(article).where(*chosen.conditions(self._connection))
        for start in range(0, len(self._changes), _ROWS_PER_READ):
            batch = self._changes[start : start + _ROWS_PER_READ]
            shown = article.c.id.in_([each.id for each in batch if not each.withheld])
            rows = {row.id: row._asdict() for row in self._connection.execute(query.where(shown))}
            # One that was revised may have fitted the filter before.
            gone = [e.id for e in batch if e.id not in rows and (e.withheld or e.revised)]
            yield [rows[each.id] for each in batch if each.id in rows], gone
