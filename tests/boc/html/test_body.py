import textwrap
from html import escape
from random import Random

import pytest

from bocajarro_assets.boc.html.visible import visible_words
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.records import ParseError
from tests.support.html_pages import RENDERER, article_page, read_article, rendered_words, words_of

WWW = "https://www.gobiernodecanarias.org"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("", ""),
        ("<p>a<br>b<br><br>c</p>", "a  \nb\n\nc"),
        ("<p><p>a</p>b</p>c", "a\n\nb\n\nc"),
        ("<p>a</p></div></div></body></html><p>b</p>", "a\n\nb"),
        ("<p>a<!-- x -->b<script>c()</script>&#27;</p>", "ab"),
        ("<h4>Anexo #</h4>", "#### Anexo \\#"),
        ("<p><b>Uno.-</b>Dos <i>tres </i>y</p>", "**Uno**.-Dos *tres* y"),
        ("<p>CO<sub>2</sub> 1<sup>er</sup></p>", "CO<sub>2</sub> 1<sup>er</sup>"),
        ("<pre>a  *b*\n ```</pre>", "````\na  *b*\n ```\n````"),
        ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
        ("<ol start=3><li>a<li value=7>b</ol>", "3. a\n\n7) b"),
        ("<ol type=a><li>x<li>y</ol><ol type=I start=4><li>z</ol>", "- a. x\n- b. y\n- IV. z"),
        ("<blockquote><p>a</p><p>b</p></blockquote>", "> a\n>\n> b"),
        ('<p><img src="plano.gif"></p>', f"[Imagen]({WWW}/boc/1995/010/plano.gif)"),
        ('<p>¡Ya!<a href="/a (b)">[c]</a></p>', f"¡Ya\\![\\[c\\]]({WWW}/a%20%28b%29)"),
        ('<p><a href="mailto:a@b.example">a</a></p>', "[a](mailto:a@b.example)"),
        ('<p><a href=" JavaScript:go()">a</a> <a href="http://[">b</a></p>', "a b"),
        ("<table><tr><td><p>a</p><p>b</p></table>", "a\n\nb"),
        (
            "<table><caption>t</caption><tr><td rowspan=2>a<td colspan=2>b|<tr><td>c<td>d<br>e"
            "</table>",
            "t\n\n| a | b\\| |  |\n| --- | --- | --- |\n|  | c | d<br>e |",
        ),
        (
            "<table><tr><td>a<td>b<tr><td>c<td><table><tr><td>d<td>e<tr><td>f</table></table>",
            "| a | b |\n| --- | --- |\n| c | d e<br>f |",
        ),
        ("<table><tr><td>a<td>b", "| a | b |\n| --- | --- |"),
    ],
)
def test_markup_becomes_markdown(markup, markdown):
    assert read_article(markup).body == markdown


FIRST = "Las boyas del canal se pintarán de verde cada primavera, " * 3 + "sin excepción."
SECOND = "La Consejería de Faros pagará la pintura y el Cabildo pondrá las brochas y la barca."


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        (f"{FIRST}\n{SECOND}", [FIRST, SECOND]),
        (f"{FIRST}\n<span>{SECOND}</span>", [FIRST, SECOND]),
        ("Torre: norte\nPlazas: dos", ["Torre: norte", "Plazas: dos"]),
        (textwrap.fill(f"{FIRST} {SECOND}", 72), [f"{FIRST} {SECOND}"]),
        ("\n".join(" \n".join(textwrap.wrap(p, 72)) for p in (FIRST, SECOND)), [FIRST, SECOND]),
    ],
    ids=["bare", "bare with markup", "short lines", "hard-wrapped", "saved by a browser"],
)
def test_line_ends_in_old_pages(text, paragraphs):
    assert read_article(f"<p>{text}</p>").body.split("\n\n") == paragraphs


def test_line_ends_are_spaces_from_2010():
    assert read_article(f"<p>{FIRST}\n{SECOND}</p>", 2010).body == f"{FIRST} {SECOND}"


@pytest.mark.parametrize(
    "tags", ["<font>", "<div><b>", "<ul><li>", "<blockquote>", "<table><tr><td>"]
)
def test_hundreds_of_unclosed_tags_lose_no_text(tags):
    words = [f"w{number}" for number in range(400)]
    body = read_article("".join(f"{tags}{word} " for word in words)).body
    assert plain_text(body).split() == words
    assert "w399" in RENDERER.render(body)


@pytest.mark.parametrize("markup", ["<ul><li>a " * 3000, "<p>a</p><!-- b", "<script>a"])
def test_text_that_libxml2_would_drop_is_an_error(markup):
    with pytest.raises(ParseError, match="limit of 2048"):
        read_article(markup)


@pytest.mark.parametrize(
    "tags", ["<font face='Arial'>", "<p><FONT size=2><b>", "<span><i>", "<div>", "<blockquote>"]
)
def test_thousands_of_unclosed_tags_cost_no_word(tags):
    words = [f"w{number}" for number in range(2500)]
    body = read_article("".join(f"{tags}{word} " for word in words)).body
    assert plain_text(body).split() == words


@pytest.mark.parametrize(
    "inner",
    [
        '<div class="menu">dos</div>',
        '<div class="menu"><ul><li><a href="/boc/1990/001/">dos</a></li></ul></div>',
        '<div id="pie">dos</div>',
        "<blockquote><footer>dos</footer></blockquote>",
    ],
)
def test_the_text_may_hold_what_looks_like_the_sites_furniture(inner):
    markup = f"<p>uno</p>{inner}<p>tres</p>"
    assert plain_text(read_article(markup).body).split() == ["uno", "dos", "tres"]
    assert visible_words(article_page(markup)) == ["uno", "dos", "tres"]


def test_a_huge_paragraph_is_kept_whole():
    assert len(read_article(f"<p>{'x' * 11_000_000}</p>").body) == 11_000_000


@pytest.mark.parametrize(
    ("paragraph", "pages"),
    [
        ("Ver anexo en las páginas 12 a 14 del documento", [(12, 14)]),
        ("<b>VER ANEXOS - PÁGINA 9</b>", [(9, 9)]),
        ('<a href="boc-1995-010-anexo-7.pdf">Plano</a>', [None]),
        ("Ver anexo II de esta Orden.", []),
    ],
)
def test_annex_markers(paragraph, pages):
    article = read_article(f"<p>Antes.</p><p>{paragraph}</p>")
    assert [gap.pages for gap in article.annex_gaps] == pages
    assert all(article.body == f"Antes.\n\n{gap.marker}" for gap in article.annex_gaps)


TOKENS = [*"añ1 *_[]()<>|\\`#!-+:=~&\n\xa0", "2.", "3)", "---", "&amp;", "<b>", "a@b.c", "  "]


def some(random, make, *tags):
    tag = random.choice(tags)
    content = "".join(make() for _ in range(random.randint(1, 3)))
    return f"<{tag}>{content}</{tag.split()[0]}>"


def inline(random, tags=("b", "i", "sup", "span", 'a href="/x"')):
    if tags and random.random() < 0.4:
        tag = random.choice(tags)
        return some(random, lambda: inline(random, [other for other in tags if other != tag]), tag)
    return escape("".join(random.choices(TOKENS, k=random.randint(0, 4)))) or "<br>"


def block(random, depth, lists=("ul", "ol", "ol start=9")):
    def content(lists):
        return block(random, depth - 1, lists) if random.random() < 0.5 else inline(random)

    def cell():  # In a cell, an ordered list's numbers would become words.
        return some(random, lambda: content(["ul"]), "td", "td colspan=2", "th rowspan=2")

    match random.randrange(5) if depth else None:
        case 0:
            return some(random, lambda: some(random, cell, "tr"), "table")
        case 1:
            return some(random, lambda: some(random, lambda: content(lists), "li"), *lists)
        case 2:
            return some(random, lambda: content(lists), "blockquote", "div")
    return some(random, lambda: inline(random), "p", "p", "h4", "pre")


@pytest.mark.parametrize("year", [1995, 2020])
def test_generated_markup_keeps_its_words(year):
    for seed in range(150):
        markup = "<p>Texto</p>" + block(Random(f"{year}/{seed}"), depth=3)
        body, words = read_article(markup, year).body, words_of(markup)
        assert rendered_words(body) == words, markup
        assert plain_text(body).split() == words, markup
        assert visible_words(article_page(markup, year)) == words, markup
