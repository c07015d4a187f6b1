"""The search page and its API."""

from datetime import date

import pytest

from tests.support.indexing import IndexedTexts, article_row
from tests.support.reader import reading, select, text_of

MINISTRY, LATER = "Consejería de Economía y Hacienda", "Consejería de Economía, Hacienda y Comercio"
AGENCY = "Servicio Canario de Empleo"
LAW = (
    "Artículo 1. Objeto.\nRegula las becas.\nArtículo 2. Plazo.\nEl plazo del zumaque es de un mes."
)
PLACES = [
    (date(2019, 2, 1), MINISTRY, None, "OPOSICIONES Y CONCURSOS"),
    (date(2019, 9, 1), LATER, None, "Oposiciones y concursos"),
    (date(2020, 2, 1), LATER, AGENCY, "Nombramientos"),
    (date(2020, 3, 1), AGENCY, None, "Otras Administraciones"),
    (date(2020, 9, 1), LATER, None, "Otras Administraciones Públicas"),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    rows = [
        article_row(
            f"{day.year}/{number:03d}/001",
            "Una subvención.",
            published_on=day,
            section=["Anuncios", "Sección antigua"][number % 2],
            issuer=issuer,
            unit=unit,
            subsection=subsection,
        )
        for number, (day, issuer, unit, subsection) in enumerate(PLACES, 1)
    ]
    rows.append(article_row("2020/009/001", LAW, "Ley 13/2020, de 2 de enero, de subvenciones"))
    rows += [article_row(f"2020/010/00{n}", title="Orden de 3 de enero de 2020") for n in (1, 2)]
    home = tmp_path_factory.mktemp("home")
    with IndexedTexts(home, rows) as texts, reading(texts.archive) as client:
        yield client


def total(client, query):
    return client.get(f"/api/search{query}").json()["total"]


@pytest.mark.parametrize("query", ["", "&from=2019-06&to=2020-04", "&issuer=empleo"])
def test_each_count_is_what_its_link_gives(client, query):
    page = client.get(f"/search?q=subvenciones{query}")
    links = select(page, ".facet a, .chart a")
    assert len(links) > 4
    for link in links:
        count = link.css(".soft::text, text::text").get()
        assert total(client, link.attrib["href"]) == int(count), link.attrib["href"]


def test_a_whole_name_is_that_issuer_alone_and_a_part_is_any(client):
    assert total(client, f"?issuer={MINISTRY}") == 1
    assert total(client, "?issuer=economia hacienda") == 4
    assert total(client, f"?issuer={AGENCY}") == total(client, "?issuer=S.C.E.") == 2
    assert total(client, "?issuer=“consejeria de economia y hacienda”") == 1
    assert total(client, "?issuer=ICI") == 0


def test_a_section_that_is_a_subsection_has_no_count_that_leads_out_of_it(client):
    links = select(client.get("/search?section=oposiciones"), ".facet a")
    counts = [(total(client, a.attrib["href"]), int(a.css(".soft::text").get())) for a in links]
    assert counts == [(2, 2), (1, 1), (1, 1)]


def test_the_api_takes_a_subsection_and_titles_and_refuses_what_it_does_not_know(client):
    assert total(client, "?subsection=oposiciones") == total(client, "?section=II.B&q=x") + 2
    assert (total(client, "?q=subvención"), total(client, "?q=subvención&titles=true")) == (6, 1)
    for call, cause in [
        ("search?seccion=I", "no parameter 'seccion'. It takes: "),
        ("search?seccion=I", "from, to, section, subsection"),
        ("search?kind=ley&kind=orden", "kind only once"),
        ("search?subsection=zumaque", "not a subsection"),
        ("years?year=2020", "It takes none"),
    ]:
        answer = client.get(f"/api/{call}")
        assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)


def test_the_closest_are_labelled_and_open_at_their_provision(client):
    page = client.get("/search?q=¿cuándo acaba el plazo del zumaque?")
    assert text_of(page, "h1") == "0 articles"
    assert "lack some of your words" in text_of(page, "#closest")
    assert select(page, "#closest a::attr(href)").getall() == ["/articles/2020/009/001#articulo-2"]


def test_a_suggestion_links_to_its_search(client):
    (link,) = select(client.get("/search?q=subenciones&from=2020"), "#suggestion a")
    assert (link.css("::text").get(), total(client, link.attrib["href"])) == ("subvenciones", 4)


def test_a_date_says_so_and_a_named_act_opens_whatever_the_filters(client):
    page = client.get("/search?q=1/2/20")
    assert text_of(page, ".results").startswith("1 article")
    assert text_of(page, "#published") == "Published on 1 February 2020."
    opened = client.get("/search?q=Ley 13/2020&kind=orden&to=2019")
    assert opened.headers["location"] == "/articles/2020/009/001"
    listed = client.get("/search?q=Orden de 3.1.2020&to=2019")
    download = select(listed, "a[download]::attr(href)").get()
    assert download == "/search.xlsx?q=Orden%20de%203.1.2020"  # With the filters it would be empty.
