import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.addresses import SEDE, WWW, PageKind, parse_address, spellings

ORIGINS = [WWW, "http://www.gobcan.es", "HTTPS://GobiernoDeCanarias.org:443", "//gobcan.es", ""]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(1980, 2040),
    st.integers(1, 999),
    st.sampled_from(
        ["/boc/archivo/", "/boc/archivo/{}/", "/boc/{}/{:03d}/", "/boc/{}/{:03d}/007.html"]
    ),
    st.sampled_from(ORIGINS),
    st.sampled_from(["", "?a=b", "#top", " "]),
)
def test_every_spelling_is_one_address(year, number, form, origin, ending):
    url = WWW + form.format(year, number)
    address = parse_address(url)
    assert address.url == url
    for path in spellings(address):
        found = parse_address(origin + path + ending)
        if "/pda/" in path:
            assert found.text_only and found.article_id == address.article_id
        else:
            assert found == address


@pytest.mark.parametrize(
    ("url", "kind", "partition"),
    [
        (f"{WWW}/boc/2001/121/boc-2001-121.pdf", PageKind.BULLETIN_PDF, "2001-121"),
        (f"{WWW}/boc/2001/121/boc-2001-121-004.pdf", PageKind.ARTICLE_PDF, "2001-121"),
        (f"{WWW}/boc/2001/121/boc-2001-121-anexo-7-9.pdf", PageKind.ANNEX_PDF, "2001-121"),
        (f"{SEDE}/boc/boc-s-2024-077.pdf", PageKind.SUMMARY_PDF, "2024-077"),
        (f"{SEDE}/boc/boc-a-2024-077-1200.pdf", PageKind.ARTICLE_PDF, "2024-077"),
        (f"{SEDE}/robots.txt", PageKind.ROBOTS, "all"),
    ],
)
def test_kinds(url, kind, partition):
    address = parse_address(url)
    assert (address.url, address.kind, address.partition) == (url, kind, partition)


def test_a_relative_link_is_read_from_its_page():
    assert parse_address("../011/2.html", f"{WWW}/boc/1995/010/").article_id == "1995/011/002"


@pytest.mark.parametrize(
    "url",
    [
        "https://elsewhere.example/boc/2024/077/",
        f"{WWW}.elsewhere.example/boc/2024/077/",
        f"{WWW}:8080/boc/2024/077/",
        "ftp://www.gobiernodecanarias.org/boc/",
        "/boc/2024/000/",
        "/boc/busqueda.html",
        "https://[",
    ],
)
def test_what_is_not_the_gazettes_has_no_address(url):
    assert parse_address(url) is None
