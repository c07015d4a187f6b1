"""What Dagster shows of each partition and check agrees with the ledger, under the real daemon."""

from random import Random

import pytest

from bocajarro_assets.demo.faults import ErrorPage, HttpStatus
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from tests.support.agreement import assert_agrees, differences
from tests.support.commands import run_apart
from tests.support.dagster_ui import eventually, running_ui
from tests.support.released import released_home

pytestmark = pytest.mark.slow
BULLETIN = ["bulletin_page", "article_links", "article_pages", "pdfs", "articles"]
MISTYPED = "2013-2"


@pytest.fixture(scope="module")
def module_gazette():
    return Gazette(range(2010, 2018), bulletins_per_year=3, articles_per_bulletin=2)


def agree(world, **options):
    assert_agrees(world.ui, world.archive, mistyped=[MISTYPED], **options)


def span(first, last):
    return {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}


def test_unsynced_appears_only_where_an_input_changed(world):
    ui = world.ui
    world.archive_year(2010)
    agree(world)
    with ui.stopped("catch_up"):
        world.gazette.edit("2010/002/001", "Añadido.")
        refresh = ui.materialize(["article_pages"], refresh="true", **span("2010-001", "2010-003"))
        assert ui.outcome(refresh) == "SUCCESS"
        assert world.site.count("/boc/2010/001/001.html") == 2
        assert ui.unsynced("articles") == {"2010-002"}
        assert ui.unsynced("article_pages") == set()

        rule = 'name = "Otra"\nspellings = ["Nadie"]\nfrom = 2010-08-01\nuntil = 2010-12-31\n'
        world.archive.settings.issuers_file.write_text(f"[[issuer]]\n{rule}")
        issuers.accept_edit(world.archive)
        eventually(lambda: ui.unsynced("articles") == {"2010-002", "2010-003"})
    agree(world)


def test_checks_show_for_each_partition_and_can_all_be_executed(world):
    ui = world.ui
    world.gazette.edit("2011/002/001", "Un aÃ±o")
    world.archive_year(2011)
    assert "2011-002" in ui.checks("articles")["failed"]
    assert {"2011-001", "2011-003"} <= ui.checks("articles")["passed"]
    assert "2011/002/001" in ui.check_summary("articles", "2011-002")
    assert "no_mojibake: 1" not in ui.check_summary("articles", "2011-002")
    agree(world)
    for check in ("articles", "bulletin_checks"), ("year_checks", "year_checks"):
        run = ui.materialize([], checks=[check])
        assert ui.outcome(run) == "SUCCESS", ui.errors(run)
    agree(world)


def test_a_refresh_during_an_outage_turns_green_again(world):
    ui = world.ui
    world.archive_year(2012)
    agree(world)
    world.site.fail_randomly(1, faults=[HttpStatus(503)])
    refresh = ui.materialize(BULLETIN, refresh="true", **span("2012-001", "2012-003"))
    assert ui.outcome(refresh) == "FAILURE"
    eventually(lambda: ui.partitions("bulletin_page")["failed"] & world.bulletins(2012))
    world.site.heal()
    eventually(lambda: world.bulletins(2012) <= ui.partitions("bulletin_page")["materialized"])
    agree(world)


def test_a_mistyped_key_fails_alone(world):
    ui = world.ui
    world.archive_year(2013)
    ui.add_partition("bulletin", MISTYPED)
    run = ui.materialize(["articles"], **span("2013-001", MISTYPED))
    assert ui.outcome(run) == "FAILURE"
    assert "'2013-2' is not the key of a bulletin" in ui.errors(run)
    agree(world)
    assert ui.partitions("articles")["failed"] == {MISTYPED}


def test_wiped_partitions_are_not_green(world):
    ui = world.ui
    world.archive_year(2014)
    world.archive_year(2015)
    agree(world)
    with ui.stopped("catch_up"), ui.stopped("mirror_ledger"):
        assert world.cli("wipe", "--year", "2014", "--yes").code == 0
        assert not world.archived() & world.bulletins(2014)
        assert world.bulletins(2015) <= world.archived() - ui.unsynced("articles")
    agree(world)
    assert world.bulletins(2014) <= world.archived()


def test_an_index_served_as_an_error_page_leaves_nothing_of_its_bulletin_green(world):
    ui = world.ui
    world.site.fail("/boc/2016/002/", ErrorPage(), times=None)
    assert ui.outcome(ui.materialize(["year_page"], "2016")) == "FAILURE"
    eventually(lambda: "2016-002" in ui.partitions("bulletin_page")["failed"])
    assert all("2016-002" not in ui.partitions(each)["materialized"] for each in BULLETIN)
    world.site.heal()
    eventually(lambda: "2016-002" in world.archived())
    agree(world)


def test_events_that_the_release_wrote_are_mended(tmp_path, database_url):
    with released_home(tmp_path, database_url) as released:
        settings = Settings(home=released.home, database_url=database_url, mirror=released.site.url)
        with Archive(settings) as archive, running_ui(settings) as ui:
            assert_agrees(ui, archive)
            assert len(ui.partitions("articles")["materialized"]) == 4
            with ui.stopped("catch_up"), ui.stopped("mirror_ledger"):
                with archive.write() as connection:
                    connection.exec_driver_sql("UPDATE ledger_head SET outcome = 'failed'")
                assert differences(ui, archive), "the comparison can fail"


def test_after_any_history_dagster_agrees_with_the_ledger(start_world):
    random = Random(11)
    with start_world(Gazette([2018, 2019, 2020], 4, 2)) as world:
        ui, site, gazette = world.ui, world.site, world.gazette
        world.archive_year(2020)
        site.latency = 0.1

        def materialize():
            known = sorted(set().union(*ui.partitions("articles").values()))
            assets = random.sample(BULLETIN, random.randint(1, 3))
            return ui.materialize(assets, random.choice(known), refresh=random.choice(["true", ""]))

        def year():
            return ui.materialize(["year_page"], random.choice(["2018", "2019", "2020"]))

        def cancel():
            before = site.count()
            run = year()
            eventually(lambda: site.count() > before + 3 or ui.is_idle())
            ui.cancel(run)

        def outage():
            site.fail_randomly(random.choice([0.7, 1]), faults=[HttpStatus(503), ErrorPage()])
            ui.outcome(random.choice([materialize, year])())
            site.heal()

        def edit():
            chosen = random.choice(list(gazette.articles())).id
            gazette.edit(chosen, random.choice(["Añadido.", "Un aÃ±o"]))
            run_apart(world.archive.settings, "sync", "--bulletin", chosen[:8], "--refresh")

        def publish():
            gazette.publish(2020)

        def command():
            for arguments in (
                ["cancel"],
                ["wipe", "--yes", "--year", random.choice(["2019", "2020"])],
            ):
                assert world.cli(*arguments).code == 0

        steps = [materialize, year, cancel, outage, edit, publish] * 2 + [command]
        random.shuffle(steps)
        for step in steps:
            step()
        assert_agrees(ui, world.archive)
