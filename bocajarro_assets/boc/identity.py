"""The address of a saved page or PDF, by what it says it is."""

import re
from collections.abc import Callable, Iterator

from bocajarro_assets.boc.addresses import (
    ARCHIVE,
    Address,
    PageKind,
    bulletin_address,
    bulletin_id,
    parse_address,
    pdf_address,
    year_address,
)
from bocajarro_assets.boc.assembly import Bulletin
from bocajarro_assets.boc.pages import defect_of, parse_page
from bocajarro_assets.boc.records import ParseError, PdfDocument
from bocajarro_assets.boc.supplements import annex_gaps

Known = Callable[[int, int], Bulletin]
"""What the archive holds of a bulletin, by its year and number."""

_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+)")
_LINK = re.compile(rb"""href=["']?([^"'\s>]+)""", re.IGNORECASE)
_TITLE = re.compile(rb"<title>[^<\d]*+(\d{4})\b(?:/(\d{1,3})\b)?", re.IGNORECASE)
_GUESSES = 4


class UnplacedError(ParseError):
    """An article's or annex's address can't be worked out: only a link to it can tell."""

    def __init__(self, what: str, year: int, number: int) -> None:
        name = bulletin_id(year, number)
        super().__init__(
            "",
            f"it is {what} of bulletin {name}, and no stored page gives its address. Run "
            f"`bocajarro sync --bulletin {name}` or import that bulletin's pages, then try again",
        )


def identify_page(content: bytes, known: Known) -> Address | None:
    """The page suggests addresses, and the parser of each one's kind says if it is right."""
    links = [to for url in _LINK.findall(content) if (to := _address(url))]
    named = [(int(year), int(number or 0)) for year, number in _TITLE.findall(content)[:1]]
    named += [(link.year, link.bulletin) for link in links if link.year]
    years = list(dict.fromkeys(year for year, _ in named))[:_GUESSES]
    bulletins = list(dict.fromkeys(each for each in named if each[1]))[:_GUESSES]
    guesses = [
        *filter(None, map(_address, _SAVED_FROM.findall(content[:1024]))),
        ARCHIVE,
        *map(year_address, years),
        *(bulletin_address(*each) for each in bulletins),
    ]
    for guess in guesses:
        # The other kinds take any bytes.
        if (guess.year or guess == ARCHIVE) and not defect_of(guess, content):
            return guess
    for year, number in bulletins:
        stand_in = bulletin_address(year, number)._replace(kind=PageKind.BULLETIN_ARTICLE)
        if not defect_of(stand_in, content):
            return _article_address(stand_in, content, links, known(year, number))
    return None


def _address(url: bytes) -> Address | None:
    return parse_address(url.decode("ascii", "replace"))


def _article_address(
    stand_in: Address, content: bytes, links: list[Address], bulletin: Bulletin
) -> Address:
    """An article's number is not its address, which may hold its position instead."""
    entry = parse_page(stand_in, content).entry
    twin = bulletin.twin_of(entry)
    own = [link for link in links if link.text_only and link.partition == stand_in.partition]
    if twin and twin.entry.address:
        own.append(twin.entry.address)
    # Up to 2009 an article's PDF is named by its position, as its page is.
    if entry.pdf and not entry.cve:
        own.append(entry.pdf)
    folder = stand_in.url + ("pda/" if b"/css/pda/" in content else "")
    if own and (address := parse_address(f"{folder}{own[0].item}.html")):
        return address
    raise UnplacedError(f"article {entry.number}", bulletin.year, bulletin.number)


def identify_cut_pdf(content: bytes, known: Known) -> Address | None:
    """Up to 2009 an article's or annex's PDF is pages of its bulletin, with no name of its own."""
    from bocajarro_assets.boc.pdf.document import parse_cut_pages

    document, first, last = parse_cut_pages(content)
    if document.heading is None:
        return None
    bulletin = known(document.heading.year, document.heading.number)
    gaps = (gap for article in bulletin.articles for gap in annex_gaps(article))
    for gap in gaps:
        if gap.pdf and gap.pdf.kind is PageKind.ANNEX_PDF and gap.pages == (first, last):
            return gap.pdf
    if address := next(_own_pdfs(document, (first, last), bulletin), None):
        return address
    raise UnplacedError(f"pages {first} to {last}", bulletin.year, bulletin.number)


def _own_pdfs(
    document: PdfDocument, pages: tuple[int | None, int | None], bulletin: Bulletin
) -> Iterator[Address | None]:
    """Those of the articles that start on its first page and end on its last."""
    for found in document.articles:
        if found.entry and (found.pages[0].printed_number, found.pages[-1].printed_number) == pages:
            if (twin := bulletin.twin_of(found.entry)) and twin.entry.pdf:
                yield twin.entry.pdf
            # The heading of the first section stands over the bulletin's first article.
            elif found is document.articles[0] and found.entry.section == "Disposiciones generales":
                yield pdf_address(f"boc-{bulletin.year}-{bulletin.number:03d}-001.pdf")
