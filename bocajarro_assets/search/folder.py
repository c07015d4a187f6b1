"""Where the index is kept."""

from functools import cache
from pathlib import Path

from bocajarro_assets.engine import code_versions
from bocajarro_assets.search.index import update_index
from bocajarro_assets.settings import Settings


@cache
def index_folder(settings: Settings) -> Path:
    """Named for the code that wrote it: other code, or another stemmer, makes other terms."""
    return settings.home / "search" / code_versions.of_function(update_index)
