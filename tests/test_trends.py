"""Articles by month, section and issuer."""

import csv
from collections import Counter

import pytest

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.store.columns import now
from tests.support.archiving import archive_everything, poll
from tests.support.clock import clock_ahead

pytestmark = pytest.mark.usefixtures("site")


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def gazette():
    return Gazette([2019, 2020], 7, 2)


def test_the_counts_are_the_gazettes_and_say_where_they_are_not_whole(
    archive, gazette, cli, tmp_path
):
    assert "No month" in cli("trends").out
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/006/\n"
    archive_everything(archive)
    cli("withhold", "2019/001/001")
    lacking = f"{gazette.bulletin('2020-006').slot.published_on:%Y-%m}"
    shown = [e for e in gazette.articles() if e.id != "2019/001/001" and e.slot.key != "2020-006"]
    truth = Counter(f"{each.slot.published_on:%Y-%m}" for each in shown)

    found = cli("trends", "--json").json
    months = {each["month"]: each for each in found["months"]}
    assert {key: each["articles"] for key, each in months.items() if each["articles"]} == truth
    assert found["sections"] == Counter(each.section for each in shown)
    assert [key for key, each in months.items() if not each["whole"]] == [lacking]
    in_2019 = sum(count for key, count in truth.items() if key < "2020")
    twelves = [months[key]["articles_12m"] for key in ("2019-11", "2019-12", lacking)]
    assert twelves == [None, in_2019, None]

    section, issuer = shown[0].section, next(iter(found["issuers"]))
    assert cli("trends", "--issuer", issuer, "--json").json["articles"] == found["issuers"][issuer]
    cli("trends", "--section", section, "--to", "2019", "-o", tmp_path / "counts.csv")
    with (tmp_path / "counts.csv").open(encoding="utf-8-sig") as file:
        exported = sum(int(row["articles"]) for row in csv.DictReader(file))
    assert exported == sum(each.section == section and each.id < "2020" for each in shown)
    assert cli("trends", "-o", tmp_path / "counts.md").code == 2
    assert "is a subsection" in cli("trends", "--section", "II.B").err


def test_a_month_is_not_whole_until_the_index_is_read_after_it(archive, gazette, cli):
    last = gazette.bulletin("2020-007").slot.published_on
    with clock_ahead(days=(last - now().date()).days):
        archive_everything(archive)
    months = cli("trends", "--json").json["months"]
    assert [each["month"] for each in months if not each["whole"]] == [f"{last:%Y-%m}"]
    assert months[-1]["articles"] and months[-1]["articles_12m"] is None
    poll(archive)
    assert cli("trends", "--json").json["months"][-1]["whole"]


@pytest.mark.parametrize("gazette", [Gazette([2010, 2020], 1, 1)])
def test_months_that_are_not_counted_take_one_line(archive, cli):
    archive_everything(archive)
    (line,) = (each for each in cli("trends").out.splitlines() if "not counted" in each)
    assert line.split()[:3] == ["2011-01", "to", "2019-12"]
