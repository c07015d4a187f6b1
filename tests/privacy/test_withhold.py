"""What `withhold` takes as a name, and what it warns of."""

import pytest

from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.store.tables import page
from tests.support.archiving import archive_everything, rows
from tests.support.quality import rewrite

pytestmark = pytest.mark.usefixtures("site")


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def gazette():
    return Gazette([2009], 2, 3, annexes=True)


def test_any_address_of_an_article_withholds_it_and_no_other(archive, gazette, cli):
    article = next(each for each in gazette.articles() if each.annex)
    assert cli("withhold", WWW + article.annex_path).code == 1, "nothing says yet whose it is"
    archive_everything(archive)
    (stored,) = rows(archive, page, "id", url=WWW + article.path)
    for ref in (
        f"http://127.0.0.1:8000/articles/{article.id}#references",
        f"localhost:8000/articles/{article.id}/history?lang=es",
        f"localhost:8000/articles/{article.id}/pictures/1.png",
        f"https://boc.example/api/articles/{article.id}",
        f"http://127.0.0.1:8000/pages/{stored.id}",
        WWW + article.annex_path,
        article.annex_path.rpartition("/")[2].upper(),
    ):
        assert list(cli("withhold", ref, "--json").json["withheld"]) == [article.id], ref
        assert cli("withhold", "--undo", ref).code == 0
    assert len(cli("withhold", "127.0.0.1:8000/bulletins/2009/002", "--json").json["withheld"]) == 3


def test_later_articles_that_repeat_the_title_are_listed(archive, gazette, cli):
    about = "se sanciona a Zumaque Pérez por un vertido en el barranco"
    for identifier, title in {
        "2009/001/003": f"Resolución de 2 de enero de 2009, por la que {about}.",
        "2009/002/003": f"Corrección de la Resolución por la cual {about.upper()} (BOC nº 1).",
    }.items():
        old = gazette.article(identifier).title
        rewrite(gazette, f"/boc/{identifier[:8]}/", old[old.index(" ") :], " " + title)
    archive_everything(archive)
    assert "2009/002/003" in cli("withhold", "2009/001/003").out
    assert list(cli("withhold", "2009/001/003", "--json").json["repeating"]) == ["2009/002/003"]
    cli("withhold", "2009/002/003")
    assert cli("withhold", "2009/001/003", "--json").json["repeating"] == {}
