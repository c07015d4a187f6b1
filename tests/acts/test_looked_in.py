import pytest

from bocajarro_assets.acts.status import statuses
from bocajarro_assets.demo.gazette import Gazette
from tests.support.archiving import archive_everything


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.parametrize("gazette", [Gazette([2019], 3, 3)])
def test_the_status_counts_the_bulletins_after_the_act(site, gazette, archive):
    archive_everything(archive)
    first, *_, last = gazette.articles()
    with archive.read() as connection:
        found = statuses(connection, [first.id, last.id])
    newest = found[first.id].looked_in.up_to
    assert found[first.id].line.endswith(f"looked in 2 of 2 later bulletins, up to {newest}")
    assert found[last.id].line == "no change found; no later bulletin is known"
