import pytest

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from tests.support.archiving import archive_everything, settle
from tests.support.reader import reading


@pytest.fixture(scope="package")
def truth():
    return Gazette([2019, 2020], 4, 6, annexes=True)


@pytest.fixture(scope="package")
def corrected(truth):
    """An article, and the later one that corrects it."""
    correction = next(e for e in truth.articles() if e.reference and e.reference[0] == "corrects")
    return truth.article(correction.reference[1]), correction


@pytest.fixture(scope="package")
def client(truth, tmp_path_factory):
    """Of an archive that no test changes. The article 2019/001/002 has two versions."""
    with serve(truth) as site:
        settings = Settings(home=tmp_path_factory.mktemp("reader"), mirror=site.url)
        with Archive(settings) as archive:
            archive_everything(archive)
            truth.edit("2019/001/002", "Zumaque <script>alert(1)</script> añadido.")
            settle(archive, refresh=True)
            with reading(archive) as client:
                yield client
