"""A robots.txt that is junk, refused, against the whole site, or the other host's."""

import pytest

from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.download.errors import SiteUnavailableError
from bocajarro_assets.privacy.withholding import withheld_ids
from tests.support.archiving import archive_everything, settle
from tests.support.searching import forbid

PRIVATE = "2020/001/002"
PAGE = f"/boc/{PRIVATE}.html"


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def gazette():
    return Gazette([2020], bulletins_per_year=1, articles_per_bulletin=2)


def hidden(archive):
    with archive.read() as connection:
        return set(withheld_ids(connection))


def test_the_last_good_rules_hold_until_a_file_with_rules_replaces_them(archive, site, gazette):
    forbid(gazette, PAGE)
    archive_everything(archive)
    for answer in [
        "Servicio no disponible",
        '{"error": 1}',
        "",
        403,
        404,
        faults.Redirect("/boc/"),
    ]:
        site.reset()
        if isinstance(answer, str):
            gazette.robots = answer
        else:
            site.fail("/robots.txt", answer, times=2)
        settle(archive, refresh=True)
        assert hidden(archive) == {PRIVATE}, answer
        assert (site.count(PAGE), site.count("/boc/2020/001/001.html")) == (0, 1), answer
    forbid(gazette, "")
    settle(archive, refresh=True)
    assert (hidden(archive), site.count(PAGE)) == (set(), 1)


def test_a_rule_against_the_whole_site_only_stops_downloads(archive, site, gazette, cli):
    forbid(gazette, PAGE)
    archive_everything(archive)
    forbid(gazette, "/")
    site.reset()
    with pytest.raises(SiteUnavailableError, match="forbids the whole site"):
        settle(archive, refresh=True)
    new = gazette.publish(2020)
    stopped = cli("sync")
    assert stopped.code == 1 and "forbids the whole site" in stopped.err
    assert set(site.paths()) == {"/robots.txt"}
    assert hidden(archive) == {PRIVATE}
    assert "2020/001/001" in cli("export", "--format", "jsonl", "-o", "-").out

    forbid(gazette, PAGE)  # The next sync asks, without waiting for the rules to be a day old.
    assert cli("sync").code == 0
    assert site.count(gazette.bulletin(new).articles[0].path) == 1


def test_a_closed_site_stays_closed_until_a_file_with_rules_opens_it(archive, site, gazette):
    archive_everything(archive)
    for answer in ["User-agent: *\nDisallow: /\n", "Servicio no disponible", 403]:
        site.reset()
        if isinstance(answer, str):
            gazette.robots = answer
        else:
            site.fail("/robots.txt", answer, times=None)
        with pytest.raises(SiteUnavailableError, match="forbids the whole site"):
            settle(archive, refresh=True)
        assert set(site.paths()) == {"/robots.txt"}, answer


def test_a_rule_beside_one_against_the_whole_host_withholds_all_the_same(archive, site, gazette):
    other = "2020/001/001"
    for named, expected in [(PRIVATE, {PRIVATE}), (other, {PRIVATE, other})]:
        pdf = gazette.article(named).pdf_path
        site.sede_robots = f"User-agent: *\nDisallow: /*.pdf$\nDisallow: {pdf}\n"
        archive_everything(archive)
        settle(archive, refresh=True)
        assert hidden(archive) == expected
    site.sede_robots = "User-agent: *\nDisallow:\n"
    settle(archive, refresh=True)
    assert hidden(archive) == set()


def test_a_rule_on_the_sede_host_withholds_though_no_pdf_is_asked_for(archive, site, gazette):
    site.sede_robots = f"User-agent: *\nDisallow: {gazette.article(PRIVATE).pdf_path}\n"
    archive_everything(archive)
    assert hidden(archive) == {PRIVATE}
    for everything in ("/", "/*.pdf$", "/boc/boc-a-2"):
        site.sede_robots = f"User-agent: *\nDisallow: {everything}\n"
        settle(archive, refresh=True)
        assert hidden(archive) == {PRIVATE}, everything
    assert not [path for path in site.paths() if path.endswith(".pdf")]


def test_the_sede_host_being_down_holds_up_no_page(archive, site):
    site.sede_robots = faults.HttpStatus(503)
    archive_everything(archive)
    assert site.count(PAGE) == 1
