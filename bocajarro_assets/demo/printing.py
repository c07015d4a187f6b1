"""The PDFs of a simulated bulletin. Like the real ones, they ignore later edits to its pages."""

from dataclasses import replace

from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.boc.records import Entry, Heading
from bocajarro_assets.demo import pdf
from bocajarro_assets.demo.bodies import Bullets
from bocajarro_assets.demo.contents import Article, Bulletin
from bocajarro_assets.demo.schedule import Slot
from bocajarro_assets.demo.typesetting import Flow, pdf_bytes


def print_pdf(bulletin: Bulletin, address: Address) -> bytes | None:
    """The PDF at this address, if the bulletin has one there."""
    heading, articles = _heading(bulletin.slot), bulletin.articles
    if address.path == bulletin.pdf_path:
        if address.kind is PageKind.BULLETIN_PDF:
            return pdf.bulletin_pdf(heading, [(_entry(each), _text(each)) for each in articles])
        starts = [article.first_page for article in articles]
        return pdf.bound_pdf(heading, pdf.contents_pages(list(map(_entry, articles)), starts))
    for article in articles:
        if address.path == article.pdf_path:
            entry, text = _entry(article), _text(article)
            if article.slot.electronic:
                return pdf.article_pdf(heading, entry, text, article.annex, article.first_page)
            return pdf.cut_pdf(heading, [(entry, text)], article.first_page)
        if address.path == article.annex_path:
            flow = Flow([(99.0, 496.0)], size=11, leading=13.5)
            for paragraph in article.annex:
                flow.paragraph(paragraph, indent=14)
            return pdf_bytes(flow.pages)
    return None


def annex_pages(article: Article) -> tuple[int, int] | None:
    """The first and last printed pages of its annex, if it has one."""
    if not article.has_annex:
        return None
    if not article.slot.electronic:
        return article.old_annex_page, article.old_annex_page
    return pdf.annex_pages(_entry(article), _text(article), article.annex, article.first_page)


def _heading(slot: Slot) -> Heading:
    return Heading(slot.year, slot.number, slot.published_on, None, slot.extraordinary)


def _entry(article: Article) -> Entry:
    return Entry(
        article.number,
        article.title,
        article.section,
        article.section_label,
        article.subsection,
        article.issuer,
    )


def _text(article: Article) -> list[str]:
    lines = []
    for block in replace(article, additions=()).blocks:
        if isinstance(block, str):
            lines.append(block)
        elif isinstance(block, Bullets):
            lines += block.items
        else:
            lines += ["; ".join(row) + "." for row in block.rows]
    return lines
