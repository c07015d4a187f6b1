"""The main job on the real pages, on both databases."""

import re
from datetime import date

import pytest

from bocajarro_assets.demo.server import serve
from bocajarro_assets.store.tables import article, bulletin, link
from tests.support.archiving import rows
from tests.support.postgres import slow_on_postgresql
from tests.support.real_pages import SITE, needs_real_pages

pytestmark = needs_real_pages

NUMBERS = {
    "1982-011": [(162, 172)],
    "2009-255": [(1968, 1981), (5196, 5210)],
    "2020-062": [(1193, 1196)],
    "2026-047": [(762, 782)],
    "2026-209": [(3599, 3612)],
    "2026-212": [(3645, 3650)],
    "2001-121": [(1321, 1326), (3377, 3425)],
    "2001-118": [(1289, 1294), (3270, 3325)],
    "2002-084": [(920, 921), (1964, 1973)],
    "2006-071": [(473, 476), (1227, 1236)],
    "1980-001": [(1, 1)],
    "2009-037": [(264, 264)],
    "2019-229": [(5624, 5624)],
    "2025-068": [(1352, 1352)],
    "2026-003": [(39, 39)],
}
DATES = {
    (1982, 11): (date(1982, 2, 27), False),
    (2001, 121): (date(2001, 9, 14), False),
    (2009, 255): (date(2009, 12, 31), False),
    (2020, 62): (date(2020, 3, 27), True),
    (2026, 47): (date(2026, 3, 10), False),
    (2026, 209): (date(2026, 10, 20), False),
    (2026, 212): (date(2026, 10, 22), True),
}


@slow_on_postgresql
def test_importing_them_gives_the_known_answers(cli, archive):
    assert cli("import", SITE).code == 0
    shown = cli("show", "2001/121/004").out
    assert "boc-2001-121.pdf#page=14\n" in shown and "Printed pages 14282-14283" in shown
    assert re.search(r"^Festivo +\| 75 +\| 0,45$", shown, re.MULTILINE)
    assert "\\" not in cli("show", "2001/118/013").out
    assert len(rows(archive, link, type="YearIndex")) == 47
    assert [len(rows(archive, bulletin, year=year)) for year in (1980, 2020, 2025)] == [4, 270, 258]
    for (year, number), known in DATES.items():
        (found,) = rows(
            archive, bulletin, "published_on", "extraordinary", year=year, number=number
        )
        assert found == known
    for key, spans in NUMBERS.items():
        expected = [number for first, last in spans for number in range(first, last + 1)]
        assert [row.number for row in rows(archive, article, window_key=key)] == expected
    correction = cli("show", "BOC-A-2026-003-39", "--json").json
    assert (correction["id"], correction["text_missing"]) == ("2026/003/007", True)
    assert ("corrects", "2025-243") in [
        (each["relation"], each["target_bulletin"]) for each in correction["cites"]
    ]
    assert rows(archive, article, id="2025/068/1352")[0].text_missing
    assert rows(archive, article, window_key="2006-071", text_missing=True)
    for file in filter(lambda path: path.is_file(), SITE.rglob("*")):
        url = f"https://www.gobiernodecanarias.org/{file.relative_to(SITE)}"
        assert cli("show", url, "--raw").raw == file.read_bytes(), url


@pytest.fixture
def site():
    with serve(SITE) as site:
        yield site


@slow_on_postgresql
def test_a_sync_walks_down_to_the_missing_articles(cli, site):
    outcome = cli("sync", "--bulletin", "2020/062", "--json")
    articles = [f"/boc/2020/062/00{position}.html" for position in range(1, 5)]
    assert site.paths()[:5] == [
        "/robots.txt",
        "/robots.txt",
        "/boc/archivo/",
        "/boc/archivo/2020/",
        "/boc/2020/062/",
    ]
    assert sorted(site.paths()[5:9]) == articles
    standing_in = [f"/boc/boc-a-2020-062-{number}.pdf" for number in range(1193, 1197)]
    assert sorted(site.paths()[9:]) == standing_in
    assert outcome.code == 0
    missing = [each["url"].partition(".org")[2] for each in outcome.json["missing"]]
    assert missing == articles + standing_in
