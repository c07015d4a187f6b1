"""What a word finds, and what it must not."""

from datetime import date

import pytest

from bocajarro_assets.errors import UsageError
from bocajarro_assets.search.analysis import words
from bocajarro_assets.search.inflections import inflections
from bocajarro_assets.store.filters import read_filter
from tests.support.indexing import IndexedTexts, article_row

TEXTS = {
    "paro": "Bajó el paro.",
    "para": "Sirve para parar a los pares en la parada.",
    "plaza": "Una plaza, una casa y un solar para Mario.",
    "plazas": "Dos plazas y dos solares.",
    "plazo": "En tal caso sólo María tiene plazo.",
    "island": "Viñedos de La Palma.",
    "city": "Muelles de Las Palmas.",
    "ordinal": "El artículo 5º del Decreto nº29/2020 dice poco.",
    "thousands": "El artículo 5.000 cita el documento 42.159.846-X.",
    "plain number": "Documento 42159846X.",
    "hyphen": "Paradero de auto-taxis.",
    "joined": "Un autotaxi.",
    "grant": "Se convoca una subvención.",
    "grants": "Subvenciones y fincas subvencionadas, que se convocarán.",
    "acronym": "Lo gestiona el SCS, exento de I.G.I.C.",
    "name": "Lo gestiona el Servicio Canario de la Salud con la Universidad de La Laguna.",
    "rock": "La peña.",
    "sorrow": "La pena.",
    "dated": "Vence el 27 de marzo de 2020 la tasa.",
}
OTHERS = {
    "titled": {"title": "Orden sobre auto-taxis y una subvención"},
    "posts": {"subsection": "OPOSICIONES Y CONCURSOS"},
    "that day": {"body": "Otra tasa.", "published_on": date(2020, 3, 27)},
}
ROWS = {name: {"body": text} for name, text in TEXTS.items()} | OTHERS
IDS = {name: f"2020/{number:03d}/001" for number, name in enumerate(ROWS, 1)}


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    rows = [article_row(IDS[name], **row) for name, row in ROWS.items()]
    with IndexedTexts(tmp_path_factory.mktemp("home"), rows) as texts:
        yield texts


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("paro", ["paro"]),
        ("plaza", ["plaza", "plazas"]),
        ("casa", ["plaza"]),
        ("solar", ["plaza", "plazas"]),
        ("Mario", ["plaza"]),
        ('"plaza"', ["plaza"]),
        ('"casa"', ["plaza"]),
        ('"solar"', ["plaza"]),
        ('"Mario"', ["plaza"]),
        ('"SOLO maria"', ["plazo"]),
        ("La Palma", ["island"]),
        ("las palmas", ["city"]),
        ("muelles OR viñedos -Las Palmas", ["island"]),
        ('"artículo 5"', ["ordinal"]),
        ("artículo nº 5", ["ordinal"]),
        ("Decreto 29/2020 dice", ["ordinal"]),
        ("42159846", ["thousands", "plain number"]),
        ("42.159.846-x", ["thousands", "plain number"]),
        ("159", []),
        ("autotaxis", ["hyphen", "joined", "titled"]),
        ("auto-taxi", ["hyphen", "joined", "titled"]),
        ("autotax*", ["hyphen", "joined", "titled"]),
        ("subvenc*", ["grant", "grants", "titled"]),
        ("subvenc* -subvencionad*", ["grant", "titled"]),
        ("vi*", ["island"]),
        ("vined*", ["island"]),
        ("(dos plazas) OR (tal caso)", ["plazas", "plazo"]),
        ("paro OR (Mario (casa OR plazo))", ["paro", "plaza"]),
        ("(Viñedos de La Palma) OR (vence 27/3/20", ["island", "dated"]),
        ("title:(orden subvención)", ["titled"]),
        ("plaza -(paro OR Mario) OR solar", ["plazas"]),
        ("plaza(s)", ["plaza", "plazas"]),
        ("a) plaza", ["plaza", "plazas"]),
        ("pen*", ["rock", "sorrow"]),
        ("solares,plazas", ["plaza", "plazas"]),
        ("convocar", ["grant", "grants"]),
        ("convocó", ["grant", "grants"]),
        ("subvencionado", ["grants"]),
        ("title:subvenciones", ["titled"]),
        ("título: autotaxi subvenc*", ["titled"]),
        ('subvención -title:"una subvención"', ["grant", "grants"]),
        ("oposiciones", ["posts"]),
        ('"oposiciones"', []),
        ("SCS", ["acronym", "name"]),
        ("servicio canario de la salud", ["acronym", "name"]),
        ('"SCS"', ["acronym"]),
        ("igic", ["acronym"]),
        ("ULL", ["name"]),
        ("peña", ["rock"]),
        ("pena", ["rock", "sorrow"]),
        ('"pena"', ["sorrow"]),
        ("27/03/2020", ["that day"]),
        ("BOC de 27.3.2020", ["that day"]),
        ("2020-03-27", ["that day"]),
        ("27/3/20", ["that day"]),
        ("27-mar-20", ["that day"]),
        ("Boletín Oficial de Canarias de 27 de marzo de 2020", ["that day"]),
        ("Viernes, 27 de Marzo de 2020", ["that day"]),
        ("marzo de 2020", ["that day"]),
        ("2020-03", ["that day"]),
        ('"27 de marzo de 2020"', ["dated"]),
        ("tasa 27/3/20", ["dated", "that day"]),
        ("€", []),
    ],
)
def test_a_query_finds_just_these(texts, query, expected):
    assert sorted(texts.ids(query)) == sorted(IDS[name] for name in expected)


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("autotaxis", "auto-taxis"),
        ("42159846 artículo", "42.159.846"),
        ("subvencionad*", "subvencionadas"),
        ("vined*", "Viñedos"),
        ("ULL", "Universidad de La Laguna"),
    ],
)
def test_what_matched_is_marked(texts, query, marked):
    pieces = [each for hit in texts.search(query).results for each in hit.excerpt.pieces()]
    assert (marked, True) in pieces


def test_a_subsection_is_counted_and_chosen_however_it_was_printed(texts):
    assert texts.search("").counts.subsection == {"Oposiciones y concursos": 1}
    names = ("oposiciones", "Oposiciones y concursos", "II.B Oposiciones", "B) Oposiciones")
    filters = [
        read_filter(**{option: typed}) for option in ("section", "subsection") for typed in names
    ]
    for chosen in (*filters, read_filter(subsection="II.B")):
        with texts.archive.read() as connection:
            stored = [row["id"] for row in chosen.rows(connection)]
        assert texts.ids("", chosen) == stored == [IDS["posts"]]


@pytest.mark.parametrize(
    "forms",
    [
        "ley leyes", "juez jueces jueza", "interes intereses", "via vias", "base bases",
        "mes meses", "funcionario funcionarias", "director directoras", "niño niñas",
        "aprobado aprobadas", "aprobar aprueba aprueban", "resolver resuelve", "alcalde alcaldesa",
    ],
)  # fmt: skip
def test_forms_find_one_another(forms):
    for word in forms.split():
        assert set(forms.split()) <= {word, *inflections(word)}


@pytest.mark.parametrize(
    "pair",
    [
        "puerto puerta", "bolsa bolso", "libro libra", "cuenta cuento", "suelo suela", "modo moda",
        "partido partida", "parado parada", "parar para", "casar casa", "casa casado", "solar sola",
        "licencia licenciado", "articular articulo", "nombrar nombre", "sedes sed", "bienes bien",
        "cartero cartera", "mejor mejora", "plano plana", "pesca pescado", "importe importar",
        "consejeria consejera", "guarderia guarde", "financie financiera", "ejemplar ejemplo",
        "particular particula", "auditoria auditorio", "genero genera", "herrera herrero",
        "grada grado", "calzada calzado", "alzada alzado", "partir parte", "termino termina",
        "aguilar aguila", "ordenador ordenadora",
    ],
)  # fmt: skip
def test_unrelated_words_stay_apart(pair):
    one, other = pair.split()
    assert other not in inflections(one)
    assert one not in inflections(other)


def test_a_name_that_looks_like_a_plural_finds_no_singular():
    assert "toma" not in inflections("tomas")
    assert "tomas" in inflections("toma")


def test_alternatives_that_multiply_past_the_limit_are_refused(texts):
    with pytest.raises(UsageError, match="too many bracketed words"):
        texts.ids(" OR ".join(["(uno dos)"] * 40))


def test_words_are_folded_in_any_alphabet():
    assert words("¿AÑO? “Straße”–Łódź 5€ 7Ω ﬁn") == (
        "año", "strasse", "lodz", "5", "7", "ω", "fin"
    )  # fmt: skip
