"""Reading a bulletin's pictures side by side, and keeping each result as it comes."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import import_module
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import PDF_KINDS
from bocajarro_assets.boc.pdf.readings import Legibility, Picture, PictureReading
from bocajarro_assets.boc.records import OverLimitError
from bocajarro_assets.scans.keeping import keep_reading
from bocajarro_assets.scans.progress import TO_READ
from bocajarro_assets.scans.tables import picture
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive


def picture_of(row: Any) -> Picture:
    return Picture(row.pdf_page - 1, tuple(row.box), row.digest)


def stored_pdf(connection: Connection, row: Any) -> tuple[str, bytes]:
    """The address and the bytes of the PDF that a row of `picture` is in."""
    histories = pages.versions(connection, row.window_key, PDF_KINDS).values()
    [version] = (each for history in histories for each in history if each.id == row.page_id)
    return version.address.url, pages.content(connection, version)


def read_bulletin_scans(archive: Archive, key: str) -> Generator[PictureReading | str, None, None]:
    """Each reading once it is kept, or why it failed. A kill loses only those under way."""
    with archive.read() as connection:
        query = select(picture).where(picture.c.window_key == key, TO_READ)
        rows = {row.digest: row for row in connection.execute(query.order_by(picture.c.position))}
    with ThreadPoolExecutor(archive.settings.worker_count) as pool:
        try:
            for _, group in groupby(rows.values(), lambda row: row.page_id):
                own = list(group)
                with archive.read() as connection:
                    pdf = stored_pdf(connection, own[0])
                tasks = [pool.submit(_read, archive, *pdf, picture_of(row)) for row in own]
                yield from (task.result() for task in as_completed(tasks))
        finally:
            pool.shutdown(cancel_futures=True)


def _read(archive: Archive, url: str, content: bytes, wanted: Picture) -> PictureReading | str:
    from bocajarro_assets.boc.pdf.pictures import draw_picture

    # By name, to keep it out of the code version, which must not depend on having the extra.
    engine = import_module("bocajarro_assets.scans.engine")
    try:
        found: PictureReading = engine.read_picture(draw_picture(url, content, wanted, engine.DPI))
    except OverLimitError as error:
        found = PictureReading(Legibility.ILLEGIBLE, cause=error.cause)
    except Exception as error:  # One bad picture must not cost the bulletin the others.
        return f"{url}, page {wanted.page + 1}: {type(error).__name__}: {error}"
    with archive.write() as connection:
        keep_reading(connection, wanted.digest, found)
    return found
