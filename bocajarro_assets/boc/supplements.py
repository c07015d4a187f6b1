"""What PDFs add to a bulletin: articles, the text of those with no HTML, and annexes."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

from bocajarro_assets.boc.addresses import Address, PageKind, pdf_address
from bocajarro_assets.boc.assembly import Article, Bulletin, StoredScan, TextSource, fill_in
from bocajarro_assets.boc.markdown import join_pages, plain_text
from bocajarro_assets.boc.records import AnnexGap, Entry, Heading, PdfArticle, PdfDocument, PdfPage
from bocajarro_assets.boc.scan_marks import with_passages_whole, with_unread_joined
from bocajarro_assets.boc.silent_gaps import has_silent_gap, merge
from bocajarro_assets.boc.spanish import only_letters

PARAGRAPH = "\n\n"
UNTITLED = "[Documento escaneado]"
_BARE_ANNEX_HEADING = re.compile(
    r"[#*\s]*A ?N ?E ?X ?O ?S?[\s*]*(?:[IVXL\d .\\]{0,12}|ÚNICO)[\s*]*"
)
_LETTERS_BEYOND_CHANCE = 25


class StoredPdf(NamedTuple):
    page_id: int
    document: PdfDocument


PdfReader = Callable[[Address], StoredPdf | None]


def whole_pdf(bulletin: Bulletin) -> Address | None:
    return pdf_address(f"boc-{bulletin.year}-{bulletin.number:03d}.pdf")


def supplement(bulletin: Bulletin, stored: Sequence[Address], reader: PdfReader) -> list[str]:
    """Add what the stored PDFs hold and the HTML lacks. Returns what could not be matched.

    A PDF is read only when it would add something.
    """
    problems: list[str] = []
    facsimiles: dict[Address, StoredPdf] = {}

    def read(address: Address) -> StoredPdf | None:
        if (pdf := reader(address)) and pdf.document.scans:
            facsimiles[address] = pdf
        return pdf

    for article in bulletin.articles:
        _complete(article, read, problems)
    whole = whole_pdf(bulletin)
    lacks_text = any(article.body is None for article in bulletin.articles)
    if whole and (lacks_text or not bulletin.lists_articles) and (pdf := read(whole)):
        _split(bulletin, whole, pdf)
    claimed = {article.entry.pdf for article in bulletin.articles}
    for address in stored:
        is_unlisted = address.kind is PageKind.ARTICLE_PDF and address not in claimed
        if is_unlisted and (pdf := read(address)):
            _add_unlisted(bulletin, address, pdf)
    for address, pdf in facsimiles.items():
        _add_facsimile(bulletin, address, pdf)
    return problems


def annex_gaps(article: Article) -> Sequence[AnnexGap]:
    """Where the HTML leaves text out. Some pages only end in headings with nothing under them."""
    if article.page is None or article.body is None:
        return ()
    if article.page.record.annex_gaps:
        return article.page.record.annex_gaps
    last = article.body[-400:].split(PARAGRAPH)
    count = next(
        (n for n, text in enumerate(reversed(last)) if not _BARE_ANNEX_HEADING.fullmatch(text)),
        len(last),
    )
    return (AnnexGap(last[-count], None, None),) if count else ()


def _complete(article: Article, read: PdfReader, problems: list[str]) -> None:
    gaps = annex_gaps(article)
    if article.body is None and article.entry.pdf:
        if not (pdf := read(article.entry.pdf)):
            article.missing_pdfs.append(article.entry.pdf)
        elif own := _own_share(pdf, article.entry.pdf, article.entry.number, problems):
            _take_text(article, pdf.page_id, own, TextSource.PDF)
    elif gaps:
        _fill_gaps(article, gaps, read, problems)
    elif article.body and has_silent_gap(article.entry, article.body):
        _fill_silent_gaps(article, read, problems)


def _own_share(
    pdf: StoredPdf, address: Address, number: int | None, problems: list[str]
) -> PdfArticle | None:
    """Old PDFs are pages cut from the bulletin, so they may hold the neighbours too."""
    found = pdf.document.articles
    own = [each for each in found if not each.entry or each.entry.number == number]
    if len(own) == 1 or (number is None and len(found) == 1):
        return (own or found)[0]
    problem = f"{address.url}: it has no single article numbered {number}"
    if problem not in problems:
        problems.append(problem)
    return None


def _take_text(article: Article, page_id: int, found: PdfArticle, source: TextSource) -> None:
    if found.entry:
        article.entry = fill_in(article.entry, found.entry)
    article.page_id, article.pdf_page_ids, article.missing_pdfs = page_id, [page_id], []
    article.body, article.text_source = found.body or None, source if found.body else None
    article.text_missing = not found.body or any(page.scanned for page in found.pages)
    article.scans = _scans_on(page_id, found.pages)
    _take_place(article, found)
    if source is TextSource.BULLETIN_PDF and article.entry.pdf:
        article.pdf_page = None  # Its link is to another file.


def _take_place(article: Article, found: PdfArticle) -> None:
    article.first_page = found.pages[0].printed_number
    article.last_page = found.pages[-1].printed_number
    article.pdf_page, article.misprint = found.pdf_page, found.misprint


def _scans_on(page_id: int, pages: Sequence[PdfPage]) -> list[StoredScan]:
    return [StoredScan(page_id, scan) for page in pages for scan in page.scans]


def _paragraphs_of(markdown: str) -> list[str]:
    return with_passages_whole(with_unread_joined(filter(None, markdown.split(PARAGRAPH))))


def _split(bulletin: Bulletin, address: Address, pdf: StoredPdf) -> None:
    if not bulletin.has_index and pdf.document.heading:
        bulletin.heading, bulletin.page_id = pdf.document.heading, pdf.page_id
    bulletin.pdf = bulletin.pdf or address
    from_html = Bulletin(bulletin.year, bulletin.number, articles=list(bulletin.articles))
    for position, found in enumerate(pdf.document.articles, 1):
        if found.entry is None:
            continue
        article = from_html.twin_of(found.entry)
        if article is None and not bulletin.lists_articles:
            article = bulletin.add(position, found.entry, position)
        if article and article.body is None:
            _take_text(article, pdf.page_id, found, TextSource.BULLETIN_PDF)


def _add_unlisted(bulletin: Bulletin, address: Address, pdf: StoredPdf) -> None:
    """An article's PDF that nothing stored links to."""
    found = pdf.document.articles[0]
    if len(pdf.document.articles) > 1 or not found.entry or not pdf.document.heading:
        return  # Only the index can say which article it is.
    article = bulletin.twin_of(found.entry) or bulletin.add(address.item, found.entry, None)
    if article.body is None:
        _take_text(article, pdf.page_id, found, TextSource.PDF)
        article.entry = fill_in(article.entry, replace(found.entry, pdf=address))
    if bulletin.heading is None:
        bulletin.heading, bulletin.page_id = pdf.document.heading, pdf.page_id


def _add_facsimile(bulletin: Bulletin, address: Address, pdf: StoredPdf) -> None:
    """A wholly scanned PDF that no article has taken its text from stands as an article itself."""
    document = pdf.document
    bulletin.scans += (StoredScan(pdf.page_id, scan) for scan in document.scans)
    if any(pdf.page_id in article.pdf_page_ids for article in bulletin.articles):
        return
    if bulletin.heading is None:
        if not all(scan.reading for scan in document.scans):
            return  # No article can be dated yet.
        undated = Heading(bulletin.year, bulletin.number, None, None, False, UNTITLED)
        bulletin.heading, bulletin.page_id = document.heading or undated, pdf.page_id
    is_whole = address.kind is PageKind.BULLETIN_PDF
    source = TextSource.BULLETIN_PDF if is_whole else TextSource.PDF
    for found in document.articles:
        entry = replace(found.entry or Entry(None, UNTITLED, None, None, None, None), pdf=address)
        if not bulletin.twin_of(entry):
            article = bulletin.add(0 if is_whole else address.item, entry, None)
            _take_text(article, pdf.page_id, found, source)


def _fill_gaps(
    article: Article, gaps: Sequence[AnnexGap], read: PdfReader, problems: list[str]
) -> None:
    """Each annex goes under its marker; a PDF page that several markers name, under the first."""
    paragraphs = (article.body or "").split(PARAGRAPH)
    letters: list[str] = []  # Of each paragraph, once there is a PDF to compare them with.
    filled: list[str] = []
    used: set[tuple[int, int]] = set()
    end = 0
    for gap in gaps:
        start, end = end, _end_of_marker(gap, paragraphs, end)
        filled += paragraphs[start:end]
        address = gap.pdf or article.entry.pdf
        pdf = read(address) if address else None
        own = _own_share(pdf, address, article.entry.number, problems) if address and pdf else None
        if address and not pdf and address not in article.missing_pdfs:
            article.missing_pdfs.append(address)
        if own and address == article.entry.pdf:
            _take_place(article, own)
        named = _pages_of(gap, own) if own else []
        if not _is_whole(gap, [page for _, page in named]):
            article.text_missing = True
        if not pdf or not named:
            continue
        fresh = [page for index, page in named if (pdf.page_id, index) not in used]
        used.update((pdf.page_id, index) for index, _ in named)
        article.scans += _scans_on(pdf.page_id, fresh)
        printed = _paragraphs_of(join_pages(page.text for page in fresh))
        letters = letters or [_letters(paragraph) for paragraph in paragraphs]
        annex = _beyond_html(printed, gap, "".join(letters[:end]), "".join(letters[end:]))
        filled += annex
        if pdf.page_id not in article.pdf_page_ids:
            article.pdf_page_ids.append(pdf.page_id)
        if annex:
            article.text_source = TextSource.HTML_AND_PDF
    article.body = PARAGRAPH.join([*filled, *paragraphs[end:]])


def _fill_silent_gaps(article: Article, read: PdfReader, problems: list[str]) -> None:
    """Nothing says where they are, so the whole page is compared with the whole PDF."""
    article.text_missing = True
    if not (address := article.entry.pdf):
        return
    if not (pdf := read(address)):
        article.missing_pdfs.append(address)
    elif own := _own_share(pdf, address, article.entry.number, problems):
        html = (article.body or "").split(PARAGRAPH)
        merged = merge(html, _paragraphs_of(own.body))
        article.scans = _scans_on(pdf.page_id, own.pages)
        _take_place(article, own)
        article.body, article.pdf_page_ids = PARAGRAPH.join(merged), [pdf.page_id]
        article.text_missing = any(page.scanned for page in own.pages)
        if len(merged) > len(html):
            article.text_source = TextSource.HTML_AND_PDF


def _end_of_marker(gap: AnnexGap, paragraphs: list[str], start: int) -> int:
    """A bare heading may stand earlier in the text too, and its annex goes at the very end."""
    if not _BARE_ANNEX_HEADING.fullmatch(gap.marker):
        with suppress(ValueError):
            return paragraphs.index(gap.marker, start) + 1
    return len(paragraphs)


def _printed_range(gap: AnnexGap) -> tuple[int, int] | None:
    """None where the whole PDF is meant."""
    return None if gap.pdf and gap.pdf.kind is PageKind.ANNEX_PDF else gap.pages


def _pages_of(gap: AnnexGap, found: PdfArticle) -> list[tuple[int, PdfPage]]:
    first, last = _printed_range(gap) or (-inf, inf)
    pages = enumerate(found.pages)
    return [(index, page) for index, page in pages if first <= (page.printed_number or 0) <= last]


def _is_whole(gap: AnnexGap, pages: Sequence[PdfPage]) -> bool:
    reaches_both_ends = {page.printed_number for page in pages} >= set(_printed_range(gap) or ())
    return bool(pages) and reaches_both_ends and not any(page.scanned for page in pages)


def _beyond_html(paragraphs: list[str], gap: AnnexGap, before: str, after: str) -> list[str]:
    """An annex shares its first page with the HTML before it, and its last with the HTML after."""
    letters = [_letters(paragraph) for paragraph in paragraphs]
    if gap.pages is None and not gap.pdf and (heading := _letters(gap.marker)) in letters:
        return paragraphs[letters.index(heading) :]
    leading = _count_repeated(letters, before)
    trailing = _count_repeated([each[::-1] for each in reversed(letters)], after[::-1])
    return paragraphs[leading : len(paragraphs) - trailing]


def _count_repeated(paragraphs: Sequence[str], html: str) -> int:
    """Short ones, such as a table's cells, turn up in any text by chance, so they go in runs."""
    count, run = 0, ""
    for place, letters in enumerate(paragraphs, 1):
        run += letters
        if run not in html:
            break
        if len(run) >= _LETTERS_BEYOND_CHANCE:
            count, run = place, ""
    return count


def _letters(markdown: str) -> str:
    return only_letters(plain_text(markdown))
