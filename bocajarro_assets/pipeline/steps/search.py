"""The index, the alerts' matches and their feeds."""

from bocajarro_assets.pipeline.contracts import Derivation, Source
from bocajarro_assets.pipeline.search_graph import FEED_FILES, INDEX_FILES, alerts_on, index_folder
from bocajarro_assets.pipeline.windows import Grain
from bocajarro_assets.search.alerts import match_day
from bocajarro_assets.search.feeds import write_feeds
from bocajarro_assets.search.index import remove_index, update_index
from bocajarro_assets.store.archive import Archive

_WRITER = "search-index-writer"


def search_index(source: Source) -> Derivation:
    with source.archive.lock(_WRITER):
        update = update_index(source.connection, index_folder(source.archive.settings))
    source.facts.references[INDEX_FILES.name] = update.contents
    details = {"articles": update.articles, "bulletins indexed": update.bulletins_indexed}
    return Derivation(output=update.contents, details=details)


def discard_index(archive: Archive) -> None:
    with archive.lock(_WRITER):
        remove_index(index_folder(archive.settings))


def alert_matches(source: Source) -> Derivation:
    day, facts = source.window, source.facts
    alerts, bulletins = alerts_on(facts, day), facts.calendar.bulletins_in(Grain.DAY, day)
    rows = match_day(source.connection, day, bulletins, alerts) if alerts else []
    return Derivation([rows], details={"alerts": len(alerts), "matches": len(rows)})


def feeds(source: Source) -> Derivation:
    written = source.facts.references[FEED_FILES.name] = write_feeds(source.archive)
    return Derivation(output=written, details={"feeds": len(written)})
