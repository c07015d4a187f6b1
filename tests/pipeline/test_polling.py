"""Which indexes are looked at again for new bulletins."""

from bocajarro_assets.pipeline.agenda import polls
from bocajarro_assets.pipeline.attempts import Options
from bocajarro_assets.pipeline.runner import Runner
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows, settle


def poll(archive, site):
    site.reset()
    with Runner(archive) as runner:
        for each in polls(archive, thorough=True):
            list(runner.run(each.steps, each.keys, Options(refresh_before=now())))
    return site.paths()


def test_a_year_that_ended_since_the_last_look_is_looked_at_once_more(archive, site, gazette):
    archive_everything(archive)
    last_of_the_year, first_of_the_next = gazette.publish(2020), gazette.publish(2021)
    assert "/boc/archivo/2019/" not in poll(archive, site)
    settle(archive)
    archived = {row.window_key for row in rows(archive, article, "window_key")}
    assert {last_of_the_year, first_of_the_next} <= archived
    assert "/boc/archivo/2020/" not in poll(archive, site)
