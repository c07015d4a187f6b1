"""What one request reads from: a connection, what is withheld just then, and the shared caches."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Query, Request
from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.privacy.withholding import Withheld, withheld
from bocajarro_assets.search.answers import ArchiveSearch
from bocajarro_assets.store.archive import Archive

T = TypeVar("T")

YearNumber = Annotated[int, Path(ge=FIRST_YEAR, le=2099)]
BulletinNumber = Annotated[int, Path(ge=1, le=999)]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000, description="Which page of the list.")]


class RefusalError(Exception):
    """Its message is one of the reader's own sentences, so it can quote nothing."""

    def __init__(self, status: int, wording: str) -> None:
        self.status, self.wording = status, wording


class Latest:
    """Keeps the last value computed, until the state that it was computed for changes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[object, object, Any] | None = None
        self._computed_at = 0.0

    def get(
        self, state: object, compute: Callable[[], T], progress: object = None, lag: float = 0
    ) -> T:
        """A change of `progress` counts too, but only once the value is `lag` seconds old."""
        with self._lock:
            kept, is_old = self._kept, time.monotonic() - self._computed_at >= lag
            if kept is None or kept[0] != state or (is_old and kept[1] != progress):
                kept = self._kept = state, progress, compute()
                self._computed_at = time.monotonic()
            value: T = kept[2]
            return value


class Library:
    """What lasts from one request to the next."""

    def __init__(self, archive: Archive, public: bool = False) -> None:
        self.archive, self.public = archive, public
        self.search = ArchiveSearch(archive)
        self.years, self.report = Latest(), Latest()
        self.drawings: defaultdict[object, Latest] = defaultdict(Latest)


@dataclass(frozen=True)
class Reading:
    library: Library
    connection: Connection
    withheld: Withheld
    """Another object whenever the ledger or the rule's inputs change, so caches key on it."""


def _open(request: Request) -> Iterator[Reading]:
    library: Library = request.app.state.library
    with library.archive.snapshot() as connection:
        yield Reading(library, connection, withheld(connection))


Visit = Annotated[Reading, Depends(_open)]
