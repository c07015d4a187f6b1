"""The reader's pages and API, over HTTP."""

import hashlib
import re
import shutil
import signal
import socket
from datetime import date

import httpx
import pytest
from parsel import Selector

from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.records import Entry, Heading
from bocajarro_assets.cli import ui
from bocajarro_assets.demo import pdf
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.typesetting import Canvas
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.search.index import index_folder
from bocajarro_assets.store.tables import ARTICLE_COLUMNS
from bocajarro_assets.web import articles
from bocajarro_assets.web.bodies import render_body
from bocajarro_assets.web.rendering import bars
from bocajarro_assets.web.visit import Library, Reading
from tests.support.archiving import archive_everything, settle
from tests.support.commands import start
from tests.support.reader import reading, select, text_of

EDITED = "2019/001/002"


@pytest.fixture
def database_url():
    return None


def test_a_name_goes_straight_to_its_page(client, truth):
    article = truth.article(EDITED)
    for name, path in {
        "2019/1/2": f"/articles/{EDITED}",
        article.cve.lower(): f"/articles/{EDITED}",
        "2020-3": "/bulletins/2020/003",
    }.items():
        assert client.get("/search", params={"q": name}).headers["location"] == path
    assert client.get("/api/search", params={"q": article.cve}).json()["results"][0]["id"] == EDITED


def test_versions_differ_and_provenance_ends_in_the_very_bytes(client, truth):
    page = client.get(f"/articles/{EDITED}/history")
    assert text_of(page, "ins") == "Zumaque <script>alert(1)</script> añadido."
    assert not select(page, "script")
    chain = client.get(f"/api/articles/{EDITED}/history").json()["chain"]
    assert [e["name"] for e in chain] == [
        "BulletinArticle",
        "BulletinIndex",
        "YearIndex",
        "Archive",
    ]
    own, index = (next(d["id"] for d in each["downloads"] if d["used"]) for each in chain[:2])
    stored = client.get(f"/api/pages/{own}/bytes")
    assert stored.content == truth.page(f"/boc/{EDITED}.html")
    assert hashlib.sha256(stored.content).hexdigest() in client.get(f"/pages/{own}").text
    assert stored.headers["content-type"].startswith("text/plain")
    assert stored.headers["content-disposition"].startswith("attachment")
    assert stored.headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in stored.headers["content-security-policy"]
    links = client.get(f"/api/pages/{index}").json()["links"]
    assert next(each for each in links if each["url"] == chain[0]["url"])["stored_page_id"]


def test_missing_text_is_announced(client, truth):
    for article in truth.bulletin("2020-001").articles:
        assert bool(select(client.get(f"/articles/{article.id}"), "#missing")) == article.has_annex


def test_long_lists_of_references_are_paged(client, corrected, monkeypatch):
    path = f"/api/articles/{corrected[1].id}"
    whole = client.get(path).json()["cites"]
    monkeypatch.setattr(articles, "REFERENCES_PER_PAGE", 1)
    pages = [client.get(path, params={"page": n + 1}).json()["cites"] for n in range(len(whole))]
    assert len(whole) > 1
    assert pages == [[each] for each in whole]


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("es-ES,en;q=0.8", "es"), ("es;q=0.2, EN-gb", "en"), ("de", "en"), ("", "es"), (";q=x", "en")],
)
def test_the_browser_chooses_the_language(client, accepted, language):
    page = client.get("/", headers={"Accept-Language": accepted})
    assert select(page, "html::attr(lang)").get() == language
    assert text_of(page, "button") == {"es": "Buscar", "en": "Search"}[language]


def test_a_page_past_the_end_leads_back_and_claims_no_place(client):
    page = client.get("/quality/failures?page=99&lang=en")
    assert text_of(page, ".pager") == "← Previous"


@pytest.mark.parametrize("prefix", ["", "/api"])
def test_a_wrong_call_names_its_cause(client, prefix):
    for path, status, cause in [
        ("/search?from=ayer", 400, "ayer"),
        ("/search?from=2020&to=2019", 400, "before it starts"),
        ("/search?section=%00", 400, "section"),
        ("/search?section=Cocina", 400, "Cocina"),
        ("/search?page=0", 400, "page"),
        ("/search?order=best", 400, "relevance"),
        ("/years/" + "9" * 30, 400, "year"),
        ("/years/1999", 404, "that year"),
        ("/bulletins/2019/77", 404, "that bulletin"),
        ("/articles/2019/001/%00", 400, "item"),
        ("/articles/2019/001/999", 404, "not archived"),
        ("/pages/" + "9" * 30, 400, "page_id"),
        ("/docs", 404, "no page"),
    ]:
        response = client.get(prefix + path)
        said = response.json()["detail"] if prefix else text_of(response, ".notice")
        assert (response.status_code, cause in said) == (status, True), path


@pytest.mark.parametrize("query", ['"><script>x</script>', "(a OR -", "\x00", "ñ" * 2000, ""])
def test_any_query_is_a_search(client, query):
    page = client.get("/search", params={"q": query, "page": 1_000_000})
    assert (page.status_code, select(page, "script")) == (200, [])


def test_it_is_private_read_only_and_self_contained(client):
    assert client.get("/", headers={"Host": "archive.example"}).status_code == 400
    assert client.get("/", headers={"Host": "localhost:9"}).status_code == 200
    assert client.post("/search").status_code == 405
    assert "Disallow: /\n" in client.get("/robots.txt").text
    for path in ("/", "/absent", "/api/years"):
        headers = client.get(path).headers
        assert "noindex" in headers["x-robots-tag"]
        assert headers["content-security-policy"].startswith("default-src 'none'")
    for path, route in client.get("/openapi.json").json()["paths"].items():
        content = route["get"]["responses"]["200"]["content"]
        assert path.endswith(("/bytes", "/export")) or "$ref" in str(content["application/json"]), (
            path
        )


def test_an_empty_archive_and_a_missing_index_name_the_remedy(archive, site):
    with reading(archive) as client:
        for path in ("/search?q=x", "/years", "/coverage", "/quality", "/alerts"):
            assert client.get(path).status_code == 200
        assert "bocajarro sync --latest 5" in text_of(client.get("/"))
        archive_everything(archive)
        assert "18 articles" in text_of(client.get("/"))
        assert len(client.get("/api/coverage").json()) == 6
        shutil.rmtree(index_folder(archive.settings))
        page = client.get("/search?q=x")
        assert (page.status_code, "sync --offline" in text_of(page)) == (503, True)
        assert not select(page, ".banner")
        (archive.settings.home / "INVENTED.txt").touch()
        assert "invented" in text_of(client.get("/"), ".banner")


@pytest.mark.parametrize("gazette", [Gazette([2019], 1, 2)])
def test_a_section_of_old_can_be_chosen_from_the_counts(archive, gazette, site):
    bulletin = gazette.bulletin("2019-001")
    label = bulletin.articles[0].section_label.encode()
    for path in (bulletin.path, bulletin.articles[0].path):
        gazette.replace(path, gazette.page(path).replace(label, b"I. Asuntos de antes"))
    archive_everything(archive)
    with reading(archive) as client:
        count = client.get("/api/search").json()["counts"]["section"]["Asuntos de antes"]
        assert client.get("/api/search?section=Asuntos de antes").json()["total"] == count


@pytest.mark.parametrize("gazette", [Gazette([2019], 1, 2)])
def test_a_body_has_only_our_tags_and_leads_to_our_pages(archive, site, cli):
    archive_everything(archive)
    cli("withhold", "2019/001/002")
    boc = "http://www.gobcan.es/boc/2019"
    markdown = (
        "# T\n\nm<sup>2</sup> \\<sub> <b>x</b> <sup onclick=x> ![i](https://a.example/i.png) "
        f"[a]({boc}/001/001.html) [b]({boc}/001/) [c]({boc}/009/001.html) [d]({boc}/001/002.html) "
        "[e](javascript:x) [f](/pages/1)\n\n| a |\n|--:|\n| b<br>c |"
    )
    with archive.read() as connection:
        html = render_body(Reading(Library(archive), connection, withheld(connection)), markdown)
    tags = {"h2", "p", "sup", "a", "table", "thead", "tbody", "tr", "th", "td", "br"}
    assert set(re.findall(r"<(\w+)", html)) == tags
    assert "style=" not in html
    assert Selector(str(html)).css("a::attr(href)").getall() == [
        "https://a.example/i.png",
        "/articles/2019/001/001",
        "/bulletins/2019/001",
        "https://www.gobiernodecanarias.org/boc/2019/009/001.html",
    ]


def test_the_chart_shows_gaps_and_hides_no_small_count():
    heights = [bar.height for bar in bars({2000: 100_000, 2002: 1, 2003: 50_000})]
    assert heights == [64, 0, 2, 32]


def test_only_a_port_that_was_asked_for_must_be_free(archive, cli, monkeypatch, capsysbinary):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        refused = cli("ui", "--reader-port", port)
        assert (refused.code, f"can't use port {port}" in refused.err) == (1, True)
        monkeypatch.setattr(ui, "USUAL_PORT", port)
        with ui.reader(archive, None):
            url = re.search(r"http://\S+", capsysbinary.readouterr().err.decode())[0]
            assert httpx.get(url, trust_env=False).status_code == 200


def test_serve_runs_until_it_is_told_to_stop(archive):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with start(archive.settings, "serve", "--port", port) as process:
        try:
            url = re.search(r"http://\S+", process.stderr.readline().decode())[0]
            assert httpx.get(f"{url}/api/years", trust_env=False).json()["years"] == []
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


@pytest.mark.parametrize("gazette", [Gazette([2019], 1, 2)])
def test_a_bulletin_without_its_index_may_have_more_articles(archive, gazette, client):
    saved = gazette.article("2019/001/001").path
    folder = archive.settings.home.parent / "saved"
    (folder / saved[1:]).parent.mkdir(parents=True)
    (folder / saved[1:]).write_bytes(gazette.page(saved))
    import_saved(archive, folder)
    settle(archive, offline=True)
    with reading(archive) as partial:
        assert "more articles" in text_of(partial.get("/bulletins/2019/001"), ".notice")
    assert not select(client.get("/bulletins/2019/001"), ".notice")


def test_the_api_gives_every_public_column(client, truth):
    answer = client.get(f"/api/articles/{next(iter(truth.articles())).id}").json()
    assert {column.name for column in ARTICLE_COLUMNS} <= answer.keys()
    assert "page_id" not in answer


@pytest.mark.parametrize("database_url", [None])
def test_a_pdfs_table_is_a_table_and_its_link_opens_its_page(archive, tmp_path):
    entry = Entry(1, "ORDEN de faros.", "Anuncios", "I. ANUNCIOS", None, "Cabildo")
    body, _ = pdf.two_column_pages([(entry, ["Tarifas:"])])
    body.append(Canvas())
    for y, name, fee in (700, "Amarre <b>", "10"), (689, "Varada", "20"), (678, "Agua", "30"):
        body[1].write(70, y, name, 9)
        body[1].write(230, y, fee, 9)
    pages = pdf.contents_pages([entry], [501]) + body
    content = pdf.bound_pdf(Heading(2003, 45, date(2003, 3, 6), None, False), pages, 500)
    (tmp_path / "a.pdf").write_bytes(content)
    import_saved(archive, tmp_path / "a.pdf")
    settle(archive, offline=True)
    with reading(archive) as client:
        page = client.get("/articles/2003/045/001")
    cells = select(page, ".text table :is(th, td)::text").getall()
    assert cells == ["Amarre <b>", "10", "Varada", "20", "Agua", "30"]
    assert select(page, ".actions a::attr(href)").get().endswith("boc-2003-045.pdf#page=2")
    assert "pp. 501-502" in text_of(page, ".facts")
