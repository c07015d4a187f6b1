"""Reading a bulletin's pictures side by side, and keeping each result as it comes."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import import_module
from itertools import groupby
from typing import Any

from sqlalchemy import select

from bocajarro_assets.boc.pdf.readings import Legibility, Picture, PictureReading
from bocajarro_assets.scans.keeping import keep_reading
from bocajarro_assets.scans.progress import TO_READ
from bocajarro_assets.scans.tables import picture
from bocajarro_assets.store import pages
from bocajarro_assets.store.archive import Archive


def picture_of(row: Any) -> Picture:
    return Picture(row.pdf_page - 1, tuple(row.box), row.digest)


def read_bulletin_scans(archive: Archive, key: str) -> Generator[PictureReading | str, None, None]:
    """Each reading once it is kept, or why it failed. A kill loses only those under way."""
    with archive.read() as connection:
        query = select(picture).where(picture.c.window_key == key, TO_READ)
        rows = {row.digest: row for row in connection.execute(query.order_by(picture.c.position))}
        stored = {each.id: each for own in pages.versions(connection, key).values() for each in own}
    with ThreadPoolExecutor(archive.settings.worker_count) as pool:
        try:
            for page_id, own in groupby(rows.values(), lambda row: row.page_id):
                with archive.read() as connection:
                    pdf = stored[page_id].address.url, pages.content(connection, stored[page_id])
                tasks = [pool.submit(_read, archive, *pdf, picture_of(row)) for row in own]
                yield from (task.result() for task in as_completed(tasks))
        finally:
            pool.shutdown(cancel_futures=True)


def _read(archive: Archive, url: str, content: bytes, wanted: Picture) -> PictureReading | str:
    from bocajarro_assets.boc.pdf.pictures import PictureTooLarge, draw_picture

    # By name, to keep it out of the code version, which must not depend on having the extra.
    engine = import_module("bocajarro_assets.scans.engine")
    try:
        found: PictureReading = engine.read_picture(draw_picture(url, content, wanted, engine.DPI))
    except PictureTooLarge as error:
        found = PictureReading(Legibility.ILLEGIBLE, cause=str(error))
    except Exception as error:  # One bad picture must not cost the bulletin the others.
        return f"{url}, page {wanted.page + 1}: {type(error).__name__}: {error}"
    with archive.write() as connection:
        keep_reading(connection, wanted.digest, found)
    return found
