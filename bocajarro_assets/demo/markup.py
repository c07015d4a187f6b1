"""The simulated site's HTML, laid out as the real site's is in each era."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from bocajarro_assets.boc.addresses import SEDE, bulletin_address
from bocajarro_assets.boc.sections import SECTIONS
from bocajarro_assets.boc.spanish import MONTHS, WEEKDAYS
from bocajarro_assets.demo.bodies import Block, Bullets
from bocajarro_assets.demo.contents import InventedArticle, InventedBulletin, bulletin_pdf_path
from bocajarro_assets.demo.pdf import annex_pages
from bocajarro_assets.demo.schedule import Slot
from bocajarro_assets.demo.titles import LOCAL

NOTICE = (
    "Boletín simulado: todo su contenido es inventado. Simulated gazette: all of it is invented."
)
_BANNER = f'<div id="simulado" style="background:#fde68a;padding:.5em">{NOTICE}</div>'
_CHARSET = '<meta http-equiv="Content-Type" content="text/html;charset=UTF-8">'
_FOOTER = '<div id="pie">\n<p class="izda">Sitio de demostración, sin valor oficial</p>\n</div>'
_MENU = """<div class="menu">
<ul class="men">
<li class="inactive"><a href="/boc" accesskey="1">Inicio</a></li>
<li class="selec"><a href="/boc/archivo" accesskey="2">Archivo</a></li>
<li class="inactive"><a href="/boc/busqueda.html" accesskey="3">Búsqueda</a></li>
</ul>
</div>"""
_ARCHIVE_HEADING = '<h2 class="pesta_grande2">Archivo de boletines</h2>'
_SIZE = 'Formato de archivo en PDF.\nTamaño: 12.50 <abbr title="Kilobytes">Kb.</abbr>'


def _page(title: str, content: str, trail: str = "", meta: str = "", above: str = "") -> str:
    return f"""<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN">
<HTML lang="es-ES">
<HEAD>
<TITLE>BOC - {title}</TITLE>
{_CHARSET}
{meta}<link href="/boc/css/boc.css" rel="stylesheet" type="text/css" media="screen" />
</HEAD>
<BODY>
{_BANNER}
<div id="principal_interior">
<div id="bloq_menu">
<h1 class="bulletin"><a class="boc" href="/boc">Boletín Oficial de Canarias (simulado)</a></h1>
{_MENU}
</div>
<div id="migas">
<p class="txt">Est&aacute;s en:</p>
<ul>
<li><a href="/boc/archivo" title="Ir a Archivo">Archivo</a></li>
{trail}</ul>
</div>
<!--CONTENIDO-->
<div id="bloq_interior" class="bulletin">
<div class="bloq_der_grande">
{above}<div class="conten">
{content}
</div>
</div>
{_FOOTER}
</div>
</div>
</BODY>
</HTML>
"""


def _date(slot: Slot) -> str:
    day = slot.published_on
    month = MONTHS[day.month - 1]
    return f"{day.day} de {month if slot.electronic else month.capitalize()} de {day.year}"


def _weekday(slot: Slot) -> str:
    return WEEKDAYS[slot.published_on.weekday()].capitalize()


def _name(slot: Slot) -> str:
    return f"{slot.year}/{slot.number:03d}. {_weekday(slot)} {_date(slot)}"


def _heading(slot: Slot) -> str:
    series = "BOC EXTRAORDINARIO" if slot.extraordinary else "BOC"
    return f"{series} Nº {slot.number:03d}. {_weekday(slot)} {_date(slot)}"


def _year_crumb(slot: Slot) -> str:
    return f'<li><a href="/boc/{slot.year}/index.html">Año {slot.year}</a></li>\n'


def _download(url: str) -> str:
    return (
        '<p class="justificado"><img src="/boc/img/pdf.jpg" class="icon_pdf"/> '
        f'<a href="{url}" title="Descargar en formato PDF">Descargar en formato pdf</a></p>'
    )


def _signed_links(pdf_path: str) -> str:
    return (
        f'<a href="{SEDE}{pdf_path.removesuffix(".pdf")}.xsign">Firma electrónica</a> -\n'
        f'<a href="{SEDE}{pdf_path}" title="Descargar en formato PDF">Descargar</a>'
    )


def root_page() -> str:
    return _page("Inicio", '<p><a href="/boc/archivo/">Archivo de boletines</a></p>')


def archive_page(years: Sequence[int]) -> str:
    links = [f'<a class="nouline" href="./{year}/">{year}</a>' for year in reversed(years)]
    spans = "\n".join(f'<span class="anno_archivo">{link}</span>' for link in links)
    content = (
        f'<h3>A&ntilde;o actual</h3>\n<p class="justificado">{"".join(links[:1])}</p>\n'
        f'<h3>Todos los a&ntilde;os</h3>\n<p class="justificado">\n{spans}\n</p>'
    )
    return _page("Archivo", content, above=_ARCHIVE_HEADING)


def _listing(slot: Slot) -> str:
    path = bulletin_address(slot.year, slot.number).path
    when = f"{_date(slot)} - {_weekday(slot)}"
    if slot.electronic:
        return f'<a href="{path}index.html">\nBOC Nº {slot.number} - {when}\n</a>\n<br>'
    return (
        f'<a href="{path}">BOC Nº {slot.number:03d} - {when}</a> '
        f'( [<a href="{bulletin_pdf_path(slot)}" class="nouline"><acronym>PDF</acronym></a>] )<br>'
    )


def year_page(year: int, slots: Iterable[Slot]) -> str:
    lines = []
    for month, issued in groupby(slots, lambda slot: MONTHS[slot.published_on.month - 1]):
        lines.append(f'<h3><a name="{month}">{month.capitalize()} de {year}</a></h3>')
        lines += ['<p class="justificado">', *map(_listing, issued), "</p>"]
    return _page(f"Año {year}", "\n".join(lines), above=f"{_ARCHIVE_HEADING}<h4>Año {year}</h4>")


def _entry(article: InventedArticle) -> str:
    target = SEDE + article.pdf_path if article.cve else article.path
    links = (
        f'<a href="{target}" title="Ir a la disposición {article.id}"><b>{article.number}</b></a> '
        f'<a href="{target}">{article.title}</a>'
    )
    if not article.cve:
        return (
            f'<li class="justificado_boc">\n{links} [<a href="{article.pdf_path}">PDF</a>]\n</li>'
        )
    return f"""<li class="justificado_boc">
{links}
<div class="document_info">
{_SIZE}
<div class="cve justificado">{article.cve}.
<a href="{article.path}" title="Vista previa">Versión HTML</a> -
{_signed_links(article.pdf_path)}</div>
</div>
</li>"""


def _contents(bulletin: InventedBulletin) -> list[str]:
    lines = []
    for label, in_section in groupby(bulletin.articles, lambda article: article.section_label):
        lines.append(f"<h4>{label}</h4>")
        for subsection, articles in groupby(in_section, lambda article: article.subsection):
            if subsection == LOCAL and bulletin.slot.electronic:
                lines.append(f'<h4 class="administrations_title">{subsection}</h4>')
            elif subsection:
                lines.append(f'<h3 class="titboc">{subsection}</h3>')
            for issuer, issued in groupby(articles, lambda article: article.issuer):
                lines += [f"<h5>{issuer}</h5>\n<ul>", *map(_entry, issued), "</ul>"]
    return lines


def bulletin_page(bulletin: InventedBulletin) -> str:
    slot = bulletin.slot
    download = _download(bulletin.pdf_path)
    if slot.electronic:
        download = f"""<p class="justificado">
<a href="{SEDE}{bulletin.pdf_path}">Sumario del boletín</a><br/>
<span class="document_info">{_SIZE}</span><br/>
<span class="cve">BOC-S-{slot.key}.
{_signed_links(bulletin.pdf_path)}
</span>
</p>"""
    lines = [
        '<div id="listado_superior">\n<ul id="PrevAndNextBulletin"></ul>\n</div>',
        f'<div class="espacio"> </div>\n<h2>{_heading(slot)}</h2>',
        download,
        *([] if bulletin.pdf_only else _contents(bulletin)),
    ]
    return _page(_name(slot), "\n".join(lines), _year_crumb(slot))


def _block(block: Block, paragraph_tag: str) -> str:
    if isinstance(block, str):
        return f"{paragraph_tag}{escape(block, quote=False)}</p>"
    if isinstance(block, Bullets):
        return f"<ul>{''.join(f'<li>{item}</li>' for item in block.items)}</ul>"
    rows = ("".join(f"<td>{cell}</td>" for cell in row) for row in block.rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _body(article: InventedArticle) -> str:
    tag = '<p class="justificado">' if article.cve else "<p>"
    lines = [_block(block, tag) for block in article.blocks]
    if pages := annex_pages(article):
        lines.append(_annex_marker(article, *pages))
    return "\n".join(lines)


def _annex_marker(article: InventedArticle, first: int, last: int) -> str:
    if not article.cve:
        link = f"<a href='{article.annex_path}'>Ver anexos - página {first}</a>"
        return f"<p><p class='justificado'>{link}</p></p>"
    pages = f"la página {first}" if first == last else f"las páginas {first}-{last}"
    link = f'<a href="{SEDE}{article.annex_path}">Descargar</a>'
    return f'<p class="justificado anexo">\nVer anexo en {pages} del documento\n{link}\n</p>'


def _article_head(article: InventedArticle) -> str:
    origin = f"{article.section_label} - {article.issuer}"
    if not article.cve:
        title = f"<h3>{article.number} - {article.title}</h3>"
        return f"<h5>\n{origin}\n</h5>\n{title}\n{_download(article.pdf_path)}"
    return f"""<div class="msg_no_oficial">
<p>ATENCION. Esta versión HTML no es oficial.</p>
</div>
<h5 class="article_title">{origin}</h5>
<h3>
<b>{article.number}</b>
{article.title}
<p class="justificado">
<span class="document_info">{_SIZE}</span><br/>
<span class="cve">{article.cve}.
{_signed_links(article.pdf_path)}
</span>
</p>
</h3>"""


def article_page(article: InventedArticle) -> str:
    slot = article.slot
    meta = f"""<META NAME="summary" CONTENT="{article.title}">
<META NAME="documentnumber" CONTENT="{slot.number:03d}">
<META NAME="documentdate" CONTENT="{slot.published_on}">
<META NAME="entity" CONTENT="{article.issuer}">
<META NAME="typedocument" CONTENT="{min(SECTIONS.index(article.section) + 1, 4)}">
"""
    neighbours = "".join(
        f'<li><a href="{slot.article_stem(position)}.html">{label}</a></li>'
        for label, position in (
            ("Anterior", article.position - 1),
            ("Siguiente", article.position + 1),
        )
        if 1 <= position <= slot.size
    )
    content = f"""<div id="listado_superior">
<ul>{neighbours}</ul>
</div>
<div class="espacio"> </div>
<h2>{_heading(slot)} - {article.number}</h2>
{_article_head(article)}
{_body(article)}"""
    crumb = f'<li><a href="/boc/{slot.year}/{slot.number:03d}/index.html">{_name(slot)}</a></li>\n'
    return _page(f"{_name(slot)} - {article.number}", content, _year_crumb(slot) + crumb, meta)


def text_only_page(article: InventedArticle) -> str:
    """An article's twin under `pda/`."""
    name = f"BOC - {_name(article.slot)} - {article.number}"
    return f"""<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN">
<HTML>
<HEAD>
<TITLE>{name}</TITLE>
{_CHARSET}
</HEAD>
<body>
<div id="encabezado">{_BANNER}</div>
<div class="bloq_contenido">
<h2>{name}</h2>
<h4>{article.section_label}</h4>
<h5>{article.issuer}</h5>
<h3>{article.number} - {article.title}</h3>
{_download((SEDE if article.cve else "") + article.pdf_path)}
{_body(article)}
</div>
<hr>
{_MENU}
{_FOOTER}
</body>
</html>
"""


def restyled(page: bytes, times: int) -> bytes:
    """The same text in other bytes, as when the real site regenerates a page."""
    return page.replace(b'<div class="', b'<div data-template="%d" class="' % times)


def error_page() -> str:
    return _page("Error", "<h2>Servicio no disponible</h2>\n<p>Vuelva a intentarlo más tarde.</p>")
