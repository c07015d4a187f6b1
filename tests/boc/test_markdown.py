import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.markdown import escape, plain_text, readable
from tests.support.html_pages import RENDERER

TOKENS = [*"añ1 *_[]()<>|\\`#!-+:=~&.\n", "2. ", "---", "&amp;", "<b>", "a@b.c", "]: ", "]("]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(TOKENS), max_size=10).map("".join))
def test_escaped_text_is_one_paragraph_of_the_same_text(tail):
    for text in (f"{tail}x", f"x{tail}"):
        lines = "\n".join(filter(None, map(str.strip, text.split("\n"))))
        markdown = escape(text)
        opening, inline, _ = RENDERER.parse(markdown)
        assert opening.type == "paragraph_open"
        assert {token.type for token in inline.children} <= {"text", "softbreak"}
        assert "".join(token.content or "\n" for token in inline.children) == lines
        assert plain_text(markdown) == lines


@pytest.mark.parametrize(
    "text", ["1.5. Plazos", "5 * 3 < 16", "I+D & más", "dice [...] así", "mi_clave", "-5 ºC", "#3"]
)
def test_harmless_text_is_left_alone(text):
    assert escape(text) == text


def test_plain_text_drops_the_markup():
    markdown = (
        "## A\n\n- **b** [c](https://x.example)\n\n| d | e<br>f |\n| --- | --- |\n\n```\n*g*\n```"
    )
    assert plain_text(markdown) == "A\n\nb c\n\nd\te f\n\n\n*g*"


def test_readable_text_has_no_escapes_and_keeps_lists_and_columns():
    body = [
        "## Anexo",
        escape("1. Uno *y* [dos](tres)"),
        "2. **Real**  \n   [lista](https://example.org)",
        "| Faro | m<sup>2</sup> |\n| --- | --- |\n| A \\| B | 12 |\n|  | 3 |",
    ]
    assert readable("\n\n".join(body)).split("\n\n") == [
        "Anexo",
        "1. Uno *y* [dos](tres)",
        "2. Real\n   lista",
        "Faro  | m2\n------+---\nA | B | 12\n      | 3",
    ]
