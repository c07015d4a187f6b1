"""The room left on the home's disk."""

import shutil

from bocajarro_assets.settings import PREFIX, Settings


def spare_bytes(settings: Settings) -> int:
    """What downloads may take. The rest is kept for deriving, and for the machine's other uses."""
    return max(0, shutil.disk_usage(settings.home).free - settings.keep_free_mb * 10**6)


def lack_of_space(settings: Settings) -> str | None:
    if spare_bytes(settings):
        return None
    return (
        f"The disk of {settings.home} has less than {settings.keep_free_mb:,} MB free "
        f"({PREFIX}KEEP_FREE_MB), so downloads have stopped. Make room, and they resume."
    )
