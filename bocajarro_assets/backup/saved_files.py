"""Pages that someone saved: a folder laid out by URL path, or single PDFs."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from bocajarro_assets.backup.importing import ImportReport, Skipped, import_downloads
from bocajarro_assets.boc.addresses import (
    PDF_KINDS,
    WWW,
    Address,
    PageKind,
    origin_of,
    parse_address,
    pdf_address,
)
from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.boc.records import ParseError
from bocajarro_assets.boc.robots import Rules
from bocajarro_assets.download.client import max_bytes
from bocajarro_assets.store import robots
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.pages import Download, Provenance

# What browsers and wget add to a name that is taken: "x (1).pdf", "index.html.1".
_COPY_MARK = re.compile(r" ?\(\d+\)(?=\.\w+$)|(?<=[a-z])\.\d+$")
# What wget adds for a query ("@" on Windows), and to the original of a file whose links it rewrote.
_WGET_ENDING = re.compile(r"(?:[?@].*|\.orig)$")
_YEAR = re.compile(r"(19|20)\d\d|archivo")


def import_saved(archive: Archive, root: Path) -> ImportReport:
    """Each file is dated by its modification time, which orders it only among other files."""
    return import_downloads(archive, _read_all(archive, root), keep_repeats=False)


def _read_all(archive: Archive, root: Path) -> Iterator[Download | Skipped]:
    for path in _files(root):
        name = str(path.relative_to(root)) if path != root else path.name
        try:
            found = _read(path, name)
        except OSError as error:
            found = Skipped(name, f"it can't be read: {error.strerror}")
        if isinstance(found, Download) and _lifts_a_rule(archive, found):
            found = Skipped(name, "it lacks rules of the archive's robots.txt, and may be older")
        yield found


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
        else:
            yield from _files(child)


def _read(path: Path, name: str) -> Download | Skipped:
    if not path.is_file():
        return Skipped(name, "it is not a plain file")
    if path.with_name(path.name + ".orig").is_file():
        return Skipped(name, "its .orig, the page as it was served, is taken instead")
    address = _address_of(path)
    if address is None and not _is_pdf(path):
        return Skipped(name, "its path is not the address of a page of the BOC")
    limit = max_bytes(address) if address else MAX_PDF_BYTES
    if path.stat().st_size > limit:
        return Skipped(name, f"it is over the limit of {limit // 2**20} MiB")
    content = path.read_bytes()
    if address is None or address.kind in PDF_KINDS:
        try:
            address = _pdf_address(content, address)
        except ParseError as error:
            return Skipped(name, error.cause)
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


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".pdf" or file.read(5) == b"%PDF-"


def _pdf_address(content: bytes, named: Address | None) -> Address:
    """Nothing stored is ever removed, so a broken or misnamed file must not get in."""
    from bocajarro_assets.boc.pdf.document import check_pdf, identify_pdf

    check_pdf(named.url if named else "", content)
    printed = identify_pdf(content)
    if named and printed and printed.window != named.window:
        raise ParseError("", f"its first page is of bulletin {printed.window}, not {named.window}")
    if address := named or printed:
        return address
    raise ParseError("", "neither its name nor its first page says which PDF of the BOC it is")
