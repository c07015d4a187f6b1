"""The archive's clock, set wrong or moved on. It is this process's alone."""

from contextlib import contextmanager
from datetime import datetime, timedelta
from unittest.mock import patch

from bocajarro_assets.store import columns


@contextmanager
def clock_ahead(**by):
    """Yields the clock, whose `offset` can be changed."""

    class Clock(datetime):
        offset = timedelta(**by)

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.offset

    with patch.object(columns, "datetime", Clock):
        yield Clock
