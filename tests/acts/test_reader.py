"""What became of an act, in the reader and its API."""

import pytest

from tests.support.reader import reading, select, text_of

LAW = "2021/120/001"


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def client(laws):
    with reading(laws) as client:
        yield client


def links(page, css):
    return select(page, f"{css} a::attr(href)").getall()


def test_an_articles_page_has_its_status_contents_changes_and_citation(client, cli):
    page = client.get("/articles/1999/036/002")
    line = cli("show", "Ley 3/1999", "--json").json["status"]["line"]
    assert text_of(page, "#changes .status") == line
    assert client.get("/api/articles/1999/036/002").json()["status"]["line"] == line
    assert line in text_of(client.get("/search", params={"q": "cadena"}), ".hits")
    spanish = client.get("/articles/1999/036/002", headers={"Accept-Language": "es"})
    assert text_of(spanish, "#changes .status").startswith("derogado en parte por Ley 4/2021")
    assert text_of(page, "#citation").endswith("de Canarias (BOC n.º 36, de 24.3.1999)")

    anchors = ["#articulo-1", "#articulo-2", "#articulo-3", "#disposicion-final"]
    assert links(page, "#contents") == anchors
    assert [text_of(page, each)[:10] for each in anchors[:2]] == ["Artículo 1", "Artículo 2"]
    beside = [links(page, f"{each} + .touched") for each in anchors]
    changer = f"/articles/{LAW}"
    assert beside == [[], [f"{changer}#articulo-1"], [f"{changer}#disposicion-derogatoria"], []]

    later = client.get(changer)
    assert links(later, "#contents") == ["#preambulo", "#articulo-1", "#disposicion-derogatoria"]
    assert "https://www.boe.es/eli/es/l/2015/10/01/39" in links(later, "#references")
    steps = links(client.get("/articles/2019/090/002"), "#chain")
    assert [each[10:] for each in steps[::3]] == ["2019/050/001", "2021/120/002"]


def test_an_act_is_found_by_its_name_whether_or_not_it_is_archived(client):
    def ask(name, start=""):
        return client.get(f"{start}/acts", params={"name": name})

    assert ask("art. 2 del Decreto 5/1999").headers["location"].endswith("003#anexo-articulo-2")
    part = client.get("/api/articles/1999/036/002/provisions/articulo-3").json()
    assert part["text"] == "Artículo 3.- Amarre.\n\nLas boyas se amarran con cadena."
    assert ask("artículo 3 de la Ley 3/1999", "/api").json()["provision"] == part
    assert client.get("/api/articles/1999/036/002/provisions/articulo-9").status_code == 404
    assert len(links(ask("Orden de 4 de marzo de 2019"), "#references")) == 2

    (about,) = links(client.get("/search", params={"q": "Decreto 8/2005"}), "#act")
    absent = client.get(about)
    assert "repealed by Ley 4/2021" in text_of(absent)
    assert "bocajarro sync --bulletin 2005/027" in text_of(absent)
    assert links(absent, "#references") == [f"/articles/{LAW}"]
    assert [ask(each).status_code for each in ("Decreto 9/2005", "faros")] == [404, 400]


def test_a_withheld_act_leaves_a_notice_that_names_nothing(client, cli):
    cli("withhold", LAW)
    assert "repealed by a later act that is withheld" in text_of(
        client.get("/articles/1999/036/001"), "#changes"
    )
    for path in (
        "/articles/1999/036/002", "/search?q=cadena", "/acts?name=Decreto+8/2005",
        "/acts?name=art.+2+de+la+Ley+3/1999",
    ):  # fmt: skip
        for start in ("", "/api"):
            told = client.get(start + path, follow_redirects=True).text
            assert "withheld" in told and LAW not in told and "4/2021" not in told
    assert client.get(f"/api/articles/{LAW}/provisions/articulo-1").status_code == 404
    withheld, absent = (client.get(f"/api/acts?name=Ley+{n}/2021") for n in (4, 5))
    assert (withheld.status_code, withheld.text) == (absent.status_code, absent.text)
