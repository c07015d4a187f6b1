"""A withheld article is on no page and in no answer of the API."""

import html
import re

import pytest

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.tables import page
from tests.support.archiving import archive_everything, rows, settle
from tests.support.reader import crawl, reading, text_of
from tests.support.searching import forbid
from tests.support.sheets import sheet_text

pytestmark = pytest.mark.usefixtures("site")
SECRET = "Zumaque"


@pytest.fixture
def gazette():
    return Gazette([2009], 3, 4, annexes=True, pdf_only=["2009-001"])


def everything(client, archive, article):
    """Whatever links lead to, and what only a typed address does."""
    stored = [each.id for each in rows(archive, page, "id")]
    return crawl(
        client,
        "/",
        "/search?limit=100",
        "/search.xlsx",
        "/api/changes?since=1980-01-01",
        "/search?q=se+notifica+zumaques",
        f"/search?q={article.id.replace('/', '-')}",
        f"/articles/{article.id}",
        f"/articles/{article.id}/history",
        f"/api/articles/{article.id}/provisions/articulo-1",
        f"/api/acts?name={article.title.partition(',')[0]}",
        *(f"/pages/{each}" for each in stored),
        *(f"/api/pages/{each}/bytes" for each in stored),
    )


def telling(responses, article):
    traces = (article.id, article.title, SECRET)
    return {
        path
        for path, response in responses.items()
        if any(t in told(response, article) + str(response.headers) for t in traces)
    }


def told(response, article):
    """All but the bare id by which the change feed tells a copy to drop the article."""
    if response.url.path.endswith(".xlsx"):
        return sheet_text(response.content)
    return html.unescape(response.text).replace(f'{{"id":"{article.id}","removed":true}}', "")


@pytest.mark.parametrize(
    ("way", "database_url"),
    [("robots", "postgresql"), ("hand", "sqlite")],
    indirect=["database_url"],
)
def test_a_crawl_finds_no_trace(archive, gazette, cli, way):
    article = gazette.article("2009/002/001")
    citing = next(e for e in gazette.articles() if e.reference and e.reference[1] == article.id)
    cli("alert", "add", "zumaques", "--name", "watch", "--from", "2009")
    archive_everything(archive, pdfs=True)
    gazette.edit(article.id, f"Se notifica a {SECRET}.")
    gazette.restyle("/boc/2009/002/")
    settle(archive, refresh=True)
    indexes = [e.id for e in rows(archive, page, name="BulletinIndex", window_key="2009-002")]
    with reading(archive) as client:
        before = everything(client, archive, article)
        assert telling(before, article) >= {
            "/bulletins/2009/002",
            "/feeds/watch.atom",
            "/search.xlsx",
            "/api/changes?since=1980-01-01",
            "/api/search?limit=100",
            f"/articles/{citing.id}",
            f"/api/articles/{article.id}/history",
            *(f"/api/pages/{each}/bytes" for each in indexes),
        }
        for route in client.get("/openapi.json").json()["paths"]:
            pattern = re.sub(r"\{\w+\}", "[^/]+", route) + r"(\?.*)?"
            assert any(re.fullmatch(pattern, path) for path in before), route

        if way == "hand":
            cli("withhold", article.id)
        else:
            forbid(gazette, article.path)
            with Runner(archive, GRAPH) as runner:
                list(runner.run([GRAPH["robots"]], ["all"], Options(refresh_before=now())))
        after = everything(client, archive, article)

        assert telling(after, article) == set()
        assert max(each.status_code for each in after.values()) < 500
        assert "1 article withheld" in text_of(after["/bulletins/2009/002"])
        assert after["/articles/2009/002/002/history"].status_code == 200
        absent = client.get("/articles/2009/002/999")
        assert after[f"/articles/{article.id}"].content == absent.content
        # A PDF's text is compressed, so a crawl would not see the title in it.
        for each in rows(archive, page, "id", "name", "url", window_key="2009-002"):
            is_neighbour = each.name == "BulletinArticle" and article.id not in each.url
            assert after[f"/api/pages/{each.id}/bytes"].is_success == is_neighbour, each.url


@pytest.mark.parametrize("database_url", [None])
def test_a_bulletins_pdf_is_refused_even_while_its_rows_are_wiped(archive, cli):
    archive_everything(archive, pdfs=True)
    pdf = rows(archive, page, "id", name="BulletinPdf", window_key="2009-001")[0].id
    with reading(archive) as client:
        assert client.get(f"/api/pages/{pdf}/bytes").content.startswith(b"%PDF")
        cli("withhold", "2009/001/002")
        assert client.get(f"/api/pages/{pdf}/bytes").status_code == 403
        wipe(archive, GRAPH)
        assert client.get(f"/api/pages/{pdf}/bytes").status_code == 403


@pytest.mark.parametrize("database_url", [None])
def test_neither_a_failed_check_nor_the_indexs_history_names_it(archive, gazette, cli):
    article = gazette.article("2009/002/002")
    archive_everything(archive)
    gazette.unlist(article.id)
    settle(archive, refresh=True)
    with reading(archive) as client:
        history = "/api/bulletins/2009/002/history"
        assert article.title in client.get(history).text
        assert article.id in client.get("/api/quality").text
        cli("withhold", article.id)
        assert article.id not in client.get("/api/quality").text + client.get("/quality").text
        assert article.title not in client.get(history).text


@pytest.mark.parametrize("database_url", [None])
def test_its_page_served_at_another_address_is_kept_back_too(archive, gazette, cli):
    article = gazette.article("2009/002/001")
    gazette.edit(article.id, f"Se notifica a {SECRET}.")
    archive_everything(archive)
    for other in ("2009/002/002", "2009/003/001"):
        gazette.replace(gazette.article(other).path, gazette.page(article.path))
    settle(archive, refresh=True)
    assert cli("withhold", article.id).code == 0
    with reading(archive) as client:
        responses = everything(client, archive, article)
    assert [path for path, response in responses.items() if SECRET in response.text] == []
    versions = responses["/api/articles/2009/002/002/history"].json()["versions"]
    assert [each["change"] for each in versions] == ["first version", "error page"]
