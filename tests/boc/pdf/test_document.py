from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bocajarro_assets.boc.addresses import pdf_address
from bocajarro_assets.boc.markdown import escape
from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.boc.pdf.document import check_pdf, identify_pdf, parse_pdf
from bocajarro_assets.boc.pdf.pictures import draw_picture
from bocajarro_assets.boc.records import Entry, Heading, OverLimitError, ParseError
from bocajarro_assets.demo import pdf as demo
from bocajarro_assets.demo.typesetting import BOLD, ITALIC, Canvas, pdf_bytes

OLD = Heading(2003, 45, date(2003, 3, 6), "jueves", False)
NEW = Heading(2021, 7, date(2021, 1, 13), "miércoles", False)
BULLETIN = pdf_address("boc-2003-045.pdf")
CUT = pdf_address("boc-2003-045-002.pdf")
ANNEX = pdf_address("boc-2003-045-anexo-100-102.pdf")
ARTICLE = pdf_address("boc-a-2021-007-301.pdf")

FIRST = Entry(
    301,
    "ORDEN de 3 de marzo, por la que se regulan las visitas nocturnas a los faros deshabitados.",
    "Disposiciones generales",
    "I. DISPOSICIONES GENERALES",
    None,
    "Consejería de Faros, Veletas, Molinos y Observatorios de Nubes",
)
SECOND = replace(FIRST, number=302, title="DECRETO 9/2003, que crea el registro de veletas.")
THIRD = Entry(
    77,
    "Puerto Inventado.- Anuncio relativo al extravío de una boya.",
    "Anuncios",
    "IV. ANUNCIOS",
    "Otros anuncios",
    "Cabildo de San Borondón",
)
PROSE = (
    "Las embarcaciones autorizadas comunicarán previamente su llegada al Servicio de Faros, que"
    " resolverá sobre el procedimiento contencioso-administrativo. Corresponde su tramitación a"
    " la Dirección General."
)
LONG = [f"Base {number}.- {PROSE * (1 + number % 4)}" for number in range(40)]
ARTICLES = [(FIRST, LONG), (SECOND, ["Artículo único.", PROSE]), (THIRD, [PROSE, "El Técnico."])]


def markdown(paragraphs):
    return "\n\n".join(map(escape, paragraphs))


def cause(address, content):
    with pytest.raises(ParseError) as raised:
        parse_pdf(address, content)
    assert raised.value.url == address.url
    return raised.value.cause


def test_a_bulletin_round_trips():
    content = demo.bulletin_pdf(OLD, ARTICLES, first_page=500)
    document = parse_pdf(BULLETIN, content)
    assert document.heading == OLD
    assert [(each.entry, each.body) for each in document.articles] == [
        (entry, markdown(paragraphs)) for entry, paragraphs in ARTICLES
    ]
    assert identify_pdf(content) == BULLETIN
    assert content == demo.bulletin_pdf(OLD, ARTICLES, first_page=500)


def test_the_pages_share_out_the_body_without_breaking_a_word():
    first = parse_pdf(BULLETIN, demo.bulletin_pdf(OLD, ARTICLES, first_page=500)).articles[0]
    numbers = [page.printed_number for page in first.pages]
    assert len(numbers) > 3 and numbers == list(range(501, 501 + len(numbers)))
    assert " ".join(page.text for page in first.pages).split() == first.body.split()


def test_an_article_round_trips_with_its_annex_and_scans():
    parts = FIRST, LONG[:12], ["ANEXO", *LONG[:12]], 900, 2
    content = demo.article_pdf(NEW, *parts)
    document = parse_pdf(ARTICLE, content)
    [article] = document.articles
    first, last = demo.annex_span(*parts)
    assert document.heading == NEW
    assert article.entry == replace(FIRST, pdf=ARTICLE, cve="BOC-A-2021-007-301")
    marker = f"[Imagen escaneada en las páginas {last - 1} a {last}, sin texto legible]"
    assert article.body == markdown([*LONG[:12], "ANEXO", *LONG[:12], marker])
    assert [page.printed_number for page in article.pages if page.scanned] == [last - 1, last]
    assert article.pages[first - 900].text.startswith("ANEXO")
    assert identify_pdf(content) == ARTICLE


def test_an_extraordinary_bulletin_says_so():
    heading = replace(NEW, extraordinary=True)
    assert parse_pdf(ARTICLE, demo.article_pdf(heading, FIRST, [PROSE])).heading == heading


def test_text_stays_text():
    hostile = ["# <script>x</script> *no* [a](http://example.org)", "1. `b` &amp; ![c](d)"]
    [article] = parse_pdf(ARTICLE, demo.article_pdf(NEW, FIRST, hostile)).articles
    for text in article.body, article.pages[0].text:
        inlines = [token.children for token in MarkdownIt().parse(text) if token.children]
        assert [[(part.type, part.content) for part in parts] for parts in inlines] == [
            [("text", paragraph)] for paragraph in hostile
        ]


def test_pages_cut_from_a_bulletin_give_every_article_that_starts_on_them():
    page = Canvas()
    page.write(57, 742, "final del artículo anterior.", 11)
    for y, number in (700, "302"), (600, "303"):
        page.write(57, y, number, 11, BOLD)
        page.write(89, y, "ORDEN sobre veletas.", 11, ITALIC)
        page.write(70, y - 22, f"Texto de la {number}.", 11)
    articles = parse_pdf(CUT, pdf_bytes([page])).articles
    assert [(each.entry.number, each.entry.issuer, each.body) for each in articles] == [
        (302, None, "Texto de la 302."),
        (303, None, "Texto de la 303."),
    ]
    assert identify_pdf(demo.cut_pdf(OLD, ARTICLES)) is None


@pytest.mark.parametrize("address", [CUT, ANNEX])
def test_scanned_pages_are_never_empty(address):
    [article] = parse_pdf(address, demo.cut_pdf(OLD, [], 100, scanned_pages=3)).articles
    assert article.entry is None
    assert [(page.printed_number, page.scanned) for page in article.pages] == [
        (100, True),
        (101, True),
        (102, True),
    ]
    assert "páginas 100 a 102" in article.body


def test_a_bulletin_needs_its_contents_and_an_article_its_heading():
    assert "no contents" in cause(BULLETIN, demo.cut_pdf(OLD, ARTICLES))
    page = Canvas()
    page.write(99, 700, "Una carta cualquiera.", 11)
    assert "no article's numbered heading" in cause(ARTICLE, pdf_bytes([page]))
    assert identify_pdf(pdf_bytes([page])) is None


def test_a_pdf_of_another_bulletin_or_article_is_refused():
    other = demo.bulletin_pdf(replace(OLD, number=46), ARTICLES)
    assert "names bulletin 2003-046, not 2003-045" in cause(BULLETIN, other)
    assert "holds article 302" in cause(ARTICLE, demo.article_pdf(NEW, SECOND, [PROSE]))


@pytest.mark.parametrize(
    ("listed", "pages", "expected"),
    [
        ([FIRST, SECOND], [2, 2], "list 2 articles and the body has 3; article 77 is not listed"),
        ([FIRST, SECOND, THIRD, SECOND], [2] * 4, 'no heading is found for "DECRETO 9/2003'),
        ([FIRST, THIRD], [2, 2], "entry 2 and article 302 differ in the title"),
        ([SECOND, FIRST, THIRD], [2] * 3, "entry 1 and article 301 differ in the title"),
    ],
)
def test_contents_and_body_check_each_other(listed, pages, expected):
    assert expected in cause(BULLETIN, with_contents(listed, pages))


def with_contents(listed, pages):
    body = demo.two_column_pages([(entry, ["Texto."]) for entry in (FIRST, SECOND, THIRD)])[0]
    return demo.bound_pdf(OLD, demo.contents_pages(listed, pages) + body)


@pytest.mark.parametrize(
    ("third", "page", "expected"),
    [
        (THIRD, 9, "the page: 9 in the contents, 2 in the body"),
        (THIRD, "2O", "the page: 2O in the contents"),
        (THIRD, 2222222, "the page: 2222222 in the contents"),
        (replace(THIRD, title="Anuncio de otra cosa."), 2, "the title"),
        (replace(THIRD, issuer="Cabildo de San Brandán"), 2, "the issuer"),
        (replace(THIRD, section_label="V. OTROS"), 2, "the section"),
    ],
)
def test_a_misprint_in_the_contents_is_noted_and_costs_no_article(third, page, expected):
    articles = parse_pdf(BULLETIN, with_contents([FIRST, SECOND, third], [2, 2, page])).articles
    assert [each.entry for each in articles] == [FIRST, SECOND, THIRD]
    assert [bool(each.misprint) for each in articles] == [False, False, True]
    assert expected in articles[2].misprint


def locked(content):
    """No password, the empty one included, matches these keys."""
    keys = b"/O <" + b"ab" * 32 + b"> /U <" + b"cd" * 32 + b">"
    encrypt = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -44 " + keys + b">> /ID [<01> <01>]"
    return content.replace(b"/Root 1 0 R", b"/Root 1 0 R " + encrypt)


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda content: b"", "not a PDF"),
        (lambda content: b"<html>No encontrado</html>", "not a PDF"),
        (lambda content: content[: len(content) * 9 // 10], "cut short"),
        (lambda content: content[:9] + bytes(500) + content[-7:], "damaged"),
        (locked, "encrypted"),
        (lambda content: a_million_pages(), "1,000,000 pages, over the limit of 20,000"),
        (lambda content: bytes(MAX_PDF_BYTES + 1), "over the limit of 256 MiB"),
    ],
)
def test_a_bad_file_fails_with_its_cause(spoil, expected):
    good = demo.bulletin_pdf(OLD, ARTICLES)
    check_pdf(BULLETIN, good)
    content = spoil(good)
    assert expected in cause(BULLETIN, content)
    with pytest.raises(ParseError, match=expected):
        check_pdf(BULLETIN, content)
    assert identify_pdf(content) is None


def of_objects(*objects):
    """PDFium finds them without a table."""
    objects = (b"<</Type/Catalog/Pages 2 0 R>>", *objects)
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def a_million_pages():
    node = b"<</Type/Pages/Count %d/Kids[%s]>>"
    tree = (node % (10 ** (6 - depth), b"%d 0 R " % (depth + 3) * 10) for depth in range(6))
    return of_objects(*tree, b"<</Type/Page/MediaBox[0 0 595 842]>>")


def test_an_image_drawn_over_and_over_is_refused(monkeypatch):
    monkeypatch.setattr("bocajarro_assets.boc.pdf.pictures.MAX_IMAGE_BYTES", 2**20)
    draws = b"q 500 0 0 800 0 0 cm /X Do Q " * 200
    image = b"/Subtype/Image/Width 100/Height 100/BitsPerComponent 8/ColorSpace/DeviceGray"
    content = of_objects(
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
        stream(b"", draws),
        stream(image, bytes(10_000)),
    )
    assert "draws over 1 MiB of images" in cause(BULLETIN, content)


def stream(keys, data):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (keys, len(data), data)


def nested(levels):
    """One page, in which each drawing holds the next ten times."""
    uses = b"/Resources<</XObject<</X %d 0 R>>>>"
    form = b"/Subtype/Form/BBox[0 0 595 842]"
    return of_objects(
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R%s>>" % (uses % 5),
        stream(b"", b"/X Do"),
        *(stream(form + uses % (6 + level), b"/X Do " * 10) for level in range(levels)),
        stream(form, b"0 0 m 595 842 l 0 842 l f"),
    )


@pytest.mark.parametrize(
    ("limit", "value", "expected"),
    [
        ("confinement.MAX_MEMORY", 2**27, "over the limit of 128 MiB of memory"),
        ("extraction.SECONDS_PER_MIB", 0.02, "takes over the limit of 0 s"),
    ],
)
def test_drawings_nested_a_billion_times_are_refused(monkeypatch, limit, value, expected):
    with monkeypatch.context() as patch:
        patch.setattr(f"bocajarro_assets.boc.pdf.{limit}", value)
        assert expected in cause(BULLETIN, nested(9))
    assert parse_pdf(BULLETIN, demo.bulletin_pdf(OLD, ARTICLES[2:])).articles[0].entry == THIRD


def test_a_picture_that_is_slow_to_draw_is_given_up(monkeypatch):
    monkeypatch.setattr("bocajarro_assets.boc.pdf.pictures.MAX_DRAWING_SECONDS", 0.1)
    content = nested(3)
    [scan] = parse_pdf(ANNEX, content).scans
    with pytest.raises(OverLimitError, match="takes over the limit"):
        draw_picture(ANNEX.url, content, scan.picture, 300)


def test_a_missing_page_is_damage():
    content = demo.bulletin_pdf(OLD, ARTICLES).replace(b"\n10 0 obj", b"\n10 0 xxx")
    assert "page 3 can't be read" in cause(BULLETIN, content)


def test_a_corrupt_page_fails_and_does_not_lose_its_end_in_silence():
    content = bytearray(demo.article_pdf(NEW, FIRST, LONG))
    content[content.rindex(b"endstream") - 60] ^= 0xFF
    assert "damaged: its stream at byte" in cause(ARTICLE, bytes(content))


def test_threads_read_alike():
    content = demo.bulletin_pdf(OLD, ARTICLES)
    with ThreadPoolExecutor(4) as pool:
        documents = set(pool.map(lambda _: parse_pdf(BULLETIN, content), range(12)))
    assert documents == {parse_pdf(BULLETIN, content)}


WORDS = [*PROSE.split(), "1.", "a)", "-", "(B.O.C.", "nº", "12/2003,", "AYUDA", "“islas”", "*", "€"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=30).map(
    lambda words: f"Visto {' '.join(words)} fin."
)
paragraphs = st.builds(lambda text, times: " ".join([text] * times), sentences, st.integers(1, 9))
bodies = st.lists(paragraphs, min_size=1, max_size=10)
entries = st.builds(
    replace, st.sampled_from([FIRST, THIRD]), number=st.integers(1, 9999), title=sentences
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(entries, bodies), min_size=1, max_size=14))
def test_any_bulletin_round_trips(articles):
    document = parse_pdf(BULLETIN, demo.bulletin_pdf(OLD, articles))
    assert [(each.entry, each.body) for each in document.articles] == [
        (entry, markdown(body)) for entry, body in articles
    ]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(entries, bodies, bodies)
def test_any_article_round_trips(entry, body, annex):
    content = demo.article_pdf(NEW, replace(entry, number=301), body, annex)
    [article] = parse_pdf(ARTICLE, content).articles
    assert article.entry == replace(entry, number=301, pdf=ARTICLE, cve="BOC-A-2021-007-301")
    assert article.body == markdown(body + annex)
