"""What people type, against one archive that no test changes."""

import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.errors import UsageError
from bocajarro_assets.search.analysis import searchable
from bocajarro_assets.search.answers import ArchiveSearch
from bocajarro_assets.search.excerpts import LENGTH, Marker, Sought
from bocajarro_assets.search.query import parse_query
from bocajarro_assets.search.results import Order
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import read_filter
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows
from tests.support.searching import found

A, B, C = "2019/001/002", "2019/002/002", "2020/001/002"
TEXTS = {
    A: "Zumaque: subvenciones en Güímar para los jueces de la peña, según el expediente 29/2020.",
    B: "Zumaque: una subvención para tabaibas dulces junto a las vías, con intereses, "
    "según el Real Decreto 3.393/1981 y la Ley 30/92.",
    C: "Zumaque: son dulces las tabaibas, 29 en 2020.",
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    gazette = Gazette([2019, 2020], 3, 3)
    for identifier, text in TEXTS.items():
        gazette.edit(identifier, text)
    other = next(each for each in gazette.articles() if "resoluci" not in each.title.lower())
    gazette.edit(other.id, "Resolución. " * 5)
    with serve(gazette) as site:
        home = tmp_path_factory.mktemp("home")
        with Archive(Settings(home=home, mirror=site.url)) as archive:
            archive_everything(archive)
            yield archive


@pytest.fixture(scope="module")
def search(archive):
    return ArchiveSearch(archive).search


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("zumaque guimar", [A]),
        ("ZUMAQUE GÜÍMAR", [A]),
        (unicodedata.normalize("NFD", "zumaque Güí\u00admar"), [A]),
        ("zumaque pena juez", [A]),
        ("zumaque via interés tabaiba", [B]),
        ("zumaque subvencion tabaibas -29", [B]),
        ("tabaibas dulces", [B, C]),
        ('"tabaibas dulces"', [B]),
        ("“tabaibas dulces”", [B]),
        ("«tabaibas dulces", [B]),
        ("'tabaibas dulces'", [B]),
        ('zumaque -"tabaibas dulces"', [A, C]),
        ("zumaque –tabaiba", [A]),
        ("zumaque NOT tabaiba", [A]),
        ('zumaque jueces OR "tabaibas dulces"', [A, B]),
        ('zumaque AND jueces O "tabaibas dulces" OR', []),
        ('zumaque Y jueces O "tabaibas dulces"', [A, B]),
        ("zumaque and jueces or vías not peña", [B]),
        ("-(jueces OR las vías) zumaque", [C]),
        ('NOT ("tabaibas dulces" OR peña) zumaque', [C]),
        ("zumaque del tabaibas", [B, C]),
        ("zumaque 29/2020", [A]),
        ("29/2020", [A]),
        ("expediente n.º 29/20", [A]),
        ("zumaque nº29/2.020", [A]),
        ("zumaque R.D. nº 3393/1981", [B]),
        ("zumaque Ley 30/1992", [B]),
        ("zumaque 30/1992", []),
        ("(zumaque*) ^ [tabaibas]~", [B, C]),
        ("zumaque " + "z" * 300, []),
    ],
)
def test_a_query_finds(archive, query, expected):
    assert sorted(found(archive, query)) == expected


def test_singular_and_plural_find_each_other_with_or_without_accents(archive):
    for word in ("subvencion", "subvención", "subvenciones"):
        assert {A, B} <= set(found(archive, word))


def test_an_issuer_is_found_by_some_words_or_by_its_unit(archive):
    stored = rows(archive, article)
    unit = next(row.unit for row in stored if row.unit)
    issuer = next(row.issuer for row in stored if " de " in row.issuer)
    for typed, expected in [
        (unit, {row.id for row in stored if row.unit == unit}),
        (issuer.replace(" de ", " ").upper(), {row.id for row in stored if row.issuer == issuer}),
    ]:
        with archive.read() as connection:
            chosen = {row["id"] for row in read_filter(issuer=typed).rows(connection)}
        assert expected <= chosen == set(found(archive, "", issuer=typed))
        assert len(chosen) < len(stored)


def test_no_words_mean_every_article_newest_first(archive):
    everything = [row.id for row in rows(archive, article)][::-1]
    assert found(archive, "") == found(archive, ' "" ¿? ') == everything
    assert found(archive, "-zumaque") == [each for each in everything if each not in TEXTS]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from([*'"«-\\():*\0\ud800 ', " OR ", " NOT ", "de", "2019/1"]) | st.text())
)
def test_nothing_typed_is_a_syntax_error(search, pieces):
    answer = search("".join(pieces))
    assert len(answer.results) == min(answer.total, 10)


def test_a_query_beyond_the_limit_is_refused(search):
    with pytest.raises(UsageError, match="at most 2,000"):
        search("agua " * 500)


def test_a_word_in_the_title_outweighs_one_in_the_text(search):
    hits = search("resolución", limit=100).results
    in_title = [bool(hit.title_marks) for hit in hits]
    assert in_title == sorted(in_title, reverse=True)
    assert set(in_title) == {True, False}


def test_a_name_goes_straight_to_its_article(archive, search):
    act = next(row for row in rows(archive, article) if row.act_number)
    name = f"{act.kind} {act.act_number}"
    for query in (act.id, act.cve.lower(), act.url, name):
        answer = search(query)
        assert (answer.named, answer.total, answer.results[0].id) == (True, 1, act.id)
    mentions = search(f'"{name}"')
    assert (mentions.named, mentions.results[0].id) == (False, act.id)
    assert found(archive, "2019/2") == ["2019/002/001", B, "2019/002/003"]


def test_filters_and_counts_agree_with_the_tables(archive, search):
    every = rows(archive, article)
    counts = search("").counts
    assert counts.year == Counter(row.year for row in every)
    assert counts.section == Counter(row.section for row in every)
    assert counts.issuer == Counter(row.issuer for row in every)
    one = next(row for row in every if "ía" in row.issuer)
    for typed in (
        {"first": "2020"},
        {"first": str(one.published_on), "last": str(one.published_on)},
        {"section": one.section.upper(), "last": "2019-12"},
        {"issuer": one.issuer.replace("í", "i").lower()[2:]},
        {"kind": "RESOLUCION"},
    ):
        with archive.read() as connection:
            query = article.select().where(*read_filter(**typed).conditions(connection))
            expected = sorted(connection.scalars(query))
        assert 0 < len(expected) < len(every)
        assert sorted(found(archive, "", **typed)) == expected


@pytest.mark.parametrize(
    "typed",
    [
        {"first": "2019-02-30"},
        {"first": "12/31/2020"},
        {"first": "2020", "last": "2019"},
        {"section": "x"},
        {"kind": "real"},
    ],
)
def test_a_wrong_filter_is_refused(typed):
    with pytest.raises(UsageError):
        read_filter(**typed)


@pytest.mark.parametrize(
    ("typed", "iso"),
    [("31/12/2020", "2020-12-31"), ("3.4.2020", "2020-04-03"), ("2-2020", "2020-02")],
)
def test_a_date_can_be_written_day_first(typed, iso):
    assert read_filter(typed, typed) == read_filter(iso, iso)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("section", "III", "Otras resoluciones"),
        ("section", "Sección 1ª", "Disposiciones generales"),
        ("section", "v.", "Anuncios"),
        ("section", "II. Autoridades y personal", "Autoridades y personal"),
        ("kind", "Órdenes", "orden"),
        ("kind", "resoluciones", "resolución"),
        ("kind", "reales decretos-leyes", "real decreto ley"),
        ("kind", "R.D.", "real decreto"),
        ("first", "Enero de 2008", "2008-01"),
        ("last", "27/3/20", "2020-03-27"),
    ],
)
def test_a_filter_is_taken_as_people_type_it(name, typed, meant):
    assert read_filter(**{name: typed}) == read_filter(**{name: meant})


def test_the_sections_of_the_first_years_can_be_chosen():
    typed = ("RESOLUCIONES", "asuntos de personal", "personal")
    chosen = [read_filter(section=each).section for each in typed]
    assert chosen == ["Resoluciones", "Asuntos de personal", "Autoridades y personal"]


@pytest.mark.parametrize("order", Order)
def test_pages_hold_every_match_once(search, order):
    page = partial(search, "de", order=order)
    pages = [page(offset=offset, limit=7) for offset in (0, 7, 14, 10**12)]
    assert {each.total for each in pages} == {18}
    hits = [hit for each in pages for hit in each.results]
    assert hits == page(limit=18).results
    if order is not Order.RELEVANCE:
        ids = [hit.id for hit in hits]
        assert ids == sorted(ids, reverse=order is Order.NEWEST)


def test_an_excerpt_marks_whole_words_and_phrases():
    filler = "Ñandú 𝄞 de paso. " * 300
    body = f"Güímar.\n\n{filler}El **mapa** de [Güímar](https://a.example) da <b> luces. {filler}"
    marker = Marker([Sought(group) for group in parse_query('"mapa de guimar" luz').wanted])
    shown, _ = marker.excerpt(searchable(body))
    assert [text for text, marked in shown.pieces() if marked] == ["mapa de Güímar", "luces"]
    assert "da <b> luces" in shown.text
    assert len(shown.text) <= LENGTH + 4


def test_threads_share_one_searcher(search):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: search("zumaque").total, range(24))) == {3}
