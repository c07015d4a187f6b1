"""The BOC's addresses: every spelling of one page maps to one `Address`."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

WWW = "https://www.gobiernodecanarias.org"
SEDE = "https://sede.gobiernodecanarias.org"
FIRST_YEAR = 1980
FIRST_ELECTRONIC_YEAR = 2010
"""From then on each article has a CVE, and a signed PDF on the sede host."""
WHOLE = "all"
"""The partition of whatever belongs to no year."""

_ORIGINS = {
    "www.gobiernodecanarias.org": WWW,
    "gobiernodecanarias.org": WWW,
    "www.gobcan.es": WWW,
    "gobcan.es": WWW,
    "sede.gobiernodecanarias.org": SEDE,
    "sede.gobcan.es": SEDE,
}


class PageKind(StrEnum):
    """The values of `page.name` and `link.type`."""

    ROOT = "Root"
    ROBOTS = "Robots"
    ARCHIVE = "Archive"
    YEAR_INDEX = "YearIndex"
    BULLETIN_INDEX = "BulletinIndex"
    BULLETIN_ARTICLE = "BulletinArticle"
    BULLETIN_PDF = "BulletinPdf"
    SUMMARY_PDF = "SummaryPdf"
    ARTICLE_PDF = "ArticlePdf"
    ANNEX_PDF = "AnnexPdf"


PDF_KINDS = (PageKind.BULLETIN_PDF, PageKind.SUMMARY_PDF, PageKind.ARTICLE_PDF, PageKind.ANNEX_PDF)


class Address(NamedTuple):
    """One page of the gazette. `year` and `bulletin` are 0 where they don't apply."""

    kind: PageKind
    url: str
    year: int = 0
    bulletin: int = 0
    item: str = ""
    """An article's file stem, the position or number in its PDF's name, or an annex's pages."""

    @property
    def partition(self) -> str:
        if self.bulletin:
            return bulletin_key(self.year, self.bulletin)
        return str(self.year) if self.year else WHOLE

    @property
    def article_id(self) -> str:
        return article_id(self.year, self.bulletin, self.item)

    @property
    def origin(self) -> str:
        return SEDE if self.url.startswith(SEDE) else WWW

    @property
    def path(self) -> str:
        return self.url[len(self.origin) :]

    @property
    def text_only(self) -> bool:
        """Whether this is an article's twin under `pda/`: other bytes, the same article."""
        return "/pda/" in self.url


def bulletin_key(year: int, number: int) -> str:
    return f"{year}-{number:03d}"


def bulletin_id(year: int, number: int) -> str:
    """As people write it."""
    return f"{year}/{number:03d}"


def split_bulletin_key(key: str) -> tuple[int, int]:
    return int(key[:4]), int(key[5:])


def bulletin_key_of_id(identifier: str) -> str:
    """Of the bulletin that has this article."""
    return identifier.rpartition("/")[0].replace("/", "-")


def article_id(year: int, bulletin: int, item: str | int) -> str:
    return f"{year}/{bulletin:03d}/{str(item).zfill(3)}"


ARCHIVE = Address(PageKind.ARCHIVE, f"{WWW}/boc/archivo/")


def robots_address(origin: str) -> Address:
    return Address(PageKind.ROBOTS, f"{origin}/robots.txt")


def year_address(year: int) -> Address:
    return Address(PageKind.YEAR_INDEX, f"{WWW}/boc/archivo/{year}/", year)


def bulletin_address(year: int, number: int) -> Address:
    return Address(PageKind.BULLETIN_INDEX, f"{WWW}/boc/{year}/{number:03d}/", year, number)


_PLAIN_URL = re.compile(
    rf"({re.escape(WWW)}|{re.escape(SEDE)}|)(/boc/(?:[a-z0-9-]++/)*+[a-z0-9-]*+(?:\.[a-z]++)?)"
)
_INDEX = r"(?:/(?:index\.html?)?)?"
_YEAR = r"/boc(?:/archivo)?/((?:19|20)\d\d)"
_BULLETIN = _YEAR + r"/(?!0+(?:/|$))(\d{1,3})"
_ROOT_PATH = re.compile("/boc" + _INDEX)
_ARCHIVE_PATH = re.compile("/boc/archivo" + _INDEX)
_YEAR_PATH = re.compile(_YEAR + _INDEX, re.ASCII)
_BULLETIN_PATH = re.compile(_BULLETIN + _INDEX, re.ASCII)
_ARTICLE_PATH = re.compile(_BULLETIN + r"/(pda/)?(\d{1,6}[a-z]{0,3})\.html?", re.ASCII)
_PDF_NAME = re.compile(
    r"boc-(?:([as])-)?((?:19|20)\d\d)-(?!000)(\d{3})(?:-(\d{1,6})|-anexo-([\w-]{1,40}))?\.pdf",
    re.ASCII,
)


def origin_of(url: str) -> str | None:
    """The BOC origin that a URL belongs to, or None if it leads anywhere else."""
    try:
        parts = urlsplit(url)
        plain = parts.scheme in ("http", "https") and parts.port in (None, 80, 443)
    except ValueError:
        return None
    return _ORIGINS.get(parts.hostname or "") if plain else None


@lru_cache(maxsize=4096)
def parse_address(url: str, base: str = WWW) -> Address | None:
    """The page that a URL or a link found on `base` names, or None if it is not the gazette's."""
    if plain := _PLAIN_URL.fullmatch(url):  # Nearly every link is, and urllib is slow.
        return _address_at(plain[1] or WWW, plain[2])
    url = url.strip()
    if url.startswith("/boc/") and "/." not in url:
        url = WWW + url
    elif not url.startswith("https://"):
        try:
            url = urljoin(base, url)
        except ValueError:
            return None
    if origin := origin_of(url):
        return _address_at(origin, re.sub("//+", "/", unquote(urlsplit(url).path)).lower())
    return None


@lru_cache(maxsize=4096)
def _address_at(origin: str, path: str) -> Address | None:
    if path == "/robots.txt":
        return robots_address(origin)
    if path.endswith(".pdf"):
        return pdf_address(path.rpartition("/")[2]) if path.startswith("/boc/") else None
    return _html_address(path) if origin == WWW else None


def _html_address(path: str) -> Address | None:
    if found := _ARTICLE_PATH.fullmatch(path):
        year, number, item = int(found[1]), int(found[2]), found[4]
        url = f"{WWW}/boc/{year}/{number:03d}/{found[3] or ''}{item}.html"
        return Address(PageKind.BULLETIN_ARTICLE, url, year, number, item)
    if found := _BULLETIN_PATH.fullmatch(path):
        return bulletin_address(int(found[1]), int(found[2]))
    if found := _YEAR_PATH.fullmatch(path):
        return year_address(int(found[1]))
    if _ARCHIVE_PATH.fullmatch(path):
        return ARCHIVE
    return Address(PageKind.ROOT, f"{WWW}/boc/") if _ROOT_PATH.fullmatch(path) else None


def pdf_address(name: str) -> Address | None:
    """A PDF's file name says all there is to know about its address."""
    found = _PDF_NAME.fullmatch(name.lower())
    if not found:
        return None
    series, year, number, item, annex = found.groups()
    url = f"{SEDE}/boc/{found[0]}" if series else f"{WWW}/boc/{year}/{number}/{found[0]}"
    if annex:
        kind = PageKind.ANNEX_PDF
    elif item:
        kind = PageKind.ARTICLE_PDF
    else:
        kind = PageKind.SUMMARY_PDF if series else PageKind.BULLETIN_PDF
    return Address(kind, url, int(year), int(number), annex or item or "")


def at_page(pdf_url: str | None, page: int | None) -> str | None:
    """The link that makes a browser open a PDF at this page of the file."""
    return f"{pdf_url}#page={page}" if pdf_url and page and page > 1 else pdf_url


def page_range(first: int | None, last: int | None) -> str:
    return "-".join(map(str, dict.fromkeys((first, last)))) if first and last else ""


def known_address(url: str) -> Address:
    """The address of a URL that the archive itself stored."""
    address = parse_address(url)
    if address is None:
        raise ValueError(f"{url} is not an address of the BOC")
    return address


def spellings(address: Address) -> list[str]:
    """Every path at which the site serves this page, an article's text-only twin included."""
    if address.kind is PageKind.ROBOTS:
        return [address.path]
    if not address.year or address.origin == SEDE:
        tails = [address.path.removeprefix("/boc/")]
        folders = ["/boc/"]
    else:
        tails = [address.path.removeprefix("/boc/").removeprefix("archivo/").replace("pda/", "")]
        folders = ["/boc/", "/boc/archivo/"]
    if address.kind is PageKind.BULLETIN_ARTICLE:
        tails.append("/pda/".join(tails[0].rsplit("/", 1)))
    elif address.url.endswith("/"):
        tails += [tails[0] + "index.html", tails[0].rstrip("/")]
    return [folder + tail for folder in folders for tail in tails]
