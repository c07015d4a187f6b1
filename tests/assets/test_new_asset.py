"""An asset that the project does not have: one function, one table and a place in the list."""

from sqlalchemy import Column, Integer, MetaData, Table, Text, func, select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.assets.activity import activity
from bocajarro_assets.engine.assets import Graph, Rows, derived_asset, required
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.store import tables
from tests.support.archiving import archive_everything, rows, settle

year_total = Table(
    "year_total", MetaData(), Column("window_key", Text, primary_key=True), Column("n", Integer)
)


@derived_asset(partitions=YEARS, deps=[required(activity)], tables=[year_total])
def year_totals(year):
    """Articles in a year, from its months."""
    months = tables.activity.c
    total = select(func.sum(months.articles)).where(months.window_key.startswith(year.key))
    return Rows({year_total: [{"window_key": year.key, "n": year.connection.scalar(total)}]})


def test_a_yearly_asset_follows_the_monthly_one(archive, site, gazette):
    def published(year):
        return sum(each.id.startswith(year) for each in gazette.articles())

    graph = Graph(*GRAPH, year_totals)
    with archive.write() as connection:
        year_total.create(connection)
    archive_everything(archive)
    assert sorted(settle(archive, graph=graph)) == [
        ("year_totals", "2019"),
        ("year_totals", "2020"),
    ]
    gazette.publish(2020)
    ran = settle(archive, graph=graph, refresh=True)
    assert [key for name, key in ran if name == "year_totals"] == ["2020"]
    assert rows(archive, year_total) == [(year, published(year)) for year in ("2019", "2020")]
