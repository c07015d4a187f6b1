"""Pages in the site's markup around any content, and readings of them that owe nothing to ours."""

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from bocajarro_assets.boc.addresses import known_address
from bocajarro_assets.boc.pages import parse_page

RENDERER = MarkdownIt("commonmark").enable("table")
BLOCKS = [
    "p", "div", "br", "hr", "li", "ul", "ol", "table", "tr", "td", "th", "pre", "center",
    "blockquote", "h1", "h2", "h3", "h4", "h5", "h6",
]  # fmt: skip


def parse(path, content):
    return parse_page(known_address(path), content)


def in_furniture(content):
    return f"""<html><head><title>BOC</title></head><body>
<div id="bloq_menu"><h1><a href="/boc">Boletín Oficial de Canarias</a></h1>
<div class="menu"><ul><li><a href="/boc/archivo">Archivo</a></li></ul></div></div>
<div id="migas"><ul><li><a href="/boc/1995/index.html">Año 1995</a></li></ul></div>
<div class="conten">
{content}
</div>
<div id="pie"><p>&copy; Gobierno de Canarias</p></div>
</body></html>
""".encode()


def article_page(body, year=1995):
    return in_furniture(f"""<h2>BOC Nº 010. Lunes 23 de Enero de {year} - 77</h2>
<h5>III. OTRAS RESOLUCIONES - Consejería de Faros</h5>
<h3>77 - ORDEN sobre el color de las boyas.</h3>
<p><a href="/boc/{year}/010/boc-{year}-010-004.pdf">Descargar en formato pdf</a></p>
{body}""")


def read_article(body, year=1995):
    return parse(f"/boc/{year}/010/004.html", article_page(body, year))


def words_of(markup):
    soup = BeautifulSoup(f"<div>{markup}</div>", "html.parser")
    for block in soup.find_all(BLOCKS):
        block.insert_before(" ")
        block.insert_after(" ")
    return soup.get_text().split()


def rendered_words(markdown):
    return words_of(RENDERER.render(markdown))
