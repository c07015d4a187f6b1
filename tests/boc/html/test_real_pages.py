"""The model-labelled answers for the real pages."""

from collections import Counter

import pytest
from bs4 import BeautifulSoup

from bocajarro_assets.boc.html.visible import count_entries, visible_words
from bocajarro_assets.boc.markdown import plain_text
from tests.support.html_pages import parse, rendered_words, words_of
from tests.support.real_pages import SITE, needs_real_pages

pytestmark = needs_real_pages
ARTICLES = ["1980/001/001.html", "2009/037/008.html", "2025/068/1352.html", "2026/003/007.html"]


def content_of(path):
    return (SITE / "boc" / (path + "index.html" if path.endswith("/") else path)).read_bytes()


def read(path):
    return parse(f"/boc/{path}", content_of(path))


def test_archive():
    assert sorted(address.year for address in read("archivo/")) == list(range(1980, 2027))


@pytest.mark.parametrize(
    ("year", "count", "doubled"), [(1980, 4, 0), (2020, 270, 8), (2025, 258, 6)]
)
def test_year(year, count, doubled):
    listings = read(f"archivo/{year}/")
    assert sorted(listing.address.bulletin for listing in listings) == list(range(1, count + 1))
    days = Counter(listing.published_on for listing in listings)
    assert {day.year for day in days} == {year}
    assert list(days.values()).count(2) == doubled


@pytest.mark.parametrize(
    ("path", "day", "extraordinary", "numbers"),
    [
        ("1982/011/", "1982-02-27", False, range(162, 173)),
        ("2001/121/", "2001-09-14", False, []),
        ("2009/255/", "2009-12-31", False, [*range(1968, 1982), *range(5196, 5211)]),
        ("2020/062/", "2020-03-27", True, range(1193, 1197)),
        ("2026/047/", "2026-03-10", False, range(762, 783)),
        ("2026/209/", "2026-10-20", False, range(3599, 3613)),
        ("2026/212/", "2026-10-22", True, range(3645, 3651)),
    ],
)
def test_bulletin(path, day, extraordinary, numbers):
    index = read(path)
    assert (str(index.heading.published_on), index.heading.extraordinary) == (day, extraordinary)
    assert index.pdf
    assert [entry.number for entry in index.entries] == list(numbers)
    assert count_entries(content_of(path)) == len(numbers)
    for entry in index.entries:
        assert entry.address and entry.pdf and entry.section and entry.issuer
        assert entry.title[0].isalpha() and entry.title.endswith(".")


def test_two_sections_can_share_a_numeral():
    entries = read("1982/011/").entries
    assert len({entry.section for entry in entries if entry.section_label.startswith("I. ")}) == 2


def test_an_address_is_what_the_link_leads_to():
    ids = [entry.address.article_id for entry in read("2020/062/").entries]
    assert ids == [f"2020/062/00{position}" for position in (1, 2, 3, 4)]


def test_bare_line_ends_part_paragraphs():
    article = read("1980/001/001.html")
    assert (article.entry.number, article.entry.issuer) == (1, "Canarias Régimen Preautonómico")
    assert article.body.count("\n\nArtículo ") == 11


def test_a_stray_byte_costs_no_accent():
    article = read("2009/037/008.html")
    assert article.entry.number == 264
    assert article.body.count("\ufffd") == 1 and "ó" in article.body
    assert [gap.pages for gap in article.annex_gaps] == [(3719, 3719), (3721, 3721), (3723, 3727)]
    assert all(gap.pdf and gap.marker in article.body.split("\n\n") for gap in article.annex_gaps)


def test_text_only_layout():
    article = read("2025/068/1352.html")
    assert (article.entry.number, article.entry.section) == (1352, "Otras resoluciones")
    assert article.body.endswith("\n\nANEXO II")


def test_layout_from_2010():
    article = read("2026/003/007.html")
    assert (article.entry.number, article.entry.cve) == (39, "BOC-A-2026-003-39")
    assert "Tamaño" not in article.entry.title + article.body
    assert [gap.pdf for gap in article.annex_gaps] == [article.entry.pdf] * 6


@pytest.mark.parametrize("path", ARTICLES)
def test_no_word_is_lost_or_glued(path):
    soup = BeautifulSoup(content_of(path).decode("utf-8", "replace"), "html.parser")
    if icon := soup.select_one("img.icon_pdf"):
        icon.parent.decompose()
    expected = words_of("".join(map(str, soup.h3.find_next_siblings())))
    body = read(path).body
    assert len(expected) > 500
    assert rendered_words(body) == expected
    assert plain_text(body).split() == expected
    assert visible_words(content_of(path)) == expected
