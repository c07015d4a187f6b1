"""Pages that someone saved: a folder laid out by URL path, or single pages and PDFs."""

import email
import re
import tarfile
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path

from bocajarro_assets.backup.importing import ImportReport, Skipped, import_downloads
from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    WWW,
    Address,
    PageKind,
    bulletin_key,
    origin_of,
    parse_address,
    pdf_address,
)
from bocajarro_assets.boc.assembly import Bulletin
from bocajarro_assets.boc.identity import Known, UnplacedError, identify_cut_pdf, identify_page
from bocajarro_assets.boc.pages import parse_page
from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.download.client import max_bytes
from bocajarro_assets.store import robots
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.bulletins import read_bulletin
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import MAX_PAGE_BYTES, Download, Provenance
from bocajarro_assets.store.shelf import Shelf

# What browsers and wget add to a name that is taken: "x (1).pdf", "index.html.1".
_COPY_MARK = re.compile(r" ?\(\d+\)(?=\.\w+$)|(?<=[a-z])\.\d+$")
# What wget adds for a query ("@" on Windows), and to the original of a file whose links it rewrote.
_WGET_ENDING = re.compile(r"(?:[?@].*|\.orig)$")
_YEAR = re.compile(r"(19|20)\d\d|archivo")
_PAGE_PARTS = re.compile(r"(.+)[_-](?:files|archivos)")
"""The folder in which a browser keeps a saved page's styles and pictures."""
_NOTHING_SAYS = "neither its path nor its content says which page of the BOC it is"
_WHOSE_ROBOTS = (
    "each host has a robots.txt, and nothing says whose this is. Put it in a folder named after "
    f"its host, such as {WWW.removeprefix('https://')}"
)


def import_saved(archive: Archive, *roots: Path) -> ImportReport:
    """Each file is dated by its modification time, which orders it only among other files."""
    report = ImportReport()
    waiting = {
        path: str(path.relative_to(root)) if path != root else path.name
        for root in roots
        for path in _files(root)
    }
    while waiting:  # One file may need an address that another gives.
        unplaced: dict[Path, Skipped] = {}
        done = import_downloads(archive, _read_all(archive, waiting, unplaced), keep_repeats=False)
        report.include(done)
        waiting = {path: each.name for path, each in unplaced.items() if done.added}
        report.skipped += [] if waiting else unplaced.values()
    return report


def _read_all(
    archive: Archive, files: dict[Path, str], unplaced: dict[Path, Skipped]
) -> Iterator[Download | Skipped]:
    known = lru_cache(maxsize=8)(partial(_stored_bulletin, archive))
    for path, name in files.items():
        try:
            found = _read(path, name, known)
        except OSError as error:
            found = Skipped(name, f"it can't be read: {error.strerror}")
        except UnplacedError as error:
            unplaced[path] = Skipped(name, error.cause)
            continue
        except ParseError as error:
            found = Skipped(name, error.cause)
        if isinstance(found, Download) and _lifts_a_rule(archive, found):
            found = Skipped(name, "it lacks rules of the archive's robots.txt, and may be older")
        yield found


def _stored_bulletin(archive: Archive, year: int, number: int) -> Bulletin:
    with archive.read() as connection:
        shelf = Shelf(connection, bulletin_key(year, number), parse_page)
        return read_bulletin(shelf, with_pdfs=False)


def _lifts_a_rule(archive: Archive, saved: Download) -> bool:
    """Copying a file renews its time, and an old robots.txt would show what is now withheld."""
    if saved.address.kind is not PageKind.ROBOTS:
        return False
    with archive.read() as connection:
        held = robots.last_good(connection, saved.address.origin)
    if held is None or saved.created_at < held.confirmed_at:
        return False
    return not held.rules.disallowed <= Rules.read(saved.content).disallowed


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.is_symlink() and child.is_dir():
            yield child
        elif not _holds_page_parts(child):
            yield from _files(child)


def _holds_page_parts(path: Path) -> bool:
    found = _PAGE_PARTS.fullmatch(path.name)
    return bool(found and any(path.with_name(found[1] + end).exists() for end in (".html", ".htm")))


def _read(path: Path, name: str, known: Known) -> Download | Skipped:
    if not path.is_file():
        return Skipped(name, "it is not a plain file")
    if path.with_name(path.name + ".orig").is_file():
        return Skipped(name, "its .orig, the page as it was served, is taken instead")
    address = _address_of(path)
    if address is None and path.name.lower() == "robots.txt":
        return Skipped(name, _WHOSE_ROBOTS)
    is_pdf = address.kind in PDF_KINDS if address else _is_pdf(path)
    if address is None and not is_pdf and (is_tar(path) or zipfile.is_zipfile(path)):
        return Skipped(name, "it is a zip or tar file: unpack it, and import the folder")
    limit = max_bytes(address) if address else MAX_PDF_BYTES if is_pdf else MAX_PAGE_BYTES
    if path.stat().st_size > limit:
        return Skipped(name, f"it is over the limit of {limit // 2**20} MiB")
    content = path.read_bytes()
    if is_pdf:
        address = _pdf_address(content, address, known)
    elif address is None:
        content = _unwrapped(content)
        if (address := identify_page(content, known)) is None:
            return Skipped(name, _NOTHING_SAYS)
    saved_at = min(datetime.fromtimestamp(path.stat().st_mtime, UTC), now())
    return Download(address, content, saved_at, Provenance.IMPORT)


def _address_of(path: Path) -> Address | None:
    name = _COPY_MARK.sub("", _WGET_ENDING.sub("", path.name.lower()))
    if name.endswith(".pdf"):
        return pdf_address(name)
    folders = [part.lower() for part in path.parent.resolve().parts]
    host = origin_of(f"https://{folders[-1]}")
    if host or (path.parent / "boc").is_dir():  # The site's top, even in a folder named "2024".
        return parse_address(f"{host or WWW}/robots.txt") if name == "robots.txt" else None
    # The folder `boc` itself may have been renamed, or left behind.
    starts = (n for n, folder in enumerate(folders) if _YEAR.fullmatch(folder))
    tails = ["/".join([*folders[start:], name]) for start in starts]
    if folders[-1] == "boc":
        tails.append(name)
    return next(filter(None, (parse_address(f"/boc/{tail}") for tail in tails)), None)


def is_tar(path: Path) -> bool:
    try:
        return tarfile.is_tarfile(path)
    except EOFError:  # Some other compressed file, cut short.
        return False


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".pdf" or file.read(5) == b"%PDF-"


def _unwrapped(content: bytes) -> bytes:
    """A browser's "single file" is a MIME message whose first part is the page."""
    if b"multipart/related" in content[:2048]:
        for part in email.message_from_bytes(content).walk():
            if isinstance(page := part.get_payload(decode=True), bytes):
                return page
    return content


def _pdf_address(content: bytes, named: Address | None, known: Known) -> Address:
    """Nothing stored is ever removed, so a broken or misnamed file must not get in."""
    from bocajarro_assets.boc.pdf.document import check_pdf, identify_pdf

    check_pdf(named.url if named else "", content)
    printed = identify_pdf(content)
    if named and printed and printed.partition != named.partition:
        raise ParseError(
            "", f"its first page is of bulletin {printed.partition}, not {named.partition}"
        )
    if address := named or printed or identify_cut_pdf(content, known):
        return address
    advice = "If it is a scan, give it its official name, such as boc-2001-118.pdf"
    raise ParseError("", f"{_NOTHING_SAYS}. {advice}")
