from datetime import date

import pytest

from bocajarro_assets.boc.citations import find_citations
from bocajarro_assets.boc.citations.citing import citation_text, eli_url
from bocajarro_assets.boc.names import ActName, BulletinName, parse_name

CITATIONS = {
    "DECRETO-LEY 2/2020, de 3 de mayo, de faros.": "Decreto-Ley 2/2020, de 3 de mayo, de faros",
    "Dirección General de Faros.- Resolución de 3 de mayo de 2020, sobre Boyas, S.A.": (
        "Resolución de 3 de mayo de 2020, de la Dirección General de Faros, sobre Boyas, S.A."
    ),
    "Servicio de Faros.- Resolución de 3 de mayo de 2020, del Director, sobre boyas.": (
        "Resolución de 3 de mayo de 2020, del Director, sobre boyas"
    ),
    "CORRECCIÓN de errores de la Orden de 1 de mayo de 2020 (BOC nº 90, de 5.5.20).": (
        "Corrección de errores de la Orden de 1 de mayo de 2020"
    ),
}  # fmt: skip


@pytest.mark.parametrize("title", CITATIONS)
def test_a_citation_has_the_gazettes_form(title):
    text = citation_text(title, 95, date(2020, 5, 14))
    assert text == CITATIONS[title] + " (BOC n.º 95, de 14.5.2020)"


BOE, EU = "https://www.boe.es/eli/es/", "https://data.europa.eu/eli/"
ADDRESSES = {
    "Ley 39/2015, de 1 de octubre": BOE + "l/2015/10/01/39",
    "Ley Orgánica 3/2018, de 5 de diciembre": BOE + "lo/2018/12/05/3",
    "R.D. 1.398/93, de 4 de agosto": BOE + "rd/1993/08/04/1398",
    "Real Decreto Legislativo 5/2015, de 30 de octubre": BOE + "rdlg/2015/10/30/5",
    "Orden HAP/1650/2015, de 31 de julio": BOE + "o/2015/07/31/hap1650",
    "Reglamento (UE) n.º 2016/679": EU + "reg/2016/679/oj",
    "Reglamento (CE) nº 2200/96": EU + "reg/1996/2200/oj",
    "Reglamento (CE) nº 2016/2004": EU + "reg/2004/2016/oj",
    "Reglamento de Ejecución (UE) 2019/88": EU + "reg_impl/2019/88/oj",
    "Directiva 92/43/CEE": EU + "dir/1992/43/oj",
    "Reglamento 2016/2012": None,
    "Ley 39/2015": None,
    "Ley 6/1999, de 15 de marzo": None,
    "Orden Ministerial de 3 de mayo de 2020": None,
}


@pytest.mark.parametrize("words", ADDRESSES)
def test_an_eli_address_is_given_only_where_the_words_determine_it(words):
    (act,) = find_citations("ANUNCIO.", words, None)
    url = eli_url(act.jurisdiction, act.act_kind, act.act_number, act.act_date, act.text)
    assert url == ADDRESSES[words]


MAY = date(2020, 5, 3)
TYPED = {
    "L. 13/2009": ActName("ley", "13/2009"),
    "Orden FAR/510/2021": ActName("orden", "FAR/510/2021"),
    "Orden de 3.5.2020": ActName("orden", None, MAY),
    "orden 2020-05-03": ActName("orden", None, MAY),
    "Orden de 3 de mayo de 2020, sobre faros": ActName("orden", None, MAY, rest="sobre faros"),
    "Decreto 9/2020, de 3 de mayo (BOC nº 95, de 14.5.2020)": (
        ActName("decreto", "9/2020", MAY, bulletin=BulletinName(2020, 95))
    ),
    "art. 5 del Decreto 9/2020": ActName("decreto", "9/2020", provision="articulo-5"),
    "Decreto 9/2020, artículo 5.2": ActName("decreto", "9/2020", provision="articulo-5"),
    "art. 1 real decreto ley 8/2020": ActName("real decreto ley", "8/2020", provision="articulo-1"),
    "Base 3.ª de la Orden de 3 de mayo de 2020": ActName("orden", None, MAY, "base-3"),
    "Primero de la Orden de 3 de mayo de 2020": ActName("orden", None, MAY, "apartado-1"),
    "becas del Decreto 9/2020": None,
    "orden de alejamiento": None,
}  # fmt: skip


@pytest.mark.parametrize("typed", TYPED)
def test_an_act_is_read_as_people_type_it(typed):
    assert parse_name(typed) == TYPED[typed]
    assert TYPED[typed] is None or parse_name(typed).rest == TYPED[typed].rest
