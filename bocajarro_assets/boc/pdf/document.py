"""A PDF of the gazette, read into articles. Safe to call from several threads."""

from dataclasses import replace

from bocajarro_assets.boc.addresses import (
    FIRST_ELECTRONIC_YEAR,
    SEDE,
    Address,
    PageKind,
    bulletin_key,
    pdf_address,
)
from bocajarro_assets.boc.pdf.contents import (
    disagreement,
    listed_articles,
    misprint,
    page_references,
    take_contents,
)
from bocajarro_assets.boc.pdf.extraction import read_sheets
from bocajarro_assets.boc.pdf.facsimiles import parse_facsimile
from bocajarro_assets.boc.pdf.furniture import (
    commonest_heading,
    drop_back_matter,
    printed_numbers,
    strip_furniture,
)
from bocajarro_assets.boc.pdf.hyphens import Vocabulary
from bocajarro_assets.boc.pdf.integrity import corrupt_stream_offset
from bocajarro_assets.boc.pdf.layout import reading_order, whole_page_picture
from bocajarro_assets.boc.pdf.paragraphs import compose
from bocajarro_assets.boc.pdf.pictures import name_pictures
from bocajarro_assets.boc.pdf.readings import Readings, Scan, no_readings
from bocajarro_assets.boc.pdf.rubrics import (
    NO_RUBRICS,
    PrintedArticle,
    split_articles,
    under_rubrics,
)
from bocajarro_assets.boc.pdf.scanned import in_order, read_sheet
from bocajarro_assets.boc.pdf.sheets import Line
from bocajarro_assets.boc.records import ParseError, PdfArticle, PdfDocument


def check_pdf(url: str, content: bytes) -> None:
    """Raise ParseError unless the bytes open as a PDF. No page is read."""
    read_sheets(url, content, limit=0)


def identify_pdf(content: bytes) -> Address | None:
    """The address of a whole bulletin, or from 2010 of a summary or an article; else None."""
    try:
        # Some covers don't print their date as text, but the next page's running head does.
        sheets = read_sheets("", content, limit=2)
    except ParseError:
        return None
    furniture = [strip_furniture(sheet) for sheet in sheets]
    if furniture[0].cve:
        return pdf_address(f"{furniture[0].cve}.pdf")
    heading = commonest_heading(furniture)
    is_cover = furniture[0].printed_number is None and page_references(sheets[0])
    if heading and is_cover:
        series = "s-" if heading.year >= FIRST_ELECTRONIC_YEAR else ""
        return pdf_address(f"boc-{series}{bulletin_key(heading.year, heading.number)}.pdf")
    return None


def parse_cut_pages(content: bytes) -> tuple[PdfDocument, int | None, int | None]:
    """What starts on some pages of any bulletin up to 2009, and their first and last numbers."""
    reader = _Reader(Address(PageKind.ARTICLE_PDF, ""), content)
    return PdfDocument(reader.heading, reader.headed()), reader.numbers[0], reader.numbers[-1]


def parse_pdf(address: Address, content: bytes, readings: Readings = no_readings) -> PdfDocument:
    """The articles in a bulletin's, an article's or an annex's PDF.

    An article's PDF up to 2009 is pages cut from its bulletin, so it gives every article whose
    heading is on them, and the last of these may be cut short.
    """
    if address.kind not in (PageKind.BULLETIN_PDF, PageKind.ARTICLE_PDF, PageKind.ANNEX_PDF):
        raise ParseError(address.url, "not the PDF of a bulletin, an article or an annex")
    reader = _Reader(address, content, readings)
    if reader.is_wholly_scanned:
        return reader.facsimile()
    if address.kind is PageKind.BULLETIN_PDF:
        articles = reader.bulletin()
    elif address.kind is PageKind.ANNEX_PDF:
        articles = (reader.headless(reader.lines()),)
    else:
        articles = reader.article()
    return PdfDocument(reader.heading, articles)


class _Reader:
    def __init__(self, address: Address, content: bytes, readings: Readings = no_readings) -> None:
        self._address, self._content, self._readings = address, content, readings
        self._from_2010 = address.origin == SEDE
        self._sheets = read_sheets(address.url, content)
        if (offset := corrupt_stream_offset(content)) is not None:
            raise self._error(f"the PDF is damaged: its stream at byte {offset:,} is corrupt")
        self._textless = {
            sheet.index for sheet in self._sheets if all(line.is_picture for line in sheet.lines)
        }
        self.is_wholly_scanned = len(self._textless) == len(self._sheets)
        furniture = [strip_furniture(sheet) for sheet in self._sheets]
        self.heading = commonest_heading(furniture)
        self._cve = furniture[0].cve
        self._check_identity()
        self.numbers = printed_numbers(furniture)
        if not self._from_2010:
            drop_back_matter(self._sheets)
        self._vocabulary = Vocabulary(
            "\n".join(line.text for line in sheet.lines) for sheet in self._sheets
        )

    def facsimile(self) -> PdfDocument:
        scans = self._scans([whole_page_picture(sheet) for sheet in self._sheets])
        document = parse_facsimile(self._address, scans)
        self.heading = document.heading
        self._check_identity()
        return document

    def bulletin(self) -> tuple[PdfArticle, ...]:
        listed = list(listed_articles(take_contents(self._sheets), self._vocabulary))
        if not listed:
            raise self._error("no contents are found on the bulletin's first page")
        printed = self._split(self.lines())
        if difference := disagreement(listed, printed):
            raise self._error(f"the contents and the body disagree: {difference}")
        return tuple(
            replace(self._compose(article), misprint=misprint(item, article, self.numbers))
            for item, article in zip(listed, printed, strict=True)
        )

    def article(self) -> tuple[PdfArticle, ...]:
        lines = self.lines()
        if printed := self._own_article(lines) if self._from_2010 else self._split(lines):
            return tuple(map(self._compose, printed))
        if any(line.is_picture and line.page == 0 for line in lines):
            return (self.headless(lines),)
        raise self._error("no article's numbered heading is found")

    def headed(self) -> tuple[PdfArticle, ...]:
        return tuple(map(self._compose, self._split(self.lines())))

    def headless(self, lines: list[Line]) -> PdfArticle:
        return compose(None, lines, 0, self.numbers, self._vocabulary)

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for sheet in self._sheets:
            on_page = reading_order(sheet, two_columns=not self._from_2010)
            if not on_page and sheet.index in self._textless:
                # Not even a running head: whatever the page holds, it could not be read.
                on_page = [whole_page_picture(sheet)]
            lines += on_page
        pictures = [line for line in lines if line.is_picture]
        for line, scan in zip(pictures, self._scans(pictures), strict=True):
            line.scan, line.read = scan, in_order(read_sheet(scan))
        return lines

    def _scans(self, pictures: list[Line]) -> list[Scan]:
        places = [
            (each.page, (each.left, each.baseline, each.right, each.top)) for each in pictures
        ]
        named = name_pictures(self._address.url, self._content, places)
        return [Scan(each, self.numbers[each.page], self._readings(each.digest)) for each in named]

    def _split(self, lines: list[Line]) -> list[PrintedArticle]:
        headings = [place for place, line in enumerate(lines) if line.numbered]
        return list(split_articles(lines, headings, self._vocabulary))

    def _own_article(self, lines: list[Line]) -> list[PrintedArticle]:
        """From 2010 a PDF holds one article, whatever in its annexes may look like a heading."""
        opening = f"{int(self._address.item)} "
        for place, line in enumerate(lines):
            if line.page == 0 and (line.numbered or line.text.startswith(opening)):
                [article] = split_articles(lines, [place], self._vocabulary)
                if article.entry.number != int(self._address.item):
                    raise self._error(f"the PDF holds article {article.entry.number}")
                rubrics = [above for above in lines[:place] if above.text]
                entry = replace(
                    under_rubrics(NO_RUBRICS, rubrics, self._vocabulary),
                    number=article.entry.number,
                    title=article.entry.title,
                    pdf=self._address,
                    cve=self._cve,
                )
                return [replace(article, entry=entry)]
        return []

    def _compose(self, article: PrintedArticle) -> PdfArticle:
        return compose(article.entry, article.body, article.page, self.numbers, self._vocabulary)

    def _check_identity(self) -> None:
        heading, address = self.heading, self._address
        named = bulletin_key(heading.year, heading.number) if heading else None
        if named and address.bulletin and named != address.partition:
            raise self._error(f"the PDF's heading names bulletin {named}, not {address.partition}")

    def _error(self, cause: str) -> ParseError:
        return ParseError(self._address.url, cause)
