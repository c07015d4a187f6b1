import re
import subprocess
import sys
from collections import Counter
from datetime import date
from hashlib import sha256
from itertools import pairwise

import pytest

from bocajarro_assets.boc.addresses import parse_address, spellings
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.markup import NOTICE

ERAS = [1982, 2001, 2015, 2025]


def pages(gazette):
    return {path: gazette.page(path) for path in gazette.paths()}


def changed(before, gazette):
    after = pages(gazette)
    return {path for path in before | after if before.get(path) != after.get(path)}


def test_another_process_asking_in_another_order_gets_the_same_bytes():
    script = (
        "from hashlib import sha256; from bocajarro_assets.demo.gazette import Gazette;"
        "g = Gazette([2001, 2025], annexes=True);"
        "print(sha256(b''.join([g.page(p) for p in [*g.paths()][::-1]][::-1])).hexdigest())"
    )
    digest = subprocess.check_output([sys.executable, "-c", script], text=True).strip()
    here = pages(Gazette([2001, 2025], annexes=True))
    assert digest == sha256(b"".join(here.values())).hexdigest()


def test_another_seed_gives_another_text_at_the_same_addresses():
    first, second = Gazette([2024]), Gazette([2024], seed=1)
    assert list(first.paths()) == list(second.paths())
    assert first.article("2024/001/001").paragraphs != second.article("2024/001/001").paragraphs


def test_counts_are_exact_and_no_two_articles_are_alike():
    gazette = Gazette(ERAS, bulletins_per_year=6, articles_per_bulletin=7)
    assert len(gazette.bulletin_keys()) == 24
    assert len({tuple(article.paragraphs) for article in gazette.articles()}) == 24 * 7


@pytest.mark.parametrize("count", [1, 12, 250, 400])
def test_dates_are_in_order_and_spread_over_the_year(count):
    gazette = Gazette([2024], count, 1)
    assert gazette.bulletin_keys() == [f"2024-{number:03d}" for number in range(1, count + 1)]
    bulletins = [gazette.bulletin(key) for key in gazette.bulletin_keys()]
    for earlier, later in pairwise(bulletins):
        assert earlier.published_on <= later.published_on
        assert later.extraordinary == (earlier.published_on == later.published_on)
    assert {bulletin.published_on.year for bulletin in bulletins} == {2024}
    assert len({bulletin.published_on.month for bulletin in bulletins}) >= min(count, 11)


def test_numbers_have_no_gaps_in_one_series_or_two():
    assert [article.number for article in Gazette([2015]).articles()] == list(range(1, 21))
    series = {True: [], False: []}
    for article in Gazette([2001]).articles():
        series[article.section == "Anuncios"].append(article.number)
    assert series == {True: list(range(1, 6)), False: list(range(1, 16))}


def test_addresses_go_by_position_until_the_middle_of_2024():
    gazette = Gazette([2024], 140, 2)
    assert gazette.bulletin("2024-138").articles[0].id == "2024/138/001"
    assert gazette.bulletin("2024-139").articles[0].id == "2024/139/277"
    assert gazette.page("/boc/2024/139/001.html") is None


def test_every_reference_is_to_an_earlier_act_that_exists():
    gazette, relations = Gazette([2001, 2025], 12), Counter()
    for article in gazette.articles():
        if article.reference:
            relation, target_id = article.reference
            target = gazette.article(target_id)
            relations[relation] += 1
            assert target.slot.key < article.slot.key
            assert target.headline.act_name in " ".join(article.paragraphs)
            assert target.title.startswith(target.headline.act_name.upper())
    assert set(relations) == {"cites", "modifies", "repeals", "corrects"}


def test_every_spelling_is_served_and_says_that_it_is_invented():
    gazette = Gazette([2001, 2025], 1, 2)
    for path in gazette.paths():
        for spelling in spellings(parse_address(path)):
            assert NOTICE.encode() in gazette.page(spelling)
            assert "/pda/" in spelling or gazette.page(spelling) == gazette.page(path)


@pytest.mark.parametrize(
    "path",
    ["/", "/boc/2023/", "/boc/2024/006/", "/boc/2024/001/005.html", "/boc/2024/001/000.html",
     "/boc/2024/001/001a.html", "/boc/boc-a-2024-001-9.pdf", "/boc/2024/001/boc-2024-001.pdf"],
)  # fmt: skip
def test_what_was_never_published_is_not_served(path):
    assert Gazette([2024]).page(path) is None


def test_until_leaves_out_the_future_and_changes_no_article():
    whole, cut = Gazette([2023, 2024, 2025]), Gazette([2023, 2024, 2025], until=date(2024, 5, 1))
    assert cut.years == [2023, 2024]
    assert cut.bulletin_keys()[-1] == "2024-002"
    assert all(cut.page(each.path) == whole.page(each.path) for each in cut.articles())


def test_full_size_is_as_large_as_the_real_gazette():
    gazette = Gazette.full_size()
    keys = gazette.bulletin_keys()
    assert len(keys) == pytest.approx(9150, rel=0.01)
    last = [gazette.bulletin(key).slot for key in {key[:4]: key for key in keys}.values()]
    assert sum(slot.articles_before + slot.size for slot in last) == pytest.approx(224e3, rel=0.02)
    sample = [article for key in keys[::300] for article in gazette.bulletin(key).articles]
    served = [gazette.page(article.path) for article in sample]
    assert sum(map(len, served)) / len(served) == pytest.approx(15_000, rel=0.15)
    assert max(map(len, served)) > 80_000
    text = " ".join(paragraph for article in sample[:150] for paragraph in article.paragraphs)
    assert len(set(re.findall(r"[^\W\d]+", text))) > 2000


def test_publishing_changes_only_the_indexes_above():
    gazette = Gazette([2023, 2024], articles_per_bulletin=1)
    before = pages(gazette)
    assert gazette.publish(2023) == "2023-006"
    assert changed(before, gazette) == {
        "/boc/archivo/2023/", "/boc/2023/006/", "/boc/2023/006/001.html"
    }  # fmt: skip
    assert gazette.bulletin(gazette.publish(same_day=True)).extraordinary
    assert gazette.publish(2025) == "2025-001"
    assert b"./2025/" in gazette.page("/boc/archivo/")


@pytest.mark.parametrize("prerendered", [False, True])
def test_each_change_touches_one_page(prerendered):
    gazette = Gazette([2024], 2)
    before = pages(gazette)
    if prerendered:
        gazette.prerender()
        assert not changed(before, gazette)
    gazette.edit("2024/001/002", "Añadido <b>después</b>.")
    assert changed(before, gazette) == {"/boc/2024/001/002.html"}
    assert gazette.bulletin("2024-001").articles[1].paragraphs[-1] == "Añadido <b>después</b>."
    assert b"&lt;b&gt;" in gazette.page("/boc/2024/001/002.html")
    for change in (gazette.restyle, gazette.remove, lambda path: gazette.replace(path, b"x")):
        before = pages(gazette)
        change("/boc/archivo/2024/002/index.html")
        assert changed(before, gazette) == {"/boc/2024/002/"}
        gazette.restore("/boc/2024/002/")
        assert not changed(before, gazette)


def test_an_unlisted_article_keeps_its_page():
    gazette = Gazette([2024])
    gazette.unlist("2024/001/002")
    assert b"001/002.html" not in gazette.page("/boc/2024/001/")
    assert len(gazette.bulletin("2024-001").articles) == 3
    assert gazette.page("/boc/2024/001/002.html")


def test_robots_can_be_set_or_taken_away():
    gazette = Gazette([2024])
    gazette.prerender()
    gazette.robots = "User-agent: *\nDisallow: /"
    assert gazette.page("/robots.txt") == b"User-agent: *\nDisallow: /"
    gazette.robots = None
    assert gazette.page("/robots.txt") is None


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="not 1979"):
        Gazette([1979])
    with pytest.raises(ValueError, match="2024-001 can't be PDF-only"):
        Gazette([2024], pdf_only={"2024-001"})
    with pytest.raises(KeyError, match="no article 2024/001/009"):
        Gazette([2024]).edit("2024/001/009", "Texto.")
    with pytest.raises(KeyError, match="no page at /boc/2024/009/"):
        Gazette([2024]).remove("/boc/2024/009/")
