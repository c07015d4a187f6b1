"""Acts with no number, which are found by their kind, date, issuer and subject."""

from datetime import date

import pytest

from bocajarro_assets.boc.names import parse_name
from bocajarro_assets.references.tables import cited_by, cites
from bocajarro_assets.store.lookup import find_acts
from tests.support.acts import add, outcomes

ORDER = "Orden de 4 de marzo de 2019"
TOWERS, BUOYS, HARBOURS = "2019/050/001", "2019/050/002", "2019/051/001"
DAY = date(2019, 3, 13)


@pytest.fixture
def db(archive):
    with archive.write() as connection:
        for identifier, subject, issuer in (
            (TOWERS, "regula el alumbrado de las torres del Área Costera", "Consejería de Faros"),
            (BUOYS, "convocan ayudas para pintar boyas", "Consejería de Faros"),
            (HARBOURS, "fijan las tasas de atraque", "Consejería de Puertos y Muelles"),
        ):
            title = f"ORDEN de 4 de marzo de 2019, por la que se {subject}."
            add(connection, identifier, title, day=DAY, issuer=issuer)
        yield connection


def test_an_order_is_resolved_only_when_its_description_is_enough(db):
    everyone = ("ambiguous", None, TOWERS, BUOYS, HARBOURS)
    expected = {
        f"{ORDER}, que regula el alumbrado de las torres": ("resolved", TOWERS),
        f"{ORDER}, sobre alumbrado del área costera": ("resolved", TOWERS),
        f"{ORDER}, de la Consejería de Puertos": ("resolved", HARBOURS),
        "Orden del Consejero de Puertos, de 4.3.2019": ("resolved", HARBOURS),
        f"{ORDER}, de la Consejería de Faros": ("ambiguous", None, TOWERS, BUOYS),
        ORDER: everyone,
        f"{ORDER}, que convoca ayudas para pintar balizas": ("ambiguous", None, BUOYS),
        f"{ORDER}, que regula la pesca del atún": ("unresolved", None),
        f"{ORDER}, de la Consejería de Salud, que fija tasas de atraque": ("unresolved", None),
        f"{ORDER}, del Ministerio de Faros, sobre el alumbrado de las torres": ("external", None),
        "Orden nº 212/2019, de 4 de marzo, que fija las tasas de atraque": ("resolved", HARBOURS),
        "Resolución de 4 de marzo de 2019, que fija las tasas de atraque": ("unresolved", None),
    }
    for index, (words, outcome) in enumerate(expected.items()):
        add(db, f"2026/003/{index:03d}", "ANUNCIO.", f"Según la {words}.")
        assert outcomes(db, f"2026/003/{index:03d}") == [outcome], words
    assert [each.source_id for each in cited_by(db, TOWERS)] == ["2026/003/000", "2026/003/001"]


def test_with_no_description_an_issuer_changes_its_own_order(db):
    title = f"ORDEN de 2 de enero de 2026, por la que se modifica la {ORDER}."
    add(db, "2026/003/001", title, issuer="Consejería de Puertos y Muelles")
    add(db, "2026/003/002", title, issuer="Consejería de Faros")
    add(db, "2026/003/003", title, issuer="Consejería de Salud")
    assert outcomes(db, "2026/003/001") == [("resolved", HARBOURS)]
    assert outcomes(db, "2026/003/002")[0][0] == outcomes(db, "2026/003/003")[0][0] == "ambiguous"


def test_the_only_archived_resolution_of_a_day_is_not_taken_for_an_unpublished_one(db):
    add(db, "2019/050/003", "RESOLUCIÓN de 4 de marzo de 2019, que nombra a una torrera.", day=DAY)
    add(db, "2026/003/001", "ANUNCIO.", "Se notifica la Resolución de 4 de marzo de 2019.")
    assert outcomes(db, "2026/003/001") == [("ambiguous", None, "2019/050/003")]


def test_a_reference_says_which_provisions_it_touches_and_where(db):
    act = f"{ORDER}, que regula el alumbrado de las torres"
    body = (
        f"Artículo 1.\n\nSe modifica el artículo 2 de la {act}.\n\n"
        f"Disposición derogatoria.\n\nQuedan derogados los artículos 4 y 5 de la {act}."
    )
    add(db, "2026/003/001", "DECRETO 1/2026, de 2 de enero, de luces.", body)
    assert [(r.relation, r.provisions, r.passage) for r in cites(db, "2026/003/001")] == [
        ("modifies", ("articulo-2",), "articulo-1"),
        ("repeals_part", ("articulo-4", "articulo-5"), "disposicion-derogatoria"),
    ]
    assert cited_by(db, TOWERS) == cites(db, "2026/003/001")


def test_a_typed_name_finds_those_that_fit(db):
    for typed, found in {
        ORDER: [TOWERS, BUOYS, HARBOURS],
        "orden de 4/3/19 sobre el area costera": [TOWERS],
        "Orden de la Consejería de Faros de 4 de marzo de 2019": [TOWERS, BUOYS],
        f"{ORDER} (BOC n.º 51, de 14.3.2019)": [HARBOURS],
        f"{ORDER}, de pesca": [],
        "Orden de 5 de marzo de 2019": [],
    }.items():
        assert find_acts(db, parse_name(typed)) == found, typed
