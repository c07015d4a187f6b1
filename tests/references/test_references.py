from datetime import date
from itertools import permutations

import pytest
from sqlalchemy import delete

from bocajarro_assets.boc.citations import find_citations
from bocajarro_assets.boc.names import parse_name
from bocajarro_assets.references.tables import cited_by, cites, reference, reference_rows
from bocajarro_assets.store.lookup import find_acts
from bocajarro_assets.store.tables import article, bulletin
from tests.support.acts import SOURCE, add, outcomes

LAW = "LEY 6/1999, de 15 de marzo, de Faros de Canarias."
ORDER = "ORDEN de 27 de noviembre de 2025, por la que se {}."
CORRECTION = (
    "ORDEN de 22 de diciembre de 2025, por la que se corrige error en la Orden de 27 de noviembre"
    " de 2025, {} (BOC n.º 243, de 9.12.2025)."
)
DAY = date(2025, 12, 9)


@pytest.fixture
def db(archive):
    with archive.write() as connection:
        yield connection


def add_bulletin(db, number, day=DAY):
    db.execute(bulletin.insert().values(year=day.year, number=number, printed_on=day))


def test_a_reference_resolves_whichever_was_archived_first(db):
    articles = [
        ("1999/036/001", LAW),
        (SOURCE, "LEY 1/2026, de 2 de enero, de modificación de la Ley 6/1999, de 15 de marzo."),
    ]
    for first, second in permutations(articles):
        db.execute(delete(article))
        db.execute(delete(reference))
        add(db, *first)
        assert outcomes(db) == ([("unresolved", None)] if first[0] == SOURCE else [])
        add(db, *second)
        (found,) = cited_by(db, "1999/036/001")
        assert cites(db, SOURCE) == [found]
        assert (found.source_id, found.relation, found.text, found.target_bulletin) == (
            SOURCE, "modifies", "Ley 6/1999, de 15 de marzo", "1999-036",
        )  # fmt: skip


def test_only_the_canarian_law_of_a_number_is_resolved(db):
    add(db, "1999/036/001", LAW)
    add(db, "1999/040/001", "LEY 6/1999, de 6 de abril, de Boyas.", issuer="Jefatura del Estado")
    expected = {
        "la Ley 6/1999, de 15 de marzo": ("resolved", "1999/036/001"),
        "la Ley Territorial 6/1999": ("resolved", "1999/036/001"),
        "la Ley 6/1999, de 6 de abril": ("external", None),
        "la Ley 6/1999 (BOE nº 80)": ("external", None),
        "la Ley 6/1999, de 15 de marzo, de Ríos de Galicia": ("external", None),
        "la Ley Orgánica 6/1999": ("external", None),
        "la Ley 6/1999": ("ambiguous", None, "1999/036/001"),
        "la Ley Territorial 6/1999, de 16 de marzo": ("ambiguous", None, "1999/036/001"),
        "la Ley 6/1999, de 15 de marzo, de Carreteras": ("ambiguous", None, "1999/036/001"),
        "la Ley 6/1999, de 15 de marzo, de Minas. Y la Ley 6/1999": (
            "ambiguous", None, "1999/036/001",
        ),
        "la Ley 7/1999": ("ambiguous", None),
        "la Ley 7/1999, de 3 de mayo": ("unresolved", None),
    }  # fmt: skip
    for index, (words, outcome) in enumerate(expected.items()):
        add(db, f"2026/003/{index:03d}", "ANUNCIO.", f"Según {words}.")
        assert outcomes(db, f"2026/003/{index:03d}") == [outcome], words
    assert [each.source_id for each in cited_by(db, "1999/036/001")] == [
        "2026/003/000", "2026/003/001",
    ]  # fmt: skip


def test_a_law_is_resolved_by_any_word_of_its_name(db):
    add(db, "1999/036/001", LAW)
    for index, name in enumerate(("de Ordenación de los Faros", "de aplicación al caso")):
        add(
            db, f"2026/003/{index:03d}", "ANUNCIO.", f"Según la Ley 6/1999, de 15 de marzo, {name}."
        )
        assert outcomes(db, f"2026/003/{index:03d}") == [("resolved", "1999/036/001")]


def test_a_towns_undated_decree_may_be_its_own(db):
    add(db, "2020/062/001", "DECRETO 29/2020, de 26 de marzo, sobre faros.")
    add(db, "2020/063/001", "DECRETO 30/2020, de 26 de marzo, sobre boyas.")
    body = "Por Decreto 29/2020 y según el Decreto 30/2020, de 26 de marzo."
    add(db, SOURCE, "ANUNCIO.", body, issuer="Ayuntamiento de Tinamar")
    assert outcomes(db) == [("ambiguous", None, "2020/062/001"), ("resolved", "2020/063/001")]


def test_decrees(db):
    add(db, "1982/011/001", "REAL DECRETO 3.001/1981, de 9 de diciembre, sobre faros.")
    add(db, "2020/062/001", "DECRETO 29/2020, de 26 de marzo, sobre faros.")
    add(db, "2020/070/009", "DECRETO 29/2020, de 2 de abril.", issuer="Ayuntamiento de Tinamar")
    add(db, "2020/063/001", "DECRETO 30/2020, de 26 de marzo, sobre boyas.")
    add(db, "2020/064/001", "DECRETO 30/2020, de 26 de marzo, sobre boyas.")
    body = "R.D. 3001/81; RD 29/2020; Decreto 30/2020; Decreto 29/2020, de 26 de marzo."
    add(db, SOURCE, "ANUNCIO.", body)
    assert outcomes(db) == [
        ("resolved", "1982/011/001"),
        ("external", None),
        ("ambiguous", None, "2020/063/001", "2020/064/001"),
        ("resolved", "2020/062/001"),
    ]
    assert find_acts(db, parse_name("decreto 29/2020")) == ["2020/062/001", "2020/070/009"]
    assert find_acts(db, parse_name("Decreto 29/2020, de 26 de marzo")) == ["2020/062/001"]
    assert find_acts(db, parse_name("Ley 29/2020")) == []


def test_a_correction_finds_its_article_as_the_bulletin_fills(db):
    add(db, SOURCE, CORRECTION.format("que resuelve la ayuda para faros de la isla"))
    assert outcomes(db) == [("unresolved", None)]
    add_bulletin(db, 243)
    add(db, "2025/243/001", "ORDEN de 28 de noviembre de 2025, sobre boyas.", day=DAY)
    assert outcomes(db) == [("resolved", "2025-243")]
    add(db, "2025/243/002", ORDER.format("nombra a una torrera"), day=DAY)
    add(db, "2025/243/003", ORDER.format("cesa a un torrero"), day=DAY)
    assert outcomes(db) == [("ambiguous", "2025-243", "2025/243/002", "2025/243/003")]
    assert cited_by(db, "2025/243/002") == []
    add(db, "2025/243/004", ORDER.format("resuelve la ayuda para faros de la costa"), day=DAY)
    add(db, "2025/243/005", ORDER.format("resuelve la ayuda para faros de la isla"), day=DAY)
    assert outcomes(db) == [("resolved", "2025/243/005")]
    assert [each.relation for each in cited_by(db, "2025/243/005")] == ["corrects"]


def test_the_issuer_tells_apart_orders_of_one_day(db):
    add(db, SOURCE, CORRECTION.format("dicha con otras palabras"), issuer="Sanidad")
    add(db, "2025/243/001", ORDER.format("nombra"), day=DAY, issuer="Hacienda")
    add(db, "2025/243/002", ORDER.format("nombra"), day=DAY, issuer="Sanidad")
    assert outcomes(db) == [("resolved", "2025/243/002")]


def test_an_undated_act_is_found_by_its_words_alone(db):
    title = "CORRECCIÓN de errores del anuncio relativo a {} (B.O.C. nº 243, de 9.12.25)."
    add_bulletin(db, 243)
    add(db, "2025/243/001", "ANUNCIO relativo a la limpieza del faro.", day=DAY)
    add(db, SOURCE, title.format("la limpieza del faro"))
    add(db, "2026/003/008", title.format("una subasta de boyas"))
    assert outcomes(db) == [("resolved", "2025/243/001")]
    assert outcomes(db, "2026/003/008") == [("resolved", "2025-243")]


def test_bulletins_links_and_cves(db):
    add_bulletin(db, 243)
    add_bulletin(db, 244)
    add_bulletin(db, 245, date(2025, 12, 10))
    add(db, "2025/243/002", ORDER.format("nombra"), day=DAY, number=4100)
    expected = {
        "BOC nº 243, de 9.12.25": ("resolved", "2025-243"),
        "BOC nº 244, de 9.11.25": ("ambiguous", None),
        "BOC nº 246, de 11.12.25": ("unresolved", None),
        "BOC nº 243": ("ambiguous", None),
        "BOC de 10.12.25": ("resolved", "2025-245"),
        "BOC de 9.12.25": ("ambiguous", None),
        "Orden de 27 de noviembre de 2025 (BOC de 9.12.25)": ("resolved", "2025/243/002"),
        "BOC-A-2025-243-4100": ("resolved", "2025/243/002"),
        "BOC-A-2025-243-2": ("unresolved", None),
        "[aquí](http://www.gobcan.es/boc/2025/243/002.html)": ("resolved", "2025/243/002"),
    }
    for index, (words, outcome) in enumerate(expected.items()):
        add(db, f"2026/003/{index:03d}", "ANUNCIO.", f"Véase {words}.")
        assert outcomes(db, f"2026/003/{index:03d}") == [outcome], words


def test_each_target_is_listed_once_with_its_stated_relation(db):
    add(db, "2020/062/001", "DECRETO 29/2020, de 26 de marzo, sobre faros.")
    title = "DECRETO 1/2026, de 2 de enero, por el que se deroga el Decreto 29/2020."
    add(db, SOURCE, title, "El Decreto 29/2020, la Ley 39/2015 y otra vez la Ley 39/2015.")
    assert [(each.relation, each.text) for each in cites(db, SOURCE)] == [
        ("repeals", "Decreto 29/2020"),
        ("cites", "Ley 39/2015"),
    ]
    assert [each.relation for each in cited_by(db, "2020/062/001")] == ["repeals"]


def test_an_article_does_not_cite_its_own_addresses():
    site = "https://www.gobiernodecanarias.org/boc/2026/003"
    body = (
        f"BOC-A-2026-003-39, BOC nº 3, de 7.1.26, [este]({site}/007.html), [ese]({site}/008.html)"
    )
    rows = reference_rows("2026-003", SOURCE, find_citations("ANUNCIO.", body, None))
    assert [(row["ordinal"], row["address"]) for row in rows] == [(1, "2026/003/008")]


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.parametrize("lookup", [cites, cited_by])
def test_a_lookup_does_no_more_work_in_a_larger_archive(db, lookup):
    def assets():
        counted = []
        driver = db.connection.driver_connection
        driver.set_progress_handler(lambda: counted.append(1), 10)
        assert lookup(db, SOURCE)
        driver.set_progress_handler(None, 0)
        return len(counted)

    add(db, SOURCE, "DECRETO 1/2026.", "La Ley 6/1999; BOC nº 243, de 9.12.25; BOC de 9.12.25.")
    add(db, "2026/004/001", "ANUNCIO.", "El Decreto 1/2026.")
    assets()
    small = assets()
    for number in range(1, 150):
        body = f"Decreto {number}/2010; BOC nº {number}, de 1.6.10; BOC de 1.6.10."
        add(db, f"2011/{number:03d}/001", f"DECRETO {number}/2011.", body, date(2011, 5, 2))
    assert assets() < small + 10
