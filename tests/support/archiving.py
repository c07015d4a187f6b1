"""Driving the engine without Dagster, which is many times quicker."""

from sqlalchemy import select

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.importing import import_downloads
from bocajarro_assets.boc.addresses import FIRST_YEAR, parse_address
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.engine.selection import Selection
from bocajarro_assets.engine.sync import Sync
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import Download, Provenance
from bocajarro_assets.store.tables import page

HTML = selection.bulletin_downloads(GRAPH)


class _Recorded(Sync):
    def note(self, result):
        super().note(result)
        if result.ran:
            self.ran.append((result.asset, result.key))


def settle(archive, *, offline=False, refresh=False, impatient=True, graph=GRAPH):
    """Run what is due until nothing is. Returns the (asset, partition) pairs that ran."""
    with Runner(archive, graph) as runner:
        sync = _Recorded(runner, Selection(refresh=refresh), impatient=impatient)
        sync.ran = []
        sync.settle(offline=offline)
    return sync.ran


def archive_everything(archive, *, pdfs=False):
    selection.ask_from(archive, str(FIRST_YEAR), selection.bulletin_downloads(GRAPH, pdfs=pdfs))
    return settle(archive)


def poll(archive):
    """Look at the indexes where a new bulletin may appear."""
    with Runner(archive, GRAPH) as runner:
        for each in selection.polls(archive, GRAPH, thorough=True):
            list(runner.run(each.assets, each.keys, Options(refresh_before=now())))


def store_with_cookie(archive, gazette, path):
    """Another download of a page, which sets the cookie `sesion`. Returns its id."""
    headers = [("content-type", "text/html"), ("set-cookie", "sesion=1")]
    again = Download(parse_address(path), gazette.page(path), now(), Provenance.MIRROR, headers)
    import_downloads(archive, [again], keep_repeats=True)
    settle(archive)
    return rows(archive, page, "id")[-1].id


def rows(archive, table, *columns, **equal_to):
    query = select(*(table.c[columns] if columns else table.c)).filter_by(**equal_to)
    with archive.read() as connection:
        return connection.execute(query.order_by(*table.primary_key)).all()


def verdict(archive, asset, key, **options):
    return plan(archive, GRAPH, **options).verdict(GRAPH[asset], key)


def everything_in(planner):
    return {asset: (planner.due(asset), dict(planner.verdicts(asset))) for asset in planner.graph}


def assert_same_plan(plans, archive):
    """A retry may fall due between the two, and then both are made again."""
    while True:
        kept, fresh = plans.plan(archive), plan(archive, GRAPH)
        if fresh.facts.now < plans.expires_at:
            break
    assert everything_in(kept) == everything_in(fresh)


def derived_tables(archive, assets=GRAPH):
    """Every derived row, comparable between archives: a page id becomes its URL and digest."""
    pages = {
        each.id: (each.url, each.sha256) for each in rows(archive, page, "id", "url", "sha256")
    }

    def portable(table, column, value):
        if column.endswith("page_id"):
            return pages.get(value)
        if column.endswith("page_ids"):
            return [pages[each] for each in value or ()]
        return None if table.name == "link" and column in ("id", "created_at") else value

    tables = {target.table for asset in assets for target in getattr(asset, "targets", ())}
    return {
        table.name: sorted(
            (
                {column: portable(table, column, value) for column, value in row._asdict().items()}
                for row in rows(archive, table)
            ),
            key=repr,
        )
        for table in tables
    }
