from datetime import UTC, datetime

import pytest

from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.times import read_time


def test_a_time_is_read_into_utc_or_refused():
    assert read_time("2024-04-18T09:30+01:00") == datetime(2024, 4, 18, 8, 30, tzinfo=UTC)
    with pytest.raises(UsageError, match="is not a time"):
        read_time("0001-01-01T00:00+05:00")
