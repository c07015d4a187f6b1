from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.acts import KINDS, Act, read_act
from bocajarro_assets.boc.spanish import MONTHS

MAY = date(2020, 5, 3)
TITLES = {
    "DECRETO 29/2020, de 3 de mayo, sobre faros.": ("decreto", "29/2020", MAY, None),
    "DECRETO-LEY 2/2020, de 3 de mayo": ("decreto ley", "2/2020", MAY, None),
    "REAL DECRETO 3.001/81, sobre faros.": ("real decreto", "3001/1981", None, None),
    "Ley Territorial 07/2020 de 3 de Mayo": ("ley", "7/2020", MAY, None),
    "RESOLUCION DE 3 de Mayo de 2.020": ("resolución", None, MAY, None),
    "Resolución del Director, de 3 de mayo de 2020": ("resolución", None, MAY, None),
    "Resolución nº 12, de fecha 3 de mayo de 2020": ("resolución", None, MAY, None),
    "ORDEN de 31 de febrero de 2020": ("orden", None, None, None),
    "ORDEN de 3 de mayo, sobre faros.": ("orden", None, None, None),
    "Puertos. Faros.- Anuncio de 3 de mayo de 2020.- Expte. 4": (
        "anuncio", None, MAY, "Puertos. Faros",
    ),
    "Puertos.- Faros.- Edicto sobre boyas.": ("edicto", None, None, "Puertos.- Faros"),
    "Autoridad Portuaria.- Subasta de boyas.": ("otro", None, None, "Autoridad Portuaria"),
    "ANUNCIO sobre faros.- Resolución firme.": ("anuncio", None, None, None),
    "Subasta de boyas.- Expte. 4/2020.": ("otro", None, None, None),
    "CORRECCIÓN de errores del Decreto 29/2020, de 3 de mayo": ("corrección", None, None, None),
    "Corrección de la Orden de 3 de mayo de 2020": ("corrección", None, None, None),
    "EXTRACTO de la Resolución de 3 de mayo de 2020": ("extracto", None, None, None),
    "Anuncio por el que se publica la Orden de 3 de mayo de 2020": ("anuncio", None, None, None),
    "LEY 7/2020,de 3 de mayo": ("ley", "7/2020", MAY, None),
    "ORDEN 3 de mayo de 2020": ("orden", None, MAY, None),
    "ORDEN de 3 mayo 2020": ("orden", None, MAY, None),
    "ORDEN FAR/510/2020, de 3 de mayo": ("orden", "FAR/510/2020", MAY, None),
    "Anuncio de notificación de 3 de mayo de 2020": ("anuncio", None, MAY, None),
    "Anuncio de notificación de la Orden de 3 de mayo de 2020": ("anuncio", None, None, None),
    "": ("otro", None, None, None),
}  # fmt: skip


@pytest.mark.parametrize("title", TITLES)
def test_a_title_gives_its_own_act(title):
    assert read_act(title) == Act(*TITLES[title])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.sampled_from(KINDS[:-1]),
    st.integers(1, 9999),
    st.dates(date(1980, 1, 1), date(2030, 1, 1)),
    st.sampled_from([str.upper, str.lower, str.title]),
    st.sampled_from([" ", "\xa0", " \n"]),
)
def test_case_and_spacing_change_nothing(kind, serial, day, case, space):
    title = f"{kind} {serial}/{day.year}, de {day.day} de {MONTHS[day.month - 1]}, sobre faros."
    assert read_act(case(title).replace(" ", space)) == Act(kind, f"{serial}/{day.year}", day, None)
