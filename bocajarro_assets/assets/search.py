"""The full-text index."""

from bocajarro_assets.assets.articles import articles
from bocajarro_assets.engine.assets import Partition, Rows, derived_asset, optional
from bocajarro_assets.search.index import index_folder, remove_index, update_index
from bocajarro_assets.search.seal import sealed_contents
from bocajarro_assets.store.archive import Archive

_WRITER = "search-index-writer"


def _discard(archive: Archive) -> None:
    with archive.lock(_WRITER):
        remove_index(index_folder(archive.settings))


@derived_asset(
    group="search",
    deps=[optional(articles)],
    main_home_only=True,
    live=True,
    files=lambda settings: sealed_contents(index_folder(settings)),
    discard=_discard,
)
def search_index(whole: Partition) -> Rows:
    """The full-text index, in the home. Only bulletins that changed are indexed again."""
    with whole.archive.lock(_WRITER):
        update = update_index(whole.connection, index_folder(whole.archive.settings))
    counts = {"articles": update.articles, "bulletins indexed": update.bulletins_indexed}
    return Rows(files=update.contents, metadata=counts)
