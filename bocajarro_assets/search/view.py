"""The index as it may be shown, for one state of the archive."""

import threading
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from bocajarro_assets.boc.addresses import bulletin_key_of_id
from bocajarro_assets.privacy.withholding import Withheld
from bocajarro_assets.search.documents import PASSAGES
from bocajarro_assets.search.index import bulletin_of_stamp, current_stamps, open_existing
from bocajarro_assets.search.matching import Clause, Field, Matcher, without
from bocajarro_assets.search.seal import META


class _Opened(NamedTuple):
    version: object
    matcher: Matcher
    passages: Field
    stamps: dict[str, int]


class View(NamedTuple):
    matcher: Matcher
    passages: Field
    hidden: list[Clause]
    """Every query over articles takes these."""
    bulletins_behind: int


class Views:
    """Opens the index again only when it has changed. It is safe for threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._opened: _Opened | None = None
        self._last: tuple[Withheld, View] | None = None

    def current(self, connection: Connection, hidden: Withheld) -> View | None:
        """None when there is nothing to index. `hidden` is renewed whenever the ledger grows."""
        with self._lock:
            if self._opened and self._opened.version != self._version():
                self._opened = self._last = None
            if self._last and self._last[0] is hidden:
                return self._last[1]
            if not (wanted := current_stamps(connection)):
                return None
            opened = self._opened = self._opened or self._open()
            behind = set(map(bulletin_of_stamp, wanted ^ opened.stamps.keys()))
            clauses = _hide(opened.stamps, wanted, hidden)
            self._last = hidden, View(opened.matcher, opened.passages, clauses, len(behind))
            return self._last[1]

    def _version(self) -> object:
        try:
            status = (self._folder / META).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _open(self) -> _Opened:
        version = self._version()
        articles, passages = open_existing(self._folder)
        field = Field(passages.index.searcher(), PASSAGES, "text", has_positions=False)
        return _Opened(version, Matcher(articles.index.searcher()), field, articles.stamps)


def _hide(held: dict[str, int], wanted: set[str], hidden: Withheld) -> list[Clause]:
    """The rule judges today's rows, so outdated documents within its reach are hidden too."""
    bulletins = set(map(bulletin_of_stamp, wanted))
    counts = Counter(map(bulletin_key_of_id, hidden.ids))
    whole = {
        stamp
        for stamp, articles in held.items()
        if (
            counts[bulletin_of_stamp(stamp)] == articles
            if stamp in wanted
            else stamp.startswith(hidden.rule.starts) or bulletin_of_stamp(stamp) not in bulletins
        )
    }
    covered = set(map(bulletin_of_stamp, whole))
    singly = [each for each in hidden.ids if bulletin_key_of_id(each) not in covered]
    return without("stamp", sorted(whole)) + without("id", sorted(singly))
