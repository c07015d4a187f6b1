"""Each example page lies in its layout's folder, named after its address, beside its record."""

import json
from dataclasses import fields, is_dataclass
from datetime import date
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.addresses import Address, known_address
from bocajarro_assets.boc.html.visible import count_entries, visible_words
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.records import ArticlePage, BulletinIndex, ParseError
from tests.support.html_pages import in_furniture, parse

EXAMPLES = sorted((Path(__file__).parent / "examples").glob("*/*.html"))
each_example = pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.stem)


def path_of(page):
    parts = page.stem.split("-")
    return "/boc/" + "/".join(parts) + (".html" if len(parts) > 2 else "/")


def as_json(value):
    if isinstance(value, Address):
        return value.url
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [as_json(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value


@each_example
@pytest.mark.parametrize(
    "save",
    [
        lambda content: content,
        lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"e", b"e\0"),
    ],
    ids=["as served", "with a BOM and CRLF", "with NUL bytes"],
)
def test_example_gives_its_record(page, save):
    expected = json.loads(page.with_suffix(".json").read_bytes())
    assert as_json(parse(path_of(page), save(page.read_bytes()))) == expected


def test_every_layout_has_its_examples():
    pages = [page for page in EXAMPLES if page.parent.name != "indexes"]
    filed = {(page.parent.name, layout_of(known_address(path_of(page)))) for page in pages}
    assert filed == {(layout, layout) for layout in ("print", "electronic", "text-only")}


def layout_of(address):
    return "text-only" if address.text_only else "print" if address.year < 2010 else "electronic"


def test_the_second_reading_agrees():
    for page in EXAMPLES:
        record = parse(path_of(page), content := page.read_bytes())
        if isinstance(record, ArticlePage):
            assert visible_words(content) == plain_text(record.body).split()
        elif isinstance(record, BulletinIndex):
            assert count_entries(content) == len(record.entries)


@each_example
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"%PDF-1.4\n" + bytes(range(256)),
        b"<html><body><h1>Service Unavailable</h1></body></html>",
        in_furniture("<h2>Error</h2><h3>404 - Página no encontrada</h3><p>Vuelva luego.</p>"),
    ],
    ids=["empty", "binary", "bare error", "error in furniture"],
)
def test_what_is_no_page_is_an_error_that_names_the_address(page, content):
    with pytest.raises(ParseError, match=page.stem[:4]):
        parse(path_of(page), content)


def test_no_page_passes_for_another():
    for page, other in permutations(EXAMPLES, 2):
        if page.stem.replace("pda-", "") != other.stem.replace("pda-", ""):
            with pytest.raises(ParseError):
                parse(path_of(other), page.read_bytes())


@each_example
def test_a_page_that_is_cut_off_is_an_error(page):
    with pytest.raises(ParseError, match="cut off"):
        parse(path_of(page), page.read_bytes().rpartition(b"\n</div>\n")[0])


DEBRIS = [b"<", b">", b"<!--", b"</div>", b"<table>", b"<li>", b"<h3>", b"</h2>", b"&#0;", b"&#1;"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(EXAMPLES),
    st.lists(
        st.tuples(
            st.integers(300, 2000),
            st.integers(0, 30),
            st.sampled_from(DEBRIS) | st.binary(max_size=4),
        ),
        min_size=1,
        max_size=4,
    ),
)
@example(next(page for page in EXAMPLES if page.name == "2024-150.html"), [(700, 0, b"\x01")])
def test_damaged_bytes_give_a_clean_record_or_a_parse_error(page, edits):
    content = bytearray(page.read_bytes())
    for position, length, debris in edits:
        content[position : position + length] = debris
    try:
        record = parse(path_of(page), bytes(content))
    except ParseError as error:
        assert error.cause
    else:
        assert "\\u000" not in json.dumps(as_json(record))
