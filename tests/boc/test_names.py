from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.names import ActName, ArticleName, BulletinName, NumberName, parse_name

SPELLINGS = {
    BulletinName(2024, 77): [
        "2024/77", "2024-077", "2024–077", "2024 77", "2024/077/", "BOC 2024/77", "BOC 77/2024",
        "BOC nº 77 de 2024", "B.O.C. n.º 77, de 18.4.24", "BOC núm. 77, de 18 de abril de 2024",
        "BOC-S-2024-077", "gobcan.es/boc/2024/077", "/boc/2024/077/", "boc/2024/077/index.html",
        "https://www.gobiernodecanarias.org/boc/archivo/2024/077/index.html?a=1#b",
        "boc-s-2024-077.pdf", "\ufeff2024/77\u200b",
    ],
    ArticleName(2009, 37, "008"): [
        "2009/37/8", "2009-037-008", "2009/037/008.html", "boc-2009-037-008.pdf",
        "http://www.gobcan.es/boc/2009/037/pda/008.html",
        "www.gobiernodecanarias.org/boc/2009/037/boc-2009-037-008.pdf",
    ],
    ArticleName(2025, 68, "1352"): ["2025/68/1352"],
    NumberName(2026, 3, 39): [
        "BOC-A-2026-003-39", "CVE: BOC-A-2026-3-39", "boc-a-2026-003-39.pdf",
        "https://sede.gobiernodecanarias.org/boc/boc-a-2026-003-39.xsign",
    ],
    ActName("decreto", "29/2020"): ["Decreto 29/2020", "el decreto nº 29 / 2020", "Decreto 29/20"],
    ActName("decreto ley", "3/2023", date(2023, 3, 23)): [
        "decreto-ley 3/2023, de 23 de marzo", "Decreto ley 3/2023, de 23 de marzo, sobre faros",
    ],
    ActName("real decreto ley", "9/1978"): ["RDL 9/1978", "R.D.-ley nº 9/78"],
    ActName("resolución", "1121/2021"): ["resolucion 1.121/2021", "Resolucio\u0301n 1121/2021"],
}  # fmt: skip


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_name(name):
    for text in SPELLINGS[name]:
        for typed in (text, text.upper(), f' "{text}"\n', f"«{text}»."):
            assert parse_name(typed) == name, typed


@pytest.mark.parametrize(
    "text",
    [
        "", "2024", "77", "2024/0", "1979/1", "2024/7777", "BOC-A-2026-003", "Decreto", "faros",
        "https://example.org/boc/2024/077/", "gobcan.es/boc/archivo/2024/", "http://[",
        "2024/77" + " " * 3000 + "x",
    ],
    ids=lambda text: text[:40],
)  # fmt: skip
def test_other_text_names_nothing(text):
    assert parse_name(text) is None


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.sampled_from(["boc", "-a-", "2024", "/", "77", "0", " ", "٣", "²", ".pdf", "["]))
)
def test_any_text_gives_a_possible_name_or_none(parts):
    name = parse_name("".join(parts))
    assert name is None or 1980 <= name.year < 2100
