"""The parsers, which were written from real pages, read from simulated ones exactly the truth."""

import pytest

from bocajarro_assets.boc.addresses import ARCHIVE, parse_address, year_address
from bocajarro_assets.boc.html.article import parse_article
from bocajarro_assets.boc.html.bulletin import parse_bulletin
from bocajarro_assets.boc.html.indexes import parse_archive, parse_year
from bocajarro_assets.boc.pdf.document import parse_pdf
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.spanish import WEEKDAYS
from bocajarro_assets.demo.bodies import Bullets
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.markup import error_page

ERAS = [1982, 2001, 2015, 2025]
GAZETTE = Gazette(ERAS, articles_per_bulletin=10)


def read(parser, path, gazette=GAZETTE):
    return parser(parse_address(path), gazette.page(path))


def fields(each):
    return each.number, each.section, each.section_label, each.issuer, each.title


def cells(block):
    if isinstance(block, Bullets):
        return block.items
    return [cell for row in block.rows for cell in row]


def bulletins(year):
    return [GAZETTE.bulletin(key) for key in GAZETTE.bulletin_keys() if key.startswith(str(year))]


def test_the_archive_lists_the_years():
    assert sorted(each.year for each in parse_archive(GAZETTE.page(ARCHIVE.path))) == ERAS


@pytest.mark.parametrize("year", ERAS)
def test_indexes(year):
    listings = read(parse_year, year_address(year).path)
    assert [(each.address.path, each.published_on) for each in listings] == [
        (each.path, each.published_on) for each in bulletins(year)
    ]
    for bulletin in bulletins(year):
        index = read(parse_bulletin, bulletin.path)
        assert index.heading.published_on == bulletin.published_on
        assert index.heading.weekday == WEEKDAYS[bulletin.published_on.weekday()]
        assert index.heading.extraordinary == bulletin.extraordinary
        assert index.pdf.path == bulletin.pdf_path
        for entry, article in zip(index.entries, bulletin.articles, strict=True):
            assert fields(entry) == fields(article)
            assert (entry.subsection, entry.cve) == (article.subsection, article.cve)
            assert (entry.address.article_id, entry.pdf.path) == (article.id, article.pdf_path)


@pytest.mark.parametrize("year", ERAS)
def test_articles_and_their_text_only_twins(year):
    for article in (article for bulletin in bulletins(year) for article in bulletin.articles):
        page = read(parse_article, article.path)
        twin = read(parse_article, "/pda/".join(article.path.rsplit("/", 1)))
        assert fields(page.entry) == fields(twin.entry) == fields(article)
        assert (page.body, page.entry.cve) == (twin.body, article.cve)
        for parsed, block in zip(page.body.split("\n\n"), article.blocks, strict=True):
            if isinstance(block, str):
                assert parsed == block
            else:
                assert all(cell in parsed for cell in cells(block))


@pytest.mark.parametrize("year", [2001, 2025])
def test_a_restyled_page_reads_the_same(year):
    gazette = Gazette([year])
    for parser, path in [
        (parse_bulletin, f"/boc/{year}/001/"),
        (parse_article, f"/boc/{year}/001/001.html"),
    ]:
        before = read(parser, path, gazette)
        gazette.restyle(path)
        assert read(parser, path, gazette) == before


def test_the_error_page_is_no_article():
    with pytest.raises(ParseError):
        parse_article(parse_address("/boc/2024/001/001.html"), error_page().encode())


@pytest.mark.parametrize("year", [2001, 2025])
def test_an_annex_is_only_in_the_pdf_that_its_marker_names(year):
    gazette = Gazette([year], annexes=True)
    article = gazette.bulletin(f"{year}-002").articles[0]
    page = read(parse_article, article.path, gazette)
    [gap] = page.annex_gaps
    [printed] = read(parse_pdf, gap.pdf.path, gazette).articles
    assert article.annex[0] not in page.body
    assert printed.pages[-1].text.split() == " ".join(article.annex).split()
    if year >= 2010:
        assert gap.pages == (printed.pages[-1].printed_number,) * 2


def test_a_pdf_only_bulletin_holds_its_articles_in_its_pdf():
    gazette = Gazette([2001], articles_per_bulletin=10, pdf_only={"2001-003"})
    bulletin = gazette.bulletin("2001-003")
    assert read(parse_bulletin, bulletin.path, gazette).entries == ()
    assert gazette.page(bulletin.articles[0].path) is None
    document = read(parse_pdf, bulletin.pdf_path, gazette)
    for printed, article in zip(document.articles, bulletin.articles, strict=True):
        assert fields(printed.entry) == fields(article)
        assert all(paragraph in printed.body for paragraph in article.paragraphs)
