"""What the parsers return."""

from dataclasses import dataclass
from datetime import date

from bocajarro_assets.boc.addresses import Address
from bocajarro_assets.boc.pdf.readings import Scan


class ParseError(Exception):
    """A page that is not what its address says, or whose layout is not understood."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(url, cause)
        self.url = url
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.url}: {self.cause}"


class OverLimitError(ParseError):
    """A PDF, or a picture in one, that would take too much memory or time."""


@dataclass(frozen=True, slots=True)
class Heading:
    """How a page names its bulletin: "BOC Nº 121. Viernes 14 de Septiembre de 2001"."""

    year: int
    number: int
    published_on: date | None
    """None where it is misprinted beyond mending."""
    weekday: str | None
    """As printed, in lower case."""
    extraordinary: bool
    misprint: str | None = None
    """The heading as printed, if its date or its number can't be this bulletin's."""


def falls_in(day: date, year: int) -> bool:
    """Whether a bulletin of that year may bear this date: it has a week's margin at each end."""
    return (year - 1, 12, 25) <= (day.year, day.month, day.day) <= (year + 1, 1, 7)


@dataclass(frozen=True, slots=True)
class Listing:
    """One line of a year's index."""

    address: Address
    published_on: date | None
    pdf: Address | None


@dataclass(frozen=True, slots=True)
class Entry:
    """What an index, an article's page or a PDF says about one article, its text apart."""

    number: int | None
    title: str
    section: str | None
    """One spelling across all years, with no numeral."""
    section_label: str | None
    """As printed."""
    subsection: str | None
    issuer: str | None
    """As printed."""
    address: Address | None = None
    """The article's HTML page."""
    pdf: Address | None = None
    cve: str | None = None
    title_links: tuple[Address, ...] = ()
    """Other bulletins and articles that the title links to."""
    pdf_pages: int | None = None
    """How many pages its PDF is said to have."""


@dataclass(frozen=True, slots=True)
class BulletinIndex:
    heading: Heading
    pdf: Address | None
    """The whole bulletin up to 2009, its summary from 2010."""
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class AnnexGap:
    """A place where an article's HTML leaves something out."""

    marker: str
    """The paragraph that stands in for it, exactly as it is in the Markdown body."""
    pdf: Address | None
    """Where the marker links to."""
    pages: tuple[int, int] | None
    """The first and last printed page numbers, where the marker gives them."""


@dataclass(frozen=True, slots=True)
class ArticlePage:
    heading: Heading
    entry: Entry
    body: str
    """Markdown."""
    annex_gaps: tuple[AnnexGap, ...]


@dataclass(frozen=True, slots=True)
class PdfPage:
    """The share of one PDF page that belongs to one article."""

    printed_number: int | None
    text: str
    """Markdown."""
    scanned: bool
    """The page is, or holds, a picture of text that can't be read."""
    scans: tuple[Scan, ...] = ()


@dataclass(frozen=True, slots=True)
class PdfArticle:
    entry: Entry | None
    """None for an annex's PDF, which has no heading."""
    body: str
    """Markdown, with paragraphs joined across pages."""
    pages: tuple[PdfPage, ...]
    pdf_page: int = 1
    """The page of the file that it starts on, counted from 1."""
    misprint: str | None = None
    """How its bulletin's contents differ from its heading, if they do."""


@dataclass(frozen=True, slots=True)
class PdfDocument:
    """A bulletin's PDF, with all its articles in order, or an article's or annex's, with one."""

    heading: Heading | None
    articles: tuple[PdfArticle, ...]
    scans: tuple[Scan, ...] = ()
    """All its pages, if it is wholly scanned: nothing in it is known until they are read."""
