"""Invented PDFs in the gazette's layouts. The same arguments always give the same bytes.

Text is limited to Windows-1252, the encoding of PDF's built-in fonts.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.boc.records import Entry, Heading
from bocajarro_assets.boc.spanish import MONTHS, WEEKDAYS
from bocajarro_assets.demo.bodies import Bullets
from bocajarro_assets.demo.contents import InventedArticle, InventedBulletin
from bocajarro_assets.demo.typesetting import (
    BOLD,
    ITALIC,
    Canvas,
    Flow,
    pdf_bytes,
    text_width,
)

_LEFT, _RIGHT = 57.0, 538.0
_TWO_COLUMNS = ((_LEFT, 283.0), (312.0, _RIGHT))
_ONE_COLUMN = ((99.0, 496.0),)
_CONTENTS_COLUMN = ((_LEFT, 472.0),)
_NUMERAL = re.compile(r"[IVX]+\b")

Articles = Sequence[tuple[Entry, Sequence[str]]]


def print_pdf(bulletin: InventedBulletin, address: Address) -> bytes | None:
    """The PDF at this address, if there is one. Like a real one, it ignores later edits."""
    slot, articles = bulletin.slot, bulletin.articles
    heading = Heading(slot.year, slot.number, slot.published_on, None, slot.extraordinary)
    if address.path == bulletin.pdf_path:
        if address.kind is PageKind.BULLETIN_PDF:
            return bulletin_pdf(heading, [(_entry(each), _text(each)) for each in articles])
        starts = [article.first_page for article in articles]
        return bound_pdf(heading, contents_pages(list(map(_entry, articles)), starts))
    for article in articles:
        if address.path == article.pdf_path:
            entry, text = _entry(article), _text(article)
            if article.slot.electronic:
                return article_pdf(heading, entry, text, article.annex, article.first_page)
            return cut_pdf(heading, [(entry, text)], article.first_page)
        if address.path == article.annex_path:
            flow = Flow(_ONE_COLUMN, size=11, leading=13.5)
            for paragraph in article.annex:
                flow.paragraph(paragraph, indent=14)
            return pdf_bytes(flow.pages)
    return None


def annex_pages(article: InventedArticle) -> tuple[int, int] | None:
    """The first and last printed pages of its annex, if it has one."""
    if not article.has_annex:
        return None
    if not article.slot.electronic:
        return article.old_annex_page, article.old_annex_page
    return annex_span(_entry(article), _text(article), article.annex, article.first_page)


def bulletin_pdf(heading: Heading, articles: Articles, first_page: int = 1) -> bytes:
    """A whole bulletin as printed up to 2009: contents pages, then two columns."""
    entries = [entry for entry, _ in articles]
    body, starts = two_column_pages(articles)
    body_page = first_page + len(contents_pages(entries, starts))
    pages = contents_pages(entries, [body_page + start for start in starts]) + body
    return bound_pdf(heading, pages, first_page)


def cut_pdf(
    heading: Heading, articles: Articles, first_page: int = 1, scanned_pages: int = 0
) -> bytes:
    """An article's or an annex's PDF up to 2009: pages of the bulletin, with no contents."""
    pages = two_column_pages(articles)[0] if articles else []
    pages += [Canvas.scanned() for _ in range(scanned_pages)]
    for number, page in enumerate(pages, first_page):
        _old_running_head(page, heading, number)
    return pdf_bytes(pages)


def article_pdf(
    heading: Heading,
    entry: Entry,
    paragraphs: Sequence[str],
    annex: Sequence[str] = (),
    first_page: int = 1,
    scanned_pages: int = 0,
) -> bytes:
    """An article as printed from 2010. Its annex starts a new page; scanned pages come last."""
    pages = _one_column(entry, paragraphs) + (_one_column(None, annex) if annex else [])
    pages += [Canvas.scanned() for _ in range(scanned_pages)]
    cve = f"boc-a-{heading.year}-{heading.number:03d}-{entry.number}"
    for number, page in enumerate(pages, first_page):
        page.write(88, 770, _bulletin_name(heading), 9)
        page.write(286, 770, str(number), 9)
        page.write_to(_RIGHT, 770, _day(heading, " ").capitalize(), 9)
        page.write(_LEFT, 37, "https://sede.gobcan.es/boc", 7)
        page.write_to(_RIGHT, 37, cve, 7)
    return pdf_bytes(pages)


def annex_span(
    entry: Entry,
    paragraphs: Sequence[str],
    annex: Sequence[str] = (),
    first_page: int = 1,
    scanned_pages: int = 0,
) -> tuple[int, int] | None:
    """The first and last printed pages that `article_pdf` gives the annex and scanned pages."""
    count = (len(_one_column(None, annex)) if annex else 0) + scanned_pages
    first = first_page + len(_one_column(entry, paragraphs))
    return (first, first + count - 1) if count else None


def _one_column(entry: Entry | None, paragraphs: Sequence[str]) -> list[Canvas]:
    flow = Flow(_ONE_COLUMN, size=11, leading=13.5)
    if entry:
        _rubrics(flow, entry, None)
        flow.numbered(str(entry.number), entry.title)
    for paragraph in paragraphs:
        flow.paragraph(paragraph, indent=14)
    return flow.pages


def two_column_pages(articles: Articles) -> tuple[list[Canvas], list[int]]:
    """The pages, and the index of the one on which each article starts."""
    flow = Flow(_TWO_COLUMNS, size=11, leading=11)
    starts, previous = [], None
    for entry, paragraphs in articles:
        flow.keep_together(12)
        _rubrics(flow, entry, previous)
        starts.append(flow.numbered(str(entry.number), entry.title))
        for paragraph in paragraphs:
            flow.paragraph(paragraph, indent=12.5)
        previous = entry
    return flow.pages, starts


def contents_pages(entries: Sequence[Entry], printed_pages: Sequence[int]) -> list[Canvas]:
    flow = Flow(_CONTENTS_COLUMN, size=9, leading=11, first_top=560)
    previous = None
    for entry, printed in zip(entries, printed_pages, strict=True):
        _rubrics(flow, entry, previous)
        flow.paragraph(entry.title)
        flow.pages[-1].write_last(487, flow.baseline, f"Página {printed}", 9)
        previous = entry
    return flow.pages


def _rubrics(flow: Flow, entry: Entry, previous: Entry | None) -> None:
    """Print the section, subsection and issuer, from the first of them that changes."""
    now = _rubric_texts(entry)
    before = _rubric_texts(previous) if previous else (None, None, None)
    changed = False
    for text, old, font in zip(now, before, (BOLD, ITALIC, BOLD), strict=True):
        changed = changed or text != old
        if changed and text:
            flow.paragraph(text, font=font, justified=False)


def _rubric_texts(entry: Entry) -> tuple[str | None, str | None, str | None]:
    label = entry.section_label or entry.section
    if label and not _NUMERAL.match(label):
        label = f"I. {label}"
    return label, entry.subsection, entry.issuer


def bound_pdf(heading: Heading, pages: list[Canvas], first_page: int = 1) -> bytes:
    """These pages as a bulletin: a masthead on the first, running heads on the others."""
    cover = pages[0]
    cover.write(130, 680, "BOLETÍN OFICIAL DE CANARIAS", 22)
    cover.write(_LEFT, 626, "Año XIX", 12)
    cover.write(210, 626, _day(heading, ", ").capitalize(), 12)
    cover.write_to(_RIGHT, 626, f"Número {heading.number}", 12)
    cover.write(297 - text_width("Sumario", 20) / 2, 590, "Sumario", 20)
    for number, page in enumerate(pages[1:], first_page + 1):
        _old_running_head(page, heading, number)
    return pdf_bytes(pages)


def _old_running_head(page: Canvas, heading: Heading, number: int) -> None:
    name = f"{_bulletin_name(heading)}, {_day(heading, ' ')}"
    left, right = (name, str(number)) if number % 2 else (str(number), name)
    page.write(_LEFT, 793, left, 9)
    page.write_to(_RIGHT, 793, right, 9)


def _bulletin_name(heading: Heading) -> str:
    mark = " (ext.)" if heading.extraordinary else ""
    return f"Boletín Oficial de Canarias núm. {heading.number}{mark}"


def _day(heading: Heading, after_weekday: str) -> str:
    day = heading.published_on
    assert day
    weekday = heading.weekday or WEEKDAYS[day.weekday()]
    return f"{weekday}{after_weekday}{day.day} de {MONTHS[day.month - 1]} de {day.year}"


def _entry(article: InventedArticle) -> Entry:
    return Entry(
        article.number,
        article.title,
        article.section,
        article.section_label,
        article.subsection,
        article.issuer,
    )


def _text(article: InventedArticle) -> list[str]:
    lines = []
    for block in replace(article, additions=()).blocks:
        if isinstance(block, str):
            lines.append(block)
        elif isinstance(block, Bullets):
            lines += block.items
        else:
            lines += ["; ".join(row) + "." for row in block.rows]
    return lines
