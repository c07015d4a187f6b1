"""Any order of arrivals, failures, repeats and forgets ends in the tables of one clean run."""

import tempfile
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.audit.verifying import verify
from bocajarro_assets.backup.importing import import_downloads
from bocajarro_assets.boc.addresses import FIRST_YEAR, known_address
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.markup import error_page
from bocajarro_assets.demo.server import serve
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.assets import DerivedAsset
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.deriving import forget
from bocajarro_assets.engine.replanning import Replanner
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.engine.scheduler import plan
from bocajarro_assets.settings import Settings
from bocajarro_assets.store import issuers
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import Download, Provenance
from bocajarro_assets.store.scanning import scan
from tests.support.archiving import assert_same_plan, derived_tables, settle
from tests.support.postgres import slow_on_postgresql


def small_gazette():
    return Gazette([2008, 2009], 2, 2, annexes=True, pdf_only=["2008-002"])


ORIGINAL = small_gazette()
PATHS = list(ORIGINAL.paths())[1:]
ARTICLES = [each.id for each in ORIGINAL.articles() if each.slot.key != "2008-002"]
ISSUERS = sorted({each.issuer for each in ORIGINAL.articles()})
DERIVED = [asset.name for asset in GRAPH if isinstance(asset, DerivedAsset)]


class History:
    """Each method is something that can happen to an archive or to the site."""

    def __init__(self, archive, site):
        self.archive, self.site, self.gazette = archive, site, site.source
        self._seconds = count()

    def sync(self, pdfs, refresh):
        selection.ask_from(
            self.archive, str(FIRST_YEAR), selection.bulletin_downloads(GRAPH, pdfs=pdfs)
        )
        settle(self.archive, refresh=refresh)

    def derive(self):
        settle(self.archive, offline=True)

    def run_asset(self, name, start, refresh):
        """On every other partition, whatever the state of the assets before it."""
        asset = GRAPH[name]
        keys = plan(self.archive, GRAPH).partitions(asset)
        options = Options(impatient=True, refresh_before=now() if refresh else None)
        with Runner(self.archive, GRAPH) as runner:
            list(runner.run([asset], keys[start::2] or keys, options))

    def forget(self, name, year):
        forget(self.archive, GRAPH[name], lambda key: key.startswith(year))

    def import_captures(self, paths, age, is_error):
        """Of the site as it first was. A later import may be of an earlier day."""
        old = datetime(2020, 1, 1, tzinfo=UTC) - timedelta(age, next(self._seconds))
        downloads = [
            Download(
                known_address(path),
                error_page().encode() if is_error else ORIGINAL.page(path),
                old if age else now(),
                Provenance.IMPORT,
            )
            for path in paths
        ]
        import_downloads(self.archive, downloads, keep_repeats=True)

    def name_issuer(self, issuer, period):
        rule = f'[[issuer]]\nname = "Otra"\nspellings = ["{issuer}"]\n{period}\n'
        self.archive.settings.issuers_file.write_text(rule if issuer else "", encoding="utf-8")
        issuers.accept_edit(self.archive)

    def fail(self, path, fault):
        self.site.fail(path, fault)

    def edit(self, article):
        self.gazette.edit(article, "Párrafo añadido.")

    def unlist(self, article):
        self.gazette.unlist(article)

    def restyle(self, path):
        self.gazette.restyle(path)

    def publish(self, year):
        self.gazette.publish(year)


def event(method, *arguments):
    return st.tuples(st.just(method.__name__), *arguments)


one_of, flag = st.sampled_from, st.booleans()
EVENTS = st.one_of(
    event(History.sync, flag, flag),
    event(History.derive),
    event(History.run_asset, one_of([asset.name for asset in GRAPH]), one_of([0, 1]), flag),
    event(History.forget, one_of(DERIVED), one_of(["", "2008", "2009"])),
    event(
        History.import_captures,
        st.lists(one_of(PATHS), min_size=1, max_size=6),
        st.integers(0, 3),
        one_of([False, False, True]),
    ),
    event(
        History.name_issuer,
        one_of([*ISSUERS, None]),
        one_of(["", "from = 2009-01-01", "until = 2008-06-30"]),
    ),
    event(History.fail, one_of(PATHS), one_of([404, 403, faults.ErrorPage(), faults.CutOff()])),
    event(History.edit, one_of(ARTICLES)),
    event(History.unlist, one_of(ARTICLES)),
    event(History.restyle, one_of([path for path in PATHS if not path.endswith(".pdf")])),
    event(History.publish, one_of([2008, 2009])),
)


def finish(archive):
    """As a sync does: finish what was asked for, then look twice at what is derived."""
    settle(archive)
    for _ in range(2):
        settle(archive, offline=True)


def clean_run(archive, home):
    """The same pages, stored in the order they were made, and derived once."""
    with Archive(Settings(home=home, database_url=None)) as clean, archive.read() as connection:
        downloads = [each.download() for each in scan(connection)]
        import_downloads(clean, downloads, keep_repeats=True)
        clean.settings.issuers_file.write_text(issuers.accepted_text(connection), encoding="utf-8")
        finish(clean)
        return derived_tables(clean)


@slow_on_postgresql
def test_any_history_ends_in_the_tables_of_a_clean_run(request, database_url):
    @settings(
        max_examples=5 if database_url else 8,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(EVENTS, min_size=16, max_size=24))
    def check(events):
        url = database_url and request.getfixturevalue("postgres").new_database()
        with tempfile.TemporaryDirectory() as folder, serve(small_gazette()) as site:
            own = Settings(home=Path(folder, "own"), database_url=url, mirror=site.url)
            with Archive(own) as archive:
                history, plans = History(archive, site), Replanner(GRAPH)
                for name, *arguments in events:
                    getattr(history, name)(*arguments)
                    assert_same_plan(plans, archive)
                finish(archive)
                assert derived_tables(archive) == clean_run(archive, Path(folder, "clean"))
                verified = verify(archive, everything=True)
                assert [problem for found in verified for problem in found.problems] == []

    check()
