from datetime import date

from bocajarro_assets.boc.addresses import parse_address
from bocajarro_assets.boc.assembly import StoredIndex, StoredPage, assemble
from bocajarro_assets.boc.records import ArticlePage, BulletinIndex, Entry, Heading

HEADING = Heading(2026, 3, date(2026, 1, 7), "miércoles", False)


def address(item):
    return parse_address(f"/boc/2026/003/{item}.html")


def entry(number, item=None, section="Anuncios", title=None):
    title = title or f"Anuncio {number} de {section}."
    return Entry(number, title, section, section, None, "Cabildo", item and address(item))


def index(page_id, *entries):
    return StoredIndex(page_id, BulletinIndex(HEADING, None, entries))


def page(page_id, item, number, **fields):
    record = ArticlePage(HEADING, entry(number, **fields), f"Texto {page_id}.", ())
    return StoredPage(page_id, address(item), record)


def assembled(indexes, pages):
    return [(each.id, each.page_id) for each in assemble(2026, 3, indexes, pages).articles]


def test_an_article_reached_by_several_addresses_is_one():
    pages = [page(1, "39", 39), page(2, "pda/007", 39), page(3, "007", 39)]
    assert assembled([index(9, entry(39, "007"))], pages) == [("2026/003/007", 3)]
    assert assembled([index(9, entry(39, "007"))], pages[:1]) == [("2026/003/007", 1)]
    assert len(assembled([], pages)) == 1


def test_two_series_may_share_a_number():
    pages = [page(1, "001", 5, section="Otras resoluciones"), page(2, "002", 5)]
    assert assembled([], pages) == [("2026/003/001", 1), ("2026/003/002", 2)]


def test_a_corrected_link_does_not_leave_a_second_article():
    versions = [index(1, entry(39, "007")), index(2, entry(39, "39", title="Título corregido."))]
    assert assembled(versions, []) == [("2026/003/039", None)]


def test_an_entry_with_no_page_never_takes_the_id_of_one_with_a_page():
    found = assembled([index(1, entry(7), entry(8, "001"))], [page(2, "001", 8)])
    assert found == [("2026/003/001", 2), ("2026/003/001b", None)]
