"""Driving the pipeline without Dagster, which is many times quicker."""

from sqlalchemy import select

from bocajarro_assets.boc.addresses import FIRST_YEAR
from bocajarro_assets.pipeline import asking, graph
from bocajarro_assets.pipeline.agenda import agenda, plan
from bocajarro_assets.pipeline.attempts import Options
from bocajarro_assets.pipeline.contracts import DerivedStep
from bocajarro_assets.pipeline.runner import Runner
from bocajarro_assets.store import issuers
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import page


def settle(archive, *, offline=False, refresh=False, impatient=True):
    """Run whatever is due, once through. Returns the (step, window) pairs that ran."""
    issuers.accept_edit(archive)
    options = Options(impatient=impatient, refresh_before=now() if refresh else None)
    ran = []
    with Runner(archive) as runner:
        for chain in graph.CHAINS.values():
            planner = plan(archive, impatient=impatient)
            work = agenda(planner, chain, offline=offline)
            steps = [step for step in chain if isinstance(step, DerivedStep) or not offline]
            results = runner.run(steps, planner.windows(chain[0]) if refresh else work, options)
            ran += [(result.step, result.window) for result in results if result.ran]
    return ran


def archive_everything(archive, *, pdfs=False):
    asking.ask_from(archive, str(FIRST_YEAR), asking.bulletin_steps(pdfs=pdfs))
    return settle(archive)


def rows(archive, table, *columns, **equal_to):
    query = select(*(table.c[columns] if columns else table.c)).filter_by(**equal_to)
    with archive.read() as connection:
        return connection.execute(query.order_by(*table.primary_key)).all()


def verdict(archive, step, key, **options):
    return plan(archive, **options).verdict(graph.BY_NAME[step], key)


def derived_tables(archive, steps=graph.STEPS):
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

    tables = {target.table for step in steps for target in getattr(step, "targets", ())}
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
