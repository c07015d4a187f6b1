"""A WARC that anyone may be given: the pages that the reader shows, and the text of their scans."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sqlalchemy import Connection, select

from bocajarro_assets.audit.exposure import Exposure, Exposures, about_the_page
from bocajarro_assets.backup.warc import Served
from bocajarro_assets.backup.writing import WarcFile, writing_warc
from bocajarro_assets.boc.addresses import SEDE, WHOLE, WWW
from bocajarro_assets.engine.facts import bulletin_dates
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.scans.tables import picture, reading, reading_pass
from bocajarro_assets.store import pages, robots
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.damage import DamagedPageError
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.pages import Provenance, Version
from bocajarro_assets.store.scanning import PageRow, scan
from bocajarro_assets.store.tables import page

_SECOND_HAND = {
    Provenance.SITE: Provenance.SNAPSHOT,
    Provenance.MIRROR: Provenance.SNAPSHOT_OF_MIRROR,
}


@dataclass(frozen=True)
class SnapshotReport:
    path: Path
    pages: int
    kept_back: int
    """Versions of pages that may hold a withheld article, or are not the page they should be."""


def export_snapshot(archive: Archive, period: ArticleFilter, path: Path) -> SnapshotReport:
    kept_back = 0
    with archive.snapshot() as connection:
        _require_robots(connection)
        with writing_warc(archive, path, private=False) as file:
            for key in _partitions(connection, period):
                exposures = Exposures(archive, connection, key)
                held = [each for own in pages.versions(connection, key).values() for each in own]
                shown = [each for each in held if _may_be_shared(exposures, each)]
                kept_back += len(held) - len(shown)
                _add(file, connection, key, shown)
    return SnapshotReport(path, file.report.pages, kept_back)


def _require_robots(connection: Connection) -> None:
    for origin in (WWW, SEDE):
        answer = robots.in_force(connection, origin)
        if not robots.last_good(connection, origin) and (not answer or answer.rules.close(origin)):
            raise BocajarroError(
                f"What must be withheld is unknown until {origin}/robots.txt has been read. "
                "`bocajarro sync --latest 1` reads it."
            )


def _partitions(connection: Connection, period: ArticleFilter) -> Iterator[str]:
    """An undated bulletin goes only with the whole of its year."""
    first, last = period.days
    dates = bulletin_dates(connection)
    yield WHOLE
    for key in sorted(set(connection.scalars(select(page.c.window_key).distinct())) - {WHOLE}):
        year, day = int(key[:4]), dates.get(key)
        if key.isdigit():
            inside = first.year <= year <= last.year
        else:
            inside = first <= (day or date(year, 1, 1)) and (day or date(year, 12, 31)) <= last
        if inside:
            yield key


def _may_be_shared(exposures: Exposures, version: Version) -> bool:
    """An error page stays behind under any rule: it may say who asked, and from where."""
    if exposures.of(version.address) is not Exposure.BYTES:
        return False
    try:
        return exposures.is_its_page(version)
    except DamagedPageError:
        return False


def _add(file: WarcFile, connection: Connection, key: str, shown: list[Version]) -> None:
    """Of a version's downloads, the first and the last: the others only tell who looked when."""
    ends = [each.captures[at] for each in shown for at in (0, -1)]
    ids = {each.id for each in ends} | {each.holder_id for each in ends}
    for scanned in scan(connection, page.c.id.in_(ids)):
        file.add_page(scanned, _served(scanned.row))
    pictures = select(picture.c.digest).where(picture.c.window_key == key)
    pictures = pictures.where(picture.c.page_id.in_(ids))
    if file.add_rows(connection, reading, reading.c.digest.in_(pictures)):
        file.add_rows(connection, reading_pass, reading_pass.c.window_key == key)


def _served(row: PageRow) -> Served:
    source = Provenance(row.source)
    return Served(_SECOND_HAND.get(source, source), row.status, about_the_page(row.headers))
